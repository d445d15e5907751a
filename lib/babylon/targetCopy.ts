import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { RenderTargetWrapper } from "@babylonjs/core/Engines/renderTargetWrapper.js";
import type { InternalTexture } from "@babylonjs/core/Materials/Textures/internalTexture.js";
import { ThinTexture } from "@babylonjs/core/Materials/Textures/thinTexture.js";
import type { BoundTarget } from "./boundTarget.js";

/** `count` rectangles, each as its left, bottom, right and top edge in whole pixels. */
export interface PixelRects {
    readonly count: number;
    readonly edges: ArrayLike<number>;
}

/**
 * How a copy is used, which decides how much must be copied.
 * - `"colorAndDepth"`: both are read while the target is drawn into as usual.
 * - `"depthOnly"`: only depth is read.
 * - `"finalRedraw"`: both are read, color alone is drawn back with no depth test, and the camera draws nothing else into the target.
 */
export type CopyUsage = "colorAndDepth" | "depthOnly" | "finalRedraw";

/** Textures of a target's size that hold its color and depth within the rectangles that were last copied. */
export interface TargetCopy {
    readonly colorTexture: ThinTexture;
    /** Depth-buffer values in the red channel, as of the last `copyRegions`. */
    readonly depthTexture?: ThinTexture;
    /** Whether the first row is the top row. */
    readonly isTopDown: boolean;
    /** Whether depth is a single sample of a multisampled pixel, whose color may therefore include a nearer surface. */
    readonly isDepthSingleSample: boolean;
    /** False if the driver cannot copy from this target. */
    readonly isSupported: boolean;
    /** The target for the draw that follows the last `copyRegions`, if it is not the copied target itself. */
    readonly redrawTarget?: RenderTargetWrapper | null;
    /** Whether `target` still has the size and the formats that this copy was created for. */
    matchesTarget(target: BoundTarget): boolean;
    copyRegions(target: BoundTarget, rects: PixelRects, usage: CopyUsage): void;
    dispose(): void;
}

/** Returns bilinear sampling where the device supports it. Without the extension, a filtered 32-bit float texture reads as black. */
export function selectSamplingMode(engine: AbstractEngine, textureType: number | undefined): number {
    const isFilterable = textureType !== Constants.TEXTURETYPE_FLOAT || engine.getCaps().textureFloatLinearFiltering;
    return isFilterable ? Constants.TEXTURE_BILINEAR_SAMPLINGMODE : Constants.TEXTURE_NEAREST_SAMPLINGMODE;
}

/** Wraps a screen-aligned texture: it is clamped, and needs no anisotropic filtering. */
export function createScreenTexture(internalTexture: InternalTexture | null): ThinTexture {
    const texture = new ThinTexture(internalTexture);
    texture.wrapU = Constants.TEXTURE_CLAMP_ADDRESSMODE;
    texture.wrapV = Constants.TEXTURE_CLAMP_ADDRESSMODE;
    texture.anisotropicFilteringLevel = 1;
    return texture;
}

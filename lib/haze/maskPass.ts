import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { RenderTargetWrapper } from "@babylonjs/core/Engines/renderTargetWrapper.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { ThinTexture } from "@babylonjs/core/Materials/Textures/thinTexture.js";
import { Color4 } from "@babylonjs/core/Maths/math.color.js";
import type { ISize } from "@babylonjs/core/Maths/math.size.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { createScreenTexture } from "../babylon/targetCopy.js";
import type { Reference } from "../core/referenceCounting.js";
import { BOTTOM, EDGE_COUNT, LEFT, RectSet, RIGHT, TOP } from "../math/rectSet.js";
import type { CameraState } from "../rendering/cameraState.js";
import type { FramebufferCopy } from "../rendering/framebufferCopy.js";
import { ScreenQuad } from "../rendering/screenQuad.js";
import { ShaderVariantCache, type ShaderVariant } from "../rendering/shaderVariantCache.js";
import { TargetPool } from "../rendering/targetPool.js";
import { acquireNoiseVolume } from "./noiseVolume.js";

const CLEAR_COLOR = new Color4(0, 0, 0, 0);

/** Texels around a rectangle that the warp may read: one for its margin, one for filtering, and one for rounding. */
const CLEAR_MARGIN_TEXELS = 3;

/** If the rectangles cover more than this fraction of the mask, all of it is cleared at once. */
const MAX_PARTIAL_CLEAR_AREA = 0.5;

class MaskTarget {
    readonly wrapper: RenderTargetWrapper;
    readonly texture: ThinTexture;

    constructor(scene: Scene, { width, height }: ISize) {
        this.wrapper = scene.getEngine().createRenderTargetTexture(
            { width, height },
            {
                type: Constants.TEXTURETYPE_HALF_FLOAT,
                samplingMode: Constants.TEXTURE_BILINEAR_SAMPLINGMODE,
                generateDepthBuffer: false,
                label: "distortion mask",
            },
        );
        this.texture = createScreenTexture(this.wrapper.texture);
    }

    dispose(): void {
        this.wrapper.dispose();
    }
}

/** The GPU resources of a mask: its targets, and the shaders and buffers that its sources draw with. All are created on first use. */
export class MaskPass {
    readonly shaders: ShaderVariantCache;
    readonly quad: ScreenQuad;

    readonly #targets: TargetPool<ISize, MaskTarget>;
    readonly #scratchTexelRects = new RectSet();
    #noiseVolume: Reference<ThinTexture> | null = null;

    // The mask in progress, from `beginMask` to `endMask`.
    readonly #viewport = { x: 0, y: 0, width: 0, height: 0 };
    #cameraState!: CameraState;
    #framebuffer!: FramebufferCopy;

    constructor(readonly scene: Scene) {
        this.shaders = new ShaderVariantCache(scene.getEngine());
        this.quad = new ScreenQuad(scene.getEngine());
        this.#targets = new TargetPool<ISize, MaskTarget>(
            scene,
            ({ wrapper }, size) => wrapper.width === size.width && wrapper.height === size.height,
            (size) => new MaskTarget(scene, size),
        );
    }

    get noiseVolume(): ThinTexture {
        this.#noiseVolume ??= acquireNoiseVolume(this.scene.getEngine());
        return this.#noiseVolume.value;
    }

    /**
     * Binds and clears a mask of `scale` times the size of the copied viewport, sets additive blending, and returns the mask's texture.
     * If `rects` is given, only those parts are cleared.
     */
    beginMask(cameraState: CameraState, framebuffer: FramebufferCopy, rects: RectSet | null, scale: number): ThinTexture {
        this.#cameraState = cameraState;
        this.#framebuffer = framebuffer;
        this.#viewport.width = Math.ceil(framebuffer.target.viewport.width * scale);
        this.#viewport.height = Math.ceil(framebuffer.target.viewport.height * scale);
        const mask = this.#targets.getTarget(this.#viewport);
        framebuffer.target.bindTemporaryTarget(mask.wrapper);
        this.#clearRects(rects);
        this.scene.getEngine().setAlphaMode(Constants.ALPHA_ONEONE_ONEONE, true);
        return mask.texture;
    }

    /** Binds the scene's target again. */
    endMask(): void {
        this.#framebuffer.target.restoreBinding();
    }

    /** Some GPUs clear no faster than they fill. Clearing the whole mask then costs a quarter as much as a small fire. */
    #clearRects(rects: RectSet | null): void {
        const engine = this.scene.getEngine();
        if (!rects || rects.totalArea > MAX_PARTIAL_CLEAR_AREA) {
            engine.clear(CLEAR_COLOR, true, false, false);
            return;
        }
        const { count, edges } = rects.convertToPixels(this.#viewport, CLEAR_MARGIN_TEXELS, this.#scratchTexelRects);
        for (let offset = 0; offset < EDGE_COUNT * count; offset += EDGE_COUNT) {
            const left = edges[offset + LEFT];
            const bottom = edges[offset + BOTTOM];
            engine.enableScissor(left, bottom, edges[offset + RIGHT] - left, edges[offset + TOP] - bottom);
            engine.clear(CLEAR_COLOR, true, false, false);
        }
        // On WebGPU, disabling the scissor has no effect until the next render pass.
        engine.enableScissor(0, 0, this.#viewport.width, this.#viewport.height);
    }

    /** Sets the inputs of `maskFragmentChunk`. */
    bindInputs(effect: Effect): void {
        this.#framebuffer.bindDepth(effect);
        this.#cameraState.bindUniforms(effect);
        effect.setFloat2("maskTexelSize", 1 / this.#viewport.width, 1 / this.#viewport.height);
        effect.setFloat("maskDepthScale", this.#cameraState.clipRangeScale);
    }

    /** Makes `variant` current and calls {@link bindInputs}. Returns null while it compiles. */
    bindVariant(variant: ShaderVariant): Effect | null {
        const effect = this.shaders.bindVariant(variant);
        if (effect) this.bindInputs(effect);
        return effect;
    }

    releaseResources(): void {
        this.shaders.clear();
        this.quad.releaseBuffer();
        this.#targets.clear();
        this.#noiseVolume?.release();
        this.#noiseVolume = null;
    }
}

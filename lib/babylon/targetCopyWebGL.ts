import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { ThinTexture } from "@babylonjs/core/Materials/Textures/thinTexture.js";
import type { BoundTarget } from "./boundTarget.js";
import { asWebGLEngine, type WebGLEngineInternals } from "./engineInternals.js";
import { createScreenTexture, selectSamplingMode, type CopyUsage, type PixelRects, type TargetCopy } from "./targetCopy.js";

const PROBE_RECT: PixelRects = { count: 1, edges: [0, 0, 1, 1] };

/** WebGL keeps one flag for each error code, so this many calls to `getError` clear them all. */
const ERROR_CODE_COUNT = 6;

// The formats of a blit's destination must match the source's exactly. They are derived from the bound framebuffer's bit counts, because
// the framebuffer of a WebXR layer is opaque: its attachments cannot be queried, and Babylon's render target for it holds a placeholder.

function getColorFormat({ engine, wrapper }: BoundTarget, isCanvas: boolean): number {
    const internals = asWebGLEngine(engine);
    const gl = internals._gl;
    const texture = wrapper?.texture;
    if (isCanvas || !texture) return gl.getContextAttributes()?.alpha ? gl.RGBA8 : gl.RGB8;
    const format = internals._getRGBABufferInternalSizedFormat(texture.type, texture.format, texture._useSRGBBuffer);
    const lacksAlpha = format === gl.RGBA8 && gl.getParameter(gl.RED_BITS) === 8 && gl.getParameter(gl.ALPHA_BITS) === 0;
    return lacksAlpha ? gl.RGB8 : format;
}

function getDepthFormat(gl: WebGL2RenderingContext, isCanvas: boolean): number {
    // A canvas does not report its real format: Chromium allocates a stencil buffer even if none was requested.
    const depthBits = isCanvas ? 0 : (gl.getParameter(gl.DEPTH_BITS) as number);
    if (!depthBits) return gl.DEPTH24_STENCIL8;
    if (gl.getParameter(gl.STENCIL_BITS)) return depthBits === 32 ? gl.DEPTH32F_STENCIL8 : gl.DEPTH24_STENCIL8;
    if (depthBits === 32) return gl.DEPTH_COMPONENT32F;
    return depthBits === 24 ? gl.DEPTH_COMPONENT24 : gl.DEPTH_COMPONENT16;
}

function clearErrors(gl: WebGL2RenderingContext): void {
    for (let count = 0; count < ERROR_CODE_COUNT; count++) {
        if (gl.getError() === gl.NO_ERROR) return;
    }
}

/** Copies depth, and multisampled color, with `blitFramebuffer`. Other color needs no resolve, and is copied with `copyTexSubImage2D`. */
export class WebGLTargetCopy implements TargetCopy {
    readonly colorTexture: ThinTexture;
    readonly depthTexture: ThinTexture;
    readonly isTopDown = false;
    readonly isDepthSingleSample: boolean;
    readonly isSupported: boolean;

    readonly #engine: WebGLEngineInternals;
    readonly #sourceFramebuffer: WebGLFramebuffer | null;
    readonly #sourceDepthTexture: unknown;
    readonly #framebuffer: WebGLFramebuffer;

    constructor(target: BoundTarget) {
        this.#engine = asWebGLEngine(target.engine);
        const gl = this.#engine._gl;
        this.#sourceFramebuffer = this.#engine._currentFramebuffer;
        this.#sourceDepthTexture = target.wrapper?.depthStencilTexture;
        this.isDepthSingleSample = (gl.getParameter(gl.SAMPLES) as number) > 1;
        const colorFormat = getColorFormat(target, !this.#sourceFramebuffer);
        const depthFormat = getDepthFormat(gl, !this.#sourceFramebuffer);
        const hasStencil = depthFormat === gl.DEPTH24_STENCIL8 || depthFormat === gl.DEPTH32F_STENCIL8;

        this.#framebuffer = gl.createFramebuffer();
        gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, this.#framebuffer);
        const samplingMode = selectSamplingMode(target.engine, target.wrapper?.texture?.type);
        this.colorTexture = this.#createAttachment(target, colorFormat, gl.COLOR_ATTACHMENT0, samplingMode);
        const depthAttachment = hasStencil ? gl.DEPTH_STENCIL_ATTACHMENT : gl.DEPTH_ATTACHMENT;
        this.depthTexture = this.#createAttachment(target, depthFormat, depthAttachment, Constants.TEXTURE_NEAREST_SAMPLINGMODE);

        // The probe: copy one pixel and read the error flag.
        clearErrors(gl);
        this.copyRegions(target, PROBE_RECT, "colorAndDepth");
        this.isSupported = gl.getError() === gl.NO_ERROR;
    }

    #createAttachment({ width, height }: BoundTarget, format: number, attachment: number, samplingMode: number): ThinTexture {
        const engine = this.#engine;
        const gl = engine._gl;
        const glTexture = gl.createTexture();
        const internalTexture = engine.wrapWebGLTexture(glTexture, false, samplingMode, width, height);
        engine._bindTextureDirectly(gl.TEXTURE_2D, internalTexture, true);
        gl.texStorage2D(gl.TEXTURE_2D, 1, format, width, height);
        engine._bindTextureDirectly(gl.TEXTURE_2D, null);
        gl.framebufferTexture2D(gl.DRAW_FRAMEBUFFER, attachment, gl.TEXTURE_2D, glTexture, 0);
        return createScreenTexture(internalTexture);
    }

    matchesTarget({ width, height, wrapper }: BoundTarget): boolean {
        const texture = this.colorTexture.getInternalTexture()!;
        return (
            this.#sourceFramebuffer === this.#engine._currentFramebuffer &&
            this.#sourceDepthTexture === wrapper?.depthStencilTexture &&
            texture.width === width &&
            texture.height === height
        );
    }

    copyRegions(target: BoundTarget, { count, edges }: PixelRects, usage: CopyUsage): void {
        const gl = this.#engine._gl;
        const resolvesColor = usage !== "depthOnly" && this.isDepthSingleSample;
        const copiesColor = usage !== "depthOnly" && !resolvesColor;
        const blitMask = gl.DEPTH_BUFFER_BIT | (resolvesColor ? gl.COLOR_BUFFER_BIT : 0);
        if (copiesColor) this.#engine._bindTextureDirectly(gl.TEXTURE_2D, this.colorTexture.getInternalTexture(), true);
        // Resolving a prepass target leaves the read buffer on its last attachment.
        if (target.wrapper?.isMulti) gl.readBuffer(gl.COLOR_ATTACHMENT0);
        gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, this.#framebuffer);
        for (let offset = 0; offset < 4 * count; offset += 4) {
            const left = edges[offset];
            const bottom = edges[offset + 1];
            const right = edges[offset + 2];
            const top = edges[offset + 3];
            gl.blitFramebuffer(left, bottom, right, top, left, bottom, right, top, blitMask, gl.NEAREST);
            if (copiesColor) gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, left, bottom, left, bottom, right - left, top - bottom);
        }
        if (copiesColor) this.#engine._bindTextureDirectly(gl.TEXTURE_2D, null);
        gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, this.#sourceFramebuffer);
    }

    dispose(): void {
        this.#engine._gl.deleteFramebuffer(this.#framebuffer);
        this.colorTexture.dispose();
        this.depthTexture.dispose();
    }
}

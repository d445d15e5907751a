import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { RenderTargetWrapper } from "@babylonjs/core/Engines/renderTargetWrapper.js";
import { asWebGLEngine, asWebGPUEngine, getBoundRenderTarget, isTopDown } from "./engineInternals.js";

/**
 * The state of the target that the scene is being drawn into: the canvas, a chain's first target, a prepass target or a camera's output.
 * Pixel coordinates start at the bottom left on both back ends.
 */
export class BoundTarget {
    /** Null for the canvas. */
    wrapper: RenderTargetWrapper | null = null;
    width = 0;
    height = 0;
    /** On WebGPU, the bound layer of an array texture. A WebXR projection layer has one for each eye. */
    arrayLayer = 0;
    readonly viewport = { x: 0, y: 0, width: 0, height: 0 };

    #framebuffer: WebGLFramebuffer | null = null;
    #attachments: number[] | undefined;
    /** The x, y, width and height of the application's scissor rectangle, or null if the scissor test is off. */
    #scissor: ArrayLike<number> | null = null;

    constructor(readonly engine: AbstractEngine) {}

    /** Records the target, the viewport and the scissor that are bound now. */
    captureState(): this {
        const { engine } = this;
        this.wrapper = getBoundRenderTarget(engine);
        this.width = engine.getRenderWidth();
        this.height = engine.getRenderHeight();
        if (engine.isWebGPU) this.#captureWebGPUState();
        else this.#captureWebGLState();
        return this;
    }

    #captureWebGPUState(): void {
        const engine = asWebGPUEngine(this.engine);
        const { viewport } = this;
        const { x, y, z: width, w: height } = engine._viewportCached;
        viewport.x = Math.floor(x);
        viewport.y = this.#convertY(Math.floor(y), Math.floor(height));
        viewport.width = Math.floor(width);
        viewport.height = Math.floor(height);
        const scissor = engine._scissorCached;
        this.#scissor = scissor.z ? [scissor.x, this.#convertY(scissor.y, scissor.w), scissor.z, scissor.w] : null;
        this.#attachments = engine._mrtAttachments;
        this.arrayLayer = this.wrapper ? (engine._rttRenderPassWrapper.colorAttachmentViewDescriptor.baseArrayLayer ?? 0) : 0;
    }

    #captureWebGLState(): void {
        const engine = asWebGLEngine(this.engine);
        const { viewport } = this;
        const gl = engine._gl;
        // Babylon zeroes its cached viewport whenever it binds a framebuffer, so the context is queried.
        const parameters = gl.getParameter(gl.VIEWPORT) as Int32Array;
        viewport.x = parameters[0];
        viewport.y = parameters[1];
        viewport.width = parameters[2];
        viewport.height = parameters[3];
        this.#scissor = gl.isEnabled(gl.SCISSOR_TEST) ? (gl.getParameter(gl.SCISSOR_BOX) as Int32Array) : null;
        this.#framebuffer = engine._currentFramebuffer;
    }

    /** Begins WebGPU's render pass now. If the next draw began it, Babylon would overwrite the depth function under reverse depth. */
    beginRenderPass(): void {
        if (this.engine.isWebGPU) asWebGPUEngine(this.engine)._getCurrentRenderPass();
    }

    /** Binds `target` until {@link restoreBinding}, without the MSAA resolve and the mipmap generation that unbinding would trigger. */
    bindTemporaryTarget(target: RenderTargetWrapper): void {
        const { engine, wrapper } = this;
        if (!engine.isWebGPU) engine._currentRenderTarget = null;
        else if (wrapper) engine.unBindFramebuffer(wrapper, true);
        engine.bindFramebuffer(target, 0, undefined, undefined, true);
        engine.disableScissor();
    }

    /** Binds the captured target again, with its viewport and scissor. */
    restoreBinding(): void {
        const { engine, wrapper } = this;
        if (!engine.isWebGPU) {
            engine._currentRenderTarget = wrapper;
            asWebGLEngine(engine)._bindUnboundFramebuffer(this.#framebuffer);
        } else if (wrapper) {
            engine.bindFramebuffer(wrapper, 0, undefined, undefined, true, 0, this.arrayLayer);
            if (wrapper.isMulti && this.#attachments?.length) asWebGPUEngine(engine).bindAttachments(this.#attachments);
        } else {
            engine.unBindFramebuffer(engine._currentRenderTarget!, true);
        }
        this.applyViewport();
    }

    /** Applies the captured viewport and scissor to the target that is bound now. */
    applyViewport(): void {
        const { engine, viewport } = this;
        const scissor = this.#scissor;
        engine._viewport(viewport.x, this.#convertY(viewport.y, viewport.height), viewport.width, viewport.height);
        if (scissor) engine.enableScissor(scissor[0], this.#convertY(scissor[1], scissor[3]), scissor[2], scissor[3]);
        else engine.disableScissor();
    }

    /** Converts a rectangle's `y` to Babylon's convention, or back. Babylon counts from the top in a top-down render target. */
    #convertY(y: number, height: number): number {
        const wrapper = getBoundRenderTarget(this.engine);
        return wrapper && this.engine.isWebGPU && isTopDown(wrapper) ? this.height - y - height : y;
    }
}

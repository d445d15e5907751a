// The private members of Babylon's engines that this directory relies on.
import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { RenderTargetWrapper } from "@babylonjs/core/Engines/renderTargetWrapper.js";
import type { InternalTexture } from "@babylonjs/core/Materials/Textures/internalTexture.js";

export interface WebGLEngineInternals {
    readonly _gl: WebGL2RenderingContext;
    readonly _currentFramebuffer: WebGLFramebuffer | null;
    _bindUnboundFramebuffer(framebuffer: WebGLFramebuffer | null): void;
    _bindTextureDirectly(target: number, texture: InternalTexture | null, forUpdate?: boolean): boolean;
    _getRGBABufferInternalSizedFormat(type: number, format?: number, useSRGBBuffer?: boolean): number;
    wrapWebGLTexture(texture: WebGLTexture, hasMipMaps: boolean, samplingMode: number, width: number, height: number): InternalTexture;
}

export interface WebGPUEngineInternals {
    readonly _device: GPUDevice;
    readonly _context: GPUCanvasContext;
    readonly _renderEncoder: GPUCommandEncoder;
    /** In both rectangles `z` is the width and `w` the height. */
    readonly _viewportCached: { x: number; y: number; z: number; w: number };
    readonly _scissorCached: { x: number; y: number; z: number; w: number };
    readonly _mainRenderPassWrapper: { renderPassDescriptor: GPURenderPassDescriptor };
    readonly _rttRenderPassWrapper: { colorAttachmentViewDescriptor: GPUTextureViewDescriptor };
    readonly _textureHelper: { releaseTexture(texture: GPUTexture): void };
    readonly _bufferManager: { releaseBuffer(buffer: GPUBuffer): void };
    readonly _mrtAttachments: number[] | undefined;
    _depthTexture: GPUTexture;
    _getCurrentRenderPass(): GPURenderPassEncoder;
    _endCurrentRenderPass(): number;
    bindAttachments(attachments: number[]): void;
    wrapWebGPUTexture(texture: GPUTexture): InternalTexture;
}

export interface WebGPUHardwareTexture {
    readonly underlyingResource: GPUTexture;
    view: GPUTextureView | null;
    set(texture: GPUTexture): void;
    reset(): void;
    getMSAATexture(samples: number): GPUTexture;
}

export type WebGPURenderTarget = RenderTargetWrapper & { _disableEngineYFlip?: boolean };

export function asWebGLEngine(engine: AbstractEngine): WebGLEngineInternals {
    return engine as unknown as WebGLEngineInternals;
}

export function asWebGPUEngine(engine: AbstractEngine): WebGPUEngineInternals {
    return engine as unknown as WebGPUEngineInternals;
}

export function getHardwareTexture(texture: InternalTexture): WebGPUHardwareTexture {
    return texture._hardwareTexture as unknown as WebGPUHardwareTexture;
}

/** Returns the render target that is being drawn into, or null for the canvas. */
export function getBoundRenderTarget(engine: AbstractEngine): RenderTargetWrapper | null {
    return engine._currentRenderTarget;
}

/** Whether the first row of a WebGPU target is its top row. It is for the canvas (null), whereas Babylon flips render targets. */
export function isTopDown(wrapper: WebGPURenderTarget | null): boolean {
    return !wrapper || !!wrapper._disableEngineYFlip;
}

/** True for `NullEngine`, which has no graphics context. */
export function isHeadless(engine: AbstractEngine): boolean {
    return !engine.isWebGPU && !asWebGLEngine(engine)._gl;
}

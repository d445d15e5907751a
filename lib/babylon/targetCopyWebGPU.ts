import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { RenderTargetWrapper } from "@babylonjs/core/Engines/renderTargetWrapper.js";
import { InternalTextureSource } from "@babylonjs/core/Materials/Textures/internalTexture.js";
import type { ThinTexture } from "@babylonjs/core/Materials/Textures/thinTexture.js";
import type { BoundTarget } from "./boundTarget.js";
import { DepthCopyPipeline, type TextureRegion } from "./depthCopyWebGPU.js";
import { asWebGPUEngine, getHardwareTexture, isTopDown, type WebGPURenderTarget } from "./engineInternals.js";
import { createScreenTexture, selectSamplingMode, type CopyUsage, type PixelRects, type TargetCopy } from "./targetCopy.js";
import { addXRLayerUsage } from "./xrLayerUsage.js";

// Values of GPUTextureUsage. That global does not exist in Node, where the library must load too.
const COPY_SRC = 1;
const COPY_DST = 2;
const TEXTURE_BINDING = 4;
const STORAGE_BINDING = 8;

/** Gives the WebXR layers of later sessions the usages that a copy needs. */
export function makeXRLayersReadable(engine: AbstractEngine): void {
    if (engine.isWebGPU) addXRLayerUsage(COPY_SRC | TEXTURE_BINDING);
}

/** Replaces the canvas's depth texture with one that shaders can read. Its contents start undefined, so call this before the frame's clear. */
export function makeCanvasDepthReadable(abstractEngine: AbstractEngine): void {
    const engine = asWebGPUEngine(abstractEngine);
    const previousTexture = abstractEngine.isWebGPU ? engine._depthTexture : undefined;
    if (!previousTexture || previousTexture.usage & TEXTURE_BINDING) return;
    engine._endCurrentRenderPass();
    const { width, height, format, sampleCount, usage, label } = previousTexture;
    engine._depthTexture = engine._device.createTexture({
        size: [width, height],
        format,
        sampleCount,
        usage: usage | TEXTURE_BINDING,
        label,
    });
    engine._mainRenderPassWrapper.renderPassDescriptor.depthStencilAttachment!.view = engine._depthTexture.createView();
    engine._textureHelper.releaseTexture(previousTexture);
}

/** `scene.render` ends by beginning a pass on the canvas if none is open, which a tile-based GPU would load and store. This skips the next one. */
function skipNextEmptyPass(engine: AbstractEngine): void {
    // eslint-disable-next-line @typescript-eslint/unbound-method -- it is assigned back to its engine
    const restoreDefaultFramebuffer = engine.restoreDefaultFramebuffer;
    engine.restoreDefaultFramebuffer = () => {
        engine.restoreDefaultFramebuffer = restoreDefaultFramebuffer;
        engine.restoreDefaultFramebuffer(true);
    };
}

function getColorAttachment({ engine, wrapper }: BoundTarget): GPUTexture {
    return wrapper ? getHardwareTexture(wrapper.texture!).underlyingResource : asWebGPUEngine(engine)._context.getCurrentTexture();
}

function getDepthAttachment({ engine, wrapper }: BoundTarget): GPUTexture | undefined {
    if (!wrapper) return asWebGPUEngine(engine)._depthTexture;
    const hardwareTexture = wrapper.depthStencilTexture && getHardwareTexture(wrapper.depthStencilTexture);
    return wrapper.samples > 1 ? hardwareTexture?.getMSAATexture(wrapper.samples) : hardwareTexture?.underlyingResource;
}

/** Whether the target wraps textures that may be replaced in every frame, as those of a WebXR layer are. */
function hasExternalAttachments({ wrapper }: BoundTarget): boolean {
    return wrapper?.texture?.source === InternalTextureSource.External;
}

function canCopyAttachments(target: BoundTarget): boolean {
    const depth = getDepthAttachment(target);
    return (
        !!depth && depth.format.startsWith("depth") && !!(depth.usage & TEXTURE_BINDING) && !!(getColorAttachment(target).usage & COPY_SRC)
    );
}

function getGpuTexture(texture: ThinTexture): GPUTexture {
    return getHardwareTexture(texture.getInternalTexture()!).underlyingResource;
}

/** Creates a texture of the target's size that Babylon's effects can read. */
function createCopyTexture({ engine, width, height }: BoundTarget, format: GPUTextureFormat, type: number, usage: number): ThinTexture {
    const gpuTexture = asWebGPUEngine(engine)._device.createTexture({ size: [width, height], format, usage: usage | TEXTURE_BINDING });
    const internalTexture = asWebGPUEngine(engine).wrapWebGPUTexture(gpuTexture);
    getHardwareTexture(internalTexture).view = gpuTexture.createView();
    internalTexture.type = type;
    internalTexture.samplingMode = selectSamplingMode(engine, type);
    return createScreenTexture(internalTexture);
}

/** Lets effects read a depth attachment as floats. Any depth format makes Babylon bind it as unfilterable. */
function wrapDepthAttachment(engine: AbstractEngine, gpuTexture: GPUTexture): ThinTexture {
    const internalTexture = asWebGPUEngine(engine).wrapWebGPUTexture(gpuTexture);
    getHardwareTexture(internalTexture).view = gpuTexture.createView({ aspect: "depth-only" });
    internalTexture.format = Constants.TEXTUREFORMAT_DEPTH32_FLOAT;
    internalTexture.samplingMode = Constants.TEXTURE_NEAREST_SAMPLINGMODE;
    return createScreenTexture(internalTexture);
}

/**
 * Ends the scene's render pass, which resolves MSAA, and copies from its attachments. The next draw begins a new pass.
 *
 * A final redraw goes into a target that has only the resolved color texture. With MSAA that saves a second resolve, and without MSAA it
 * lets the shader read the depth attachment itself. A canvas with MSAA is excluded: another camera or scene may draw on it afterwards, and
 * that resolve would overwrite the redraw.
 */
export class WebGPUTargetCopy implements TargetCopy {
    readonly colorTexture: ThinTexture;
    depthTexture?: ThinTexture;
    readonly isTopDown: boolean;
    readonly isDepthSingleSample = false;
    readonly isSupported: boolean;
    redrawTarget: RenderTargetWrapper | null = null;

    readonly #engine: AbstractEngine;
    readonly #depthAttachment: GPUTexture | undefined;
    readonly #hasExternalAttachments: boolean;
    readonly #isDepthReversed: boolean;
    /** Scratch for one rectangle. */
    readonly #region: TextureRegion = { origin: { x: 0, y: 0 }, size: { width: 0, height: 0 } };
    readonly #sourceOrigin = { x: 0, y: 0, z: 0 };

    // Each of these is created on first use.
    #depthPipeline?: DepthCopyPipeline;
    #copiedDepth?: ThinTexture;
    #wrappedDepth?: ThinTexture;
    #colorOnlyTarget?: WebGPURenderTarget;

    constructor(target: BoundTarget) {
        const color = getColorAttachment(target);
        const textureType = target.wrapper?.texture?.type ?? Constants.TEXTURETYPE_UNSIGNED_BYTE;
        this.#engine = target.engine;
        this.#depthAttachment = getDepthAttachment(target);
        this.#hasExternalAttachments = hasExternalAttachments(target);
        this.#isDepthReversed = target.engine.useReverseDepthBuffer;
        this.isTopDown = isTopDown(target.wrapper);
        this.colorTexture = createCopyTexture(target, color.format, textureType, COPY_DST);
        this.isSupported = canCopyAttachments(target);
    }

    matchesTarget(target: BoundTarget): boolean {
        const { width, height } = this.colorTexture.getSize();
        return (
            width === target.width &&
            height === target.height &&
            getGpuTexture(this.colorTexture).format === getColorAttachment(target).format &&
            this.#matchesDepthAttachment(target) &&
            this.isTopDown === isTopDown(target.wrapper) &&
            this.#isDepthReversed === target.engine.useReverseDepthBuffer
        );
    }

    #matchesDepthAttachment(target: BoundTarget): boolean {
        const depth = getDepthAttachment(target);
        if (!this.#hasExternalAttachments) return depth === this.#depthAttachment;
        const hasSameSampleCount = depth?.sampleCount === this.#depthAttachment?.sampleCount;
        return hasExternalAttachments(target) && hasSameSampleCount && canCopyAttachments(target) === this.isSupported;
    }

    copyRegions(target: BoundTarget, rects: PixelRects, usage: CopyUsage): void {
        const color = getColorAttachment(target);
        const depth = getDepthAttachment(target)!;
        asWebGPUEngine(this.#engine)._endCurrentRenderPass();

        const isFinalRedraw = usage === "finalRedraw" && !this.#hasExternalAttachments;
        const readsDepthInPlace = isFinalRedraw && depth.sampleCount === 1;
        this.redrawTarget = readsDepthInPlace || (isFinalRedraw && target.wrapper) ? this.#getColorOnlyTarget(target, color) : null;
        if (readsDepthInPlace) {
            if (!target.wrapper) skipNextEmptyPass(this.#engine);
            this.#wrappedDepth ??= wrapDepthAttachment(this.#engine, depth);
            this.depthTexture = this.#wrappedDepth;
        } else {
            this.depthTexture = this.#copyDepth(target, depth, rects);
        }
        if (usage !== "depthOnly") this.#copyColor(target, color, rects);
    }

    #getColorOnlyTarget({ width, height }: BoundTarget, color: GPUTexture): RenderTargetWrapper {
        if (!this.#colorOnlyTarget) {
            const colorAttachment = asWebGPUEngine(this.#engine).wrapWebGPUTexture(color);
            colorAttachment.samples = 1;
            this.#colorOnlyTarget = this.#engine.createRenderTargetTexture(
                { width, height },
                { colorAttachment, generateDepthBuffer: false },
            );
            this.#colorOnlyTarget._disableEngineYFlip = this.isTopDown;
        }
        // A canvas has a new texture in every frame.
        const hardwareTexture = getHardwareTexture(this.#colorOnlyTarget.texture!);
        if (hardwareTexture.underlyingResource !== color) hardwareTexture.set(color);
        return this.#colorOnlyTarget;
    }

    #copyColor(target: BoundTarget, color: GPUTexture, rects: PixelRects): void {
        const encoder = asWebGPUEngine(this.#engine)._renderEncoder;
        const region = this.#region;
        const sourceOrigin = this.#sourceOrigin;
        const source = { texture: color, origin: sourceOrigin };
        const destination = { texture: getGpuTexture(this.colorTexture), origin: region.origin };
        for (let index = 0; index < rects.count; index++) {
            if (!this.#getRegionToRef(rects, index, target.height, region)) continue;
            sourceOrigin.x = region.origin.x;
            sourceOrigin.y = region.origin.y;
            sourceOrigin.z = target.arrayLayer;
            encoder.copyTextureToTexture(source, destination, region.size);
        }
    }

    #copyDepth(target: BoundTarget, depth: GPUTexture, rects: PixelRects): ThinTexture {
        const engine = asWebGPUEngine(this.#engine);
        const region = this.#region;
        this.#copiedDepth ??= createCopyTexture(target, "r32float", Constants.TEXTURETYPE_FLOAT, STORAGE_BINDING);
        this.#depthPipeline ??= new DepthCopyPipeline(engine, depth.sampleCount, getGpuTexture(this.#copiedDepth), this.#isDepthReversed);
        const bindGroup = this.#depthPipeline.getBindGroup(depth, target.arrayLayer);
        const pass = engine._renderEncoder.beginComputePass();
        for (let index = 0; index < rects.count; index++) {
            if (this.#getRegionToRef(rects, index, target.height, region)) this.#depthPipeline.dispatchRegion(pass, bindGroup, region);
        }
        pass.end();
        return this.#copiedDepth;
    }

    /** Writes the rectangle `index` to `result`, in the textures' own rows. Returns false if it is empty. */
    #getRegionToRef({ edges }: PixelRects, index: number, targetHeight: number, result: TextureRegion): boolean {
        const { origin, size } = result;
        const offset = 4 * index;
        origin.x = edges[offset];
        origin.y = this.isTopDown ? targetHeight - edges[offset + 3] : edges[offset + 1];
        size.width = edges[offset + 2] - edges[offset];
        size.height = edges[offset + 3] - edges[offset + 1];
        return size.width > 0 && size.height > 0;
    }

    dispose(): void {
        // These two wrap the target's own attachments, which must not be destroyed with them.
        for (const wrapper of [this.#colorOnlyTarget?.texture, this.#wrappedDepth?.getInternalTexture()]) {
            if (wrapper) getHardwareTexture(wrapper).reset();
        }
        for (const resource of [this.colorTexture, this.#copiedDepth, this.#wrappedDepth, this.#depthPipeline, this.#colorOnlyTarget]) {
            resource?.dispose();
        }
    }
}

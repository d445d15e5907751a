// WebGPU copies depth textures only whole, so a compute shader copies the rectangles. A draw could too, but it would load and store the
// whole target on a tile-based GPU. Babylon's effects cannot bind a multisampled texture, so the pipeline is created directly.
import type { WebGPUEngineInternals } from "./engineInternals.js";
import depthCopyWgsl from "./shaders/depthCopy.compute.wgsl";

// Values of GPUShaderStage and GPUBufferUsage. Those globals do not exist in Node, where the library must load too.
const SHADER_STAGE_COMPUTE = 4;
const BUFFER_USAGE_UNIFORM = 64;

/** The width and height of a workgroup, in texels. */
const TILE_SIZE = 8;
/** The alignment of dynamic buffer offsets, in bytes. */
const OFFSET_ALIGNMENT = 256;

/** A rectangle in a texture's own rows, in the form that WebGPU's copy commands take. */
export interface TextureRegion {
    readonly origin: { x: number; y: number };
    readonly size: { width: number; height: number };
}

function createShaderCode(sampleCount: number, isDepthReversed: boolean): string {
    return [
        `alias DepthTexture = ${sampleCount > 1 ? "texture_multisampled_2d<f32>" : "texture_2d<f32>"};`,
        `const TILE_SIZE = ${TILE_SIZE};`,
        `const SAMPLE_COUNT = ${sampleCount};`,
        `const IS_DEPTH_REVERSED = ${isDepthReversed};`,
        depthCopyWgsl,
    ].join("\n");
}

/**
 * Creates a buffer that holds the first texel coordinate of each tile. A dispatch selects its origin by dynamic offset, because a buffer
 * that is rewritten between dispatches would show all of them the value that was written last.
 */
function createTileOriginBuffer(device: GPUDevice, tileCount: number): GPUBuffer {
    const buffer = device.createBuffer({ size: tileCount * OFFSET_ALIGNMENT, usage: BUFFER_USAGE_UNIFORM, mappedAtCreation: true });
    const origins = new Uint32Array(buffer.getMappedRange());
    for (let tile = 0; tile < tileCount; tile++) origins[(tile * OFFSET_ALIGNMENT) / origins.BYTES_PER_ELEMENT] = tile * TILE_SIZE;
    buffer.unmap();
    return buffer;
}

/** Copies rectangles of a depth texture into an `r32float` storage texture of the same size. */
export class DepthCopyPipeline {
    readonly #pipeline: GPUComputePipeline;
    readonly #layout: GPUBindGroupLayout;
    readonly #tileOrigins: GPUBuffer;
    readonly #dynamicOffsets = new Uint32Array(2);
    /** The bind groups of `#source`, by array layer. */
    readonly #bindGroups: GPUBindGroup[] = [];
    #source: GPUTexture | null = null;

    constructor(
        private readonly engine: WebGPUEngineInternals,
        sampleCount: number,
        private readonly destination: GPUTexture,
        isDepthReversed: boolean,
    ) {
        const device = engine._device;
        this.#tileOrigins = createTileOriginBuffer(device, Math.ceil(Math.max(destination.width, destination.height) / TILE_SIZE));

        const originEntry = { buffer: { hasDynamicOffset: true } };
        const entries: Partial<GPUBindGroupLayoutEntry>[] = [
            // Compatibility mode forbids `textureLoad` on the depth texture types, so depth is bound as a float texture.
            { texture: { sampleType: "unfilterable-float", multisampled: sampleCount > 1 } },
            { storageTexture: { format: "r32float" } },
            originEntry,
            originEntry,
        ];
        this.#layout = device.createBindGroupLayout({
            entries: entries.map((entry, binding) => ({ binding, visibility: SHADER_STAGE_COMPUTE, ...entry })),
        });
        this.#pipeline = device.createComputePipeline({
            layout: device.createPipelineLayout({ bindGroupLayouts: [this.#layout] }),
            compute: { module: device.createShaderModule({ code: createShaderCode(sampleCount, isDepthReversed) }) },
        });
    }

    /** Returns the bind group that reads `arrayLayer` of `source`, which has the destination's size and the pipeline's sample count. */
    getBindGroup(source: GPUTexture, arrayLayer: number): GPUBindGroup {
        if (this.#source !== source) this.#bindGroups.length = 0;
        this.#source = source;
        return (this.#bindGroups[arrayLayer] ??= this.#createBindGroup(source, arrayLayer));
    }

    #createBindGroup(source: GPUTexture, baseArrayLayer: number): GPUBindGroup {
        const sourceView = source.createView({ aspect: "depth-only", dimension: "2d", baseArrayLayer });
        const originBinding = { buffer: this.#tileOrigins, size: Uint32Array.BYTES_PER_ELEMENT };
        const resources = [sourceView, this.destination.createView(), originBinding, originBinding];
        const entries = resources.map((resource, binding) => ({ binding, resource }));
        return this.engine._device.createBindGroup({ layout: this.#layout, entries });
    }

    /** Copies every tile that the region intersects. */
    dispatchRegion(pass: GPUComputePassEncoder, bindGroup: GPUBindGroup, { origin, size }: TextureRegion): void {
        const firstColumn = Math.floor(origin.x / TILE_SIZE);
        const firstRow = Math.floor(origin.y / TILE_SIZE);
        const columnCount = Math.ceil((origin.x + size.width) / TILE_SIZE) - firstColumn;
        const rowCount = Math.ceil((origin.y + size.height) / TILE_SIZE) - firstRow;
        this.#dynamicOffsets[0] = firstColumn * OFFSET_ALIGNMENT;
        this.#dynamicOffsets[1] = firstRow * OFFSET_ALIGNMENT;
        pass.setPipeline(this.#pipeline);
        pass.setBindGroup(0, bindGroup, this.#dynamicOffsets, 0, this.#dynamicOffsets.length);
        pass.dispatchWorkgroups(columnCount, rowCount);
    }

    dispose(): void {
        this.engine._bufferManager.releaseBuffer(this.#tileOrigins);
    }
}

import { Buffer, type VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { Clamp } from "@babylonjs/core/Maths/math.scalar.functions.js";
import { endInstancedDraw } from "../../babylon/drawing.js";
import { createBox, setBoxFromSphere, setBoxInterval } from "../../math/box.js";
import { projectBox } from "../../math/boxProjection.js";
import { EDGE_COUNT, type RectSet } from "../../math/rectSet.js";
import type { CameraState } from "../../rendering/cameraState.js";
import type { ShaderVariant } from "../../rendering/shaderVariantCache.js";
import type { MaskPass } from "../maskPass.js";
import type { MaskSource } from "../maskSource.js";
import { SHOCKWAVE_INSTANCE_ATTRIBUTES, shockwaveProgram } from "../shaders/shockwave.js";
import type { HazeEmitterOwner } from "./hazeEmitter.js";
import type { Shockwave } from "./shockwave.js";

const VARIANT: ShaderVariant = { program: shockwaveProgram, defines: "" };

const FLOAT_COUNTS = { float: 1, vec2: 2, vec3: 3 };
/** In floats. */
const INSTANCE_STRIDE = Object.values(SHOCKWAVE_INSTANCE_ATTRIBUTES).reduce((sum, type) => sum + FLOAT_COUNTS[type], 0);
const INITIAL_CAPACITY = 16;

/** The radius of a strong blast grows with this power of time, by the Sedov–Taylor solution. */
const RADIUS_TIME_EXPONENT = 0.4;

// Scratch for one call.
const scratchBox = createBox();
const scratchRect = new Float64Array(EDGE_COUNT);

interface InstanceBuffer {
    readonly buffer: Buffer;
    readonly vertexBuffers: Record<string, VertexBuffer>;
}

function createInstanceBuffer(pass: MaskPass, data: Float32Array): InstanceBuffer {
    const buffer = new Buffer(pass.scene.getEngine(), data, true, INSTANCE_STRIDE, false, true);
    const vertexBuffers: Record<string, VertexBuffer> = { ...pass.quad.vertexBuffers };
    let offset = 0;
    for (const [name, type] of Object.entries(SHOCKWAVE_INSTANCE_ATTRIBUTES)) {
        vertexBuffers[name] = buffer.createVertexBuffer(name, offset, FLOAT_COUNTS[type]);
        offset += FLOAT_COUNTS[type];
    }
    return { buffer, vertexBuffers };
}

/** Draws all shockwaves of a mask as instances in one draw call. */
export class ShockwaveBatch implements MaskSource {
    readonly shockwaves: Shockwave[] = [];
    maxShift = 0;
    maxBlurRadius = 0;

    #instanceData = new Float32Array(INITIAL_CAPACITY * INSTANCE_STRIDE);
    #instanceCount = 0;
    /** One for each draw of a frame. With a single buffer, WebGPU would give every camera the data that was written last. */
    readonly #instanceBuffers: InstanceBuffer[] = [];
    #usedBufferCount = 0;
    #lastFrameId = -1;

    constructor(private readonly masks: HazeEmitterOwner) {}

    get renderingGroupId(): number {
        return this.masks.renderingGroupId;
    }

    disposeEndedShockwaves(): void {
        const { shockwaves } = this;
        for (let index = shockwaves.length - 1; index >= 0; index--) {
            if (shockwaves[index].progress >= 1) shockwaves[index].dispose();
        }
    }

    collectScreenBounds(cameraState: CameraState, rects: RectSet): boolean {
        if (this.#instanceData.length < this.shockwaves.length * INSTANCE_STRIDE) {
            this.#instanceData = new Float32Array(2 * this.shockwaves.length * INSTANCE_STRIDE);
            this.releaseBuffers();
        }
        this.#instanceCount = 0;
        this.maxShift = 0;
        this.maxBlurRadius = 0;
        for (const shockwave of this.shockwaves) this.#addInstance(shockwave, cameraState, rects);
        return this.#instanceCount > 0;
    }

    /** Adds the bounds and the instance data of `shockwave`, if it is in progress and in view. */
    #addInstance(shockwave: Shockwave, cameraState: CameraState, rects: RectSet): void {
        const { progress, position } = shockwave;
        if (!shockwave.isActive || progress <= 0 || progress >= 1) return;
        const radius = shockwave.radius * progress ** RADIUS_TIME_EXPONENT;
        const halfWidth = radius * shockwave.width;
        const isRing = shockwave.shape === "ring";
        setBoxFromSphere(scratchBox, position, radius + halfWidth);
        if (isRing) setBoxInterval(scratchBox, 1, position.y, 0);
        if (!projectBox(scratchBox, cameraState, scratchRect) || !rects.addRect(scratchRect)) return;

        const fade = 1 - progress * progress;
        const shift = shockwave.strength * fade;
        const blurRadius = shockwave.blur * fade;
        this.maxShift = Math.max(this.maxShift, shift);
        this.maxBlurRadius = Math.max(this.maxBlurRadius, blurRadius);

        // In the order of `SHOCKWAVE_INSTANCE_ATTRIBUTES`.
        const data = this.#instanceData;
        let offset = INSTANCE_STRIDE * this.#instanceCount++;
        for (let edge = 0; edge < EDGE_COUNT; edge++) data[offset++] = Clamp(scratchRect[edge], 0, 1);
        data[offset++] = position.x - cameraState.eye.x;
        data[offset++] = position.y - cameraState.eye.y;
        data[offset++] = position.z - cameraState.eye.z;
        data[offset++] = radius;
        data[offset++] = halfWidth;
        data[offset++] = shift * cameraState.zoom;
        data[offset++] = blurRadius * cameraState.zoom;
        data[offset] = isRing ? 1 : 0;
    }

    precompileShaders(pass: MaskPass): boolean {
        return this.shockwaves.length === 0 || pass.shaders.hasFinishedCompiling(VARIANT);
    }

    drawMask(pass: MaskPass): void {
        const effect = pass.bindVariant(VARIANT);
        if (!effect) return;
        const engine = pass.scene.getEngine();
        if (!engine.isWebGPU || this.#lastFrameId !== engine.frameId) this.#usedBufferCount = 0;
        this.#lastFrameId = engine.frameId;
        this.#instanceBuffers[this.#usedBufferCount] ??= createInstanceBuffer(pass, this.#instanceData);
        const { buffer, vertexBuffers } = this.#instanceBuffers[this.#usedBufferCount++];
        buffer.updateDirectly(this.#instanceData, 0, this.#instanceCount);
        pass.quad.drawQuad(effect, vertexBuffers, this.#instanceCount);
        endInstancedDraw(engine);
    }

    releaseBuffers(): void {
        for (const { buffer } of this.#instanceBuffers.splice(0)) buffer.dispose();
        this.#usedBufferCount = 0;
    }
}

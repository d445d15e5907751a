import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { quadRectStruct } from "./shaders/screenQuad.js";

/** The square from -1 to 1, as a triangle strip. */
const CORNERS = [-1, -1, 1, -1, -1, 1, 1, 1];

/** Draws screen-aligned rectangles. Its vertex buffer is created on first use, and again after `releaseBuffer`. */
export class ScreenQuad {
    readonly #rectUniforms = quadRectStruct.createValues();
    #vertexBuffers: { position: VertexBuffer } | null = null;

    constructor(private readonly engine: AbstractEngine) {}

    get vertexBuffers(): { position: VertexBuffer } {
        this.#vertexBuffers ??= { position: new VertexBuffer(this.engine, CORNERS, VertexBuffer.PositionKind, { stride: 2 }) };
        return this.#vertexBuffers;
    }

    /** Sets the rectangle of `screenQuadVertexChunk`. The edges run from 0 to 1 across the viewport. */
    bindRect(effect: Effect, left: number, bottom: number, right: number, top: number): void {
        this.#rectUniforms.fields.minCorner.set(left, bottom);
        this.#rectUniforms.fields.maxCorner.set(right, top);
        this.#rectUniforms.bindToEffect(effect);
    }

    /** Draws with `effect`, which must be current. `vertexBuffers` may add instanced attributes to the quad's own. */
    drawQuad(effect: Effect, vertexBuffers: Record<string, VertexBuffer> = this.vertexBuffers, instanceCount?: number): void {
        this.engine.setState(false);
        this.engine.bindBuffers(vertexBuffers, null, effect);
        this.engine.drawArraysType(Constants.MATERIAL_TriangleStripDrawMode, 0, CORNERS.length / 2, instanceCount);
    }

    releaseBuffer(): void {
        this.#vertexBuffers?.position.dispose();
        this.#vertexBuffers = null;
    }
}

// Converts the grid's face fluxes and foam to a field's half-float texels.
import { ToHalfFloat } from "@babylonjs/core/Misc/halfFloat.js";
import type { Coroutine } from "../../babylon/coroutines.js";
import { MAX_HALF_FLOAT } from "../../math/halfFloat.js";
import { forEachChunk } from "./chunks.js";
import { computeHeightDerivative, FLUID, MARGIN_CELLS, OPEN_BOUNDARY, runKernel, SOLID, type Grid } from "./grid.js";

/** The maximum ratio of the speed along a steep surface to the horizontal speed. */
const MAX_SLOPE_SPEEDUP = 3;
/** Prevents division by zero. */
const EPSILON = 1e-30;
const FRONT_CELLS_PER_CHUNK = 4096;

// Bubbles overlap, so the coverage saturates: `FOAM_COVERAGE_GAIN × foam / (foam + FOAM_HALF_SATURATION)`.
const FOAM_COVERAGE_GAIN = 1.4;
const FOAM_HALF_SATURATION = 0.6;

/** The cell-centered values being encoded. */
interface TexelBuffers {
    /** The output: four half floats per cell. */
    readonly data: Uint16Array;
    /** In world units per second. */
    readonly velocityX: Float32Array;
    readonly velocityZ: Float32Array;
    readonly foam: Float32Array;
    /** The factor on the foam's coverage. */
    readonly foamScale: number;
    /** 1 in fluid cells, 1 more in each layer of extrapolated cells, and 0 in cells that have no value. */
    readonly layerIndices: Uint16Array;
    /** The number of consecutive solid cells through which each value was extrapolated. */
    readonly solidDepths: Uint8Array;
}

function encodeTexel({ data, velocityX, velocityZ, foam, foamScale }: TexelBuffers, i: number): void {
    data[4 * i] = ToHalfFloat(velocityX[i]);
    data[4 * i + 1] = ToHalfFloat(velocityZ[i]);
    data[4 * i + 2] = ToHalfFloat(Math.min((foamScale * FOAM_COVERAGE_GAIN * foam[i]) / (foam[i] + FOAM_HALF_SATURATION), 1));
}

/** Encodes the fluid cells, and appends those that have a non-fluid neighbor to `front`. */
function encodeFluidCells(grid: Grid, start: number, end: number, buffers: TexelBuffers, velocityScale: number, front: number[]): void {
    const { width, cellSize, cellTypes, surfaceHeight, depth, fluxX, fluxZ } = grid;
    const { velocityX, velocityZ, layerIndices } = buffers;
    for (let i = start; i < end; i++) {
        if (cellTypes[i] !== FLUID) continue;
        const horizontalX = (velocityScale * (fluxX[i] + fluxX[i - 1])) / (2 * depth[i]);
        const horizontalZ = (velocityScale * (fluxZ[i] + fluxZ[i - width])) / (2 * depth[i]);
        // The solve gives the horizontal speed, but a field stores the speed along the surface.
        const verticalSpeed =
            (horizontalX * computeHeightDerivative(surfaceHeight, i, 1) + horizontalZ * computeHeightDerivative(surfaceHeight, i, width)) /
            cellSize;
        const speedSquared = horizontalX * horizontalX + horizontalZ * horizontalZ + EPSILON;
        const speedup = Math.sqrt(
            Math.min(1 + (verticalSpeed * verticalSpeed) / speedSquared, MAX_SLOPE_SPEEDUP ** 2, MAX_HALF_FLOAT ** 2 / speedSquared),
        );
        velocityX[i] = horizontalX * speedup;
        velocityZ[i] = horizontalZ * speedup;
        layerIndices[i] = 1;
        encodeTexel(buffers, i);
        if ((cellTypes[i - 1] | cellTypes[i + 1] | cellTypes[i - width] | cellTypes[i + width]) !== FLUID) front.push(i);
    }
}

/** Sets each cell beside `front` that has no value to the mean of its neighbors in the previous layer, and appends it to `nextFront`. */
function extrapolateLayer(
    { width, cellTypes }: Grid,
    buffers: TexelBuffers,
    front: number[],
    layerIndex: number,
    nextFront: number[],
): void {
    const { velocityX, velocityZ, foam, layerIndices, solidDepths } = buffers;
    const neighborOffsets = [1, -1, width, -width];
    for (const frontCell of front) {
        if (solidDepths[frontCell] === MARGIN_CELLS) continue;
        for (const frontOffset of neighborOffsets) {
            const i = frontCell + frontOffset;
            if (layerIndices[i] !== 0 || !(cellTypes[i] & (OPEN_BOUNDARY | SOLID))) continue;
            let sampleCount = 0;
            for (const offset of neighborOffsets) {
                if (layerIndices[i + offset] !== layerIndex - 1) continue;
                // A running mean.
                sampleCount++;
                velocityX[i] += (velocityX[i + offset] - velocityX[i]) / sampleCount;
                velocityZ[i] += (velocityZ[i + offset] - velocityZ[i]) / sampleCount;
                foam[i] += (foam[i + offset] - foam[i]) / sampleCount;
            }
            layerIndices[i] = layerIndex;
            solidDepths[i] = cellTypes[i] & SOLID ? solidDepths[frontCell] + 1 : 0;
            encodeTexel(buffers, i);
            nextFront.push(i);
        }
    }
}

/**
 * Writes velocity and foam to `data`, a field's texels. They are extrapolated across the openings and {@link MARGIN_CELLS} cells into
 * solids, so that bilinear filtering does not produce a line of zero velocity along the shore.
 * @param velocityScale - The factor from solver units to world units per second.
 * @param foamScale - The factor on the foam's coverage.
 */
export function* encodeTexels(
    grid: Grid,
    foam: Float32Array,
    velocityScale: number,
    foamScale: number,
    data: Uint16Array,
): Coroutine<void> {
    const cellCount = foam.length;
    const buffers = {
        data,
        velocityX: new Float32Array(cellCount),
        velocityZ: new Float32Array(cellCount),
        foam,
        foamScale,
        layerIndices: new Uint16Array(cellCount),
        solidDepths: new Uint8Array(cellCount),
    };
    let front: number[] = [];
    yield* runKernel(grid, encodeFluidCells, buffers, velocityScale, front);
    for (let layerIndex = 2; front.length > 0; layerIndex++) {
        const nextFront: number[] = [];
        const processCells = (start: number, end: number): void =>
            extrapolateLayer(grid, buffers, front.slice(start, end), layerIndex, nextFront);
        yield* forEachChunk(0, front.length, processCells, FRONT_CELLS_PER_CHUNK);
        front = nextFront;
    }
}

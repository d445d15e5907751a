// An exact Euclidean distance transform (Felzenszwalb and Huttenlocher, 2012): distances along each column, then the lower envelope of
// parabolas along each row.
import type { Coroutine } from "../../babylon/coroutines.js";
import { forEachChunk, forEachChunkReversed, getRowsPerChunk } from "./chunks.js";
import { FLUID, SOLID, STAGNANT, type Grid } from "./grid.js";

/** Scratch for one row: the parabolas `(x − apex)² + columnDistance²` that form its lower envelope, from left to right. */
interface LowerEnvelope {
    readonly apexes: Float64Array;
    /** Each parabola's value at x = 0. */
    readonly intercepts: Float64Array;
    /** The x from which each parabola is the lowest. */
    readonly starts: Float64Array;
}

/** Writes each cell's distance, in cells, to the nearest shore cell toward -Z. A shore cell is a solid cell beside water. */
function sweepColumnsForward({ width, cellTypes }: Grid, distances: Float32Array, start: number, end: number): void {
    for (let i = start; i < end; i++) {
        const isShore =
            cellTypes[i] & SOLID &&
            (cellTypes[i - 1] | cellTypes[i + 1] | cellTypes[i - width] | cellTypes[i + width]) & (FLUID | STAGNANT);
        distances[i] = isShore ? 0 : distances[i - width] + 1;
    }
}

/** Reduces each distance to that of the nearest shore cell toward +Z. */
function sweepColumnsBackward({ width }: Grid, distances: Float32Array, start: number, end: number): void {
    for (let i = end - 1; i >= start; i--) {
        if (distances[i + width] + 1 < distances[i]) distances[i] = distances[i + width] + 1;
    }
}

/** Replaces the column distances of the rows in [startRow, endRow) with signed Euclidean distances in world units. */
function transformRows(grid: Grid, distances: Float32Array, envelope: LowerEnvelope, startRow: number, endRow: number): void {
    const { width, cellSize, cellTypes } = grid;
    const { apexes, intercepts, starts } = envelope;
    for (let rowStart = startRow * width; rowStart < endRow * width; rowStart += width) {
        let last = -1;
        for (let x = 0; x < width; x++) {
            const intercept = distances[rowStart + x] * distances[rowStart + x] + x * x;
            // Remove the parabolas that the new one undercuts over their whole interval.
            while (last >= 0 && intercept - intercepts[last] <= 2 * (x - apexes[last]) * starts[last]) last--;
            starts[last + 1] = last < 0 ? 0 : (intercept - intercepts[last]) / (2 * (x - apexes[last]));
            last++;
            apexes[last] = x;
            intercepts[last] = intercept;
        }
        for (let x = width - 1; x >= 0; x--) {
            while (starts[last] > x) last--;
            const centerDistance = Math.sqrt(intercepts[last] + x * (x - 2 * apexes[last]));
            // The waterline is half a cell from the center of a shore cell.
            distances[rowStart + x] = cellSize * (cellTypes[rowStart + x] & SOLID ? -centerDistance - 0.5 : centerDistance - 0.5);
        }
    }
}

/** Computes each cell's signed distance to the nearest bank or obstacle, in world units. It is negative on land. Openings are not shore. */
export function* computeShoreDistance(grid: Grid): Coroutine<Float32Array> {
    const { width, height } = grid;
    const distances = new Float32Array(width * height).fill(width + height);
    const envelope = { apexes: new Float64Array(width), intercepts: new Float64Array(width), starts: new Float64Array(width) };
    yield* forEachChunk(width, distances.length - width, (start, end) => sweepColumnsForward(grid, distances, start, end));
    yield* forEachChunkReversed(0, distances.length - width, (start, end) => sweepColumnsBackward(grid, distances, start, end));
    yield* forEachChunk(
        0,
        height,
        (startRow, endRow) => transformRows(grid, distances, envelope, startRow, endRow),
        getRowsPerChunk(width),
    );
    return distances;
}

// The staggered (MAC) grid that every stage of the bake works on, and loops over it.
import type { Coroutine } from "../../babylon/coroutines.js";
import { CELLS_PER_CHUNK, forEachChunk, getRowsPerChunk } from "./chunks.js";

// Cell types. Each is one bit, so that a mask can test for several.
/** Water that takes part in the solve. */
export const FLUID = 1;
/** Water that is not connected to both an inlet and an outlet. Its velocity is zero. */
export const STAGNANT = 2;
export const INLET = 4;
export const OUTLET = 8;
export const OBSTACLE = 16;
/** The bed is above the surface, or there is no surface. */
export const LAND = 32;
export const OPEN_BOUNDARY = INLET | OUTLET;
export const SOLID = OBSTACLE | LAND;

/** The border of land cells around the grid. Velocity is extrapolated into it, and it lets loops read neighbors without bounds checks. */
export const MARGIN_CELLS = 2;

// Bits of a cell's entry in a `blockedFaces` array: an obstacle's surface separates it from its +X or its +Z neighbor.
export const BLOCKED_X = 1;
export const BLOCKED_Z = 2;

/** In cells. */
export interface GridSize {
    readonly width: number;
    readonly height: number;
}

/** Square cells in the world's XZ plane, in row-major order: the +X neighbor of cell `i` is `i + 1`, and its +Z neighbor is `i + width`. */
export interface Grid extends GridSize {
    /** The side of a cell, in world units. */
    readonly cellSize: number;
    /** The grid's minimum corner, in world units. */
    readonly minX: number;
    readonly minZ: number;
    readonly cellTypes: Uint8Array;
    /** The y of the water's surface in world units, or -Infinity where there is none. */
    readonly surfaceHeight: Float32Array;
    /** The water's depth, in world units. */
    readonly depth: Float32Array;
    /**
     * The discharge per unit width through each cell's +X face and +Z face. Until `assemblePressureSystem` converts them in place, they
     * hold the guide vector at the cell's center.
     */
    readonly fluxX: Float32Array;
    readonly fluxZ: Float32Array;
    /** For each row, the first column that the surface covers, and the column after the last (0 if it covers none). */
    readonly rowStarts: Int32Array;
    readonly rowEnds: Int32Array;
    /** Scratch for the queue or the stack of one graph traversal, with an entry per cell. Its contents do not outlive that traversal. */
    readonly scratchIndices: Int32Array;
}

/** Allocates a grid. The cell arrays are first written by {@link clearGrid}, which can yield. */
export function createGrid(width: number, height: number, cellSize: number, minX: number, minZ: number): Grid {
    const cellCount = width * height;
    return {
        width,
        height,
        cellSize,
        minX,
        minZ,
        cellTypes: new Uint8Array(cellCount),
        surfaceHeight: new Float32Array(cellCount),
        depth: new Float32Array(cellCount),
        fluxX: new Float32Array(cellCount),
        fluxZ: new Float32Array(cellCount),
        rowStarts: new Int32Array(height).fill(width),
        rowEnds: new Int32Array(height),
        scratchIndices: new Int32Array(cellCount),
    };
}

/** Makes every cell land, with no surface. */
export function clearGrid({ cellTypes, surfaceHeight }: Grid): Coroutine<void> {
    return forEachChunk(0, cellTypes.length, (start, end) => {
        cellTypes.fill(LAND, start, end);
        surfaceHeight.fill(-Infinity, start, end);
    });
}

/** Returns the index offsets of a cell's +X, +Z, -X and -Z neighbors. */
export function getNeighborOffsets(width: number): readonly number[] {
    return [1, width, -1, -width];
}

/**
 * Returns the derivative of the surface's height at cell `i`, in world units per cell, along the axis whose index offset is `stride`.
 * It is a central difference, or a one-sided one at the surface's edge.
 */
export function computeHeightDerivative(surfaceHeight: Float32Array, i: number, stride: number): number {
    const forwardDifference = surfaceHeight[i + stride] - surfaceHeight[i];
    const backwardDifference = surfaceHeight[i] - surfaceHeight[i - stride];
    if (forwardDifference === -Infinity) return backwardDifference === Infinity ? 0 : backwardDifference;
    if (backwardDifference === Infinity) return forwardDifference;
    return (forwardDifference + backwardDifference) / 2;
}

/** A loop over the cells in [start, end). Use a top-level function: the JavaScript engine would optimize a closure again for each bake. */
type CellKernel<Args extends unknown[]> = (grid: Grid, start: number, end: number, ...args: Args) => void;

function runKernelOnRows<Args extends unknown[]>(grid: Grid, startRow: number, endRow: number, kernel: CellKernel<Args>, args: Args): void {
    const { width, rowStarts, rowEnds } = grid;
    for (let row = startRow; row < endRow; row++) {
        if (rowEnds[row] !== 0) kernel(grid, row * width + rowStarts[row], row * width + rowEnds[row], ...args);
    }
}

/** Calls `kernel` on the range of each row that the surface spans. For a winding river that skips most of the grid. */
export function runKernel<Args extends unknown[]>(grid: Grid, kernel: CellKernel<Args>, ...args: Args): Coroutine<void> {
    const processRows = (startRow: number, endRow: number): void => runKernelOnRows(grid, startRow, endRow, kernel, args);
    return forEachChunk(0, grid.height, processRows, getRowsPerChunk(grid.width));
}

/** The state of a breadth-first flood fill over the cells of one type. */
interface FloodFill {
    readonly width: number;
    readonly cellType: number;
    /** A copy of the cell types, in which visited cells are 0. */
    readonly unvisited: Uint8Array;
    readonly blockedFaces: Uint8Array | null;
    readonly queue: Int32Array;
}

/** Expands up to one chunk of the queue's cells, starting at `head`, and returns the new `tail`. */
function expandFloodFill({ width, cellType, unvisited, blockedFaces, queue }: FloodFill, head: number, tail: number): number {
    const neighborOffsets = getNeighborOffsets(width);
    const chunkEnd = head + CELLS_PER_CHUNK;
    for (; head < tail && head < chunkEnd; head++) {
        const i = queue[head];
        for (let side = 0; side < 4; side++) {
            const neighbor = i + neighborOffsets[side];
            if (unvisited[neighbor] !== cellType) continue;
            // A face's flag is stored in the cell with the lower index.
            if (blockedFaces && blockedFaces[Math.min(i, neighbor)] & (side % 2 === 0 ? BLOCKED_X : BLOCKED_Z)) continue;
            unvisited[neighbor] = 0;
            queue[tail++] = neighbor;
        }
    }
    return tail;
}

/**
 * Calls `visit` with the cells of each 4-connected component of `cellType`. Cells are not connected across `blockedFaces`.
 * `visit` may change their type. `cells` is a view of `grid.scratchIndices`, which `visit` may reuse once it has finished reading `cells`.
 */
export function* forEachComponent(
    grid: Grid,
    cellType: number,
    blockedFaces: Uint8Array | null,
    visit: (cells: Int32Array) => Coroutine<void>,
): Coroutine<void> {
    const unvisited = grid.cellTypes.slice();
    const queue = grid.scratchIndices;
    const floodFill = { width: grid.width, cellType, unvisited, blockedFaces, queue };
    for (let seed = unvisited.indexOf(cellType); seed >= 0; seed = unvisited.indexOf(cellType, seed)) {
        unvisited[seed] = 0;
        queue[0] = seed;
        let tail = 1;
        for (let head = 0; head < tail; head += CELLS_PER_CHUNK) {
            tail = expandFloodFill(floodFill, head, tail);
            yield;
        }
        yield* visit(queue.subarray(0, tail));
    }
}

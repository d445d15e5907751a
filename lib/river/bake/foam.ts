// Foam: its sources, and its steady-state advection.
import type { Coroutine } from "../../babylon/coroutines.js";
import { CELLS_PER_CHUNK } from "./chunks.js";
import { computeHeightDerivative, FLUID, runKernel, type Grid } from "./grid.js";

/** The time constant of the foam's exponential decay. */
const FOAM_LIFETIME_SECONDS = 2.5;
/** Impact foam extends from a shore over the distance that the mean flow covers in this time, and over at least this many cells. */
const IMPACT_RANGE_SECONDS = 0.3;
const MIN_IMPACT_RANGE_CELLS = 2.5;

// Each source is `gain × (quantity − threshold)`.
/** The speed toward the shore, as a multiple of the mean speed. */
const IMPACT_THRESHOLD = 0.12;
const IMPACT_GAIN = 3.5;
/** The speed, as a multiple of the mean speed. */
const RAPIDS_THRESHOLD = 1.8;
const RAPIDS_GAIN = 0.3;
/** The surface's downward slope along the flow, as drop over horizontal distance. */
const WATERFALL_THRESHOLD = 0.1;
const WATERFALL_GAIN = 1.5;

/** Prevents division by zero. */
const EPSILON = 1e-20;

function evaluateFoamSources(
    grid: Grid,
    start: number,
    end: number,
    shoreDistance: Float32Array,
    foam: Float32Array,
    meanSpeed: number,
    velocityScale: number,
): void {
    const { width, cellSize, cellTypes, surfaceHeight, depth, fluxX, fluxZ } = grid;
    const impactRange = Math.max(IMPACT_RANGE_SECONDS * meanSpeed * velocityScale, MIN_IMPACT_RANGE_CELLS * cellSize);
    for (let i = start; i < end; i++) {
        if (cellTypes[i] !== FLUID) continue;
        // Velocities are multiples of the mean speed.
        const velocityX = (fluxX[i] + fluxX[i - 1]) / (2 * depth[i] * meanSpeed);
        const velocityZ = (fluxZ[i] + fluxZ[i - width]) / (2 * depth[i] * meanSpeed);
        const speed = Math.sqrt(velocityX * velocityX + velocityZ * velocityZ);
        const approachSpeed =
            (velocityX * (shoreDistance[i - 1] - shoreDistance[i + 1]) +
                velocityZ * (shoreDistance[i - width] - shoreDistance[i + width])) /
            (2 * cellSize);
        const impact = (approachSpeed - IMPACT_THRESHOLD) * Math.max(1 - shoreDistance[i] / impactRange, 0);
        const heightChange =
            velocityX * computeHeightDerivative(surfaceHeight, i, 1) + velocityZ * computeHeightDerivative(surfaceHeight, i, width);
        const downwardSlope = -heightChange / (cellSize * speed + EPSILON);

        const impactFoam = IMPACT_GAIN * impact;
        const rapidsFoam = RAPIDS_GAIN * (speed - RAPIDS_THRESHOLD);
        const waterfallFoam = WATERFALL_GAIN * (downwardSlope - WATERFALL_THRESHOLD);
        foam[i] = Math.min(Math.max(foam[i], impactFoam, rapidsFoam, waterfallFoam), 1);
    }
}

/**
 * Increases `foam` where water hits a shore, runs fast, or falls.
 * @param meanSpeed - In solver units.
 * @param velocityScale - The factor from solver units to world units per second.
 */
export function addFoamSources(
    grid: Grid,
    shoreDistance: Float32Array,
    foam: Float32Array,
    meanSpeed: number,
    velocityScale: number,
): Coroutine<void> {
    return runKernel(grid, evaluateFoamSources, shoreDistance, foam, meanSpeed, velocityScale);
}

/** The state of the depth-first search of {@link advectFoam}. */
interface UpstreamSearch {
    /** A copy of the cell types, in which visited cells are 0. */
    readonly unvisited: Uint8Array;
    readonly stack: Int32Array;
    /** The decay rate times the cell size, as a speed in solver units. */
    readonly decaySpeed: number;
}

/** Runs one chunk of the search. On an empty stack it restarts at the next unvisited cell from `seed`. Returns the stack's size. */
function advectFoamChunk(grid: Grid, foam: Float32Array, search: UpstreamSearch, seed: number, stackSize: number): number {
    const { width, depth, fluxX, fluxZ } = grid;
    const { unvisited, stack, decaySpeed } = search;
    for (let step = 0; step < CELLS_PER_CHUNK; step++) {
        let i: number;
        if (stackSize > 0) {
            stackSize--;
            i = stack[stackSize];
        } else {
            while (seed < unvisited.length && unvisited[seed] !== FLUID) seed++;
            if (seed === unvisited.length) break;
            i = seed;
        }
        unvisited[i] = 0;

        let totalInflow = 0;
        let foamInflow = 0;
        let unvisitedUpstreamCell = -1;
        // The sides are -X, -Z, +X and +Z.
        for (let side = 0; side < 4 && unvisitedUpstreamCell < 0; side++) {
            const neighbor = side === 0 ? i - 1 : side === 1 ? i - width : side === 2 ? i + 1 : i + width;
            const inflow = side === 0 ? fluxX[neighbor] : side === 1 ? fluxZ[neighbor] : side === 2 ? -fluxX[i] : -fluxZ[i];
            if (inflow <= 0) continue;
            if (unvisited[neighbor] === FLUID) unvisitedUpstreamCell = neighbor;
            totalInflow += inflow;
            foamInflow += inflow * foam[neighbor];
        }
        if (unvisitedUpstreamCell >= 0) {
            // Return to this cell after the upstream one.
            stack[stackSize++] = i;
            stack[stackSize++] = unvisitedUpstreamCell;
        } else {
            foam[i] = Math.max(foam[i], foamInflow / (totalInflow + decaySpeed * depth[i]));
        }
    }
    return stackSize;
}

/**
 * Advects `foam` downstream with decay, by first-order upwind differences. One pass reaches the steady state, because a depth-first
 * search evaluates each cell after those that flow into it.
 * @param velocityScale - The factor from solver units to world units per second.
 */
export function* advectFoam(grid: Grid, foam: Float32Array, velocityScale: number): Coroutine<void> {
    const unvisited = grid.cellTypes.slice();
    const search = { unvisited, stack: grid.scratchIndices, decaySpeed: grid.cellSize / (FOAM_LIFETIME_SECONDS * velocityScale) };
    for (let seed = unvisited.indexOf(FLUID); seed >= 0; seed = unvisited.indexOf(FLUID, seed)) {
        let stackSize = 0;
        do {
            stackSize = advectFoamChunk(grid, foam, search, seed, stackSize);
            yield;
        } while (stackSize > 0);
    }
}

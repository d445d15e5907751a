// Procedural wakes behind obstacles. They are added as the curl of a stream function, so the flux stays divergence-free.
import { Clamp } from "@babylonjs/core/Maths/math.scalar.functions.js";
import type { Coroutine } from "../../babylon/coroutines.js";
import { CELLS_PER_CHUNK, forEachChunkReversed } from "./chunks.js";
import { FLUID, forEachComponent, getNeighborOffsets, OBSTACLE, runKernel, type Grid } from "./grid.js";

/** The peak velocity deficit, as a fraction of the flow past the obstacle. Above 1, the water recirculates toward the obstacle. */
const VELOCITY_DEFICIT = 1.7;
// In obstacle radii.
const WAKE_LENGTH = 8;
const WAKE_HALF_WIDTH = 2.6;
/** Scales the streamwise profile s²(1 − s)⁶, which peaks at s = 1/4, to a maximum of 1. */
const PROFILE_NORMALIZATION = 89.9;

/** The foam on a wake's centerline, and its increase per half width toward the shear layers. */
const CENTERLINE_FOAM = 0.6;
const SHEAR_LAYER_FOAM = 3.5;
/** The slope of the ramp with which foam starts, per wake length. */
const FOAM_ONSET_RATE = 12;
/** Foam per unit of the passing speed over the mean speed. The product is limited to 1. */
const FOAM_SPEED_GAIN = 1.4;

/** The wake of one obstacle. Positions and lengths are in cells. */
interface Wake {
    /** A positive number that is unique in the bake. */
    readonly id: number;
    /** The point at which it begins. */
    readonly originX: number;
    readonly originZ: number;
    /** The unit direction of the flow past the obstacle. */
    readonly directionX: number;
    readonly directionZ: number;
    /** The magnitude of the mean flux around the obstacle. */
    readonly discharge: number;
    /** Half the obstacle's width across the flow. */
    readonly radius: number;
    /** The fluid cells beside the obstacle, once for each shared face. */
    readonly adjacentCells: readonly number[];
}

/** The inputs of {@link computeWakeStreamFunction}. */
export interface WakeParameters {
    /** In world units. */
    readonly shoreDistance: Float32Array;
    /** The `wakes` option. */
    readonly strength: number;
    /** In solver units. */
    readonly meanSpeed: number;
}

/** The inputs and outputs that all wakes share. */
interface WakeContext extends WakeParameters {
    readonly streamFunction: Float32Array;
    readonly foam: Float32Array;
    /** For each cell, the `id` of the last wake that visited it. */
    readonly lastWakeIds: Int32Array;
    /** Scratch for the flood fill of one wake. */
    readonly queue: Int32Array;
}

/** Fits a wake to an obstacle's cells, or returns null if there is no net flow past them. */
function fitWake({ width, cellTypes, fluxX, fluxZ }: Grid, obstacleCells: Int32Array, id: number): Wake | null {
    const neighborOffsets = getNeighborOffsets(width);
    const adjacentCells: number[] = [];
    for (const i of obstacleCells) {
        for (const offset of neighborOffsets) {
            if (cellTypes[i + offset] === FLUID) adjacentCells.push(i + offset);
        }
    }
    let totalFluxX = 0;
    let totalFluxZ = 0;
    for (const i of adjacentCells) {
        totalFluxX += (fluxX[i] + fluxX[i - 1]) / 2;
        totalFluxZ += (fluxZ[i] + fluxZ[i - width]) / 2;
    }
    const totalFlux = Math.hypot(totalFluxX, totalFluxZ);
    if (!totalFlux) return null;
    const directionX = totalFluxX / totalFlux;
    const directionZ = totalFluxZ / totalFlux;

    // Bound the obstacle in a frame aligned with the flow.
    let minLateral = Infinity;
    let maxLateral = -Infinity;
    let maxStreamwise = -Infinity;
    for (const i of adjacentCells) {
        const x = i % width;
        const z = Math.floor(i / width);
        const lateral = x * directionZ - z * directionX;
        minLateral = Math.min(minLateral, lateral);
        maxLateral = Math.max(maxLateral, lateral);
        maxStreamwise = Math.max(maxStreamwise, x * directionX + z * directionZ);
    }
    const radius = Math.max((maxLateral - minLateral - 1) / 2, 1);
    const originStreamwise = maxStreamwise - radius;
    const originLateral = (minLateral + maxLateral) / 2;
    const originX = originStreamwise * directionX + originLateral * directionZ;
    const originZ = originStreamwise * directionZ - originLateral * directionX;
    return { id, originX, originZ, directionX, directionZ, discharge: totalFlux / adjacentCells.length, radius, adjacentCells };
}

/** Appends cell `i` to the queue if it is fluid and the wake has not visited it. Returns the new `tail`. */
function enqueueCell({ cellTypes }: Grid, { lastWakeIds, queue }: WakeContext, wakeId: number, i: number, tail: number): number {
    if (lastWakeIds[i] === wakeId || cellTypes[i] !== FLUID) return tail;
    lastWakeIds[i] = wakeId;
    queue[tail] = i;
    return tail + 1;
}

/** Evaluates the wake at up to one chunk of the queue's cells, starting at `head`, and enqueues their neighbors. Returns the new `tail`. */
function expandWake(grid: Grid, context: WakeContext, wake: Wake, head: number, tail: number): number {
    const { width, cellSize, depth } = grid;
    const { streamFunction, foam, shoreDistance, strength, meanSpeed, queue } = context;
    const { id, originX, originZ, directionX, directionZ, discharge, radius } = wake;
    const neighborOffsets = getNeighborOffsets(width);
    const chunkEnd = head + CELLS_PER_CHUNK;
    for (; head < tail && head < chunkEnd; head++) {
        const i = queue[head];
        const offsetX = ((i % width) + 0.5 - originX) / radius;
        const offsetZ = (Math.floor(i / width) + 0.5 - originZ) / radius;
        // Normalized coordinates: inside the wake, `streamwise` is in (0, 1) and `lateral` in (-1, 1).
        const streamwise = (offsetX * directionX + offsetZ * directionZ) / WAKE_LENGTH;
        const lateral = (offsetX * directionZ - offsetZ * directionX) / WAKE_HALF_WIDTH;
        if (streamwise <= 0 || streamwise >= 1 || Math.abs(lateral) >= 1) continue;

        // Polynomial bump functions with a maximum of 1.
        const decay = (1 - streamwise) * (1 - streamwise);
        const streamwiseProfile = PROFILE_NORMALIZATION * streamwise * streamwise * decay * decay * decay;
        const bump = (1 - lateral * lateral) * (1 - lateral * lateral);
        const lateralProfile = bump * bump * bump;
        // The wake fades out quadratically within half a radius of a shore.
        const clearance = Math.min((2 * shoreDistance[i]) / (cellSize * radius), 1);
        const amplitude = strength * VELOCITY_DEFICIT * discharge * radius * WAKE_HALF_WIDTH;
        streamFunction[i] += amplitude * lateral * lateralProfile * streamwiseProfile * clearance * (2 - clearance);

        const onset = Math.min(FOAM_ONSET_RATE * streamwise, 1);
        const shear = lateralProfile * bump * (CENTERLINE_FOAM + SHEAR_LAYER_FOAM * Math.abs(lateral)) * decay * onset;
        const speedFactor = Math.min((FOAM_SPEED_GAIN * discharge) / (depth[i] * meanSpeed), 1);
        foam[i] = Math.max(foam[i], shear * strength * speedFactor);

        for (let side = 0; side < 4; side++) tail = enqueueCell(grid, context, id, i + neighborOffsets[side], tail);
    }
    return tail;
}

/**
 * Computes the sum of all wakes' stream functions at each cell's (+X, +Z) corner, and writes the foam of their shear layers to `foam`.
 * Each wake is flood-filled through the fluid from its obstacle, so that it never crosses a bank into another reach.
 */
export function* computeWakeStreamFunction(grid: Grid, parameters: WakeParameters, foam: Float32Array): Coroutine<Float32Array> {
    const { shoreDistance, strength, meanSpeed } = parameters;
    const streamFunction = new Float32Array(foam.length);
    const lastWakeIds = new Int32Array(foam.length);
    const context = { shoreDistance, strength, meanSpeed, streamFunction, foam, lastWakeIds, queue: grid.scratchIndices };
    let obstacleCount = 0;
    yield* forEachComponent(grid, OBSTACLE, null, function* (obstacleCells) {
        obstacleCount++;
        // `obstacleCells` shares its memory with the queue, and must not be read after this call.
        const wake = fitWake(grid, obstacleCells, obstacleCount);
        if (!wake) return;
        let tail = 0;
        for (const i of wake.adjacentCells) tail = enqueueCell(grid, context, wake.id, i, tail);
        for (let head = 0; head < tail; head += CELLS_PER_CHUNK) {
            tail = expandWake(grid, context, wake, head, tail);
            yield;
        }
    });
    return streamFunction;
}

/** Moves `value` toward zero, but not past it, until it is within `maxDifference` of `neighborValue`. */
function limitDifference(value: number, neighborValue: number, maxDifference: number): number {
    return Clamp(value, Math.min(neighborValue - maxDifference, 0), Math.max(neighborValue + maxDifference, 0));
}

/**
 * One sweep of a slope limiter, in ascending (`sweepSign` 1) or descending (-1) index order. The difference between two adjacent corners
 * is the flux through the face between them, so each corner is limited against the two that the sweep has already visited.
 */
function limitStreamFunction(
    grid: Grid,
    start: number,
    end: number,
    streamFunction: Float32Array,
    maxSpeed: number,
    sweepSign: number,
): void {
    const { width, cellTypes, depth } = grid;
    const isAscending = sweepSign > 0;
    for (let i = isAscending ? start : end - 1; i >= start && i < end; i += sweepSign) {
        if (streamFunction[i] === 0) continue;
        // A corner that touches a non-fluid cell is zero, so that no flux crosses a shore.
        if ((cellTypes[i + 1] | cellTypes[i + width] | cellTypes[i + width + 1]) !== FLUID) {
            streamFunction[i] = 0;
            continue;
        }
        const sharedCellDepth = depth[isAscending ? i : i + width + 1];
        const maxFluxZ = maxSpeed * Math.min(sharedCellDepth, depth[isAscending ? i + width : i + 1]);
        const maxFluxX = maxSpeed * Math.min(sharedCellDepth, depth[isAscending ? i + 1 : i + width]);
        const limitedAlongRow = limitDifference(streamFunction[i], streamFunction[i - sweepSign], maxFluxZ);
        streamFunction[i] = limitDifference(limitedAlongRow, streamFunction[i - sweepSign * width], maxFluxX);
    }
}

function addCurl({ width, fluxX, fluxZ }: Grid, start: number, end: number, streamFunction: Float32Array): void {
    for (let i = start; i < end; i++) {
        fluxX[i] += streamFunction[i] - streamFunction[i - width];
        fluxZ[i] -= streamFunction[i] - streamFunction[i - 1];
    }
}

/** Limits `streamFunction` in place, so that its flow neither crosses a shore nor exceeds `maxSpeed`, and adds its curl to the flux. */
export function* addWakeFlux(grid: Grid, streamFunction: Float32Array, maxSpeed: number): Coroutine<void> {
    yield* runKernel(grid, limitStreamFunction, streamFunction, maxSpeed, 1);
    yield* forEachChunkReversed(0, streamFunction.length, (start, end) =>
        limitStreamFunction(grid, start, end, streamFunction, maxSpeed, -1),
    );
    yield* runKernel(grid, addCurl, streamFunction);
}

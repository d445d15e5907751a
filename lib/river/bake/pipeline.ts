// The stages of a bake, in order. They work on plain data, with no engine.
import type { Coroutine } from "../../babylon/coroutines.js";
import type { BakeInput } from "./bakeInput.js";
import { diagnoseBlockage } from "./blockageDiagnosis.js";
import { classifyFluidComponents, markOpenings, markOpenPerimeter, markSurfaceEnds } from "./boundaries.js";
import { addFoamSources, advectFoam } from "./foam.js";
import { INLET, OUTLET, type Grid } from "./grid.js";
import { solvePoissonSystem, type PoissonSystem } from "./multigrid.js";
import {
    assemblePressureSystem,
    computeConductance,
    computeMeanSpeed,
    computeOpeningMask,
    subtractPressureGradient,
    type Forcing,
} from "./pressureProjection.js";
import { rasterizeChannel, rasterizeObstacles } from "./rasterization.js";
import { computeShoreDistance } from "./shoreDistance.js";
import { encodeTexels } from "./texelEncoding.js";
import { addWakeFlux, computeWakeStreamFunction } from "./wakes.js";

/** Receives the completed fraction of the bake, from 0 to 1. It can decrease slightly during the solve. */
export type ProgressCallback = (fraction: number) => void;

// The completed fraction at each milestone.
const PROGRESS_SOLVE_START = 0.2;
const PROGRESS_BED_END = PROGRESS_SOLVE_START / 3;
const PROGRESS_SOLVE_END = 0.75;
const PROGRESS_SHORE_END = 0.8;
const PROGRESS_FOAM_END = 0.9;

/** The mean speed from which foam has its full strength, in multiples of `depth` per second. Below it, foam is proportional to the speed. */
const FULL_FOAM_SPEED = 1;
/** The maximum speed that wakes add, as a multiple of the mean speed. */
const MAX_WAKE_SPEED_RATIO = 2;

/** Marks the inlet and outlet cells. Returns whether the bake requires a path from an inlet to an outlet. */
export function* markOpenBoundaries(grid: Grid, { surfaces, openings, writeGuide }: BakeInput): Coroutine<boolean> {
    if (openings) {
        const { inlets, outlets } = openings;
        yield* markOpenings(grid, "inlets", inlets, INLET);
        yield* markOpenings(grid, "outlets", outlets, OUTLET);
        return !writeGuide || inlets.length + outlets.length > 0;
    }
    if (writeGuide) {
        yield* markOpenPerimeter(grid);
        return false;
    }
    const surfaceEnds = surfaces.map((shape) => markSurfaceEnds(grid, shape));
    if (surfaceEnds.every(({ endCount }) => endCount === 0)) {
        const cause = surfaces.some(({ uvs }) => uvs) ? "no edge at its minimum or maximum v" : "no UVs";
        throw new Error(
            `babylon-distortion: surface has ${cause}, so the direction of flow is unknown. Specify inlets and outlets, or guide.`,
        );
    }
    // If every end is a confluence, the surfaces form a closed loop in which the water circulates.
    return surfaceEnds.some(({ endCount, confluenceCount }) => confluenceCount < endCount);
}

/** Marks the open boundaries and the stagnant cells. Returns the cells whose pressure must be fixed. */
function* applyBoundaryConditions(grid: Grid, input: BakeInput): Coroutine<number[]> {
    const requiresThroughFlow = yield* markOpenBoundaries(grid, input);
    const allowsCirculation = input.writeGuide !== null || !requiresThroughFlow;
    const { hasThroughFlow, fixedPressureCells } = yield* classifyFluidComponents(grid, allowsCirculation);
    if (requiresThroughFlow && !hasThroughFlow) {
        throw new Error(`babylon-distortion: there is no path from an inlet to an outlet: ${yield* diagnoseBlockage(grid, input)}`);
    }
    return fixedPressureCells;
}

function selectForcing({ writeGuide, openings }: BakeInput): Forcing {
    if (writeGuide) return "guideVelocity";
    return openings ? "pressureHead" : "uniformSlope";
}

/** Runs every stage before the solve: rasterization, boundary conditions and assembly. */
export function* buildPressureSystem(
    grid: Grid,
    input: BakeInput,
    onProgress?: ProgressCallback,
): Coroutine<{ system: PoissonSystem; conductance: Float32Array }> {
    yield* rasterizeChannel(grid, input);
    onProgress?.(PROGRESS_BED_END);
    yield* rasterizeObstacles(grid, input.obstacles);
    if (input.writeGuide) yield* input.writeGuide(grid);
    const fixedPressureCells = yield* applyBoundaryConditions(grid, input);
    const forcing = selectForcing(input);
    const conductance = yield* computeConductance(grid, forcing);
    const system = yield* assemblePressureSystem(grid, conductance, forcing, fixedPressureCells);
    return { system, conductance };
}

/**
 * Writes a divergence-free flux to the grid, in solver units.
 * @returns The mean speed in solver units, and the factor from those to world units per second.
 */
function* solveFlux(grid: Grid, input: BakeInput, onProgress?: ProgressCallback): Coroutine<{ meanSpeed: number; velocityScale: number }> {
    const { system, conductance } = yield* buildPressureSystem(grid, input, onProgress);
    // A guide is scaled by its speed before the projection, so that the scaling does not restore what the banks cancel.
    const guideSpeed = input.writeGuide ? yield* computeMeanSpeed(grid) : 0;
    onProgress?.(PROGRESS_SOLVE_START);
    const { pressure } = yield* solvePoissonSystem(system, (fraction) => {
        onProgress?.(PROGRESS_SOLVE_START + (PROGRESS_SOLVE_END - PROGRESS_SOLVE_START) * fraction);
    });
    yield* subtractPressureGradient(grid, conductance, pressure);
    const meanSpeed = (yield* computeMeanSpeed(grid)) || 1;
    const velocityScale = input.targetSpeed === null ? 1 : input.targetSpeed / (guideSpeed || meanSpeed);
    return { meanSpeed, velocityScale };
}

/** Bakes `input` into `data`, a field's texels. Returns the field's `shore` and `openings`. */
export function* runBakePipeline(
    grid: Grid,
    input: BakeInput,
    data: Uint16Array,
    onProgress?: ProgressCallback,
): Coroutine<{ shore: Float32Array; openings: Int8Array }> {
    const { meanSpeed, velocityScale } = yield* solveFlux(grid, input, onProgress);
    const openings = yield* computeOpeningMask(grid);
    const shoreDistance = yield* computeShoreDistance(grid);
    onProgress?.(PROGRESS_SHORE_END);

    // Foam is advected before the wakes are added to the flux, because their closed streamlines have no upstream order.
    const foam = new Float32Array(shoreDistance.length);
    const wakeParameters = { shoreDistance, strength: input.wakeStrength, meanSpeed };
    const streamFunction = input.wakeStrength > 0 ? yield* computeWakeStreamFunction(grid, wakeParameters, foam) : null;
    yield* addFoamSources(grid, shoreDistance, foam, meanSpeed, velocityScale);
    yield* advectFoam(grid, foam, velocityScale);
    onProgress?.(PROGRESS_FOAM_END);
    if (streamFunction) yield* addWakeFlux(grid, streamFunction, MAX_WAKE_SPEED_RATIO * meanSpeed);

    const foamScale = input.foamAmount * Math.min((velocityScale * meanSpeed) / (FULL_FOAM_SPEED * input.defaultDepth), 1);
    yield* encodeTexels(grid, foam, velocityScale, foamScale, data);
    return { shore: shoreDistance, openings };
}

// Pressure projection. The flux through each face is the flux that the forcing drives, minus the gradient of the pressure that makes it
// divergence-free.
import type { Coroutine } from "../../babylon/coroutines.js";
import { FLUID, INLET, OPEN_BOUNDARY, runKernel, type Grid } from "./grid.js";
import { createPoissonSystem, type PoissonSystem } from "./multigrid.js";

/**
 * What drives the flow.
 * - `"uniformSlope"`: a unit force along the guide. Speed is proportional to √depth (Chézy's formula).
 * - `"pressureHead"`: the same friction law, driven only by a unit difference of hydraulic head between the inlets and the outlets.
 * - `"guideVelocity"`: the guide is the target velocity, at any depth.
 */
export type Forcing = "uniformSlope" | "pressureHead" | "guideVelocity";

function writeConductance({ cellTypes, depth }: Grid, start: number, end: number, conductance: Float32Array, forcing: Forcing): void {
    const usesChezyFriction = forcing !== "guideVelocity";
    for (let i = start; i < end; i++) {
        if (cellTypes[i] & (FLUID | OPEN_BOUNDARY)) conductance[i] = usesChezyFriction ? depth[i] * Math.sqrt(depth[i]) : depth[i];
    }
}

/** Computes each cell's hydraulic conductance, the flux per unit of force. A face's weight is the minimum of its two cells' values. */
export function* computeConductance(grid: Grid, forcing: Forcing): Coroutine<Float32Array> {
    const conductance = new Float32Array(grid.cellTypes.length);
    yield* runKernel(grid, writeConductance, conductance, forcing);
    return conductance;
}

function normalizeGuideVectors({ cellTypes, fluxX, fluxZ }: Grid, start: number, end: number): void {
    for (let i = start; i < end; i++) {
        if (!(cellTypes[i] & (FLUID | OPEN_BOUNDARY))) continue;
        const scale = 1 / (Math.sqrt(fluxX[i] * fluxX[i] + fluxZ[i] * fluxZ[i]) || 1);
        fluxX[i] *= scale;
        fluxZ[i] *= scale;
    }
}

/** The faces perpendicular to one axis. */
interface FaceSet {
    /** The index offset of the cell on the other side of a cell's face. */
    readonly stride: number;
    readonly flux: Float32Array;
    readonly weights: Float32Array;
}

function getBoundaryHead(cellType: number): number {
    return cellType === INLET ? 1 : 0;
}

function assembleFaces(
    { cellTypes }: Grid,
    start: number,
    end: number,
    { boundaryWeight, rightHandSide }: PoissonSystem,
    conductance: Float32Array,
    isHeadDriven: boolean,
    { stride, flux, weights }: FaceSet,
): void {
    for (let i = start; i < end; i++) {
        const neighbor = i + stride;
        const weight = (cellTypes[i] | cellTypes[neighbor]) & FLUID ? Math.min(conductance[i], conductance[neighbor]) : 0;
        const force = isHeadDriven ? getBoundaryHead(cellTypes[i]) - getBoundaryHead(cellTypes[neighbor]) : (flux[i] + flux[neighbor]) / 2;
        flux[i] = weight * force;
        if (weight === 0) continue;
        // The flux adds to the divergence of a fluid cell. An inlet or an outlet is a Dirichlet boundary of the cell beside it.
        if (cellTypes[i] === FLUID) rightHandSide[i] -= flux[i];
        else boundaryWeight[neighbor] += weight;
        if (cellTypes[neighbor] === FLUID) rightHandSide[neighbor] += flux[i];
        else boundaryWeight[i] += weight;
        if (cellTypes[i] === cellTypes[neighbor]) weights[i] = weight;
    }
}

/** Replaces the grid's guide vectors with the face fluxes that `forcing` drives, and returns the system for the pressure. */
export function* assemblePressureSystem(
    grid: Grid,
    conductance: Float32Array,
    forcing: Forcing,
    fixedPressureCells: readonly number[],
): Coroutine<PoissonSystem> {
    if (forcing === "uniformSlope") yield* runKernel(grid, normalizeGuideVectors);
    const system = createPoissonSystem(grid.width, grid.height);
    const faceSets: FaceSet[] = [
        { stride: 1, flux: grid.fluxX, weights: system.weightX },
        { stride: grid.width, flux: grid.fluxZ, weights: system.weightZ },
    ];
    for (const faces of faceSets) yield* runKernel(grid, assembleFaces, system, conductance, forcing === "pressureHead", faces);
    // The right-hand side of a closed component sums to zero, so no water crosses this boundary. It only fixes the pressure's constant.
    for (const i of fixedPressureCells) system.boundaryWeight[i] += conductance[i];
    return system;
}

function subtractFaceGradients(
    { width, fluxX, fluxZ }: Grid,
    start: number,
    end: number,
    conductance: Float32Array,
    pressure: Float64Array,
): void {
    for (let i = start; i < end; i++) {
        if (conductance[i] === 0) continue;
        fluxX[i] += Math.min(conductance[i], conductance[i + 1]) * (pressure[i] - pressure[i + 1]);
        fluxZ[i] += Math.min(conductance[i], conductance[i + width]) * (pressure[i] - pressure[i + width]);
    }
}

/** Makes the grid's flux divergence-free, given the solution of the system from {@link assemblePressureSystem}. */
export function subtractPressureGradient(grid: Grid, conductance: Float32Array, pressure: Float64Array): Coroutine<void> {
    return runKernel(grid, subtractFaceGradients, conductance, pressure);
}

interface SpeedSums {
    /** The sum of speed × discharge. */
    weightedSpeed: number;
    discharge: number;
}

function accumulateSpeeds({ width, cellTypes, depth, fluxX, fluxZ }: Grid, start: number, end: number, sums: SpeedSums): void {
    for (let i = start; i < end; i++) {
        if (cellTypes[i] !== FLUID) continue;
        const dischargeSquared = ((fluxX[i] + fluxX[i - 1]) ** 2 + (fluxZ[i] + fluxZ[i - width]) ** 2) / 4;
        sums.weightedSpeed += dischargeSquared / depth[i];
        sums.discharge += Math.sqrt(dischargeSquared);
    }
}

/** Computes the mean speed in solver units. It is weighted by discharge, so that backwaters do not lower it. */
export function* computeMeanSpeed(grid: Grid): Coroutine<number> {
    const sums = { weightedSpeed: 0, discharge: 0 };
    yield* runKernel(grid, accumulateSpeeds, sums);
    return sums.weightedSpeed / (sums.discharge || 1);
}

/** Classifies one face of an inlet or outlet cell. `inflow` is the flux from `boundaryCell` to `neighbor`. */
function markBoundaryFace(cellTypes: Uint8Array, boundaryCell: number, neighbor: number, inflow: number, openings: Int8Array): void {
    if (cellTypes[neighbor] !== FLUID) return;
    openings[neighbor] = Math.sign(inflow);
    if (inflow < 0) openings[boundaryCell] = -1;
}

function markBoundaryFlow({ width, cellTypes, fluxX, fluxZ }: Grid, start: number, end: number, openings: Int8Array): void {
    for (let i = start; i < end; i++) {
        if (!(cellTypes[i] & OPEN_BOUNDARY)) continue;
        markBoundaryFace(cellTypes, i, i + 1, fluxX[i], openings);
        markBoundaryFace(cellTypes, i, i + width, fluxZ[i], openings);
        markBoundaryFace(cellTypes, i, i - 1, -fluxX[i - 1], openings);
        markBoundaryFace(cellTypes, i, i - width, -fluxZ[i - width], openings);
    }
}

/** Computes `FlowField.openings`: 1 in the fluid cells that receive inflow, and -1 in the cells on both sides of an outflow face. */
export function* computeOpeningMask(grid: Grid): Coroutine<Int8Array> {
    const openings = new Int8Array(grid.cellTypes.length);
    yield* runKernel(grid, markBoundaryFlow, openings);
    return openings;
}

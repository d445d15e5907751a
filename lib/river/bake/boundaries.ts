// The boundary conditions: which cells are inlets and outlets, and which components of fluid connect them.
import { Clamp } from "@babylonjs/core/Maths/math.scalar.functions.js";
import type { Coroutine } from "../../babylon/coroutines.js";
import { forEachChunk } from "./chunks.js";
import { FLUID, forEachComponent, INLET, MARGIN_CELLS, OBSTACLE, OPEN_BOUNDARY, OUTLET, runKernel, STAGNANT, type Grid } from "./grid.js";
import { transformToGridSpace, type Shape } from "./scanConversion.js";

/** The points of the XZ plane within `radius` of a line segment. */
export interface Capsule {
    readonly startX: number;
    readonly startZ: number;
    readonly endX: number;
    readonly endZ: number;
    readonly radius: number;
}

/** The inlets and outlets that the user specified, in world units. */
export interface Openings {
    readonly inlets: readonly Capsule[];
    readonly outlets: readonly Capsule[];
}

/** In cells. An opening of this radius seals a channel at any angle. */
const MIN_OPENING_RADIUS = 2;
/** An edge lies at an end of a surface if its two v coordinates differ from the extreme by at most this in total. */
const END_V_TOLERANCE = 1e-6;
/** The distance to each side of an end's edge at which to test for water, in cells. */
const CONFLUENCE_TEST_DISTANCE = 1.5;
/** The perimeter is open where the guide crosses it at more than 40°. This is the sine of that angle. */
const MIN_CROSSING_SINE = 0.64;

/** Sets the fluid cells in a grid-space capsule to `cellType`. Returns whether it contains any fluid cell, or any cell of that type. */
function markCapsuleCells({ width, height, cellTypes }: Grid, capsule: Capsule, cellType: number): boolean {
    const { startX, startZ, endX, endZ } = capsule;
    const radius = Math.max(capsule.radius, MIN_OPENING_RADIUS);
    const axisX = endX - startX;
    const axisZ = endZ - startZ;
    const lengthSquared = axisX ** 2 + axisZ ** 2 || 1;
    const minX = Math.max(Math.ceil(Math.min(startX, endX) - radius), 0);
    const minZ = Math.max(Math.ceil(Math.min(startZ, endZ) - radius), 0);
    const maxX = Math.min(Math.max(startX, endX) + radius, width - 1);
    const maxZ = Math.min(Math.max(startZ, endZ) + radius, height - 1);
    let hasMarkedCell = false;
    for (let z = minZ; z <= maxZ; z++) {
        for (let x = minX; x <= maxX; x++) {
            if (!(cellTypes[z * width + x] & (FLUID | cellType))) continue;
            const t = Clamp(((x - startX) * axisX + (z - startZ) * axisZ) / lengthSquared);
            if ((x - startX - t * axisX) ** 2 + (z - startZ - t * axisZ) ** 2 > radius * radius) continue;
            cellTypes[z * width + x] = cellType;
            hasMarkedCell = true;
        }
    }
    return hasMarkedCell;
}

/** States what occupies a cell that is not fluid, for an error message. The cell may be outside the grid. */
function describeCell({ width, cellTypes, surfaceHeight }: Grid, column: number, row: number): string {
    const i = row * width + column;
    if (column < 0 || column >= width || !(surfaceHeight[i] > -Infinity)) return "outside surface";
    if (cellTypes[i] === INLET) return "inside an inlet";
    return cellTypes[i] === OBSTACLE ? "inside obstacles" : "where bed is above surface";
}

/** Sets the fluid cells in world-space `capsules` to `cellType`. Throws if one contains none, with `optionName` in the message. */
export function* markOpenings(grid: Grid, optionName: string, capsules: readonly Capsule[], cellType: number): Coroutine<void> {
    const { cellSize, minX, minZ } = grid;
    for (const [index, { startX, startZ, endX, endZ, radius }] of capsules.entries()) {
        const gridCapsule = {
            startX: (startX - minX) / cellSize - 0.5,
            startZ: (startZ - minZ) / cellSize - 0.5,
            endX: (endX - minX) / cellSize - 0.5,
            endZ: (endZ - minZ) / cellSize - 0.5,
            radius: radius / cellSize,
        };
        if (!markCapsuleCells(grid, gridCapsule, cellType)) {
            throw new RangeError(
                `babylon-distortion: ${optionName}[${index}] does not overlap any water cell. Its position, x = ${startX}, z = ${startZ}, is ` +
                    `${describeCell(grid, Math.round(gridCapsule.startX), Math.round(gridCapsule.startZ))}.`,
            );
        }
        yield;
    }
}

/** Returns the triangle edges along which the texture coordinate is `v`, as grid-space capsules of zero radius. */
function findEdgesAtV(vertices: Float64Array, indices: ArrayLike<number>, uvs: ArrayLike<number>, v: number): Capsule[] {
    const edges: Capsule[] = [];
    for (let corner = 0; corner < indices.length; corner++) {
        const a = indices[corner];
        const b = indices[corner % 3 === 2 ? corner - 2 : corner + 1];
        if (Math.abs(uvs[2 * a + 1] - v) + Math.abs(uvs[2 * b + 1] - v) > END_V_TOLERANCE) continue;
        edges.push({ startX: vertices[3 * a], startZ: vertices[3 * a + 2], endX: vertices[3 * b], endZ: vertices[3 * b + 2], radius: 0 });
    }
    return edges;
}

function hasSurfaceOnBothSides({ width, surfaceHeight }: Grid, { startX, startZ, endX, endZ }: Capsule): boolean {
    const normalScale = CONFLUENCE_TEST_DISTANCE / (Math.hypot(endX - startX, endZ - startZ) || 1);
    return [normalScale, -normalScale].every((scale) => {
        const x = Math.round((startX + endX) / 2 + scale * (endZ - startZ));
        const z = Math.round((startZ + endZ) / 2 - scale * (endX - startX));
        return surfaceHeight[z * width + x] > -Infinity;
    });
}

/**
 * Marks the edges at a surface's minimum v as an inlet, and those at its maximum v as an outlet. An end that has water on both sides of at
 * least half of its edges is a confluence, and stays fluid.
 * @returns The number of ends found, and how many of them are confluences.
 */
export function markSurfaceEnds(grid: Grid, shape: Shape): { endCount: number; confluenceCount: number } {
    const { indices, uvs } = shape;
    const counts = { endCount: 0, confluenceCount: 0 };
    if (!uvs) return counts;
    const vertices = transformToGridSpace(shape, grid);
    let minV = uvs[1];
    let maxV = uvs[1];
    for (let i = 3; i < uvs.length; i += 2) {
        minV = Math.min(minV, uvs[i]);
        maxV = Math.max(maxV, uvs[i]);
    }
    for (const { v, cellType } of [
        { v: minV, cellType: INLET },
        { v: maxV, cellType: OUTLET },
    ]) {
        const edges = findEdgesAtV(vertices, indices, uvs, v);
        if (edges.length === 0) continue;
        counts.endCount++;
        const interiorEdgeCount = edges.filter((edge) => hasSurfaceOnBothSides(grid, edge)).length;
        if (2 * interiorEdgeCount >= edges.length) {
            counts.confluenceCount++;
        } else {
            for (const edge of edges) markCapsuleCells(grid, edge, cellType);
        }
    }
    return counts;
}

function markPerimeterCells({ width, cellTypes, surfaceHeight, fluxX, fluxZ }: Grid, start: number, end: number): void {
    const rowOffset = MARGIN_CELLS * width;
    for (let i = start; i < end; i++) {
        if (cellTypes[i] !== FLUID) continue;
        // The sum is -Infinity if the surface is missing at any of the four cells.
        const heightSum =
            surfaceHeight[i - MARGIN_CELLS] + surfaceHeight[i + MARGIN_CELLS] + surfaceHeight[i - rowOffset] + surfaceHeight[i + rowOffset];
        if (heightSum > -Infinity) continue;
        // Estimate the outward normal as the sum of the offsets to the nearby cells that have no surface.
        let normalX = 0;
        let normalZ = 0;
        for (let z = -MARGIN_CELLS; z <= MARGIN_CELLS; z++) {
            for (let x = -MARGIN_CELLS; x <= MARGIN_CELLS; x++) {
                if (surfaceHeight[i + z * width + x] > -Infinity) continue;
                normalX += x;
                normalZ += z;
            }
        }
        const crossingSine = (normalX * fluxX[i] + normalZ * fluxZ[i]) / (Math.hypot(normalX, normalZ) * Math.hypot(fluxX[i], fluxZ[i]));
        if (Math.abs(crossingSine) > MIN_CROSSING_SINE) cellTypes[i] = crossingSine > 0 ? OUTLET : INLET;
    }
}

/** Marks the surface's perimeter as an inlet or an outlet wherever the guide crosses it at more than 40°. */
export function markOpenPerimeter(grid: Grid): Coroutine<void> {
    return runKernel(grid, markPerimeterCells);
}

/** The result of {@link classifyFluidComponents}. */
interface Connectivity {
    /** Whether any component touches both an inlet and an outlet. */
    hasThroughFlow: boolean;
    /** One cell of each closed component that stays fluid. Its pressure must be fixed, or the system would be singular. */
    readonly fixedPressureCells: number[];
}

/** Marks each component of fluid that does not connect an inlet to an outlet as stagnant, unless `allowsCirculation` is set. */
export function* classifyFluidComponents(grid: Grid, allowsCirculation: boolean): Coroutine<Connectivity> {
    const { width, cellTypes } = grid;
    const connectivity: Connectivity = { hasThroughFlow: false, fixedPressureCells: [] };
    yield* forEachComponent(grid, FLUID, null, function* (cells) {
        let adjacentTypes = 0;
        yield* forEachChunk(0, cells.length, (start, end) => {
            for (let n = start; n < end; n++) {
                const i = cells[n];
                adjacentTypes |= cellTypes[i - 1] | cellTypes[i + 1] | cellTypes[i - width] | cellTypes[i + width];
            }
        });
        if (adjacentTypes & INLET && adjacentTypes & OUTLET) {
            connectivity.hasThroughFlow = true;
        } else if (!allowsCirculation) {
            for (const i of cells) cellTypes[i] = STAGNANT;
        } else if (!(adjacentTypes & OPEN_BOUNDARY)) {
            connectivity.fixedPressureCells.push(cells[0]);
        }
    });
    return connectivity;
}

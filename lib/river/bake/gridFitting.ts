// Fits a bake's grid to the surface.
import { checkInteger } from "../../core/validation.js";
import { MAX_FIELD_SIZE } from "../../flow/flowField.js";
import { transformPositions } from "../../flow/meshGeometry.js";
import type { BakeFlowFieldOptions } from "./bakeOptions.js";
import { createGrid, MARGIN_CELLS, type Grid, type GridSize } from "./grid.js";
import type { Shape } from "./scanConversion.js";

type SizeOption = NonNullable<BakeFlowFieldOptions["size"]>;

// The limits of any grid, in cells.
const MIN_GRID_SIDE = 16;
export const MAX_CELL_COUNT = 4096 * 4096;

/** In cells. A surface whose extent along X or Z is no greater than this has no area. */
const MIN_SURFACE_EXTENT = 1e-3;
/** In cells. Keeps a rounding error from adding a cell to the side that determines the cell size. */
const EXTENT_TOLERANCE = 1e-6;

/** The bounding rectangle of the surface in the XZ plane, in world units. */
export interface SurfaceExtent {
    readonly centerX: number;
    readonly centerZ: number;
    readonly extentX: number;
    readonly extentZ: number;
}

export function measureSurfaceExtent(shapes: readonly Shape[]): SurfaceExtent {
    let minX = Infinity;
    let minZ = Infinity;
    let maxX = -Infinity;
    let maxZ = -Infinity;
    for (const { positions, matrix } of shapes) {
        const worldPositions = new Float64Array(positions.length);
        transformPositions(positions, matrix, worldPositions);
        for (let i = 0; i < worldPositions.length; i += 3) {
            minX = Math.min(minX, worldPositions[i]);
            maxX = Math.max(maxX, worldPositions[i]);
            minZ = Math.min(minZ, worldPositions[i + 2]);
            maxZ = Math.max(maxZ, worldPositions[i + 2]);
        }
    }
    return { centerX: (minX + maxX) / 2, centerZ: (minZ + maxZ) / 2, extentX: maxX - minX, extentZ: maxZ - minZ };
}

/** Returns the size and the cell size of the grid that covers a surface and a margin. `size` is the option of that name. */
export function computeGridLayout({ extentX, extentZ }: SurfaceExtent, size: SizeOption): GridSize & { cellSize: number } {
    const maxSize = typeof size === "object" ? size : { width: size, height: size };
    const cellSize = Math.max(extentX / (maxSize.width - 2 * MARGIN_CELLS), extentZ / (maxSize.height - 2 * MARGIN_CELLS));
    if (!(Math.min(extentX, extentZ) > MIN_SURFACE_EXTENT * cellSize)) {
        throw new RangeError(`babylon-distortion: surface must have an area in the XZ plane, but its extent is ${extentX} x ${extentZ}.`);
    }
    const countCells = (extent: number): number => Math.ceil(extent / cellSize - EXTENT_TOLERANCE) + 2 * MARGIN_CELLS;
    const { width, height } = typeof size === "object" ? size : { width: countCells(extentX), height: countCells(extentZ) };
    return { width, height, cellSize };
}

export function createCenteredGrid(extent: SurfaceExtent, size: SizeOption): Grid {
    const { width, height, cellSize } = computeGridLayout(extent, size);
    if (width * height > MAX_CELL_COUNT) {
        throw new RangeError(
            `babylon-distortion: size must give at most ${MAX_CELL_COUNT} texels, but is ${JSON.stringify(size)}, ` +
                `which gives ${width} x ${height}.`,
        );
    }
    return createGrid(width, height, cellSize, extent.centerX - (width * cellSize) / 2, extent.centerZ - (height * cellSize) / 2);
}

/** Validates `size`, the option of that name, and creates a grid that is centered on `surfaces` and covers them and a margin. */
export function createFittedGrid(surfaces: readonly Shape[], size: SizeOption, maxSide = MAX_FIELD_SIZE): Grid {
    const checkSide = (name: string, value: number): number => checkInteger(name, value, MIN_GRID_SIDE, maxSide);
    const checkedSize =
        typeof size === "object"
            ? { width: checkSide("size.width", size?.width), height: checkSide("size.height", size.height) }
            : checkSide("size", size);
    return createCenteredGrid(measureSurfaceExtent(surfaces), checkedSize);
}

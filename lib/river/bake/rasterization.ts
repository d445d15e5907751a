// Rasterizes the surface, the bed and the obstacles from above, into cell types and depths.
import type { Coroutine } from "../../babylon/coroutines.js";
import { forEachChunk } from "./chunks.js";
import { BLOCKED_X, BLOCKED_Z, clearGrid, FLUID, forEachComponent, LAND, OBSTACLE, runKernel, type Grid } from "./grid.js";
import { scanTriangles, transformToGridSpace, type Shape, type Span } from "./scanConversion.js";

/** In cell sizes. Shallower water becomes an obstacle. */
const MIN_DEPTH = 1e-4;
/** A component of fluid is the interior of an obstacle if more than this fraction of its cells has a nonzero winding number. */
const INTERIOR_FRACTION = 0.9;

function rasterizeSurfaceSpan(grid: Grid, span: Span, vertices: Float64Array, { indices, uvs }: Shape): void {
    const { width, cellTypes, surfaceHeight, fluxX, fluxZ, rowStarts, rowEnds } = grid;
    const { scanline: row, indexOffset, start, end, startY, endY } = span;
    // The triangle's unit tangent along v, in the XZ plane.
    let tangentX = 0;
    let tangentZ = 0;
    if (uvs) {
        const a = indices[indexOffset];
        const b = indices[indexOffset + 1];
        const c = indices[indexOffset + 2];
        const deltaUB = uvs[2 * b] - uvs[2 * a];
        const deltaUC = uvs[2 * c] - uvs[2 * a];
        const handednessSign = Math.sign(deltaUB * (uvs[2 * c + 1] - uvs[2 * a + 1]) - deltaUC * (uvs[2 * b + 1] - uvs[2 * a + 1]));
        tangentX = (vertices[3 * c] - vertices[3 * a]) * deltaUB - (vertices[3 * b] - vertices[3 * a]) * deltaUC;
        tangentZ = (vertices[3 * c + 2] - vertices[3 * a + 2]) * deltaUB - (vertices[3 * b + 2] - vertices[3 * a + 2]) * deltaUC;
        const scale = handednessSign / (Math.sqrt(tangentX * tangentX + tangentZ * tangentZ) || 1);
        tangentX *= scale;
        tangentZ *= scale;
    }
    const slope = (endY - startY) / (end - start);
    rowStarts[row] = Math.min(rowStarts[row], Math.ceil(start));
    rowEnds[row] = Math.max(rowEnds[row], Math.ceil(end));
    // Here and below, `| 0` makes the loop counter a 32-bit integer.
    for (let column = Math.ceil(start) | 0; column < end; column++) {
        const i = row * width + column;
        cellTypes[i] = FLUID;
        surfaceHeight[i] = Math.max(surfaceHeight[i], startY + (column - start) * slope);
        fluxX[i] += tangentX;
        fluxZ[i] += tangentZ;
    }
}

/** Marks the cells under a surface as fluid, sets their height, and adds the direction in which its v increases to their guide vector. */
function* rasterizeSurface(grid: Grid, shape: Shape): Coroutine<void> {
    const vertices = transformToGridSpace(shape, grid);
    yield* scanTriangles(grid, vertices, shape.indices, "rows", (span) => rasterizeSurfaceSpan(grid, span, vertices, shape));
}

/**
 * Where a span is under water, reduces `depth` to it. Where it is above, adds its winding sign to `windingNumbers`, so that a nonzero sum
 * means that the cell's surface point is inside the mesh.
 */
function rasterizeDepthSpan(grid: Grid, span: Span, windingNumbers: Int8Array): void {
    const { width, surfaceHeight, depth, rowStarts, rowEnds } = grid;
    const { scanline: row, windingSign, start, end, startY, endY } = span;
    const slope = (endY - startY) / (end - start);
    for (let column = Math.max(Math.ceil(start), rowStarts[row]) | 0; column < end && column < rowEnds[row]; column++) {
        const i = row * width + column;
        const spanDepth = surfaceHeight[i] - (startY + (column - start) * slope);
        if (spanDepth < 0) windingNumbers[i] += windingSign;
        else if (spanDepth < depth[i]) depth[i] = spanDepth;
    }
}

/**
 * Marks a face as blocked if the span intersects the segment that joins its two cells' centers on the water's surface. That detects walls
 * of zero thickness. `faceFlag` is `BLOCKED_X` for a span on a row, and `BLOCKED_Z` for one on a column.
 */
function markBlockedFaces({ width, height, surfaceHeight }: Grid, span: Span, faceFlag: number, blockedFaces: Uint8Array): void {
    const { scanline, start, end, startY, endY } = span;
    const isColumn = faceFlag === BLOCKED_Z;
    const stride = isColumn ? width : 1;
    const spanSlope = (endY - startY) / (end - start);
    const positionLimit = Math.min(end, (isColumn ? height : width) - 1);
    for (let position = Math.max(Math.floor(start), 0) | 0; position < positionLimit; position++) {
        const i = isColumn ? position * width + scanline : scanline * width + position;
        const surfaceSlope = surfaceHeight[i + stride] - surfaceHeight[i];
        // The span's y at both ends of its overlap with the segment, sheared so that the surface is level.
        const entryY = start >= position ? startY - surfaceSlope * (start - position) : startY + (position - start) * spanSlope;
        const exitY =
            end <= position + 1 ? endY - surfaceSlope * (end - position) : startY + (position + 1 - start) * spanSlope - surfaceSlope;
        const isEntryAbove = entryY > surfaceHeight[i];
        const isExitAbove = exitY > surfaceHeight[i];
        if (Number.isFinite(surfaceSlope) && isEntryAbove !== isExitAbove) blockedFaces[i] |= faceFlag;
    }
}

function resetDepth({ depth }: Grid, start: number, end: number): void {
    depth.fill(Infinity, start, end);
}

function markLandCells({ cellTypes, depth }: Grid, start: number, end: number, windingNumbers: Int8Array, defaultDepth: number): void {
    for (let i = start; i < end; i++) {
        if (windingNumbers[i] !== 0) cellTypes[i] = LAND;
        if (depth[i] === Infinity) depth[i] = defaultDepth;
    }
}

/** Sets the depth from the bed, and marks cells as land where it is above the surface. Cells with no bed get `defaultDepth`. */
function* rasterizeBed(grid: Grid, bed: readonly Shape[], defaultDepth: number): Coroutine<void> {
    const windingNumbers = new Int8Array(grid.cellTypes.length);
    yield* runKernel(grid, resetDepth);
    for (const shape of bed) {
        const vertices = transformToGridSpace(shape, grid);
        yield* scanTriangles(grid, vertices, shape.indices, "rows", (span) => rasterizeDepthSpan(grid, span, windingNumbers));
    }
    yield* runKernel(grid, markLandCells, windingNumbers, defaultDepth);
}

/** Clears a new grid, and rasterizes the water's surfaces and its bed into it. */
export function* rasterizeChannel(
    grid: Grid,
    { surfaces, bed, defaultDepth }: { surfaces: readonly Shape[]; bed: readonly Shape[]; defaultDepth: number },
): Coroutine<void> {
    yield* clearGrid(grid);
    for (const shape of surfaces) yield* rasterizeSurface(grid, shape);
    yield* rasterizeBed(grid, bed, defaultDepth);
}

/** Marks as obstacles the components of fluid, separated by `blockedFaces`, that lie inside a mesh. */
function markObstacleInteriors(grid: Grid, windingNumbers: Int8Array, blockedFaces: Uint8Array): Coroutine<void> {
    return forEachComponent(grid, FLUID, blockedFaces, function* (cells) {
        let interiorCount = 0;
        yield* forEachChunk(0, cells.length, (start, end) => {
            for (let n = start; n < end; n++) {
                if (windingNumbers[cells[n]] !== 0) interiorCount++;
            }
        });
        if (interiorCount > INTERIOR_FRACTION * cells.length) markObstacleCells(grid, cells);
    });
}

function markObstacleCells({ cellTypes }: Grid, cells: Iterable<number>): void {
    for (const i of cells) cellTypes[i] = OBSTACLE;
}

/**
 * Collects both cells of each blocked face that has fluid on both sides, which is a wall thinner than a cell, so that drifting bodies keep
 * clear of it. Also collects cells shallower than {@link MIN_DEPTH}.
 */
function collectThinWallCells(grid: Grid, start: number, end: number, blockedFaces: Uint8Array, result: number[]): void {
    const { width, cellSize, cellTypes, depth } = grid;
    for (let i = start; i < end; i++) {
        if (cellTypes[i] !== FLUID) continue;
        if (blockedFaces[i] & BLOCKED_X && cellTypes[i + 1] === FLUID) result.push(i, i + 1);
        if (blockedFaces[i] & BLOCKED_Z && cellTypes[i + width] === FLUID) result.push(i, i + width);
        if (depth[i] < MIN_DEPTH * cellSize) result.push(i);
    }
}

/** Whether cell `i` is a passage along `passageStride`, between an obstacle at `obstacleOffset` and any non-fluid cell opposite it. */
function isNarrowGap(cellTypes: Uint8Array, i: number, obstacleOffset: number, passageStride: number): boolean {
    const opposite = i - obstacleOffset;
    const oppositeTypes = cellTypes[opposite] | cellTypes[opposite - passageStride] | cellTypes[opposite + passageStride];
    const passageTypes = cellTypes[i - passageStride] | cellTypes[i + passageStride];
    return cellTypes[i + obstacleOffset] === OBSTACLE && passageTypes === FLUID && oppositeTypes !== FLUID;
}

/** Collects gaps of one cell beside an obstacle. The grid cannot resolve their true width, and drifting bodies would get stuck in them. */
function collectNarrowGapCells({ width, cellTypes }: Grid, start: number, end: number, result: number[]): void {
    for (let i = start; i < end; i++) {
        if (cellTypes[i] !== FLUID) continue;
        const neighborTypes = cellTypes[i - 1] | cellTypes[i + 1] | cellTypes[i - width] | cellTypes[i + width];
        if (!(neighborTypes & OBSTACLE)) continue;
        const isGapAlongZ = isNarrowGap(cellTypes, i, 1, width) || isNarrowGap(cellTypes, i, -1, width);
        const isGapAlongX = isNarrowGap(cellTypes, i, width, 1) || isNarrowGap(cellTypes, i, -width, 1);
        if (isGapAlongZ || isGapAlongX) result.push(i);
    }
}

/**
 * Marks the cells that `obstacles` enclose at the waterline, and reduces the depth over their submerged parts. Only the waterline blocks
 * the flow, so a bridge or a tree's crown does not, and a mesh need not be closed or have a particular winding order.
 */
export function* rasterizeObstacles(grid: Grid, obstacles: readonly Shape[]): Coroutine<void> {
    const windingNumbers = new Int8Array(grid.cellTypes.length);
    const blockedFaces = new Uint8Array(grid.cellTypes.length);
    for (const shape of obstacles) {
        const vertices = transformToGridSpace(shape, grid);
        yield* scanTriangles(grid, vertices, shape.indices, "rows", (span) => {
            rasterizeDepthSpan(grid, span, windingNumbers);
            markBlockedFaces(grid, span, BLOCKED_X, blockedFaces);
        });
        yield* scanTriangles(grid, vertices, shape.indices, "columns", (span) => markBlockedFaces(grid, span, BLOCKED_Z, blockedFaces));
    }
    if (obstacles.length > 0) yield* markObstacleInteriors(grid, windingNumbers, blockedFaces);

    // Each pass collects its cells before marking any, because its test reads the types of neighbors.
    const thinWallCells: number[] = [];
    yield* runKernel(grid, collectThinWallCells, blockedFaces, thinWallCells);
    markObstacleCells(grid, thinWallCells);
    const narrowGapCells: number[] = [];
    yield* runKernel(grid, collectNarrowGapCells, narrowGapCells);
    markObstacleCells(grid, narrowGapCells);
}

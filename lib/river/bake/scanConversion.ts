// Scan conversion of triangles, projected onto the grid's XZ plane.
import type { Coroutine } from "../../babylon/coroutines.js";
import { transformPositions, type MeshGeometry } from "../../flow/meshGeometry.js";
import { forEachChunk } from "./chunks.js";
import type { Grid } from "./grid.js";

/** A mesh's geometry and its world matrix, as plain data. */
export interface Shape extends MeshGeometry {
    readonly matrix: ArrayLike<number>;
}

/** Whether scanlines run along X, through the centers of a row of cells, or along Z, through those of a column. */
export type ScanDirection = "rows" | "columns";

/** The intersection of a triangle with a scanline. The object is reused, and is valid only during the callback that receives it. */
export interface Span {
    /** The index of the row or column. */
    scanline: number;
    /** The offset of the triangle in its shape's `indices`. */
    indexOffset: number;
    /** 1 or -1, by the triangle's winding order. */
    windingSign: number;
    /** The interval along the scanline, in cells. */
    start: number;
    end: number;
    /** The triangle's y at `start` and at `end`, in world units. */
    startY: number;
    endY: number;
}

// Half a cell moves cell centers to integer coordinates. The small perturbations keep a wall from passing exactly through cell centers,
// where rounding would assign each face to a side independently. In cells.
const CENTER_OFFSET_X = 0.50001731;
const CENTER_OFFSET_Z = 0.50004143;

// The work between two yields: this many triangles, clipped to a band of scanlines with this many cells.
const TRIANGLES_PER_BATCH = 4096;
const CELLS_PER_BAND = 262_144;

/** Returns a shape's vertices in grid space: x and z in cells, with cell centers at integers, and y in world units. */
export function transformToGridSpace({ positions, matrix }: Shape, { cellSize, minX, minZ }: Grid): Float64Array {
    const localToGrid = Array.from(matrix);
    localToGrid[12] -= minX;
    localToGrid[14] -= minZ;
    for (let row = 0; row < 4; row++) {
        localToGrid[4 * row] /= cellSize;
        localToGrid[4 * row + 2] /= cellSize;
    }
    localToGrid[12] -= CENTER_OFFSET_X;
    localToGrid[14] -= CENTER_OFFSET_Z;
    const vertices = new Float64Array(positions.length);
    transformPositions(positions, localToGrid, vertices);
    return vertices;
}

/** What is constant during one {@link scanTriangles} call. */
interface Scan {
    readonly vertices: Float64Array;
    readonly indices: ArrayLike<number>;
    /** The vertex component that varies along a scanline: 0 for x, or 2 for z. */
    readonly spanAxis: number;
    /** In cells. */
    readonly scanlineLength: number;
    readonly span: Span;
    readonly visit: (span: Span) => void;
}

/** Visits the spans of the triangles in [startTriangle, endTriangle) on the scanlines in [startLine, endLine). */
function scanBatch(scan: Scan, startLine: number, endLine: number, startTriangle: number, endTriangle: number): void {
    const { vertices, indices, spanAxis, scanlineLength, span, visit } = scan;
    const lineAxis = 2 - spanAxis;
    for (let indexOffset = 3 * startTriangle; indexOffset < 3 * endTriangle; indexOffset += 3) {
        const a = 3 * indices[indexOffset];
        const b = 3 * indices[indexOffset + 1];
        const c = 3 * indices[indexOffset + 2];
        const lineA = vertices[a + lineAxis];
        const lineB = vertices[b + lineAxis];
        const lineC = vertices[c + lineAxis];
        // `| 0` makes the loop counter a 32-bit integer.
        const firstLine = Math.max(Math.ceil(Math.min(lineA, lineB, lineC)), startLine) | 0;
        const lineLimit = Math.min(Math.max(lineA, lineB, lineC), endLine);
        for (let line = firstLine; line < lineLimit; line++) {
            // In winding order, one edge crosses the scanline ascending and one descending. Both are interpolated from their lower vertex,
            // so that triangles get identical intersections on a shared edge.
            const isABelow = lineA <= line;
            const isBBelow = lineB <= line;
            const isCBelow = lineC <= line;
            const ascendingLower = isABelow && !isBBelow ? a : isBBelow && !isCBelow ? b : c;
            const ascendingUpper = ascendingLower === a ? b : ascendingLower === b ? c : a;
            const descendingLower = isABelow && !isCBelow ? a : isBBelow && !isABelow ? b : c;
            const descendingUpper = descendingLower === a ? c : descendingLower === b ? a : b;

            const s =
                (line - vertices[ascendingLower + lineAxis]) / (vertices[ascendingUpper + lineAxis] - vertices[ascendingLower + lineAxis]);
            const t =
                (line - vertices[descendingLower + lineAxis]) /
                (vertices[descendingUpper + lineAxis] - vertices[descendingLower + lineAxis]);
            const ascendingPosition =
                vertices[ascendingLower + spanAxis] + s * (vertices[ascendingUpper + spanAxis] - vertices[ascendingLower + spanAxis]);
            const descendingPosition =
                vertices[descendingLower + spanAxis] + t * (vertices[descendingUpper + spanAxis] - vertices[descendingLower + spanAxis]);
            const ascendingY = vertices[ascendingLower + 1] + s * (vertices[ascendingUpper + 1] - vertices[ascendingLower + 1]);
            const descendingY = vertices[descendingLower + 1] + t * (vertices[descendingUpper + 1] - vertices[descendingLower + 1]);

            const isAscendingFirst = ascendingPosition <= descendingPosition;
            span.scanline = line;
            span.indexOffset = indexOffset;
            span.windingSign = isAscendingFirst ? 1 : -1;
            span.start = isAscendingFirst ? ascendingPosition : descendingPosition;
            span.end = isAscendingFirst ? descendingPosition : ascendingPosition;
            span.startY = isAscendingFirst ? ascendingY : descendingY;
            span.endY = isAscendingFirst ? descendingY : ascendingY;
            if (span.end >= 0 && span.start < scanlineLength) visit(span);
        }
    }
}

/**
 * Calls `visit` with the span of every triangle on every scanline. The result is watertight: triangles that share an edge leave no gap
 * and do not overlap. `vertices` comes from {@link transformToGridSpace}.
 */
export function* scanTriangles(
    grid: Grid,
    vertices: Float64Array,
    indices: ArrayLike<number>,
    direction: ScanDirection,
    visit: (span: Span) => void,
): Coroutine<void> {
    const isAlongRows = direction === "rows";
    const scanlineCount = isAlongRows ? grid.height : grid.width;
    const scanlineLength = isAlongRows ? grid.width : grid.height;
    // A literal keeps its hidden class between bakes. That of a class instance would be collected, which deoptimizes the callbacks.
    const span = { scanline: 0, indexOffset: 0, windingSign: 0, start: NaN, end: NaN, startY: NaN, endY: NaN };
    const scan = { vertices, indices, spanAxis: isAlongRows ? 0 : 2, scanlineLength, span, visit };
    const linesPerBand = Math.ceil(CELLS_PER_BAND / scanlineLength);
    for (let startLine = 0; startLine < scanlineCount; startLine += linesPerBand) {
        const endLine = Math.min(startLine + linesPerBand, scanlineCount);
        yield* forEachChunk(0, indices.length / 3, (start, end) => scanBatch(scan, startLine, endLine, start, end), TRIANGLES_PER_BATCH);
    }
}

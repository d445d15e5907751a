import { Color4 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateLineSystem } from "@babylonjs/core/Meshes/Builders/linesBuilder.js";
import type { LinesMesh } from "@babylonjs/core/Meshes/linesMesh.js";
import { checkInteger, checkNumber } from "../../core/validation.js";
import { checkFlow, type FlowField } from "../flowField.js";
import { checkSurface, getCurrentWorldMatrix, readGeometry, transformPositions } from "../meshGeometry.js";
import { warnOfUnknownOptions } from "../../core/unknownOptions.js";

/** Options of {@link CreateFlowArrows}. */
export interface FlowArrowsOptions {
    /** The approximate number of arrows, from 1 to 100,000. Default 1,000. */
    count?: number;
    /** The y of the arrows of a field that has bounds but no surface, in world units. Default 0. */
    level?: number;
}

const DEFAULT_ARROW_COUNT = 1000;
const MAX_ARROW_COUNT = 100_000;

const SLOW_COLOR = new Color4(0.1, 0.5, 1, 1);
const FAST_COLOR = new Color4(1, 0.9, 0.1, 1);

// As fractions of the grid spacing.
const MIN_ARROW_HALF_LENGTH = 0.1;
const ARROW_HALF_LENGTH_RANGE = 0.35;
const CROSS_HALF_LENGTH = 0.05;
/** The offset along the normal, which prevents z-fighting with the surface. */
const NORMAL_OFFSET = 0.03;

// The base of the arrowhead, as fractions of the arrow's half length.
const HEAD_BASE_POSITION = 0.4;
const HEAD_HALF_WIDTH = 0.35;

type Triangle = readonly [Vector3, Vector3, Vector3];

interface SurfaceSample {
    readonly point: Vector3;
    readonly normal: Vector3;
}

/** Returns the world-space triangles of the field's surface or, if it has none, of its bounds at the height `level`. */
function getWorldTriangles({ surface, bounds }: FlowField, level: number): Triangle[] {
    if (surface) {
        return checkSurface(surface).flatMap((mesh) => {
            const { positions, indices } = readGeometry(mesh);
            const worldPositions = new Float64Array(positions.length);
            transformPositions(positions, getCurrentWorldMatrix(mesh).m, worldPositions);
            const getVertex = (index: number): Vector3 => Vector3.FromArray(worldPositions, 3 * indices[index]);
            return Array.from({ length: indices.length / 3 }, (_, i): Triangle => [
                getVertex(3 * i),
                getVertex(3 * i + 1),
                getVertex(3 * i + 2),
            ]);
        });
    }
    if (!bounds)
        throw new Error("babylon-distortion: CreateFlowArrows requires bounds or a surface, but flow.bounds and flow.surface are null.");
    const bottomLeft = new Vector3(bounds.minX, level, bounds.minZ);
    const bottomRight = new Vector3(bounds.maxX, level, bounds.minZ);
    const topLeft = new Vector3(bounds.minX, level, bounds.maxZ);
    const topRight = new Vector3(bounds.maxX, level, bounds.maxZ);
    return [
        [bottomLeft, bottomRight, topLeft],
        [topLeft, bottomRight, topRight],
    ];
}

/** Returns the triangle's normal, with a length of twice its area. */
function computeAreaVector([a, b, c]: Triangle): Vector3 {
    return b.subtract(a).cross(c.subtract(a));
}

/** Yields the coordinates `(i + 0.5) * spacing`, for integers i, from the minimum of `coordinates` up to but excluding their maximum. */
function* generateGridCoordinates(coordinates: number[], spacing: number): Generator<number> {
    const start = Math.ceil(Math.min(...coordinates) / spacing - 0.5);
    const end = Math.ceil(Math.max(...coordinates) / spacing - 0.5);
    for (let i = start; i < end; i++) yield (i + 0.5) * spacing;
}

/** Scan-converts a triangle on a world-aligned grid, projected along the dominant axis of its normal. */
function* sampleTriangle(triangle: Triangle, spacing: number): Generator<SurfaceSample> {
    const areaVector = computeAreaVector(triangle);
    const axes: ("x" | "y" | "z")[] = ["y", "x", "z"];
    const [dominantAxis, rowAxis, columnAxis] = axes.sort((a, b) => Math.abs(areaVector[b]) - Math.abs(areaVector[a]));
    if (!areaVector[dominantAxis]) return;
    const normal = areaVector.scale((areaVector.y < 0 ? -1 : 1) / areaVector.length());
    const [origin] = triangle;
    const vertexRows = triangle.map((vertex) => vertex[rowAxis]);
    for (const row of generateGridCoordinates(vertexRows, spacing)) {
        // Each edge is interpolated from its lower end, so that two triangles get identical intersections on a shared edge.
        const intersections = triangle.flatMap((vertex, i) => {
            const [lower, upper] = [vertex, triangle[(i + 1) % 3]].sort((a, b) => a[rowAxis] - b[rowAxis]);
            const fraction = (row - lower[rowAxis]) / (upper[rowAxis] - lower[rowAxis]);
            return fraction >= 0 && fraction <= 1 ? [lower[columnAxis] + fraction * (upper[columnAxis] - lower[columnAxis])] : [];
        });
        for (const column of generateGridCoordinates(intersections, spacing)) {
            const point = origin.clone();
            point[rowAxis] = row;
            point[columnAxis] = column;
            point[dominantAxis] -= point.subtract(origin).dot(areaVector) / areaVector[dominantAxis];
            yield { point, normal };
        }
    }
}

/** Builds the two polylines of an arrow, or of a cross if `speedFraction`, the speed over the maximum speed, is 0. */
function buildGlyph(center: Vector3, normal: Vector3, velocity: Vector3, speedFraction: number, spacing: number): Vector3[][] {
    const isMoving = speedFraction > 0;
    const nonParallelAxis = Math.abs(normal.x) < 0.9 ? Vector3.RightReadOnly : Vector3.UpReadOnly;
    const direction = isMoving ? velocity : normal.cross(nonParallelAxis);
    const halfLength = spacing * (isMoving ? MIN_ARROW_HALF_LENGTH + ARROW_HALF_LENGTH_RANGE * speedFraction : CROSS_HALF_LENGTH);
    const forwardAxis = direction.scale(halfLength / direction.length());
    const lateralAxis = normal.cross(forwardAxis);
    const createVertex = (forward: number, lateral: number): Vector3 =>
        forwardAxis.scale(forward).addInPlace(lateralAxis.scale(lateral)).addInPlace(center);

    const shaft = [createVertex(-1, 0), createVertex(1, 0)];
    if (!isMoving) return [shaft, [createVertex(0, 1), createVertex(0, -1)]];
    return [
        shaft,
        [createVertex(HEAD_BASE_POSITION, HEAD_HALF_WIDTH), createVertex(1, 0), createVertex(HEAD_BASE_POSITION, -HEAD_HALF_WIDTH)],
    ];
}

/**
 * Visualizes a field as arrows on its surface or, if it has none, over its bounds. Each arrow shows `velocityAt` its midpoint, and is
 * longer and more yellow at higher speeds. A small cross marks zero velocity. The mesh is a snapshot: dispose of it and create another
 * after the field or its surface changes.
 */
export function CreateFlowArrows(flow: FlowField, options: FlowArrowsOptions = {}): LinesMesh {
    const { scene } = checkFlow(flow, flow?.scene);
    warnOfUnknownOptions("CreateFlowArrows", options, ["count", "level"]);
    const count = checkInteger("count", options.count ?? DEFAULT_ARROW_COUNT, 1, MAX_ARROW_COUNT);
    const triangles = getWorldTriangles(flow, checkNumber("level", options.level ?? 0));
    const totalArea = triangles.reduce((sum, triangle) => sum + computeAreaVector(triangle).length() / 2, 0);
    const spacing = Math.sqrt(totalArea / count);
    const samples = triangles
        .flatMap((triangle) => [...sampleTriangle(triangle, spacing)])
        .map((sample) => ({ ...sample, velocity: flow.velocityAt(sample.point) }));
    const maxSpeed = samples.reduce((max, { velocity }) => Math.max(max, velocity.length()), 0);

    // Vertex positions are 32-bit floats, so they are stored relative to a point of the surface.
    const origin = triangles[0][0];
    const lines: Vector3[][] = [];
    const colors: Color4[][] = [];
    for (const { point, normal, velocity } of samples) {
        const speedFraction = maxSpeed > 0 ? velocity.length() / maxSpeed : 0;
        const center = point.subtract(origin).addInPlace(normal.scale(NORMAL_OFFSET * spacing));
        const color = Color4.Lerp(SLOW_COLOR, FAST_COLOR, speedFraction);
        for (const line of buildGlyph(center, normal, velocity, speedFraction, spacing)) {
            lines.push(line);
            colors.push(line.map(() => color));
        }
    }
    const mesh = CreateLineSystem("flow arrows", { lines, colors, useVertexAlpha: false }, scene);
    mesh.position.copyFrom(origin);
    mesh.isPickable = false;
    return mesh;
}

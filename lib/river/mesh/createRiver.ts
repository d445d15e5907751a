import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { checkComponents, checkNumber, checkScene, throwInvalidArgument } from "../../core/validation.js";
import { computeArcLengths, computeDistance, sampleCenterLine, type PathPoint } from "./centerLine.js";
import { computeCrossSections, type CrossSection } from "./crossSections.js";
import { warnOfUnknownOptions } from "../../core/unknownOptions.js";

/** The number of quads from bank to bank. */
const QUADS_PER_ROW = 6;
const VERTICES_PER_ROW = QUADS_PER_ROW + 1;
const MAX_PATH_POINTS = 10_000;
/** In world units. */
const MIN_WIDTH = 1e-9;
/** A point within this fraction of its width of the previous point is a duplicate. */
const DUPLICATE_TOLERANCE = 1e-6;

/** Options of {@link CreateRiver}. */
export interface CreateRiverOptions {
    /** Points on the water's surface, from the source to the mouth: from 2 to 10,000. */
    path: readonly Vector3[];
    /** The width of the whole river, or at each point of `path`, in world units. */
    width: number | readonly number[];
    /** The arc length over which v increases by 1, in world units. Default: the river's length, so that one flow map covers it. */
    uvLength?: number;
}

/** Validates `path` and `width`, and returns the points without consecutive duplicates. */
function readControlPoints({ path, width }: CreateRiverOptions): PathPoint[] {
    if (!(path?.length <= MAX_PATH_POINTS)) throwInvalidArgument("path", `an array of at most ${MAX_PATH_POINTS} points`, path);
    const hasWidthPerPoint = typeof width === "object";
    if (hasWidthPerPoint && width?.length !== path.length) {
        throwInvalidArgument("width.length", `equal to path.length (${path.length})`, width?.length);
    }
    const points: PathPoint[] = [];
    path.forEach((position, i) => {
        const { x, y, z } = checkComponents(`path[${i}]`, position, "xyz");
        const pointWidth = hasWidthPerPoint ? checkNumber(`width[${i}]`, width[i], MIN_WIDTH) : checkNumber("width", width, MIN_WIDTH);
        const point = [x, y, z, pointWidth];
        const previousPoint = points.at(-1);
        if (!previousPoint || computeDistance(point, previousPoint) > DUPLICATE_TOLERANCE * pointWidth) points.push(point);
    });
    if (points.length < 2) throwInvalidArgument("the number of distinct points in path", "at least 2", points.length);
    return points;
}

/** Triangulates the ribbon, with one row of vertices per cross section. `vCoordinates` has the v of each row. */
function buildVertexData(sections: readonly CrossSection[], vCoordinates: readonly number[]): VertexData {
    const positions: number[] = [];
    const uvs: number[] = [];
    const indices: number[] = [];
    sections.forEach(({ center: [x, y, z], heading, leftExtent, rightExtent }, row) => {
        for (let column = 0; column < VERTICES_PER_ROW; column++) {
            // From -1 at the left bank to 1 at the right bank.
            const lateralFraction = (2 * column) / QUADS_PER_ROW - 1;
            const offset = lateralFraction * (lateralFraction < 0 ? leftExtent : rightExtent);
            positions.push(x + offset * Math.cos(heading), y, z - offset * Math.sin(heading));
            uvs.push(column / QUADS_PER_ROW, vCoordinates[row]);
            if (row === 0 || column === 0) continue;
            const vertex = row * VERTICES_PER_ROW + column;
            const upstreamVertex = vertex - VERTICES_PER_ROW;
            indices.push(upstreamVertex - 1, upstreamVertex, vertex, upstreamVertex - 1, vertex, vertex - 1);
        }
    });
    const normals: number[] = [];
    VertexData.ComputeNormals(positions, indices, normals);
    return Object.assign(new VertexData(), { positions, normals, uvs, indices });
}

/**
 * Creates a smooth ribbon along a path. u runs from the left bank (0) to the right bank (1), and v increases downstream with arc length.
 * @param name - The mesh's name.
 * @param options - The path and the width.
 * @param scene - The scene that owns the mesh.
 */
export function CreateRiver(name: string, options: CreateRiverOptions, scene: Scene): Mesh {
    checkScene(scene);
    warnOfUnknownOptions("CreateRiver", options, ["path", "width", "uvLength"]);
    const samples = sampleCenterLine(readControlPoints(options ?? {}));
    const sections = computeCrossSections(samples);
    if (!sections) throw new RangeError("babylon-distortion: path must advance in the XZ plane, and must not reverse its direction.");

    const arcLengths = computeArcLengths(samples);
    const uvLength = checkNumber("uvLength", options.uvLength ?? arcLengths[samples.length - 1], 1e-9);
    const vCoordinates = arcLengths.map((arcLength) => arcLength / uvLength);
    const mesh = new Mesh(name, scene);
    buildVertexData(sections, vCoordinates).applyToMesh(mesh);
    return mesh;
}

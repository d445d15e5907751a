// Classifies a mesh's geometry for the haze. These are plain functions on plain data.
import { MIN_TAPER_RADIUS } from "../shaders/mesh.js";

export interface MeshShape {
    /** Subtracting `boundsCenter` and multiplying by `boundsScale` maps the mesh's bounds to the unit cube, from -1 to 1. */
    readonly boundsCenter: readonly number[];
    readonly boundsScale: readonly number[];
    /** Whether it has no thickness. */
    readonly isFlat: boolean;
    /** Whether all its faces point the same way, so that it must be drawn from both sides. */
    readonly isSheet: boolean;
    /** Whether it contains the rounded shape that the next two fields describe, as a box, a cylinder, a cone, a sphere and a plane do. */
    readonly isVolume: boolean;
    /** For the xy, yz and zx cross-sections: 1 if it is round, and 0 if it has corners. */
    readonly roundness: readonly number[];
    /** The radius at the bottom and at the top of the unit cube. They differ for a cone. */
    readonly taper: readonly number[];
}

const AXES = [0, 1, 2];

/** A mesh that is thinner than this fraction of its size is flat, and is given this thickness. */
const MIN_RELATIVE_THICKNESS = 1e-3;
/** A cross-section is round if every squared radius is below this. A circle's is 1, and the corner of a square has 2. */
const MAX_ROUND_RADIUS_SQUARED = 1.5;
/** A vertex is on the top or the bottom face of the unit cube beyond this height. */
const END_FACE_HEIGHT = 0.999;
/** The end faces give the taper only if one of them has this radius. A sphere's and a capsule's have none. */
const MIN_END_FACE_RADIUS = 0.9;
/** A volume has no vertex with a smaller shape radius. */
const MIN_VOLUME_RADIUS = 0.85;
/** The mean of a sheet's normals is longer than this. */
const MIN_SHEET_NORMAL_LENGTH = 0.9;

/** A norm of a point in the unit cube that is 1 on the rounded shape. The mesh's fragment shader has the same function. */
function getShapeRadius([x, y, z]: readonly number[], roundness: readonly number[], [bottomRadius, topRadius]: readonly number[]): number {
    const radius = Math.max(bottomRadius + ((topRadius - bottomRadius) * (y + 1)) / 2, MIN_TAPER_RADIUS);
    const squares = [(x / radius) ** 2, y * y, (z / radius) ** 2];
    return squares.reduce((sum, square, axis) => sum + square * (square + 2 * roundness[axis] * squares[(axis + 1) % 3]), 0) ** 0.25;
}

function computeBounds(positions: ArrayLike<number>): { center: number[]; halfExtents: number[] } {
    const minimum = [Infinity, Infinity, Infinity];
    const maximum = [-Infinity, -Infinity, -Infinity];
    for (let index = 0; index < positions.length; index++) {
        minimum[index % 3] = Math.min(minimum[index % 3], positions[index]);
        maximum[index % 3] = Math.max(maximum[index % 3], positions[index]);
    }
    return {
        center: AXES.map((axis) => (maximum[axis] + minimum[axis]) / 2),
        halfExtents: AXES.map((axis) => (maximum[axis] - minimum[axis]) / 2),
    };
}

function getMeanNormalLength(normals: ArrayLike<number>): number {
    const sum = [0, 0, 0];
    for (let index = 0; index < normals.length; index++) sum[index % 3] += normals[index];
    return Math.hypot(...sum) / (normals.length / 3);
}

export function analyzeMeshShape(positions: ArrayLike<number>, normals: ArrayLike<number> | null): MeshShape {
    const { center: boundsCenter, halfExtents } = computeBounds(positions);
    const minHalfExtent = MIN_RELATIVE_THICKNESS * Math.max(...halfExtents);
    const boundsScale = halfExtents.map((halfExtent) => 1 / Math.max(halfExtent, minHalfExtent));
    const isFlat = halfExtents.some((halfExtent) => halfExtent < minHalfExtent);

    /** Whether `predicate` is true for every vertex, in the unit cube. */
    const testVertices = (predicate: (point: readonly number[]) => boolean): boolean => {
        const point = [0, 0, 0];
        for (let offset = 0; offset < positions.length; offset += 3) {
            for (const axis of AXES) point[axis] = (positions[offset + axis] - boundsCenter[axis]) * boundsScale[axis];
            if (!predicate(point)) return false;
        }
        return true;
    };

    const isRound = (axis: number): boolean =>
        testVertices((point) => point[axis] ** 2 + point[(axis + 1) % 3] ** 2 < MAX_ROUND_RADIUS_SQUARED);
    const roundness = AXES.map((axis) => (isRound(axis) ? 1 : 0));
    const endRadii = [0, 0];
    testVertices(([x, y, z]) => {
        const end = y > 0 ? 1 : 0;
        if (Math.abs(y) > END_FACE_HEIGHT) endRadii[end] = Math.max(endRadii[end], Math.abs(x), Math.abs(z));
        return true;
    });
    const taper = Math.max(...endRadii) > MIN_END_FACE_RADIUS ? endRadii : [1, 1];
    const isVolume = isFlat || testVertices((point) => getShapeRadius(point, roundness, taper) > MIN_VOLUME_RADIUS);
    const isSheet = normals ? getMeanNormalLength(normals) > MIN_SHEET_NORMAL_LENGTH : isFlat;
    return { boundsCenter, boundsScale, isFlat, isSheet, isVolume, roundness, taper };
}

import type { Plane } from "@babylonjs/core/Maths/math.plane.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { SmartArray } from "@babylonjs/core/Misc/smartArray.js";
import type { FloatArray } from "@babylonjs/core/types.js";
import { getBoxCenterToRef, type Box } from "../../math/box.js";
import { projectBox } from "../../math/boxProjection.js";
import { EDGE_COUNT, type RectSet } from "../../math/rectSet.js";
import type { CameraState } from "../cameraState.js";
import { getInstanceCount, getVisibleInstance } from "./subMeshBounds.js";

/** The largest number of a surface's vertices that are searched. */
const MAX_VERTEX_SAMPLES = 256;

/** The refractive surfaces of one rendering group. */
export interface RefractiveSurfaces {
    subMeshes: SmartArray<SubMesh>;
    /** The parts of the view that `subMeshes` cover. */
    readonly screenBounds: RectSet;
    /** The world height of a water plane that a screen effect draws, or -Infinity if there is none. */
    planeHeight: number;
}

// Scratch. Each is used within one call of one function.
const scratchRect = new Float64Array(EDGE_COUNT);
const scratchCenter = new Vector3();
const scratchInverse = new Matrix();
const scratchLocalPoint = new Vector3();
const scratchVector = new Vector3();
const scratchVertex = new Vector3();

/** Returns the offset in `positions` of the sampled vertex of `surface` that is nearest to `localPoint`. */
function findNearestVertex({ verticesStart, verticesCount }: SubMesh, positions: FloatArray, localPoint: Vector3): number {
    let nearestOffset = 0;
    let minDistanceSquared = Infinity;
    const stride = 3 * Math.ceil(verticesCount / MAX_VERTEX_SAMPLES);
    for (let offset = 3 * verticesStart; offset < 3 * (verticesStart + verticesCount); offset += stride) {
        const distanceSquared = Vector3.DistanceSquared(localPoint, scratchVertex.fromArray(positions, offset));
        if (distanceSquared >= minDistanceSquared) continue;
        minDistanceSquared = distanceSquared;
        nearestOffset = offset;
    }
    return nearestOffset;
}

/**
 * If the bounds of `surface` on `instance` are nearer to `point` than `maxDistance`, writes the tangent plane at its nearest vertex to
 * `result` and returns that distance. Otherwise it returns `maxDistance`.
 */
function fitTangentPlane(surface: SubMesh, instance: AbstractMesh, point: Vector3, maxDistance: number, result: Plane): number {
    const world = instance.getWorldMatrix();
    const inverseWorld = world.invertToRef(scratchInverse);
    const localPoint = Vector3.TransformCoordinatesToRef(point, inverseWorld, scratchLocalPoint);
    const { minimum, maximum } = surface.getBoundingInfo();
    const nearestPoint = Vector3.ClampToRef(localPoint, minimum, maximum, scratchVector);
    const distance = Vector3.Distance(point, Vector3.TransformCoordinatesToRef(nearestPoint, world, nearestPoint));
    const positions = distance < maxDistance ? instance.getVerticesData("position") : null;
    if (!positions) return maxDistance;

    const offset = findNearestVertex(surface, positions, localPoint);
    const normals = instance.getVerticesData("normal");
    const localNormal = normals ? scratchVector.fromArray(normals, offset) : Vector3.UpReadOnly;
    Vector3.TransformNormalToRef(localNormal, Matrix.TransposeToRef(inverseWorld, inverseWorld), result.normal).normalize();
    const vertex = scratchVector.fromArray(positions, offset);
    result.d = -result.normal.dot(Vector3.TransformCoordinatesToRef(vertex, world, vertex));
    return distance;
}

export function flipPlane(plane: Plane): void {
    plane.normal.negateInPlace();
    plane.d = -plane.d;
}

/**
 * Writes to `result` the plane that approximates the surface nearest to the center of `box`, with the eye on its positive side. Returns
 * false if no surface can hide the box.
 */
export function findNearestSurfacePlane(surfaces: RefractiveSurfaces, box: Box, cameraState: CameraState, result: Plane): boolean {
    if (!projectBox(box, cameraState, scratchRect)) return false;
    const { subMeshes, screenBounds, planeHeight } = surfaces;
    const center = getBoxCenterToRef(box, scratchCenter);
    let minDistance = Math.abs(center.y - planeHeight);
    result.normal.set(0, 1, 0);
    result.d = -planeHeight;
    const candidateCount = screenBounds.intersectsRect(scratchRect) ? subMeshes.length : 0;
    for (let surfaceIndex = 0; surfaceIndex < candidateCount; surfaceIndex++) {
        const surface = subMeshes.data[surfaceIndex];
        for (let instanceIndex = 0; instanceIndex < getInstanceCount(surface); instanceIndex++) {
            const instance = getVisibleInstance(surface, instanceIndex);
            if (instance) minDistance = fitTangentPlane(surface, instance, center, minDistance, result);
        }
    }
    if (result.dotCoordinate(cameraState.eye) < 0) flipPlane(result);
    return minDistance < Infinity;
}

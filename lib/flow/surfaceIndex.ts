import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { hasGltfUvs } from "../babylon/gltfMeshes.js";
import { computeCrossProduct, normalizeVector } from "../math/float64Vector.js";
import { TriangleBvh, TriangleHit } from "../math/triangleBvh.js";
import { getCurrentWorldMatrix, readGeometry, transformPositions, type MeshGeometry } from "./meshGeometry.js";
import type { SurfaceQuery } from "./surfaceQuery.js";

/** A normal whose y is below this is flipped. A wall may overhang a little and still face outward. The shaders use the same limit. */
const MIN_NORMAL_Y = -0.7;
/** A mesh is vertical, and keeps its winding, if its doubled signed XZ area is within this fraction of its squared edge lengths. */
const AREA_EPSILON = 1e-6;

/** One mesh of the surface. */
interface IndexedMesh extends MeshGeometry {
    readonly mesh: AbstractMesh;
    /** The index of its first vertex in the merged arrays. */
    readonly firstVertex: number;
    readonly hasGltfUvs: boolean;
    /** The `updateFlag` of the world matrix with which its positions were last transformed. */
    matrixUpdateFlag: number;
    /** 1 or -1: the factor that makes its normals point up on average, for any winding and mirroring. */
    normalSign: number;
}

/** Computes {@link IndexedMesh.normalSign} from the mesh's signed area in the XZ plane. `positions` is the merged world-space array. */
function computeNormalSign({ indices, firstVertex }: IndexedMesh, positions: Float64Array): number {
    let signedArea = 0;
    let squaredLengthSum = 0;
    for (let i = 0; i < indices.length; i += 3) {
        const a = 3 * (firstVertex + indices[i]);
        const b = 3 * (firstVertex + indices[i + 1]);
        const c = 3 * (firstVertex + indices[i + 2]);
        signedArea +=
            (positions[c + 2] - positions[a + 2]) * (positions[b] - positions[a]) -
            (positions[c] - positions[a]) * (positions[b + 2] - positions[a + 2]);
        for (let axis = 0; axis < 3; axis++) squaredLengthSum += (positions[b + axis] - positions[a + axis]) ** 2;
    }
    return signedArea < -AREA_EPSILON * squaredLengthSum ? -1 : 1;
}

/** A spatial index for closest-point queries on a field's surface. It is in world space, so non-uniform scaling does not skew distances. */
export class SurfaceIndex {
    /** Whether every mesh has a first UV set. */
    readonly hasUvs: boolean;

    readonly #meshes: IndexedMesh[] = [];
    // The geometry of all meshes, merged.
    readonly #positions: Float64Array;
    readonly #uvs: Float32Array;
    readonly #indices: Uint32Array;
    #bvh: TriangleBvh | undefined;

    /** Scratch for one `findNearestPoint` call. */
    readonly #scratchHit = new TriangleHit();

    constructor(meshes: readonly AbstractMesh[]) {
        let vertexCount = 0;
        let indexCount = 0;
        for (const mesh of meshes) {
            const geometry = readGeometry(mesh);
            this.#meshes.push({
                ...geometry,
                mesh,
                firstVertex: vertexCount,
                hasGltfUvs: hasGltfUvs(mesh),
                matrixUpdateFlag: -1,
                normalSign: 1,
            });
            vertexCount += geometry.positions.length / 3;
            indexCount += geometry.indices.length;
        }
        this.hasUvs = this.#meshes.every(({ uvs }) => uvs);
        this.#positions = new Float64Array(3 * vertexCount);
        this.#uvs = new Float32Array(2 * vertexCount);
        this.#indices = new Uint32Array(indexCount);
        let firstIndex = 0;
        for (const { uvs, indices, firstVertex } of this.#meshes) {
            if (uvs) this.#uvs.set(uvs, 2 * firstVertex);
            for (let i = 0; i < indices.length; i++) this.#indices[firstIndex + i] = firstVertex + indices[i];
            firstIndex += indices.length;
        }
    }

    /** Transforms the meshes whose world matrix has changed, and builds or refits the BVH. */
    updateTransforms(): void {
        let hasMoved = false;
        for (let i = 0; i < this.#meshes.length; i++) {
            const entry = this.#meshes[i];
            const matrix = getCurrentWorldMatrix(entry.mesh);
            if (matrix.updateFlag === entry.matrixUpdateFlag) continue;
            entry.matrixUpdateFlag = matrix.updateFlag;
            transformPositions(entry.positions, matrix.m, this.#positions, 3 * entry.firstVertex);
            entry.normalSign = computeNormalSign(entry, this.#positions);
            hasMoved = true;
        }
        if (!this.#bvh) this.#bvh = new TriangleBvh(this.#positions, this.#indices);
        else if (hasMoved) this.#bvh.refitBoxes();
    }

    /** Writes every output of `query` except `velocity`. Call {@link updateTransforms} first. See `FlowField.flipsVOnGltfMeshes`. */
    findNearestPoint(query: SurfaceQuery, flipsVOnGltfMeshes = false): void {
        const { surfacePoint, normal, tangentU, tangentV, uv } = query;
        const positions = this.#positions;
        const uvs = this.#uvs;
        const hit = this.#scratchHit;
        const triangle = this.#bvh!.findNearestTriangle(query.position, query.triangleIndex, query.ignoreHeight, hit);
        query.triangleIndex = triangle;
        if (triangle < 0)
            throw new Error("babylon-distortion: every triangle of the flow field's surface has zero area. Check its scaling.");
        const a = this.#indices[3 * triangle];
        const b = this.#indices[3 * triangle + 1];
        const c = this.#indices[3 * triangle + 2];
        const { weightB, weightC } = hit;
        const deltaUB = uvs[2 * b] - uvs[2 * a];
        const deltaVB = uvs[2 * b + 1] - uvs[2 * a + 1];
        const deltaUC = uvs[2 * c] - uvs[2 * a];
        const deltaVC = uvs[2 * c + 1] - uvs[2 * a + 1];
        uv[0] = uvs[2 * a] + weightB * deltaUB + weightC * deltaUC;
        uv[1] = uvs[2 * a + 1] + weightB * deltaVB + weightC * deltaVC;

        // `tangentU` and `tangentV` hold the edges AB and AC until the normal has been computed from them.
        for (let axis = 0; axis < 3; axis++) {
            tangentU[axis] = positions[3 * b + axis] - positions[3 * a + axis];
            tangentV[axis] = positions[3 * c + axis] - positions[3 * a + axis];
            surfacePoint[axis] = positions[3 * a + axis] + weightB * tangentU[axis] + weightC * tangentV[axis];
        }
        computeCrossProduct(tangentV, tangentU, normal);
        normalizeVector(normal);
        let meshIndex = this.#meshes.length - 1;
        while (this.#meshes[meshIndex].firstVertex > a) meshIndex--;
        const { normalSign, hasGltfUvs } = this.#meshes[meshIndex];
        const vSign = flipsVOnGltfMeshes && hasGltfUvs ? -1 : 1;
        if (vSign < 0) uv[1] = 1 - uv[1];
        const upwardSign = normalSign * normal[1] < MIN_NORMAL_Y ? -normalSign : normalSign;

        // The tangent frame: the edges times the inverse of their UV Jacobian. Only the determinant's sign survives normalization.
        const handednessSign = Math.sign(deltaUB * deltaVC - deltaUC * deltaVB);
        for (let axis = 0; axis < 3; axis++) {
            const edgeAB = tangentU[axis];
            const edgeAC = tangentV[axis];
            tangentU[axis] = handednessSign * (edgeAB * deltaVC - edgeAC * deltaVB);
            tangentV[axis] = vSign * handednessSign * (edgeAC * deltaUB - edgeAB * deltaUC);
            normal[axis] *= upwardSign;
        }
        normalizeVector(tangentU);
        normalizeVector(tangentV);
    }
}

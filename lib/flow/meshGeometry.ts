import type { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { checkNode, throwInvalidArgument } from "../core/validation.js";

/** The water's surface: one mesh, or several that share a field. */
export type FlowSurface = AbstractMesh | readonly AbstractMesh[];

/** An indexed triangle list in a mesh's local space. */
export interface MeshGeometry {
    readonly positions: ArrayLike<number>;
    readonly indices: ArrayLike<number>;
    readonly uvs: ArrayLike<number> | null;
}

/** Reads a mesh's triangles, with skinning and morph targets applied. An unindexed mesh gets sequential indices. */
export function readGeometry(mesh: AbstractMesh): MeshGeometry {
    const positions = mesh.getPositionData(true, true) ?? [];
    const indices = mesh.getIndices();
    return {
        positions,
        indices: indices?.length ? indices : Uint32Array.from({ length: positions.length / 3 }, (_, vertex) => vertex),
        uvs: mesh.getVerticesData("uv"),
    };
}

/** Returns the up-to-date world matrix. `getWorldMatrix` misses a transform change made since the frame began. */
export function getCurrentWorldMatrix(node: Pick<AbstractMesh, "computeWorldMatrix" | "isSynchronized">): Matrix {
    return node.computeWorldMatrix(!node.isSynchronized());
}

/** Transforms xyz `positions` by an affine `matrix` in double precision, and writes them to `result` from index `offset`. */
export function transformPositions(positions: ArrayLike<number>, matrix: ArrayLike<number>, result: Float64Array, offset = 0): void {
    for (let i = 0; i < positions.length; i += 3) {
        for (let axis = 0; axis < 3; axis++) {
            result[offset + i + axis] =
                positions[i] * matrix[axis] + positions[i + 1] * matrix[4 + axis] + positions[i + 2] * matrix[8 + axis] + matrix[12 + axis];
        }
    }
}

/** Validates a `surface` argument and returns its meshes. `scene` defaults to that of the first mesh. */
export function checkSurface(surface: FlowSurface, scene?: Scene): AbstractMesh[] {
    const meshes = [surface].flat();
    if (meshes.length === 0) throwInvalidArgument("surface", "at least one mesh", surface);
    for (const mesh of meshes) {
        if (!hasTriangles(mesh)) throwInvalidArgument("surface", "a mesh with triangles", mesh);
        checkNode("surface", mesh, scene ?? meshes[0].getScene());
    }
    return meshes;
}

/** Whether `node` is a mesh with at least three vertices. */
export function hasTriangles(node: unknown): boolean {
    const vertexCount = (node as Partial<AbstractMesh> | null | undefined)?.getTotalVertices?.() ?? 0;
    return vertexCount >= 3;
}

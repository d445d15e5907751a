import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { FlowDrifters } from "babylon-distortion";
import type { Rgb } from "./noise.js";

const LEAF_COLORS: Rgb[] = [
    [0.93, 0.7, 0.14],
    [0.87, 0.42, 0.1],
    [0.7, 0.2, 0.09],
];
const SEGMENT_COUNT = 7;

/** Creates a pointed leaf along the Z axis, whose edges and tips curl upward. */
function createLeaf(scene: Scene, length: number, color: Rgb): Mesh {
    const positions: number[] = [];
    const normals: number[] = [];
    const indices: number[] = [];
    for (let row = 0; row <= SEGMENT_COUNT; row++) {
        const lengthFraction = row / SEGMENT_COUNT;
        const halfWidth = 0.3 * Math.sin(Math.PI * lengthFraction ** 0.75) + 0.005;
        for (const side of [-1, 0, 1]) {
            const curl = 0.35 * halfWidth * Math.abs(side) + 0.4 * (lengthFraction - 0.45) ** 2;
            positions.push(length * halfWidth * side, length * curl, length * (lengthFraction - 0.5));
            const vertexIndex = 3 * row + side + 1;
            if (row > 0 && side >= 0) {
                indices.push(vertexIndex - 4, vertexIndex - 3, vertexIndex, vertexIndex - 4, vertexIndex, vertexIndex - 1);
            }
        }
    }
    VertexData.ComputeNormals(positions, indices, normals);
    const leaf = new Mesh("leaf", scene);
    Object.assign(new VertexData(), { positions, normals, indices }).applyToMesh(leaf);
    const albedoColor = new Color3(...color).toLinearSpace();
    leaf.material = Object.assign(new PBRMaterial("leaf", scene), { albedoColor, metallic: 0, roughness: 0.7, backFaceCulling: false });
    leaf.isPickable = false;
    return leaf;
}

/** Adds about `count` autumn leaves, each `length` units long, to `drifters`. */
export function addFloatingLeaves(drifters: FlowDrifters, count: number, length: number): void {
    for (const color of LEAF_COLORS) {
        drifters.addThinInstances(createLeaf(drifters.flow.scene, length, color), Math.ceil(count / LEAF_COLORS.length));
    }
}

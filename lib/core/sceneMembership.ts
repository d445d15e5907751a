import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { InstancedMesh } from "@babylonjs/core/Meshes/instancedMesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { isNodeSerialized } from "../babylon/savedNodes.js";
import { memoizeByOwner } from "./memoizeByOwner.js";

/** An index of `scene.meshes`. Babylon reports a removal at once but an addition in a later task, so additions are read from the array's end. */
class MeshIndex {
    #meshes: readonly AbstractMesh[] | undefined;
    #members = new WeakSet<AbstractMesh>();
    /** At least this many leading elements of `#meshes` are in `#members`. */
    #indexedCount = 0;

    constructor(private readonly scene: Scene) {
        scene.onMeshRemovedObservable.add((mesh) => {
            if (this.#members.delete(mesh) && this.#indexedCount > 0) this.#indexedCount--;
        });
    }

    hasMesh(mesh: AbstractMesh): boolean {
        const { meshes } = this.scene;
        // A screenshot through a render target replaces the array for one render.
        if (meshes !== this.#meshes) {
            this.#meshes = meshes;
            this.#members = new WeakSet();
            this.#indexedCount = 0;
        }
        while (this.#indexedCount < meshes.length) this.#members.add(meshes[this.#indexedCount++]);
        return this.#members.has(mesh);
    }
}

const getMeshIndex = memoizeByOwner((scene: Scene) => new MeshIndex(scene));

/** Returns `mesh.getScene().meshes.includes(mesh)`, in amortized constant time. */
export function isMeshInScene(mesh: AbstractMesh): boolean {
    return getMeshIndex(mesh.getScene()).hasMesh(mesh);
}

/** Whether `SceneSerializer` writes `node`. It writes an instance with its source mesh, even if the instance has been removed. */
export function isNodeInFile(node: TransformNode): boolean {
    const owner = (node as InstancedMesh).sourceMesh ?? node;
    return isNodeSerialized(node) && (isMeshInScene(owner) || node.getScene().transformNodes.includes(node));
}

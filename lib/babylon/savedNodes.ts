import type { InstancedMesh } from "@babylonjs/core/Meshes/instancedMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { IParticleSystem } from "@babylonjs/core/Particles/IParticleSystem.js";
import type { Scene } from "@babylonjs/core/scene.js";

/** Identifies a node in a saved scene. `id` alone is ambiguous: it defaults to the name, which many nodes share. */
export interface SavedNode {
    id: string;
    /** The `uniqueId` at the time of saving. Babylon saves none for an instance, so an instance has that of its source mesh. */
    uniqueId: number;
    /** The index of an instance among the saved instances of its source mesh. */
    instance?: number;
}

/** Returns the loaded node that a saved reference identifies. */
export type NodeResolver = (saved: SavedNode) => TransformNode | undefined;

/** Identifies a particle system in a saved scene. */
export interface SavedParticleSystem {
    id: string;
    /** Its index among the saved systems with that id. */
    index: number;
}

/** Returns null if `SceneSerializer` does not write `system`. */
export function saveParticleSystemReference(system: IParticleSystem, scene: Scene): SavedParticleSystem | null {
    const index = scene.particleSystems.filter(({ id, doNotSerialize }) => id === system.id && !doNotSerialize).indexOf(system);
    return index < 0 ? null : { id: system.id, index };
}

export function findSavedParticleSystem(saved: SavedParticleSystem, loaded: readonly IParticleSystem[]): IParticleSystem | undefined {
    return loaded.filter(({ id }) => id === saved.id)[saved.index];
}

export function saveNodeReference(node: TransformNode): SavedNode {
    const { id, sourceMesh } = node as InstancedMesh;
    const instance = sourceMesh?.instances.filter((sibling) => !sibling.doNotSerialize).indexOf(node as InstancedMesh);
    return { id, uniqueId: (sourceMesh ?? node).uniqueId, instance };
}

/** Returns whether `SceneSerializer` writes `node`. */
export function isNodeSerialized(node: TransformNode): boolean {
    return !node.isDisposed() && !node.doNotSerialize && !(node as InstancedMesh).sourceMesh?.doNotSerialize;
}

/** Indexes the loaded nodes and returns a function that resolves a saved reference. If a file was loaded twice, the later load wins. */
export function createNodeResolver(loaded: Pick<Scene, "meshes" | "transformNodes">): NodeResolver {
    const nodesByKey = new Map<unknown, TransformNode>();
    for (const node of [...loaded.transformNodes, ...loaded.meshes])
        nodesByKey.set(node.id, node).set(node._waitingParsedUniqueId ?? node, node);
    return (saved) => {
        const source = nodesByKey.get(saved?.uniqueId);
        const node = saved?.instance === undefined ? source : (source as Mesh | undefined)?.instances?.[saved.instance];
        // `ImportMeshAsync` discards the saved unique ids, so the id is the fallback.
        return node && node.id === saved.id ? node : (nodesByKey.get(saved?.id) ?? node);
    };
}

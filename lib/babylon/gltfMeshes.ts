import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { InstancedMesh } from "@babylonjs/core/Meshes/instancedMesh.js";
import { Tags } from "@babylonjs/core/Misc/tags.js";

/** Marks a glTF mesh in a .babylon file, which saves tags but not the glTF loader's metadata. */
const GLTF_TAG = "distortionGltfUvs";

/** Returns whether `mesh` has glTF's UVs, in which v = 0 is the top row of an image. Clones and instances of such a mesh have them too. */
export function hasGltfUvs(mesh: AbstractMesh): boolean {
    const source = (mesh as InstancedMesh).sourceMesh ?? mesh;
    return !!(source._internalMetadata as { gltf?: object } | undefined)?.gltf || Tags.MatchesQuery(source, GLTF_TAG);
}

/** Call before `meshes` are serialized, so that {@link hasGltfUvs} gives the same results after loading. */
export function tagGltfMeshes(meshes: readonly AbstractMesh[]): void {
    for (const mesh of meshes.filter(hasGltfUvs)) Tags.AddTagsTo(mesh, GLTF_TAG);
}

import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { NodeMaterialBuildState } from "@babylonjs/core/Materials/Node/nodeMaterialBuildState.js";
import { hasPrivateMembers, NODE_MATERIAL_MEMBERS } from "./privateMembers.js";

/** Whether `block` is one of the outputs that the fragment shader of `material` is built from. */
export function isFragmentOutput(material: NodeMaterial, block: NodeMaterialBlock): boolean {
    return hasPrivateMembers(material, NODE_MATERIAL_MEMBERS) && material._fragmentOutputNodes.includes(block);
}

/** Whether the last build of `material` has finished with an error. */
export function hasBuildFailed(material: NodeMaterial): boolean {
    return !material.buildIsInProgress && !material["_buildWasSuccessful"];
}

/** Puts the meshes of the material that is being built into the transparent queue. A `FragmentOutputBlock` would reset a plain assignment. */
export function forceAlphaBlending(state: NodeMaterialBuildState): void {
    Object.defineProperty(state.sharedData.hints, "needAlphaBlending", { get: () => true, set: () => {} });
}

/** Moves `block` from the bindable blocks to those that are bound after them, in every draw. */
export function bindBlockLast({ sharedData }: NodeMaterialBuildState, block: NodeMaterialBlock): void {
    sharedData.bindableBlocks.splice(sharedData.bindableBlocks.indexOf(block), 1);
    sharedData.forcedBindableBlocks.push(block);
}

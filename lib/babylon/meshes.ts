import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { MorphTargetManager } from "@babylonjs/core/Morph/morphTargetManager.js";
import { enableDrawWrapper } from "./drawing.js";
import {
    hasPrivateMembers,
    MESH_INSTANCING_MEMBERS,
    MORPH_TARGET_MEMBERS,
    SUB_MESH_MEMBERS,
    THIN_INSTANCE_MEMBERS,
} from "./privateMembers.js";

/** Returns the live matrix buffer. `thinInstanceGetWorldMatrices` returns a copy, which misses direct writes to the buffer. */
export function getThinInstanceMatrices(mesh: Mesh): Float32Array {
    return hasPrivateMembers(mesh, THIN_INSTANCE_MEMBERS) ? mesh._thinInstanceDataStorage.matrixData! : new Float32Array();
}

/** Returns the live thin-instance buffer of a custom attribute, if `mesh` has one. */
export function getThinInstanceData(mesh: Mesh, kind: string): Float32Array | undefined {
    return mesh._userThinInstanceBuffersStorage?.data[kind];
}

export function bindMorphTexture(manager: MorphTargetManager, effect: Effect): void {
    if (hasPrivateMembers(manager, MORPH_TARGET_MEMBERS)) manager._bind(effect);
}

/** Whether this Babylon release has the members that {@link usesInstancing} and {@link switchRenderPass} require. */
export function canSwitchRenderPass(subMesh: SubMesh): boolean {
    return hasPrivateMembers(subMesh, SUB_MESH_MEMBERS) && hasPrivateMembers(subMesh.getRenderingMesh(), MESH_INSTANCING_MEMBERS);
}

/** Whether the next draw of `subMesh` will request an instanced shader from its material. */
export function usesInstancing(subMesh: SubMesh): boolean {
    const mesh = subMesh.getRenderingMesh();
    const hasInstancedBuffers = !!mesh._userInstancedBuffersStorage && !subMesh.getMesh()._internalAbstractMeshDataInfo._actAsRegularMesh;
    return (
        mesh._getInstancesRenderList(subMesh._id).hardwareInstancedRendering[subMesh._id] || mesh.hasThinInstances || hasInstancedBuffers
    );
}

/** Makes the render pass `passId` current. In it, `mesh` draws the instances that the previous pass found visible. */
export function switchRenderPass(mesh: Mesh, passId: number): void {
    const { visibleInstances } = mesh._getInstanceDataStorage();
    mesh.getEngine().currentRenderPassId = passId;
    mesh._getInstanceDataStorage().visibleInstances = visibleInstances;
}

/** Makes current the effect that `subMesh` has for the current render pass, and returns it. */
export function enableSubMeshEffect(subMesh: SubMesh): Effect | null {
    if (!hasPrivateMembers(subMesh, SUB_MESH_MEMBERS)) return null;
    enableDrawWrapper(subMesh.getMesh().getEngine(), subMesh._drawWrapper);
    return subMesh.effect;
}

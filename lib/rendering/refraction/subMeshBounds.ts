// One draw of a submesh shows the mesh itself and its instances. Here the mesh has the instance index 0.
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import { createBox, setBoxFromCorners, transformBox, type Box } from "../../math/box.js";
import type { RectSet } from "../../math/rectSet.js";
import type { CameraState } from "../cameraState.js";

/** Scratch for one call. */
const scratchBox = createBox();

export function getInstanceCount(subMesh: SubMesh): number {
    return 1 + subMesh.getRenderingMesh().instances.length;
}

/** Returns the mesh or the instance at `index`, or null if it is hidden. */
export function getVisibleInstance(subMesh: SubMesh, index: number): AbstractMesh | null {
    const mesh = index === 0 ? subMesh.getEffectiveMesh() : subMesh.getRenderingMesh().instances[index - 1];
    return mesh.isVisible && mesh.isEnabled() ? mesh : null;
}

export function getWorldBoxToRef(subMesh: SubMesh, instance: AbstractMesh, result: Box): Box {
    const { minimum, maximum } = subMesh.getBoundingInfo();
    return transformBox(setBoxFromCorners(result, minimum, maximum), instance.getWorldMatrix().m, 0, result);
}

/** Adds to `rects` the parts of the view that `subMesh` may cover. A mesh whose bounds may be out of date covers the whole view. */
export function collectSubMeshBounds(subMesh: SubMesh, cameraState: CameraState, rects: RectSet): void {
    const mesh = subMesh.getRenderingMesh();
    if (mesh.skeleton || mesh.morphTargetManager || (mesh.hasThinInstances && mesh.alwaysSelectAsActiveMesh)) rects.fillViewport();
    for (let index = 0; index < getInstanceCount(subMesh) && !rects.isFull; index++) {
        const instance = getVisibleInstance(subMesh, index);
        if (instance) cameraState.addBoxBounds(getWorldBoxToRef(subMesh, instance, scratchBox), rects);
    }
}

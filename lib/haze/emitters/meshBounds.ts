import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { InstancedMesh } from "@babylonjs/core/Meshes/instancedMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { getThinInstanceData, getThinInstanceMatrices } from "../../babylon/meshes.js";
import { createBox, transformBox } from "../../math/box.js";
import type { RectSet } from "../../math/rectSet.js";
import type { CameraState } from "../../rendering/cameraState.js";
import { BAKED_SETTINGS_KIND, getBakedSettings, getBakedTexture } from "./meshBakedAnimation.js";
import { getBakedBounds, getPosedBoxToRef, MATRIX_LENGTH } from "./meshPoseBounds.js";

const BAKED_SETTINGS_LENGTH = 4;

// Scratch for one call of `collectMeshBounds`.
const scratchLocalBox = createBox();
const scratchWorldBox = createBox();

/** The bounding-sphere test that the scene itself makes, for a mesh whose bounds are reliable. It rejects most emitters of a large scene. */
export function isOutsideFrustum(mesh: AbstractMesh, cameraState: CameraState): boolean {
    // This brings the bounding info up to date.
    mesh.getWorldMatrix();
    if (mesh.getBoundingInfo().boundingSphere.isInFrustum(cameraState.frustumPlanes)) return false;
    if (mesh.alwaysSelectAsActiveMesh || mesh.doNotSyncBoundingInfo || mesh.hasThinInstances || mesh.skeleton) return false;
    return !((mesh as InstancedMesh).sourceMesh ?? mesh).morphTargetManager;
}

/** Adds to `rects` the parts of the view that `mesh` may cover when it is drawn with the geometry of `source`. Returns false for none. */
export function collectMeshBounds(mesh: AbstractMesh, source: Mesh, cameraState: CameraState, rects: RectSet): boolean {
    const bakedTexture = getBakedTexture(source);
    if (bakedTexture && !bakedTexture.isReady()) return false;
    const bakedBounds = bakedTexture && getBakedBounds(source, bakedTexture);
    // `alwaysSelectAsActiveMesh` is how applications tell Babylon that vertices move outside the bounds.
    const hasUnboundedVertices = mesh.alwaysSelectAsActiveMesh && source.isVertexBufferUpdatable("position");
    if (hasUnboundedVertices || (bakedTexture && !bakedBounds)) {
        rects.fillViewport();
        return true;
    }

    const clip = bakedBounds && getBakedSettings(mesh, source);
    let localBox = clip ? bakedBounds.getClipBox(clip.x, clip.y) : getPosedBoxToRef(source, scratchLocalBox);
    const world = mesh.getWorldMatrix().m;
    if (!source.hasThinInstances) return cameraState.addBoxBounds(transformBox(localBox, world, 0, scratchWorldBox), rects);
    const matrices = getThinInstanceMatrices(source);
    const instanceClips = bakedBounds && getThinInstanceData(source, BAKED_SETTINGS_KIND);
    let isVisible = false;
    for (let index = 0; index < source.thinInstanceCount && !(isVisible && rects.isFull); index++) {
        const clipOffset = BAKED_SETTINGS_LENGTH * index;
        if (instanceClips) localBox = bakedBounds.getClipBox(instanceClips[clipOffset], instanceClips[clipOffset + 1]);
        const instanceBox = transformBox(localBox, matrices, MATRIX_LENGTH * index, scratchWorldBox);
        if (cameraState.addBoxBounds(transformBox(instanceBox, world, 0, instanceBox), rects)) isVisible = true;
    }
    return isVisible;
}

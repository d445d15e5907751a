// Baked vertex animation: a texture with one row of bone matrices per frame, which replaces the skeleton's matrices in the vertex shader.
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import type { Vector4 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { getMaskMaterial } from "./maskMaterial.js";

/** The buffer that gives each instance or thin instance its start frame, end frame, frame offset and speed. */
export const BAKED_SETTINGS_KIND = "bakedVertexAnimationSettingsInstanced";

/** Returns the texture that animates `source`, or null. Babylon's node materials do not read it. */
export function getBakedTexture(source: Mesh): BaseTexture | null {
    const manager = source.bakedVertexAnimationManager;
    return manager?.isEnabled && source.useBones && source.computeBonesUsingShaders && !getMaskMaterial(source) ? manager.texture : null;
}

export function hasThinInstanceSettings(source: Mesh): boolean {
    return source.hasThinInstances && source.isVerticesDataPresent(BAKED_SETTINGS_KIND);
}

/** Returns the start frame, end frame, frame offset and speed of `mesh`, which is drawn with the geometry of `source`. */
export function getBakedSettings(mesh: AbstractMesh, source: Mesh): Vector4 {
    return (mesh.instancedBuffers?.[BAKED_SETTINGS_KIND] as Vector4 | undefined) ?? source.bakedVertexAnimationManager!.animationParameters;
}

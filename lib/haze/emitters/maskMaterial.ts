import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";

/** A material's own shader for drawing a mesh emitter into the mask. The emitter sets the inputs of `emitterNoiseChunk` on it. */
export interface MaskMaterial {
    /** False once the material no longer has such a shader. */
    readonly hasMaskShader: boolean;
    /** Starts compiling the shader for `geometrySource`, and returns whether that has finished. */
    precompileShader(geometrySource: Mesh): boolean;
    /** Makes the shader current for `mesh`, which is drawn with the geometry of `geometrySource`. Returns null while it compiles. */
    bindShader(mesh: AbstractMesh, geometrySource: Mesh): Effect | null;
}

const maskMaterials = new WeakMap<Material, MaskMaterial>();

export function setMaskMaterial(material: Material, maskMaterial: MaskMaterial): void {
    maskMaterials.set(material, maskMaterial);
}

export function getMaskMaterial({ material }: Mesh): MaskMaterial | undefined {
    const maskMaterial = material ? maskMaterials.get(material) : undefined;
    return maskMaterial?.hasMaskShader ? maskMaterial : undefined;
}

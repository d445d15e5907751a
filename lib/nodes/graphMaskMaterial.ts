import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { enableSubMeshEffect } from "../babylon/meshes.js";
import { hasBuildFailed, isFragmentOutput } from "../babylon/nodeMaterials.js";
import type { MaskMaterial } from "../haze/emitters/maskMaterial.js";

/** Draws a node material into the mask. A separate render pass keeps that shader apart from the one that the camera uses. */
export class GraphMaskMaterial implements MaskMaterial {
    #renderPassId: number | undefined;

    constructor(
        private readonly material: NodeMaterial,
        private readonly outputBlock: NodeMaterialBlock,
    ) {}

    get hasMaskShader(): boolean {
        return isFragmentOutput(this.material, this.outputBlock);
    }

    /** Whether the material is being prepared for the mask. */
    get isMaskPassCurrent(): boolean {
        return this.material.getScene().getEngine().currentRenderPassId === this.#renderPassId;
    }

    /** Makes the mask's render pass current, and returns the id of the previous one. */
    #beginMaskPass(): number {
        const engine = this.material.getScene().getEngine();
        const previousPassId = engine.currentRenderPassId;
        this.#renderPassId ??= engine.createRenderPassId("distortion mask");
        engine.currentRenderPassId = this.#renderPassId;
        return previousPassId;
    }

    #isShaderReady(geometrySource: Mesh): boolean {
        return this.material.isReadyForSubMesh(geometrySource, geometrySource.subMeshes[0], geometrySource.hasThinInstances);
    }

    precompileShader(geometrySource: Mesh): boolean {
        const { material } = this;
        const previousPassId = this.#beginMaskPass();
        const hasFinished = this.#isShaderReady(geometrySource) || !!geometrySource.subMeshes[0].effect?.getCompilationError();
        geometrySource.getEngine().currentRenderPassId = previousPassId;
        return hasFinished || hasBuildFailed(material) || material.getActiveTextures().some(({ loadingError }) => loadingError);
    }

    bindShader(mesh: AbstractMesh, geometrySource: Mesh): Effect | null {
        const scene = geometrySource.getScene();
        const subMesh = geometrySource.subMeshes[0];
        const previousPassId = this.#beginMaskPass();
        const effect = this.#isShaderReady(geometrySource) ? enableSubMeshEffect(subMesh) : null;
        if (effect) {
            // Other emitters draw in between, which the scene's cache of the bound material does not record.
            scene.resetCachedMaterial();
            this.material.bindForSubMesh(mesh.getWorldMatrix(), geometrySource, subMesh);
            this.material.unbind();
            scene.resetCachedMaterial();
        }
        scene.getEngine().currentRenderPassId = previousPassId;
        return effect;
    }

    dispose(): void {
        if (this.#renderPassId !== undefined) this.material.getScene().getEngine().releaseRenderPassId(this.#renderPassId);
        this.#renderPassId = undefined;
    }
}

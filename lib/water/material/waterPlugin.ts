import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { MaterialDefines } from "@babylonjs/core/Materials/materialDefines.js";
import { MaterialPluginBase } from "@babylonjs/core/Materials/materialPluginBase.js";
import type { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { UniformBuffer } from "@babylonjs/core/Materials/uniformBuffer.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { hasGltfUvs } from "../../babylon/gltfMeshes.js";
import { attachPlugin, requestUvsAndNormals } from "../../babylon/materialPlugins.js";
import { isRenderingCompatible } from "../../babylon/support.js";
import type { RefractionPass } from "../../rendering/refraction/refractionPass.js";
import { getShaderAnchorToRef } from "../../rendering/shaderAnchor.js";
import { collectInputNames, getLanguageName } from "../../rendering/shaderChunk.js";
import { getWaterMaterialCode, waterMaterialChunk } from "../shaders/material.js";
import type { WaterHost } from "../waterHost.js";

/** Babylon's own plugins have lower values, and so inject their code first. */
const PLUGIN_PRIORITY = 210;

const INPUT_NAMES = collectInputNames([waterMaterialChunk]);

/** Scratch for one call of `bindForSubMesh`. */
const scratchAnchor = new Vector3();

/** Turns Babylon's PBR shader into that of `FlowWaterMaterial`. */
export class WaterPlugin extends MaterialPluginBase {
    // The settings that the current shader is compiled for.
    #hasBounds = false;
    #isPlain = false;

    constructor(
        private readonly water: Material & WaterHost,
        private readonly refractionPass: RefractionPass,
    ) {
        super(
            water,
            "FlowWater",
            PLUGIN_PRIORITY,
            { WATER_FRAMEBUFFER: false, WATER_BOUNDS: false, WATER_PLAIN: false, FLOW_GLTF_UVS: false },
            false,
        );
        this.doNotSerialize = true;
        // Without the refraction pass, which supplies the camera, the material stays a plain PBR material.
        if (isRenderingCompatible(water.getScene())) attachPlugin(this);
    }

    override getClassName(): string {
        return "FlowWaterPlugin";
    }

    override isCompatible(): boolean {
        return true;
    }

    /** Requests another shader if a setting that is compiled in has changed. This also affects a frozen material. */
    updateShaderVariant(): void {
        const { water } = this;
        const hasBounds = water.flow.bounds !== null;
        const isPlain = water.crust === 0 && water.glow === 0 && water.screenReflections === 0;
        if (this.#hasBounds === hasBounds && this.#isPlain === isPlain) return;
        this.#hasBounds = hasBounds;
        this.#isPlain = isPlain;
        water.markDirty(true);
    }

    override prepareDefinesBeforeAttributes(defines: MaterialDefines, scene: Scene, mesh: AbstractMesh): void {
        defines.FLOW_GLTF_UVS = hasGltfUvs(mesh);
        defines.WATER_BOUNDS = this.#hasBounds;
        defines.WATER_PLAIN = this.#isPlain;
        defines.WATER_FRAMEBUFFER = !!scene.getEngine().getCaps().texelFetch;
        requestUvsAndNormals(defines);
    }

    override getUniforms() {
        return { externalUniforms: [...INPUT_NAMES.uniforms] };
    }

    override getSamplers(samplers: string[]): void {
        samplers.push(...INPUT_NAMES.samplers);
    }

    override getCustomCode(stage: string, language?: ShaderLanguage): Record<string, string> {
        return getWaterMaterialCode(stage, getLanguageName(language));
    }

    override bindForSubMesh(_buffer: UniformBuffer, scene: Scene, _engine: AbstractEngine, { effect, materialDefines }: SubMesh): void {
        if (!effect) return;
        const { body } = this.water;
        const { cameraState, framebuffer, hasFramebufferCopy } = this.refractionPass;
        cameraState.bindUniforms(effect);
        body.bindRipples(effect, getShaderAnchorToRef(scene, cameraState.eye, scratchAnchor));
        body.shadingUniforms.bindOptics(effect, !materialDefines!.IMAGEPROCESSINGPOSTPROCESS);
        if (hasFramebufferCopy) body.shadingUniforms.bindView(effect, cameraState, framebuffer.target.viewport);
        effect.setFloat("waterHasFramebufferCopy", hasFramebufferCopy ? 1 : 0);
        this.refractionPass.bindFramebuffer(effect);
    }
}

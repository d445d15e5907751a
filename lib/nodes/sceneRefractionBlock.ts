import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { NodeMaterialBlockConnectionPointTypes as PortType } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockConnectionPointTypes.js";
import type { NodeMaterialBuildState } from "@babylonjs/core/Materials/Node/nodeMaterialBuildState.js";
import { RegisterClass } from "@babylonjs/core/Misc/typeStore.js";
import { bindBlockLast, forceAlphaBlending } from "../babylon/nodeMaterials.js";
import type { Reference } from "../core/referenceCounting.js";
import { acquireRefractionPass, type RefractionPass } from "../rendering/refraction/refractionPass.js";
import { getConnectedValue, type BlockWriter } from "./blockWriter.js";
import { DistortionBlock } from "./distortionBlock.js";
import { sceneRefractionChunk } from "./shaders/blocks.js";

/** The scene behind a fragment, from the framebuffer copy that all water shares. Its material is drawn with the water, after that copy. */
export class SceneRefractionBlock extends DistortionBlock {
    /** Where to sample, right and up, in view heights. Its length is clamped to 0.04. Default 0. */
    readonly offset = this.addInput("offset", PortType.Vector2);

    /** The color there, as the scene drew it. It includes nothing that is in front of the surface. */
    readonly rgb = this.addOutput("rgb", PortType.Color3);
    /** The distance along the view axis from the surface to what is behind it, in world units. */
    readonly thickness = this.addOutput("thickness", PortType.Float);

    #refractionPass: Reference<RefractionPass> | undefined;
    /** The name from the last build. */
    #hasCopyUniform = "";

    /** Creates the block, which works only in a mesh's material. */
    constructor(name = "SceneRefraction") {
        super(name, [sceneRefractionChunk]);
    }

    /** Returns `"SceneRefractionBlock"`. */
    override getClassName(): string {
        return "SceneRefractionBlock";
    }

    /** @internal */
    override initialize(state: NodeMaterialBuildState): void {
        super.initialize(state);
        const { nodeMaterial, scene } = state.sharedData;
        this.#refractionPass ??= acquireRefractionPass(scene);
        this.#refractionPass.value.materials.set(nodeMaterial, () => false);
        // The refraction pass takes its meshes from the transparent queue.
        forceAlphaBlending(state);
        nodeMaterial.forceDepthWrite = true;
    }

    /** @internal */
    protected writeMainCode(writer: BlockWriter): void {
        this.requireMeshMaterial(writer);
        const hasCopy = writer.declareUniform("hasCopy", "float");
        this.#hasCopyUniform = hasCopy.name;
        const offset = getConnectedValue(this.offset) ?? "vec2(0.0)";
        const refraction = writer.declareLocal("SceneRefraction", `sampleSceneRefraction(${offset}, ${hasCopy.value})`);
        writer.writeOutput(this.rgb, `${refraction}.color`);
        writer.writeOutput(this.thickness, `${refraction}.thickness`);
        // The copy's depth must replace the blank texture that a `DistortionOutputBlock` binds.
        bindBlockLast(writer.state, this);
    }

    /** @internal */
    override bind(effect: Effect): void {
        const pass = this.#refractionPass!.value;
        effect.setFloat(this.#hasCopyUniform, pass.hasFramebufferCopy ? 1 : 0);
        pass.bindFramebuffer(effect);
    }

    /** Frees the block's resources. */
    override dispose(): void {
        this.#refractionPass?.value.materials.delete(this.material!);
        this.#refractionPass?.release();
        this.#refractionPass = undefined;
        super.dispose();
    }
}

RegisterClass("BABYLON.SceneRefractionBlock", SceneRefractionBlock);

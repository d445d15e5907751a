import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { NodeMaterialBlockConnectionPointTypes as PortType } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockConnectionPointTypes.js";
import type { NodeMaterial, NodeMaterialDefines } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialBuildState } from "@babylonjs/core/Materials/Node/nodeMaterialBuildState.js";
import type { ThinTexture } from "@babylonjs/core/Materials/Textures/thinTexture.js";
import { RegisterClass } from "@babylonjs/core/Misc/typeStore.js";
import type { Reference } from "../core/referenceCounting.js";
import { setMaskMaterial } from "../haze/emitters/maskMaterial.js";
import { acquireNoiseVolume } from "../haze/noiseVolume.js";
import { getEmptyTexture } from "../rendering/emptyTexture.js";
import { getConnectedValue, type BlockWriter } from "./blockWriter.js";
import { DistortionBlock } from "./distortionBlock.js";
import { GraphMaskMaterial } from "./graphMaskMaterial.js";
import { distortionOutputChunk } from "./shaders/blocks.js";

/** Defined in the variant of the graph's shader that draws into the mask. */
const MASK_DEFINE = "DISTORTION_MASK";

/**
 * Makes a node material an emitter's: `masks.addMesh` on a mesh that has it draws the graph into the mask. A `FragmentOutputBlock` in the
 * same graph gives the color of an emitter that stays `visible`. Without one, the material shows its shift as red and green.
 */
export class DistortionOutputBlock extends DistortionBlock {
    /** The shift, right and up, as a fraction of the emitter's `strength`. Its length is clamped to 1. Default: the emitter's noise. */
    readonly push = this.addInput("push", PortType.Vector2);
    /** The blur radius as a fraction of the emitter's `blur`, from 0 to 1. Default 1. */
    readonly blur = this.addInput("blur", PortType.Float);
    /** The factor on both, from 0 to 1. Default 1. */
    readonly amount = this.addInput("amount", PortType.Float);

    #maskMaterial: GraphMaskMaterial | undefined;
    #noiseVolume: Reference<ThinTexture> | undefined;
    #isOnlyOutput = false;

    /** Creates the block, which the caller adds to a material with `addOutputNode`. */
    constructor(name = "DistortionOutput") {
        super(name, [distortionOutputChunk], true);
    }

    /** Returns `"DistortionOutputBlock"`. */
    override getClassName(): string {
        return "DistortionOutputBlock";
    }

    /** True: a graph can have only one. */
    override get isUnique(): boolean {
        return true;
    }

    /** @internal */
    override initialize(state: NodeMaterialBuildState): void {
        super.initialize(state);
        if (!this.isCompatible) return;
        const { nodeMaterial, fragmentOutputNodes } = state.sharedData;
        this.#isOnlyOutput = !fragmentOutputNodes.some((block) => block.getClassName() === "FragmentOutputBlock");
        this.#maskMaterial ??= new GraphMaskMaterial(nodeMaterial, this);
        setMaskMaterial(nodeMaterial, this.#maskMaterial);
    }

    /** @internal */
    protected writeMainCode(writer: BlockWriter): void {
        this.requireMeshMaterial(writer);
        const output = writer.isWgsl ? "fragmentOutputs.color" : "gl_FragColor";
        const direction = getConnectedValue(this.push);
        const blur = getConnectedValue(this.blur) ?? "1.0";
        const amount = getConnectedValue(this.amount) ?? "1.0";
        const maskCode = `${output} = shadeGraphMask(${direction ?? "sampleEmitterNoise(getMaskFragmentDepth())"}, ${blur}, ${amount});`;
        const previewCode = `${output} = vec4(${direction ?? "vec2(0.0)"} * ${amount} * 0.5 + 0.5, 0.5, 1.0);`;
        writer.appendToMain(`#ifdef ${MASK_DEFINE}\n${maskCode}\n${this.#isOnlyOutput ? `#else\n${previewCode}\n` : ""}#endif\n`);
        writer.disableDepthOutput(MASK_DEFINE);
        writer.state.sharedData.blocksWithDefines.push(this);
    }

    /** @internal */
    override prepareDefines(defines: NodeMaterialDefines, material: NodeMaterial): void {
        const { isMaskPassCurrent } = this.#maskMaterial!;
        defines.setValue(MASK_DEFINE, isMaskPassCurrent, true);
        // A new build invalidates the shaders of the current render pass, and not those of the mask's pass.
        defines.setValue("DISTORTION_BUILD", material.buildId, true);
        if (isMaskPassCurrent || this.#isOnlyOutput) defines.setValue("PREPASS", false, true);
    }

    /** WebGPU requires a binding even for a texture that is not read. For the mask, the emitter replaces these. @internal */
    override bind(effect: Effect, material: NodeMaterial): void {
        const engine = material.getScene().getEngine();
        if (!engine.isWebGPU) return;
        this.#noiseVolume ??= acquireNoiseVolume(engine);
        effect.setTexture("framebufferDepthTexture", getEmptyTexture(engine));
        effect.setTexture("hazeNoiseTexture", this.#noiseVolume.value);
    }

    /** Frees the block's resources. */
    override dispose(): void {
        this.#maskMaterial?.dispose();
        this.#noiseVolume?.release();
        this.#noiseVolume = undefined;
        super.dispose();
    }
}

RegisterClass("BABYLON.DistortionOutputBlock", DistortionOutputBlock);

import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { ImageSourceBlock } from "@babylonjs/core/Materials/Node/Blocks/Dual/imageSourceBlock.js";
import { NodeMaterialBlockConnectionPointTypes as PortType } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockConnectionPointTypes.js";
import { NodeMaterialBlockTargets } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockTargets.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { NodeMaterialConnectionPointDirection } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import { NodeMaterialConnectionPointCustomObject } from "@babylonjs/core/Materials/Node/nodeMaterialConnectionPointCustomObject.js";
import type { Texture } from "@babylonjs/core/Materials/Textures/texture.js";
import { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import { RegisterClass } from "@babylonjs/core/Misc/typeStore.js";
import { numberParameter } from "../core/parameters.js";
import { checkTexture } from "../core/validation.js";
import { setFlowTextureMode } from "../flow/material/flowBinding.js";
import { flowingTextureChunk, flowTextureModeStruct } from "../flow/shaders/flowingTexture.js";
import { createFlowingTextureSampler } from "../flow/shaders/flowingTextureSampler.js";
import type { BlockWriter } from "./blockWriter.js";
import { editorSlider } from "./editorSlider.js";
import { FlowBlock } from "./flowBlock.js";

/** A color or normal texture that flows, with the contrast-preserving blend of `FlowmapPlugin`. */
export class FlowTextureBlock extends FlowBlock {
    /** The speed below which the texture fades to its static form, in the velocity's units. Default 0.02. */
    @editorSlider("Still speed", 0.001, 0.5) @numberParameter({ min: 1e-12, max: 1e9, sliderMax: 0.5 }) accessor stillSpeed = 0.02;

    /** The texture, from an `ImageSourceBlock`. Default: white. */
    readonly source = new NodeMaterialConnectionPointCustomObject(
        "source",
        this,
        NodeMaterialConnectionPointDirection.Input,
        ImageSourceBlock,
        "ImageSourceBlock",
    );

    /** The texture's value, in its own color space. */
    readonly rgba = this.addOutput("rgba", PortType.Color4);
    /** Its color, or the normal for a `PerturbNormalBlock`. */
    readonly rgb = this.addOutput("rgb", PortType.Color3);
    /** Its alpha. */
    readonly a = this.addOutput("a", PortType.Float);
    /** The field's foam, from 0 to 1. */
    readonly foam = this.addOutput("foam", PortType.Float);

    readonly #mode = flowTextureModeStruct.createValues();
    // The names from the last build.
    #matrixUniform = "";
    #modeUniform = "";

    /** Creates the block with no texture and no field. */
    constructor(name = "FlowTexture") {
        super(name, flowingTextureChunk);
        this.registerInput("source", PortType.Object, true, NodeMaterialBlockTargets.VertexAndFragment, this.source);
    }

    /** Returns `"FlowTextureBlock"`. */
    override getClassName(): string {
        return "FlowTextureBlock";
    }

    get #imageBlock(): ImageSourceBlock | undefined {
        return this.source.connectedPoint?.ownerBlock as ImageSourceBlock | undefined;
    }

    /** The texture of {@link source}. An assignment connects an `ImageSourceBlock` if there is none, so build the material after it. Default null. */
    get texture(): Texture | null {
        return this.#imageBlock?.texture ?? null;
    }

    set texture(texture: Texture | null) {
        checkTexture("texture", texture);
        if (!this.#imageBlock) new ImageSourceBlock("flowImage").source.connectTo(this.source);
        this.#imageBlock!.texture = texture;
    }

    /** @internal */
    protected writeOutputs(writer: BlockWriter, flowSample: string, uv: string): void {
        const matrix = writer.declareUniform("textureMatrix", "mat4");
        const mode = writer.declareStructUniform(flowTextureModeStruct);
        this.#matrixUniform = matrix.name;
        this.#modeUniform = mode.name;
        const samplerName = this.#imageBlock?.samplerName;
        const transformedUv = `(${matrix.value} * vec4(${uv}, 1.0, 0.0)).xy`;
        let value = "vec4(1.0)";
        if (samplerName) {
            const { functionName, chunk } = createFlowingTextureSampler(samplerName);
            writer.includeChunks([chunk]);
            value = `${functionName}(${writer.formatTextureArguments(samplerName)}, ${transformedUv}, ${flowSample}, ${mode.value})`;
        }
        writer.writeOutput(this.rgba, value);
        writer.writeOutput(this.rgb, `${this.rgba.associatedVariableName}.rgb`);
        writer.writeOutput(this.a, `${this.rgba.associatedVariableName}.a`);
        writer.writeOutput(this.foam, `${flowSample}.foam`);
    }

    /** @internal */
    override bind(effect: Effect, material: NodeMaterial): void {
        super.bind(effect, material);
        const { texture } = this;
        effect.setMatrix(this.#matrixUniform, texture?.getTextureMatrix() ?? Matrix.IdentityReadOnly);
        setFlowTextureMode(this.#mode, texture, this.stillSpeed);
        this.#mode.bindToEffect(effect, this.#modeUniform);
    }
}

RegisterClass("BABYLON.FlowTextureBlock", FlowTextureBlock);

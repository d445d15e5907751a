import { NodeMaterialBlockConnectionPointTypes as PortType } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockConnectionPointTypes.js";
import { RegisterClass } from "@babylonjs/core/Misc/typeStore.js";
import type { BlockWriter } from "./blockWriter.js";
import { FlowBlock } from "./flowBlock.js";

/** Two sets of flowing UVs and their weight. Evaluate any pattern at both, and blend the results. */
export class FlowUvBlock extends FlowBlock {
    /** The first layer's coordinates. */
    readonly uvA = this.addOutput("uvA", PortType.Vector2);
    /** The second layer's coordinates. */
    readonly uvB = this.addOutput("uvB", PortType.Vector2);
    /** The first layer's weight, from 0 to 1. */
    readonly weight = this.addOutput("weight", PortType.Float);
    /** The field's foam, from 0 to 1. */
    readonly foam = this.addOutput("foam", PortType.Float);

    /** Creates the block with no field. */
    constructor(name = "FlowUv") {
        super(name);
    }

    /** Returns `"FlowUvBlock"`. */
    override getClassName(): string {
        return "FlowUvBlock";
    }

    /** @internal */
    protected writeOutputs(writer: BlockWriter, flowSample: string, uv: string): void {
        const layers = writer.declareLocal("FlowLayers", `computeFlowSampleLayers(${flowSample}, ${uv})`);
        writer.writeOutput(this.uvA, `${layers}.firstUv`);
        writer.writeOutput(this.uvB, `${layers}.secondUv`);
        writer.writeOutput(this.weight, `${flowSample}.weight`);
        writer.writeOutput(this.foam, `${flowSample}.foam`);
    }
}

RegisterClass("BABYLON.FlowUvBlock", FlowUvBlock);

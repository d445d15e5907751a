// The functions of twoPhaseBlend.glsl as a graph, for an editor that cannot run the library's shader code.
import { ImageSourceBlock } from "@babylonjs/core/Materials/Node/Blocks/Dual/imageSourceBlock.js";
import { AnimatedInputBlockTypes } from "@babylonjs/core/Materials/Node/Blocks/Input/animatedInputBlockTypes.js";
import { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import { VectorMergerBlock } from "@babylonjs/core/Materials/Node/Blocks/vectorMergerBlock.js";
import type { NodeMaterialConnectionPoint as Port } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import { FLOW_LAYER_JUMP, FLOW_SECOND_LAYER_OFFSET, FLOW_THIRD_LAYER_OFFSET } from "../flow/shaders/twoPhaseBlend.js";
import { createEditorFrame, type EditorFrame } from "./editorFrame.js";
import { GraphBuilder } from "./graphBuilder.js";

/** In seconds. */
const DEFAULT_CYCLE = 1.5;
/** The UVs per second of a full red and a full green channel. Green is negative for a map whose green points down. */
const DEFAULT_SPEED = [0.25, -0.25] as const;
/** The column after the flow map's sample. */
const MERGER_COLUMN = 3;

/** Adds the flow map, and returns its velocity at `uv`. */
function addFlowMap(graph: GraphBuilder, uv: Port): Port {
    const texel = graph.addTextureSample(graph.addBlock(new ImageSourceBlock("flowMap")), uv);
    const merger = new VectorMergerBlock("RedGreen");
    texel.r.connectTo(merger.x);
    texel.g.connectTo(merger.y);
    graph.addToColumn(merger, MERGER_COLUMN);
    const direction = graph.addOperator("Subtract", graph.addOperator("Scale", merger.xy, 2), [1, 1]);
    return graph.addOperator("Multiply", direction, graph.addInput("speed", DEFAULT_SPEED).output);
}

/** One layer of `computeFlowLayers`. */
function addLayerUv(graph: GraphBuilder, uv: Port, displacement: Port, cycles: Port, layerOffset: readonly [number, number]): Port {
    const totalJump = graph.addOperator("Scale", FLOW_LAYER_JUMP, graph.addFunction("Floor", cycles));
    const jump = graph.addFunction("Fract", graph.addOperator("Add", totalJump, layerOffset));
    const age = graph.addOperator("Subtract", graph.addFunction("Fract", cycles), 0.5);
    return graph.addOperator("Add", graph.addOperator("Subtract", uv, graph.addOperator("Scale", displacement, age)), jump);
}

/** `computeFlowWeight`. */
function addWeight(graph: GraphBuilder, phase: Port): Port {
    const sawtooth = graph.addOperator("Subtract", graph.addOperator("Multiply", graph.addFunction("Fract", phase), 2), 1);
    return graph.addOperator("Subtract", 1, graph.addFunction("Abs", sawtooth));
}

/** `blendFlowLayersWithoutMean`. */
function addBlend(graph: GraphBuilder, [first, second, third]: Port[], weight: Port): Port {
    const crossFade = graph.addOperator("Lerp", second, first, weight);
    const divisor = graph.addOperator("Add", graph.addOperator("Subtract", 1, weight), graph.addOperator("Multiply", weight, weight));
    return graph.addOperator("Lerp", third, crossFade, graph.addOperator("Divide", 1, divisor));
}

/**
 * Returns a flow map and a texture that follows it, made only of Babylon's own blocks, for an editor that does not have this library.
 * Save it as JSON, and load it under Custom Frames.
 */
export function CreateFlowMapFrame(): EditorFrame {
    const graph = new GraphBuilder();
    const uv = graph.exposePort("UV", "input", graph.addBlock(new InputBlock("uv").setAsAttribute("uv")));
    const seconds = graph.addInput("seconds", 0);
    seconds.animationType = AnimatedInputBlockTypes.RealTime;
    const cycle = graph.addInput("cycle", DEFAULT_CYCLE).output;
    const displacement = graph.addOperator("Scale", graph.exposePort("velocity", "input", addFlowMap(graph, uv)), cycle);
    const phase = graph.addOperator("Divide", graph.exposePort("time", "input", seconds.output), cycle);

    const firstUv = graph.exposePort("uvA", "output", addLayerUv(graph, uv, displacement, phase, [0, 0]));
    const secondPhase = graph.addOperator("Add", phase, 0.5);
    const secondUv = graph.exposePort("uvB", "output", addLayerUv(graph, uv, displacement, secondPhase, FLOW_SECOND_LAYER_OFFSET));
    const weight = graph.exposePort("weight", "output", addWeight(graph, phase));

    const pattern = graph.addBlock(new ImageSourceBlock("pattern"));
    const thirdUv = graph.addOperator("Add", firstUv, FLOW_THIRD_LAYER_OFFSET);
    const samples = [firstUv, secondUv, thirdUv].map((layerUv) => graph.addTextureSample(pattern, layerUv).rgba);
    graph.exposePort("rgba", "output", addBlend(graph, samples, weight));
    return createEditorFrame("FlowMap", "A texture that follows a flow map, and keeps its contrast", graph.columns);
}

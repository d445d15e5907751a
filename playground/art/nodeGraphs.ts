// Two node materials: a river, and a pulsing ring of haze.
import { AddBlock } from "@babylonjs/core/Materials/Node/Blocks/addBlock.js";
import { ColorSplitterBlock } from "@babylonjs/core/Materials/Node/Blocks/colorSplitterBlock.js";
import { FragmentOutputBlock } from "@babylonjs/core/Materials/Node/Blocks/Fragment/fragmentOutputBlock.js";
import { FresnelBlock } from "@babylonjs/core/Materials/Node/Blocks/fresnelBlock.js";
import { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import { LengthBlock } from "@babylonjs/core/Materials/Node/Blocks/lengthBlock.js";
import { LerpBlock } from "@babylonjs/core/Materials/Node/Blocks/lerpBlock.js";
import { NormalizeBlock } from "@babylonjs/core/Materials/Node/Blocks/normalizeBlock.js";
import { ScaleBlock } from "@babylonjs/core/Materials/Node/Blocks/scaleBlock.js";
import { SmoothStepBlock } from "@babylonjs/core/Materials/Node/Blocks/smoothStepBlock.js";
import { SubtractBlock } from "@babylonjs/core/Materials/Node/Blocks/subtractBlock.js";
import { TransformBlock } from "@babylonjs/core/Materials/Node/Blocks/transformBlock.js";
import { TrigonometryBlock, TrigonometryBlockOperations } from "@babylonjs/core/Materials/Node/Blocks/trigonometryBlock.js";
import { VectorMergerBlock } from "@babylonjs/core/Materials/Node/Blocks/vectorMergerBlock.js";
import { VectorSplitterBlock } from "@babylonjs/core/Materials/Node/Blocks/vectorSplitterBlock.js";
import { VertexOutputBlock } from "@babylonjs/core/Materials/Node/Blocks/Vertex/vertexOutputBlock.js";
import { ViewDirectionBlock } from "@babylonjs/core/Materials/Node/Blocks/viewDirectionBlock.js";
import { NodeMaterialSystemValues } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialSystemValues.js";
import { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import { NodeMaterialConnectionPoint as Port } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import { Texture } from "@babylonjs/core/Materials/Textures/texture.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector2 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import {
    DistortionClock,
    DistortionOutputBlock,
    FlowTextureBlock,
    HeatHazeBlock,
    SceneRefractionBlock,
    type FlowField,
} from "babylon-distortion";
import { hashIntegers } from "./noise.js";

/** Connects each entry of `inputs` to the input of `block` with that name. A constant value gets an `InputBlock`. */
function connectInputs<Block extends NodeMaterialBlock>(block: Block, inputs: Record<string, Port | number | Vector2 | Color3>): Block {
    for (const [name, value] of Object.entries(inputs)) {
        const source = value instanceof Port ? value : Object.assign(new InputBlock(name), { value }).output;
        source.connectTo(Reflect.get(block, name) as Port);
    }
    return block;
}

const createAttributeInput = (name: string): Port => new InputBlock(name).setAsAttribute(name).output;
const createSystemInput = (name: keyof typeof NodeMaterialSystemValues): Port =>
    new InputBlock(name).setAsSystemValue(NodeMaterialSystemValues[name]).output;
const createScale = (name: string, input: Port, factor: Port | number): Port =>
    connectInputs(new ScaleBlock(name), { input, factor }).output;
const createSmoothStep = (name: string, value: Port, edge0: number, edge1: number): Port =>
    connectInputs(new SmoothStepBlock(name), { value, edge0, edge1 }).output;
const createLerp = (name: string, left: Port | number, right: Color3 | number, gradient: Port): Port =>
    connectInputs(new LerpBlock(name), { left, right, gradient }).output;
const subtractHalf = (left: Port): Port => connectInputs(new SubtractBlock("Centre"), { left, right: new Vector2(0.5, 0.5) }).output;

function createGraph(name: string, scene: Scene, createOutput: (worldPosition: Port) => NodeMaterialBlock): NodeMaterial {
    const material = new NodeMaterial(name, scene);
    const worldPosition = connectInputs(new TransformBlock("World position"), {
        vector: createAttributeInput("position"),
        transform: createSystemInput("World"),
    }).output;
    const clipPosition = connectInputs(new TransformBlock("Clip position"), {
        vector: worldPosition,
        transform: createSystemInput("ViewProjection"),
    }).output;
    material.addOutputNode(connectInputs(new VertexOutputBlock("VertexOutput"), { vector: clipPosition }));
    material.addOutputNode(createOutput(worldPosition));
    material.build();
    return material;
}

/**
 * Creates a tiling texture of waves, with the slope in red and green and the height in blue. It is a data URL, so that it is serialized
 * with the graph and is visible in the editor.
 */
function createRippleTexture(scene: Scene): Texture {
    const size = 256;
    const waves = Array.from({ length: 60 }, (_, index) => {
        const frequency = 3 * 7 ** hashIntegers(index, 1);
        const angle = 2 * Math.PI * hashIntegers(index, 2);
        return [Math.round(frequency * Math.cos(angle)), Math.round(frequency * Math.sin(angle)), hashIntegers(index, 3), frequency];
    });
    const image = new ImageData(size, size);
    for (let texelIndex = 0; texelIndex < size * size; texelIndex++) {
        let slopeX = 0;
        let slopeY = 0;
        let height = 0;
        for (const [x, y, phase, frequency] of waves) {
            const angle = 2 * Math.PI * ((x * (texelIndex % size) + y * Math.floor(texelIndex / size)) / size + phase);
            slopeX += (Math.cos(angle) * x) / frequency;
            slopeY += (Math.cos(angle) * y) / frequency;
            height += Math.sin(angle);
        }
        image.data.set([128 + 9 * slopeX, 128 + 9 * slopeY, 128 + 7 * height, 255], 4 * texelIndex);
    }
    const canvas = Object.assign(document.createElement("canvas"), { width: size, height: size });
    canvas.getContext("2d")!.putImageData(image, 0, 0);
    return Texture.CreateFromBase64String(canvas.toDataURL(), "ripples.png", scene);
}

export function createRiverGraph(scene: Scene, flow: FlowField): NodeMaterial {
    return createGraph("river", scene, (worldPosition) => {
        const { x, z } = connectInputs(new VectorSplitterBlock("Split"), { xyzw: worldPosition });
        const uv = createScale("Tiling", connectInputs(new VectorMergerBlock("From above"), { x, y: z }).xyOut, 0.17);
        const ripples = connectInputs(Object.assign(new FlowTextureBlock(), { flow, texture: createRippleTexture(scene) }), { uv });
        const { r, g, b } = connectInputs(new ColorSplitterBlock("Channels"), { rgbIn: ripples.rgb });
        const slope = subtractHalf(connectInputs(new VectorMergerBlock("Slope"), { x: r, y: g }).xyOut);

        const refraction = connectInputs(new SceneRefractionBlock(), { offset: createScale("Refraction", slope, 0.035) });
        const waterColor = createLerp(
            "Depth color",
            refraction.rgb,
            new Color3(0.06, 0.3, 0.33),
            createSmoothStep("Depth", refraction.thickness, -0.8, 4.5),
        );

        const normalMerger = connectInputs(new VectorMergerBlock("Tilt"), { xyIn: slope, z: 1.6 });
        normalMerger.ySwizzle = "z";
        normalMerger.zSwizzle = "y";
        const worldNormal = connectInputs(new NormalizeBlock("Normal"), { input: normalMerger.xyzw }).output;
        const viewDirection = connectInputs(new ViewDirectionBlock("View"), {
            worldPosition,
            cameraPosition: createSystemInput("CameraPosition"),
        }).output;
        const { fresnel } = connectInputs(new FresnelBlock("Facing"), { worldNormal, viewDirection, bias: 0, power: 1 });
        const grazing = connectInputs(new SubtractBlock("Away"), { left: 1, right: fresnel }).output;
        const reflectedColor = createLerp("Sky", waterColor, new Color3(0.72, 0.83, 0.93), createSmoothStep("Grazing", grazing, 0.5, 1.1));

        const foamPattern = connectInputs(new AddBlock("Foam pattern"), { left: ripples.foam, right: b }).output;
        const foam = createSmoothStep("Foam edge", foamPattern, 0.92, 1.2);
        return connectInputs(new FragmentOutputBlock("FragmentOutput"), {
            rgb: createLerp("Foam", reflectedColor, new Color3(0.95, 0.97, 0.98), foam),
        });
    });
}

export function createPulseGraph(scene: Scene): NodeMaterial {
    return createGraph("pulse", scene, () => {
        const radialOffset = subtractHalf(createAttributeInput("uv"));
        const radius = connectInputs(new LengthBlock("Radius"), { value: radialOffset }).output;
        const time = Object.assign(new InputBlock("Seconds"), { value: 0, valueCallback: () => DistortionClock.For(scene).time % 1000 });
        const cycles = connectInputs(new SubtractBlock("Travel"), { left: createScale("Rings", radius, 5), right: time.output }).output;
        const wave = connectInputs(new TrigonometryBlock("Wave"), { input: createScale("Turns", cycles, 2 * Math.PI) });
        wave.operation = TrigonometryBlockOperations.Sin;
        const ringOffset = createScale("Push", createScale("Gain", radialOffset, 3), wave.output);
        const hazeOffset = connectInputs(new HeatHazeBlock(), { amount: 0.3 }).push;
        const push = connectInputs(new AddBlock("Both"), { left: ringOffset, right: hazeOffset }).output;
        return connectInputs(new DistortionOutputBlock(), {
            push,
            amount: createLerp("Fade", 1, 0, createSmoothStep("Edge", radius, 0.3, 0.5)),
        });
    });
}

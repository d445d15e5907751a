import { FragmentOutputBlock, InputBlock, NodeMaterial, NodeMaterialSystemValues, ShaderLanguage } from "@babylonjs/core";
import { TextureBlock, TransformBlock, VertexOutputBlock } from "@babylonjs/core";
import { DistortionOutputBlock, FlowTextureBlock } from "../../lib/index.js";
import { createBaseVariant, createPlume, createVariant, createWaveTexture, removeGround } from "./baseScene.js";
import { createClassicVariant, createHazeVariant, SMALL_COVERAGE } from "./haze.js";
import { createCostRatioRow, createSpeedupRow } from "./report.js";
import { compareVariants } from "./timing.js";
import { createSwirlFlow, createWaterPlanes } from "./water.js";

const createAttributeInput = (name) => new InputBlock("input").setAsAttribute(name).output;

/** Returns the output of a block that multiplies `vector` by the system matrix `matrixType`. */
function transformVector(vector, matrixType) {
    const transform = new TransformBlock("transform");
    vector.connectTo(transform.vector);
    new InputBlock("input").setAsSystemValue(matrixType).output.connectTo(transform.transform);
    return transform.output;
}

/** Builds a node material with the standard vertex transform, and with `outputBlock` as its fragment output. */
async function buildNodeMaterial(scene, outputBlock) {
    const material = new NodeMaterial("graph", scene, {
        shaderLanguage: scene.getEngine().isWebGPU ? ShaderLanguage.WGSL : ShaderLanguage.GLSL,
    });
    const worldPosition = transformVector(createAttributeInput("position"), NodeMaterialSystemValues.World);
    const clipPosition = transformVector(worldPosition, NodeMaterialSystemValues.ViewProjection);
    const vertexOutput = new VertexOutputBlock("vertex");
    clipPosition.connectTo(vertexOutput.vector);
    material.addOutputNode(vertexOutput).addOutputNode(outputBlock);

    const { promise: buildFinished, resolve } = Promise.withResolvers();
    material.onBuildObservable.addOnce(resolve);
    material.build();
    await buildFinished;
    return material;
}

/** Returns a variant whose ground is replaced by an unlit plane, textured by a `FlowTextureBlock` or by Babylon's `TextureBlock`. */
function createTexturedPlaneVariant({ hasFlow }) {
    return createVariant(async (baseScene) => {
        const { scene } = baseScene;
        const textureBlock = hasFlow ? new FlowTextureBlock("flowing") : new TextureBlock("static");
        textureBlock.texture = createWaveTexture(scene);
        if (hasFlow) textureBlock.flow = createSwirlFlow(scene);
        const fragmentOutput = new FragmentOutputBlock("color");
        createAttributeInput("uv").connectTo(textureBlock.uv);
        textureBlock.rgb.connectTo(fragmentOutput.rgb);
        removeGround(baseScene);
        const [plane] = createWaterPlanes(baseScene, await buildNodeMaterial(scene, fragmentOutput));
        const tiledUvs = plane.getVerticesData("uv").map((value) => 100 * value);
        plane.setVerticesData("uv", tiledUvs);
    });
}

async function addNodeMaterialEmitter(masks, baseScene) {
    const plume = createPlume(baseScene, SMALL_COVERAGE);
    plume.material = await buildNodeMaterial(baseScene.scene, new DistortionOutputBlock("haze"));
    masks.addMesh(plume);
}

export async function runNodeBlockSuite(context) {
    const { nodeEmitter, classic } = await compareVariants(context, context.canvasSize, {
        base: createBaseVariant({}),
        nodeEmitter: createHazeVariant({}, addNodeMaterialEmitter),
        classic: createClassicVariant({}, SMALL_COVERAGE),
    });
    const { withoutFlow, withFlow } = await compareVariants(context, context.canvasSize, {
        base: createVariant(removeGround),
        withoutFlow: createTexturedPlaneVariant({ hasFlow: false }),
        withFlow: createTexturedPlaneVariant({ hasFlow: true }),
    });
    return [
        createSpeedupRow("Haze on 8% from a node material", "Classic recipe", nodeEmitter.addedGpuMs, classic.addedGpuMs),
        createCostRatioRow("FlowTextureBlock, unlit, on half the screen", "TextureBlock", withFlow.addedGpuMs, withoutFlow.addedGpuMs),
    ];
}

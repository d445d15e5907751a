// A node material whose texture flows.
/* global engine */
const LIBRARY_URL = "https://unpkg.com/babylon-distortion@0.1";

export const createScene = async function () {
    await BABYLON.Tools.LoadScriptAsync(LIBRARY_URL);
    const { CreateFlowField, FlowTextureBlock } = BABYLONDISTORTION;

    const scene = new BABYLON.Scene(engine);
    new BABYLON.ArcRotateCamera("camera", -1.4, 0.7, 9, BABYLON.Vector3.Zero(), scene).attachControl();
    const pattern = new BABYLON.DynamicTexture("pattern", 256, scene, true);
    const context = pattern.getContext();
    for (let tileIndex = 0; tileIndex < 256; tileIndex++) {
        context.fillStyle = `hsl(${40 * Math.random()} 100% ${5 + 50 * Math.random()}%)`;
        context.fillRect(16 * (tileIndex % 16), 16 * Math.floor(tileIndex / 16), 16, 16);
    }
    pattern.update();

    const transform = new BABYLON.TransformBlock("transform");
    new BABYLON.InputBlock("position").setAsAttribute("position").connectTo(transform);
    new BABYLON.InputBlock("matrix").setAsSystemValue(BABYLON.NodeMaterialSystemValues.WorldViewProjection).connectTo(transform);
    const vertexOutput = new BABYLON.VertexOutputBlock("vertex");
    transform.connectTo(vertexOutput);

    const flowTexture = new FlowTextureBlock();
    flowTexture.texture = pattern;
    flowTexture.flow = CreateFlowField(scene, (u, v) => [1 - 2 * v, 2 * u - 1]);
    const fragmentOutput = new BABYLON.FragmentOutputBlock("fragment");
    flowTexture.rgb.connectTo(fragmentOutput.rgb);

    const material = new BABYLON.NodeMaterial("magma", scene).addOutputNode(vertexOutput).addOutputNode(fragmentOutput);
    material.build();
    BABYLON.CreateGround("pool", { width: 8, height: 8 }, scene).material = material;
    return scene;
};

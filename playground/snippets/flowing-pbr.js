// The texture of a PBR material flows in a vortex.
/* global engine */
const LIBRARY_URL = "https://unpkg.com/babylon-distortion@0.1";

export const createScene = async function () {
    await BABYLON.Tools.LoadScriptAsync(LIBRARY_URL);
    const { CreateFlowField, FlowmapPlugin } = BABYLONDISTORTION;

    const scene = new BABYLON.Scene(engine);
    new BABYLON.ArcRotateCamera("camera", -1.4, 0.7, 9, BABYLON.Vector3.Zero(), scene).attachControl();
    new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up(), scene);
    const pattern = new BABYLON.DynamicTexture("pattern", 256, scene, true);
    const context = pattern.getContext();
    for (let tileIndex = 0; tileIndex < 256; tileIndex++) {
        context.fillStyle = `hsl(${40 * Math.random()} 100% ${5 + 50 * Math.random()}%)`;
        context.fillRect(16 * (tileIndex % 16), 16 * Math.floor(tileIndex / 16), 16, 16);
    }
    pattern.update();

    const material = new BABYLON.PBRMaterial("magma", scene);
    Object.assign(material, { albedoTexture: pattern, metallic: 0, roughness: 0.6 });
    BABYLON.CreateGround("pool", { width: 8, height: 8 }, scene).material = material;

    const flow = CreateFlowField(scene, (u, v) => [0.5 - v, u - 0.5]);
    new FlowmapPlugin(material, { flow, speed: 2 });
    return scene;
};

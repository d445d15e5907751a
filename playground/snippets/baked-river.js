// A river through four points, whose flow is baked around its rocks.
/* global engine */
const LIBRARY_URL = "https://unpkg.com/babylon-distortion@0.1";

export const createScene = async function () {
    await BABYLON.Tools.LoadScriptAsync(LIBRARY_URL);
    const { BakeFlowFieldAsync, CreateRiver, FlowWaterMaterial } = BABYLONDISTORTION;

    const scene = new BABYLON.Scene(engine);
    new BABYLON.ArcRotateCamera("camera", -1.2, 0.9, 15, BABYLON.Vector3.Zero(), scene).attachControl();
    new BABYLON.HemisphericLight("sky", new BABYLON.Vector3(0.3, 1, 0.5), scene);
    const sand = new BABYLON.StandardMaterial("sand", scene);
    sand.diffuseColor.set(0.7, 0.62, 0.48);
    sand.specularColor.set(0, 0, 0);
    const bed = BABYLON.CreateGround("bed", { width: 40, height: 40 }, scene);
    bed.position.y = -0.8;
    bed.material = sand;
    const rocks = [-1, 0, 1].map((index) => {
        const rock = BABYLON.CreateIcoSphere("rock", { radius: 0.9, subdivisions: 2 }, scene);
        rock.position.set(1.2 * index, -0.2, 4 * index);
        return rock;
    });

    const path = [-3, -1, 1, 3].map((step) => new BABYLON.Vector3(2 * Math.sin(step), 0, -5 * step));
    const river = CreateRiver("river", { path, width: 8 }, scene);
    const flow = await BakeFlowFieldAsync(river, { obstacles: rocks, speed: 1.5, size: 256 });
    river.material = new FlowWaterMaterial("water", scene, { flow });
    return scene;
};

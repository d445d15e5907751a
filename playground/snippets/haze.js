// Hot air over glowing embers, in front of a row of posts.
/* global engine */
const LIBRARY_URL = "https://unpkg.com/babylon-distortion@0.1";

export const createScene = async function () {
    await BABYLON.Tools.LoadScriptAsync(LIBRARY_URL);
    const { HazePresets, HeatHazePostProcess } = BABYLONDISTORTION;

    const scene = new BABYLON.Scene(engine);
    const camera = new BABYLON.ArcRotateCamera("camera", -1.4, 1.4, 5, new BABYLON.Vector3(0, 1.3, 0), scene);
    camera.attachControl();
    new BABYLON.HemisphericLight("sky", new BABYLON.Vector3(0.4, 1, -1), scene);
    BABYLON.CreateGround("ground", { width: 16, height: 16 }, scene);
    for (let x = -7; x <= 7; x += 0.25) BABYLON.CreateBox("post", { size: 0.1, height: 5 }, scene).position.set(x, 2.5, 5);
    const embers = BABYLON.CreateSphere("embers", { diameter: 1.2, diameterY: 0.4 }, scene);
    embers.material = new BABYLON.StandardMaterial("embers", scene);
    embers.material.diffuseColor.set(1, 0.3, 0);

    // `addMesh` hides the plume, and uses it as the shape of the haze.
    const plume = BABYLON.CreateCylinder("plume", { height: 3.5, diameter: 1.8 }, scene);
    plume.position.y = 1.7;
    const haze = new HeatHazePostProcess("haze", camera);
    haze.masks.addMesh(plume, HazePresets.campfire);
    return scene;
};

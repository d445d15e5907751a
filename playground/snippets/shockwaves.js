// A shockwave at the start, and another wherever you click.
/* global engine */
const LIBRARY_URL = "https://unpkg.com/babylon-distortion@0.1";

export const createScene = async function () {
    await BABYLON.Tools.LoadScriptAsync(LIBRARY_URL);
    const { HazePresets, HeatHazePostProcess } = BABYLONDISTORTION;

    const scene = new BABYLON.Scene(engine);
    const camera = new BABYLON.ArcRotateCamera("camera", -1.2, 1.1, 18, BABYLON.Vector3.Zero(), scene);
    camera.attachControl();
    new BABYLON.HemisphericLight("sky", new BABYLON.Vector3(0.4, 1, -0.2), scene);
    BABYLON.CreateGround("ground", { width: 24, height: 24 }, scene);
    for (let x = -10; x <= 10; x += 2) {
        for (let z = -10; z <= 10; z += 2) BABYLON.CreateBox("crate", { size: 0.8 }, scene).position.set(x, 0.4, z);
    }

    const haze = new HeatHazePostProcess("haze", camera);
    const triggerBlast = (point) => {
        haze.masks.addShockwave(point, HazePresets.blast);
        haze.masks.addShockwave(point, { ...HazePresets.blast, shape: "ring" });
    };
    triggerBlast(BABYLON.Vector3.Zero());
    scene.onPointerPick = (_, { pickedPoint }) => triggerBlast(pickedPoint);
    return scene;
};

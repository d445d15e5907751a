// The benchmark's entry point in a browser page. It defines the globals that run.js and allocation.js call.
import { Engine, WebGPUEngine } from "@babylonjs/core";
import { addPlumeEmitter, addShockwaves, addThinInstanceEmitters, createHazeVariant, SMALL_COVERAGE } from "./haze.js";
import { runSuites } from "./suites.js";
import { measureByTimestamps, measureByWallClock, warmUpScene } from "./timing.js";
import { createFlowWaterVariant } from "./water.js";

async function createEngine(backend, { width, height, antialias = false }, enableAllFeatures = false) {
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    if (backend === "webgl2") return new Engine(canvas, antialias, { loseContextOnDispose: true });
    const engine = new WebGPUEngine(canvas, { antialias, enableAllFeatures });
    await engine.initAsync();
    return engine;
}

globalThis.runBenchmark = ({ backend, isHardware, suiteNames }) => {
    const context = {
        createEngine: (canvasOptions) => createEngine(backend, canvasOptions, isHardware),
        isHardware,
        measureFrames: isHardware && backend === "webgpu" ? measureByTimestamps : measureByWallClock,
        canvasSize: isHardware ? { width: 1920, height: 1080 } : { width: 1280, height: 720 },
        warmUpRoundCount: isHardware ? 20 : 2,
        roundCount: isHardware ? 21 : 15,
    };
    return runSuites(context, suiteNames);
};

const EMPTY_SCENE = { meshCount: 0 };
/** The number of frames that an allocation scene renders between two waits for the GPU. */
const FRAMES_PER_BATCH = 50;

function addPlumeBehindCamera(masks, baseScene) {
    addPlumeEmitter(masks, baseScene, SMALL_COVERAGE);
    baseScene.camera.rotation.y = Math.PI;
}

// The scenes that allocation.js profiles, by row label.
globalThis.allocationScenes = {
    "Haze out of view": createHazeVariant(EMPTY_SCENE, addPlumeBehindCamera, { expectedMode: "idle" }),
    "Haze in view": createHazeVariant(EMPTY_SCENE, (masks, baseScene) => addPlumeEmitter(masks, baseScene, SMALL_COVERAGE)),
    "200 shockwaves": createHazeVariant(EMPTY_SCENE, (masks) => addShockwaves(masks, 200)),
    "200 thin instances": createHazeVariant(EMPTY_SCENE, (masks, baseScene) => addThinInstanceEmitters(masks, baseScene, 200)),
    "Water material": createFlowWaterVariant(EMPTY_SCENE),
};

let loadedScene;

globalThis.loadAllocationScene = async (backend, sceneName) => {
    loadedScene?.engine.dispose();
    const engine = await createEngine(backend, { width: 32, height: 18 });
    const scene = await globalThis.allocationScenes[sceneName](engine);
    loadedScene = { engine, renderFrame: await warmUpScene(scene) };
};

globalThis.renderAllocationScene = async (frameCount) => {
    const renderBatch = () => Array.from({ length: FRAMES_PER_BATCH }).forEach(loadedScene.renderFrame);
    await measureByWallClock(loadedScene.engine, Array(frameCount / FRAMES_PER_BATCH).fill(renderBatch));
};

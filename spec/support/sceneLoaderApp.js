// An app that only loads scenes, to be bundled with tree shaking. The only library class that it imports is `DistortionClock`.
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";
import "@babylonjs/core/Cameras/universalCamera.js";
import "@babylonjs/core/Lights/hemisphericLight.js";
import "@babylonjs/core/Loading/Plugins/babylonFileLoader.js";
import { LoadSceneAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { SceneLoaderFlags } from "@babylonjs/core/Loading/sceneLoaderFlags.js";
import "@babylonjs/core/Materials/standardMaterial.js";
import "@babylonjs/core/Meshes/groundMesh.js";
import { DistortionClock, RegisterDistortionLoader } from "../../lib/index.js";

globalThis.loadSavedScene = async (canvas, backend, serializedScene) => {
    const engine = backend === "webgl2" ? new Engine(canvas, false) : new WebGPUEngine(canvas, { antialias: false });
    await engine.initAsync?.();
    SceneLoaderFlags.ShowLoadingScreen = false;
    RegisterDistortionLoader();
    const scene = await LoadSceneAsync(`data:${serializedScene}`, engine, { pluginExtension: ".babylon" });
    return { engine, scene, clock: DistortionClock.For(scene) };
};

// The library's features, for pureApp.js. Each export is bundled separately, so that none relies on a side effect of another. A feature
// registers only what its own use of Babylon needs.
import * as Babylon from "@babylonjs/core/pure.js";
import * as library from "babylon-distortion";
import { renderFrame } from "./renderLoop.js";

const STRONG_HAZE = { strength: 0.08, noiseSize: 1, softness: 0.1 };

function assert(condition, message) {
    if (!condition) throw new Error(message);
}

function createFlow(scene) {
    return library.CreateFlowField(scene, () => [1, 0.5], { size: 4, bounds: { minX: -8, minZ: -8, maxX: 8, maxZ: 8 } });
}

const createPlume = (scene) => Babylon.CreateBox("plume", { size: 4 }, scene);

function createSurface(scene, material) {
    return Object.assign(Babylon.CreateGround("surface", { width: 8, height: 8 }, scene), { material });
}

function loadTexture(scene) {
    Babylon.RegisterAbstractEngineLoadFile();
    Babylon.RegisterTexture();
    return new Babylon.Texture("/pattern.png", scene);
}

function createParticles(scene) {
    Babylon.RegisterEngineDynamicBuffer();
    Babylon.RegisterParticleSystemComponent();
    const system = new Babylon.ParticleSystem("particles", 1, scene);
    Object.assign(system, { particleTexture: loadTexture(scene), emitter: Babylon.Vector3.Zero(), manualEmitCount: 1, updateSpeed: 0 });
    Object.assign(system, { minSize: 5, maxSize: 5, minEmitPower: 0, maxEmitPower: 0 });
    system.start();
    return system;
}

/** Renders the scene through a frame graph, with the task that `createTask(graph)` returns before the copy to the canvas. */
async function useFrameGraph({ scene, camera }, createTask) {
    Babylon.RegisterEnginesExtensionsEngineMultiRender();
    Babylon.RegisterEnginesWebGPUExtensionsEngineMultiRender();
    Babylon.RegisterBoundingBoxRenderer();
    Babylon.RegisterOutlineRenderer();
    const graph = new Babylon.FrameGraph(scene);
    const addTask = (task, properties) => (graph.addTask(Object.assign(task, properties)), task);
    const createTexture = (format) =>
        graph.textureManager.createRenderTargetTexture("texture", {
            size: { width: 100, height: 100 },
            sizeIsPercentage: true,
            options: { formats: [format] },
        });
    const clear = addTask(new Babylon.FrameGraphClearTextureTask("clear", graph), {
        clearDepth: true,
        targetTexture: createTexture(Babylon.Constants.TEXTUREFORMAT_RGBA),
        depthTexture: createTexture(Babylon.Constants.TEXTUREFORMAT_DEPTH24_STENCIL8),
    });
    const draw = addTask(new Babylon.FrameGraphObjectRendererTask("scene", graph, scene), {
        camera,
        objectList: { meshes: scene.meshes, particleSystems: [] },
        targetTexture: clear.outputTexture,
        depthTexture: clear.outputDepthTexture,
    });
    const effect = addTask(createTask(graph), { camera, sourceTexture: draw.outputTexture, depthTexture: draw.outputDepthTexture });
    addTask(new Babylon.FrameGraphCopyToBackbufferColorTask("present", graph), { sourceTexture: effect.outputTexture });
    scene.frameGraph = graph;
    await graph.buildAsync();
}

async function buildNodeMaterial(scene, outputBlock) {
    const material = new Babylon.NodeMaterial("graph", scene);
    material.setToDefault();
    material.removeOutputNode(material._fragmentOutputNodes[0]).addOutputNode(outputBlock);
    const built = new Promise((resolve) => material.onBuildObservable.addOnce(resolve));
    material.build();
    return built;
}

function createColorOutput(connectionPoint) {
    const output = new Babylon.FragmentOutputBlock("output");
    connectionPoint.connectTo(output.rgb);
    return output;
}

export function addMeshHaze({ scene, camera }) {
    new library.HeatHazePostProcess("haze", camera, { mode: "region" }).masks.addMesh(createPlume(scene), STRONG_HAZE);
}

export function addFullscreenShockwave({ camera }) {
    const { masks } = new library.HeatHazePostProcess("haze", camera, { mode: "fullscreen" });
    masks.addGroundHeat({ level: -1, strength: 0 });
    masks.addShockwave(Babylon.Vector3.Zero(), { startTime: 0, duration: 1, radius: 4, strength: 0.08 });
}

export function addParticleHaze({ scene, camera }) {
    new library.HeatHazePostProcess("haze", camera).masks.addParticles(createParticles(scene), { strength: 0.08, noiseSize: 1 });
}

export async function addHazeTask(context) {
    await useFrameGraph(context, (graph) => {
        const task = new library.FrameGraphHeatHazeTask("haze", graph);
        task.masks.addMesh(createPlume(context.scene), STRONG_HAZE);
        return task;
    });
}

export async function addWaterTask(context) {
    const options = { flow: createFlow(context.scene), level: 0 };
    await useFrameGraph(context, (graph) => new library.FrameGraphFlowmapWaterTask("water", graph, options));
}

export function addWaterLevel({ scene, camera }) {
    new library.FlowmapWaterPostProcess("water", camera, { flow: createFlow(scene), level: 0 }).addRipple(Babylon.Vector3.Zero());
}

export function addScreenRipples({ scene, camera }) {
    new library.FlowmapWaterPostProcess("ripples", camera, { flow: library.CreateFlowField(scene, () => [0.3, 0]) });
}

export async function addBakedRiver({ scene }) {
    const river = library.CreateRiver("river", { path: [new Babylon.Vector3(-6, 0, 0), new Babylon.Vector3(6, 0, 0)], width: 6 }, scene);
    const flow = await library.BakeFlowFieldAsync(river, { obstacles: [Babylon.CreateBox("rock", {}, scene)], size: 32 });
    river.material = new library.FlowWaterMaterial("water", scene, { flow });
    river.material.addRipple(Babylon.Vector3.Zero());
}

function addFlowingSurface(scene, flow) {
    const material = Object.assign(new Babylon.StandardMaterial("surface", scene), { diffuseTexture: loadTexture(scene) });
    new library.FlowmapPlugin(material, { flow });
    createSurface(scene, material);
}

export function addPaintedFlow({ scene }) {
    const flow = library.CreateFlowField(scene, () => [0, 0], { size: 16 });
    addFlowingSurface(scene, flow);
    assert(flow.texture, "flow.texture must exist before the stroke, so that the stroke updates it.");
    new library.FlowStroke(flow).comb({ u: 0.5, v: 0.5, radius: 0.4, strength: 1 }, { x: 1, y: 0 });
}

export async function addLoadedFlow({ scene }) {
    const png = await library.ExportFlowFieldAsync(createFlow(scene));
    const canvas = new OffscreenCanvas(4, 4);
    canvas.getContext("2d").drawImage(await createImageBitmap(png), 0, 0);
    // A JPEG is decoded by the browser and read back from the GPU.
    for (const source of [URL.createObjectURL(png), await canvas.convertToBlob({ type: "image/jpeg" })]) {
        const flow = await library.LoadFlowFieldAsync(source, scene);
        assert(flow.sampleUv(0.5, 0.5).x > 0.5, `The velocity loaded from ${source} is ${flow.sampleUv(0.5, 0.5)}.`);
    }
    const flow = await library.LoadFlowFieldAsync(png, scene);
    library.CreateFlowArrows(flow);
    addFlowingSurface(scene, flow);
}

export function addDrifters({ scene }) {
    const flow = createFlow(scene);
    const drifters = new library.FlowDrifters(flow);
    const barrel = Babylon.CreateBox("barrel", {}, scene);
    drifters.addMesh(barrel);
    drifters.addThinInstances(Babylon.CreateBox("leaf", {}, scene), 50);
    new library.ParticleCurrent(createParticles(scene), flow);
    // Drifters integrate the clock's steps, so they need a running clock.
    const clock = library.DistortionClock.For(scene);
    scene.useConstantAnimationDeltaTime = true;
    scene.onAfterRenderObservable.add(() => (clock.speed = 5));
    for (let frameIndex = 0; frameIndex < 5; frameIndex++) renderFrame(scene);
    assert(barrel.position.x > 0, `barrel.position is ${barrel.position}.`);
}

export async function addFlowTextureBlock({ scene }) {
    const block = Object.assign(new library.FlowTextureBlock(), { texture: loadTexture(scene), flow: createFlow(scene) });
    const material = await buildNodeMaterial(scene, createColorOutput(block.rgb));
    createSurface(scene, material);
}

export async function addRefractionBlock({ scene }) {
    const block = new library.SceneRefractionBlock();
    Object.assign(new library.HeatHazeBlock(), { strength: 0.04, noiseSize: 1 }).offset.connectTo(block.offset);
    createSurface(scene, await buildNodeMaterial(scene, createColorOutput(block.rgb)));
}

export async function addDistortionOutputBlock({ scene, camera }) {
    const output = new library.DistortionOutputBlock();
    new library.FlowUvBlock().uvA.connectTo(output.push);
    const surface = createSurface(scene, await buildNodeMaterial(scene, output));
    new library.HeatHazePostProcess("haze", camera).masks.addMesh(surface, { strength: 0.08 });
}

export async function reloadSavedScene(context) {
    addMeshHaze(context);
    addWaterLevel(context);
    const text = JSON.stringify(await Babylon.SceneSerializer.SerializeAsync(context.scene));
    Babylon.RegisterBabylonFileLoader();
    Babylon.RegisterUniversalCamera();
    Babylon.RegisterGamepadSceneComponent(Babylon.GamepadManager);
    Babylon.RegisterHemisphericLight();
    Babylon.RegisterGroundMesh();
    Babylon.RegisterMesh();
    Babylon.SceneLoaderFlags.ShowLoadingScreen = false;
    library.RegisterDistortionLoader();
    const scene = await Babylon.LoadSceneAsync(`data:${text}`, context.scene.getEngine(), { pluginExtension: ".babylon" });
    const emitterCount = library.MaskRenderTargetManager.For(scene).emitters.length;
    assert(emitterCount === 1 && scene.getPostProcessByName("water"), `The loaded scene has ${emitterCount} emitters, or no water.`);
    return scene;
}

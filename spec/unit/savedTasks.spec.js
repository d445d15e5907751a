import "@babylonjs/core/Engines/Extensions/engine.multiRender.js";
import "@babylonjs/core/Shaders/copyTextureToTexture.fragment.js";
import { FrameGraph } from "@babylonjs/core/FrameGraph/frameGraph.js";
import { LoadAssetContainerAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { getParameters } from "../../lib/core/parameters.js";
import { CreateFlowField, FrameGraphFlowmapWaterTask, FrameGraphHeatHazeTask, MaskRenderTargetManager } from "../../lib/index.js";
import { BABYLON_FILE, captureLoggedErrors, loadScene, saveScene, toDataUrl } from "../support/savedFiles.js";
import { createNullScene } from "../support/unit.js";

const errors = captureLoggedErrors();

/** Waits for the graph's dynamic imports, which Jest allows only while a test is running. */
async function createFrameGraph(scene) {
    const graph = new FrameGraph(scene);
    await new Promise((resolve) => setTimeout(resolve));
    return graph;
}

/** Adds a water task and two haze tasks, all of one name, to a new frame graph. */
async function addTasks(scene, [waterOptions, ...hazeOptions] = []) {
    const graph = await createFrameGraph(scene);
    graph.addTask(new FrameGraphFlowmapWaterTask("effect", graph, waterOptions));
    for (const index of [0, 1]) graph.addTask(new FrameGraphHeatHazeTask("effect", graph, hazeOptions[index]));
    return graph.tasks;
}

function describeTask(task) {
    const { disabled, level, flow, body, masks } = task;
    return {
        parameters: getParameters(task).map(({ name }) => [name, String(task[name])]),
        disabled,
        water: flow && [level, flow.sampleUv(0.3, 0.6).asArray(), body.rings.serializeRings()],
        haze: masks && [masks.scale, masks === MaskRenderTargetManager.For(masks.scene), masks.emitters.map(({ height }) => height)],
    };
}

async function saveSceneWithTasks() {
    const { scene } = createNullScene();
    const masks = new MaskRenderTargetManager(scene, { scale: 1 });
    const tasks = await addTasks(scene, [
        { flow: CreateFlowField(scene, (u, v) => [u, -v], { size: 4 }), level: -2, foam: 0.3, tint: new Color3(1, 0, 0) },
        { intensity: 2 },
        { intensity: 3, chromaticFringe: 0.5, masks },
    ]);
    tasks[0].addRipple(new Vector3(1, -2, 3));
    tasks[1].disabled = true;
    tasks[1].masks.addGroundHeat({ height: 5 });
    masks.addGroundHeat({ height: 7 });
    return { saved: saveScene(scene), expected: tasks.map(describeTask) };
}

const createStillField = (scene) => CreateFlowField(scene, () => [0, 0], { size: 1 });

test("tasks that are constructed after loading have the saved settings", async () => {
    const { saved, expected } = await saveSceneWithTasks();
    const scene = await loadScene(saved);
    expect((await addTasks(scene)).map(describeTask)).toEqual(expected);
    expect(saveScene(scene).distortion.tasks).toHaveLength(3);
});

test("tasks that exist before loading take the saved settings", async () => {
    const { saved, expected } = await saveSceneWithTasks();
    const { scene } = createNullScene();
    const tasks = await addTasks(scene, [{ flow: createStillField(scene) }, {}, { masks: new MaskRenderTargetManager(scene) }]);
    await loadScene(saved, scene);
    expect(tasks.map(describeTask)).toEqual(expected);
});

test("a scene that is saved again before its tasks are constructed keeps their settings", async () => {
    const { saved, expected } = await saveSceneWithTasks();
    const scene = await loadScene(saveScene(await loadScene(saved)));
    expect((await addTasks(scene)).map(describeTask)).toEqual(expected);
});

test("an explicit option overrides the saved one, and a task of another name has the defaults", async () => {
    const scene = await loadScene((await saveSceneWithTasks()).saved);
    const graph = await createFrameGraph(scene);
    expect(new FrameGraphHeatHazeTask("other", graph).intensity).toBe(1);
    expect(() => new FrameGraphFlowmapWaterTask("other", graph)).toThrow(/flow must be a FlowField/);
    expect(() => new FrameGraphFlowmapWaterTask("effect", graph, { foam: -1 })).toThrow(/foam must be/);
    const flow = createStillField(scene);
    const [water, , haze] = await addTasks(scene, [{ flow, level: null }, {}, { intensity: 0.5, chromaticFringe: undefined }]);
    expect([water.flow === flow, water.level, water.foam, haze.intensity, haze.chromaticFringe]).toEqual([true, null, 0.3, 0.5, 0.5]);
});

test("an asset container provides its settings while it is in the scene, and does not change existing tasks", async () => {
    const { scene } = createNullScene();
    const [, existingHaze] = await addTasks(scene, [{ flow: createStillField(scene) }]);
    const container = await LoadAssetContainerAsync(toDataUrl((await saveSceneWithTasks()).saved), scene, BABYLON_FILE);
    const getNewIntensity = () => new FrameGraphHeatHazeTask("effect", scene.frameGraphs[0]).intensity;
    expect(getNewIntensity()).toBe(1);
    container.addAllToScene();
    expect([existingHaze.intensity, getNewIntensity()]).toEqual([1, 2]);
    container.removeAllFromScene();
    expect(getNewIntensity()).toBe(1);
});

test.each([
    [(task) => (task.settings.intensity = "high"), /tasks\[2\]: intensity must be/],
    [(task) => (task.type = "constructor"), /tasks\[2\]: type must be/],
    [(task) => (task.version = 3), /tasks\[2\]: .*format 3/],
])("an invalid task logs one error, and is constructed with the defaults: %#", async (corruptTask, message) => {
    const { saved } = await saveSceneWithTasks();
    corruptTask(saved.distortion.tasks[2]);
    const scene = await loadScene(saved);
    expect(errors.splice(0)).toEqual([expect.stringMatching(message)]);
    expect((await addTasks(scene)).map(({ intensity, level }) => intensity ?? level)).toEqual([-2, 2, 1]);
});

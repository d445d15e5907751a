// Users' saved scenes outlive the release that wrote them. Never edit or regenerate a fixture: a new format gets a file of its own.
import { readFileSync } from "node:fs";
import { jest } from "@jest/globals";
import "@babylonjs/core/Lights/hemisphericLight.js";
import "@babylonjs/core/Loading/Plugins/babylonFileLoader.js";
import { AppendSceneAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import "@babylonjs/core/Materials/colorCurves.js";
import { NodeMaterial } from "@babylonjs/core/Materials/Node/index.js";
import "@babylonjs/core/Materials/standardMaterial.js";
import "@babylonjs/core/Meshes/groundMesh.js";
import "@babylonjs/core/Meshes/instancedMesh.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import "@babylonjs/core/Particles/particleSystemComponent.js";
import { parseFlowField } from "../../lib/flow/savedField.js";
import { DistortionClock, FlowChannel, FlowDrifters, MaskRenderTargetManager, ParticleCurrent } from "../../lib/index.js";
import { addLoadedOptions } from "../../lib/rendering/frameGraph/savedTasks.js";
import { saveScene, toDataUrl } from "../support/savedFiles.js";
import { createNullScene } from "../support/unit.js";

const readFixture = (fileName) => JSON.parse(readFileSync(`spec/fixtures/${fileName}`, "utf8"));
const readProperties = (owner, ...names) => names.map((name) => owner[name]?.asArray?.() ?? owner[name]);

let logs;
beforeEach(() => {
    logs = ["Warn", "Error"].map((level) => jest.spyOn(Logger, level));
});
afterEach(() => {
    const messages = logs.flatMap((log) => log.mock.calls);
    jest.restoreAllMocks();
    expect(messages).toEqual([]);
});

async function loadAndRender(saved) {
    const { scene, camera } = createNullScene();
    camera.dispose();
    await AppendSceneAsync(toDataUrl(saved), scene, { pluginExtension: ".babylon" });
    scene.render();
    return scene;
}

test.each([
    ["in format 1", () => readFixture("format-1.babylon")],
    ["in format 1 that is saved again", async () => saveScene(await loadAndRender(readFixture("format-1.babylon")))],
])("a scene %s loads completely", async (_name, getSavedScene) => {
    const scene = await loadAndRender(await getSavedScene());
    expect(readProperties(DistortionClock.For(scene), "time", "speed")).toEqual([12.5, 0]);
    const [pool, haze, cloak] = ["pool", "haze", "cloak"].map((name) => scene.getPostProcessByName(name));
    expect(readProperties(pool, "level", "rippleSize", "foam", "activeMode")).toEqual([-0.8, 2, 0.2, "region"]);
    expect(pool.flow.sampleUv(0.25, 0.5).asArray()).toEqual([0, 0.25]);
    expect(readProperties(haze, "intensity", "activeMode")).toEqual([1.5, "region"]);
    expect(haze.masks).toBe(MaskRenderTargetManager.For(scene));
    expect(readProperties(haze.masks, "scale", "wind")).toEqual([0.5, [1, 0, 0]]);
    expect([cloak.mode, cloak.masks.scale, ...readProperties(cloak.masks.emitters[0].mesh, "name", "isVisible")]).toEqual([
        "fullscreen",
        1,
        "ghost",
        false,
    ]);

    const [left, right, blast, ground, smoke] = haze.masks.emitters;
    expect([...readProperties(left, "strength", "wind"), left.mesh.position.x]).toEqual([0.03, [0, 0, 2], -3]);
    expect([right.blur, right.maskTexture.getSize().width, right.mesh.position.x, right.mesh.isVisible]).toEqual([0.004, 2, 3, false]);
    expect(readProperties(blast, "position", "radius", "progress")).toEqual([[0, 1, 1], 2, 0.25]);
    expect(readProperties(ground, "level", "distance")).toEqual([-1, 20]);
    expect([smoke.system.name, smoke.strength]).toEqual(["smoke", 0.006]);
    right.dispose();
    expect(readProperties(right.mesh, "isVisible", "isPickable")).toEqual([true, true]);

    const river = scene.getMeshByName("river");
    const { flow } = river.material;
    expect(readProperties(river.material, "clarity", "deepColor", "roughness")).toEqual([3, [0.3, 0.1, 0], 0.2]);
    const plugin = scene.getMaterialByName("tiles").pluginManager.getPlugin("FlowmapPlugin");
    expect([plugin.speed, plugin.flow === flow, flow.surface === river]).toEqual([0.5, true, true]);
    expect([
        flow.width,
        flow.height,
        flow.getTexel(3, 4, FlowChannel.x),
        flow.getTexel(3, 4, FlowChannel.y),
        Math.max(...flow.shore),
        Math.min(...flow.openings),
    ]).toEqual([32, 11, 0.0, 1.0, 1.9371742010116577, -1]);
});

test("the migration of a field in format 1 does not change its input, and reports missing data", () => {
    const { flow } = readFixture("format-1.babylon").postProcesses[0];
    const original = structuredClone(flow);
    expect(parseFlowField(flow, createNullScene().scene).flipsVOnGltfMeshes).toBe(false);
    expect(flow).toEqual(original);
    expect(() => parseFlowField({ ...flow, data: undefined }, createNullScene().scene)).toThrow(/flow.data is corrupt/);
});

test("a node material in format 1 loads completely", async () => {
    const material = NodeMaterial.Parse(readFixture("format-1.nodeMaterial.json"), createNullScene().scene);
    while (material.buildIsInProgress) await new Promise((resolve) => setTimeout(resolve));
    const [uvs, pattern, haze, refraction] = ["FlowUv", "FlowTexture", "HeatHaze", "SceneRefraction"].map((name) =>
        material.getBlockByName(name),
    );
    expect([uvs.speed, uvs.cycle, pattern.stillSpeed]).toEqual([2, 0.7, 0.3]);
    expect(readProperties(haze, "strength", "noiseSize", "churn", "wind")).toEqual([0.01, 2, 3, [1, 2, 3]]);
    expect([pattern.uv, haze.amount, refraction.offset].map(({ connectedPoint }) => connectedPoint.name)).toEqual(["uvA", "a", "offset"]);
    expect(pattern.flow).toBe(uvs.flow);
    expect([uvs.flow.bounds, uvs.flow.sampleUv(0.25, 0.5).asArray()]).toEqual([{ minX: 0, minZ: 0, maxX: 2, maxZ: 3 }, [0.25, -0.5]]);
});

test("a scene in format 2 loads completely", async () => {
    const scene = await loadAndRender(readFixture("format-2.babylon"));
    expect(readProperties(DistortionClock.For(scene), "time", "speed")).toEqual([12.5, 0]);
    const [pool, haze] = scene.postProcesses;
    expect([pool.level, pool.flow.flipsVOnGltfMeshes, pool.flow.sampleUv(0.25, 0.5).asArray()]).toEqual([-0.8, true, [0, 0.25]]);
    expect([haze.intensity, haze.masks.emitters.length]).toEqual([1.5, 4]);

    const river = scene.getMeshByName("river");
    const { flow } = river.material;
    const plugin = scene.getMaterialByName("tiles").pluginManager.getPlugin("FlowmapPlugin");
    const [[drifters], [current]] = [FlowDrifters.GetAll(scene), ParticleCurrent.GetAll(scene)];
    expect([plugin, drifters, current].map((user) => user.flow === flow)).toEqual([true, true, true]);
    expect([flow.width, flow.height, flow.surface === river, flow.getTexel(3, 4, FlowChannel.y)]).toEqual([32, 11, true, 1]);
    expect([Math.max(...flow.shore), Math.min(...flow.openings)]).toEqual([1.9371742010116577, -1]);

    const [log, leaf] = drifters.meshes;
    const approximately = (...values) => values.map((value) => expect.closeTo(value, 3));
    expect([drifters.wander, leaf.thinInstanceCount, current.strength, current.system.name]).toEqual([0.5, 5, 0.5, "mist"]);
    expect(log.position.asArray()).toEqual(approximately(-1, 0.01, -1.7857));
    expect(leaf.thinInstanceGetWorldMatrices()[4].getTranslation().asArray()).toEqual(approximately(-2.1429, 0.01, -1.7857));

    expect(addLoadedOptions(scene, "FrameGraphHeatHazeTask", "haze task", {}).intensity).toBe(2);
    const water = addLoadedOptions(scene, "FrameGraphFlowmapWaterTask", "water task", {});
    expect([water.level, water.foam, ...[0, 159].map((y) => water.flow.getTexel(0, y, FlowChannel.x))]).toEqual([3, 0.4, 0, 3]);
});

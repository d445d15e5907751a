import { ImportMeshAsync, LoadAssetContainerAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { Material } from "@babylonjs/core/Materials/material.js";
import { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import "@babylonjs/core/Meshes/groundMesh.js";
import { SceneSerializer } from "@babylonjs/core/Misc/sceneSerializer.js";
import { hasGltfUvs } from "../../lib/babylon/gltfMeshes.js";
import { FlowDrifters, FlowField, FlowmapPlugin, FlowmapWaterPostProcess, FlowUvBlock, FlowWaterMaterial } from "../../lib/index.js";
import { createSeededRandom } from "../../lib/math/random.js";
import { BABYLON_FILE, captureLoggedErrors, copyThroughJson, loadScene, saveScene, toDataUrl } from "../support/savedFiles.js";
import { createNullScene } from "../support/unit.js";

const errors = captureLoggedErrors();

const BOUNDS = { minX: -1, minZ: -2, maxX: 3, maxZ: 4 };
/** The bit pattern of the half float 1. Smaller patterns are the values from 0 to 1. */
const HALF_FLOAT_ONE = 0x3c00;

/** Random texels stay large under compression. */
function createRandomField(scene, size) {
    const field = new FlowField(scene, size, size, { bounds: BOUNDS });
    const { data } = field;
    const random = createSeededRandom(size);
    for (let i = 0; i < data.length; i++) data[i] = HALF_FLOAT_ONE * random();
    return field;
}

const MATERIAL_FACTORIES = {
    water: (name, flow) => new FlowWaterMaterial(name, flow.scene, { flow }),
    plugin(name, flow) {
        const material = new StandardMaterial(name, flow.scene);
        new FlowmapPlugin(material, { flow });
        return material;
    },
    graph(name, flow) {
        const material = new NodeMaterial(name, flow.scene);
        material.attachedBlocks.push(...["first", "second"].map((blockName) => Object.assign(new FlowUvBlock(blockName), { flow })));
        return material;
    },
};

/** Creates the meshes "water0", "water1", "plugin0" and so on, each with a material of that name on one field. */
function createSharedFieldScene() {
    const { scene, camera } = createNullScene();
    const flow = createRandomField(scene, 144);
    for (const [kind, createMaterial] of Object.entries(MATERIAL_FACTORIES))
        for (const name of [`${kind}0`, `${kind}1`]) CreateGround(name, {}, scene).material = createMaterial(name, flow);
    flow.surface = scene.getMeshByName("graph1");
    new FlowmapWaterPostProcess("pool", camera, { flow });
    new FlowDrifters(flow);
    return { scene, flow };
}

const listMaterialFields = (material) =>
    material.attachedBlocks?.map(({ flow }) => flow) ?? [material.flow ?? material.pluginManager.getPlugin("FlowmapPlugin").flow];
const countFieldCopies = (saved) => JSON.stringify(saved).split('"chunks"').length - 1;
const hasEqualTexels = (first, second) => Buffer.from(first.data.buffer).equals(Buffer.from(second.data.buffer));

function expectOneField(fields, expectedField) {
    expect(new Set(fields).size).toBe(1);
    expect([hasEqualTexels(fields[0], expectedField), fields[0].bounds]).toEqual([true, BOUNDS]);
}

test.each([
    ["Serialize", (scene) => SceneSerializer.Serialize(scene), 10],
    ["SerializeAsync", (scene) => SceneSerializer.SerializeAsync(scene), 10],
    ["SerializeMesh", (scene) => SceneSerializer.SerializeMesh([...scene.meshes]), 8],
])("%s writes a shared field once, and every user loads with it", async (_name, serialize, expectedUserCount) => {
    const { scene, flow } = createSharedFieldScene();
    const saved = await serialize(scene);
    expect(countFieldCopies(saved)).toBe(1);
    expect(JSON.stringify(saved).length).toBeLessThan(1.6 * flow.data.byteLength);
    const loaded = await loadScene(saved);
    const fields = [
        ...loaded.meshes.flatMap(({ material }) => listMaterialFields(material)),
        ...[...loaded.postProcesses, ...FlowDrifters.GetAll(loaded)].map((user) => user.flow),
    ];
    expect(fields).toHaveLength(expectedUserCount);
    expectOneField(fields, flow);
    expect(fields[0].surface).toBe(loaded.getMeshByName("graph1"));
});

test("ImportMeshAsync loads the field of any subset of the meshes", async () => {
    const { scene, flow } = createSharedFieldScene();
    const options = { ...BABYLON_FILE, meshNames: ["plugin1", "water1", "graph1"] };
    const { meshes } = await ImportMeshAsync(toDataUrl(saveScene(scene)), createNullScene().scene, options);
    const fields = meshes.flatMap(({ material }) => listMaterialFields(material));
    expectOneField(fields, flow);
    expect([fields.length, fields[0].surface?.name]).toEqual([4, "graph1"]);
});

test("asset containers that load at the same time each have their own field", async () => {
    const sources = [createSharedFieldScene(), createSharedFieldScene()];
    sources[1].flow.setTexel(0, 0, 0, 7);
    const { scene } = createNullScene();
    const containers = await Promise.all(
        sources.map((source) => LoadAssetContainerAsync(toDataUrl(saveScene(source.scene)), scene, BABYLON_FILE)),
    );
    containers.forEach(({ meshes }, index) => {
        const fields = meshes.flatMap(({ material }) => listMaterialFields(material));
        expectOneField(fields, sources[index].flow);
        expect(meshes).toContain(fields[0].surface);
    });
});

test.each(Object.keys(MATERIAL_FACTORIES))("a %s material that is serialized alone is self-contained", async (kind) => {
    const { scene, flow } = createSharedFieldScene();
    flow.surface = null;
    const savePromise = SceneSerializer.SerializeAsync(scene);
    const saved = copyThroughJson(scene.getMaterialByName(`${kind}1`).serialize());
    await savePromise;
    expectOneField(listMaterialFields(Material.Parse(saved, createNullScene().scene, "")), flow);
});

test("a save that throws does not affect the next material", () => {
    const { scene } = createSharedFieldScene();
    scene.meshes[0].serialize = () => {
        throw new Error("mesh failure");
    };
    expect(() => SceneSerializer.Serialize(scene)).toThrow("mesh failure");
    expect(countFieldCopies(scene.getMaterialByName("water0").serialize())).toBe(1);
});

test("a material that is parsed without its file's field table logs the cause", async () => {
    const savedMaterial = saveScene(createSharedFieldScene().scene).materials.find(({ name }) => name === "water1");
    const { flow } = Material.Parse(savedMaterial, createNullScene().scene, "");
    await null;
    expect(errors.splice(0)).toEqual([expect.stringMatching(/flow field 0: its texels are in "distortionFields"/)]);
    expect(flow.sampleUv(0.5, 0.5).length()).toBe(0);
});

test("a field that is flipped on glTF meshes has the same velocity after loading", async () => {
    const { scene } = createNullScene();
    const surface = Object.assign(CreateGround("river", {}, scene), { _internalMetadata: { gltf: {} } });
    const flow = Object.assign(createRandomField(scene, 4), { bounds: null, surface, flipsVOnGltfMeshes: true });
    new FlowDrifters(flow);
    const [{ flow: loadedFlow }] = FlowDrifters.GetAll(await loadScene(saveScene(scene)));
    expect([hasGltfUvs(loadedFlow.surface), loadedFlow.flipsVOnGltfMeshes]).toEqual([true, true]);
    expect(loadedFlow.velocityAt(surface.position).asArray()).toEqual(flow.velocityAt(surface.position).asArray());
});

test("SerializeAsync returns to the event loop while it compresses, and saves the field as it was at the call", async () => {
    const { scene } = createNullScene();
    const flow = createRandomField(scene, 512);
    MATERIAL_FACTORIES.water("water", flow);
    const expectedField = { data: flow.data.slice() };
    const tickTimes = [performance.now()];
    const timer = setInterval(() => tickTimes.push(performance.now()));
    const savePromise = SceneSerializer.SerializeAsync(scene);
    flow.data.fill(0);
    const saved = await savePromise;
    clearInterval(timer);
    tickTimes.push(performance.now());
    const longestBlockMs = Math.max(...tickTimes.slice(1).map((time, index) => time - tickTimes[index]));
    expect(longestBlockMs).toBeLessThan((tickTimes.at(-1) - tickTimes[0]) / 3);
    expectOneField([(await loadScene(saved)).getMaterialByName("water").flow], expectedField);
});

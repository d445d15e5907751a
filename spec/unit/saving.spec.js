import { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { Animation } from "@babylonjs/core/Animations/animation.js";
import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { ImportMeshAsync, LoadAssetContainerAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { Texture } from "@babylonjs/core/Materials/Textures/texture.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { CreatePlane } from "@babylonjs/core/Meshes/Builders/planeBuilder.js";
import "@babylonjs/core/Meshes/groundMesh.js";
import "@babylonjs/core/Meshes/instancedMesh.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { SceneSerializer } from "@babylonjs/core/Misc/sceneSerializer.js";
import { ParticleSystem } from "@babylonjs/core/Particles/particleSystem.js";
import "@babylonjs/core/Particles/particleSystemComponent.js";
import { getParameters } from "../../lib/core/parameters.js";
import { createSeededRandom } from "../../lib/math/random.js";
import * as library from "../../lib/index.js";
import { BABYLON_FILE, captureLoggedErrors, loadScene, saveScene, toDataUrl } from "../support/savedFiles.js";
import { buildSavedScene } from "../support/savedScene.js";
import { createNullScene } from "../support/unit.js";

const BABYLON = { Color3, CreateBox, CreateGround, CreatePlane, HemisphericLight, RawTexture, StandardMaterial, Texture, Vector3 };

const errors = captureLoggedErrors();

const getEmitters = (scene) => library.MaskRenderTargetManager.For(scene).emitters;
const getVisibilityState = ({ isVisible, isPickable, visibility }) => [isVisible, isPickable, visibility];

async function createFullScene() {
    const { scene, camera } = createNullScene();
    return { scene, ...(await buildSavedScene(BABYLON, library, scene, camera)) };
}

const listParameterOwners = (scene) => [
    ...scene.postProcesses,
    scene.getMaterialByName("water"),
    scene.getMaterialByName("tiles").pluginManager.getPlugin("FlowmapPlugin"),
    library.DistortionClock.For(scene),
    library.MaskRenderTargetManager.For(scene),
    ...getEmitters(scene),
];

test("every declared parameter of every class is restored", async () => {
    const { scene } = await createFullScene();
    library.MaskRenderTargetManager.For(scene).addParticles(
        Object.assign(new ParticleSystem("smoke", 1, scene), { emitter: Vector3.Zero() }),
    );
    const random = createSeededRandom(7);
    const createOtherValue = {
        number: ({ min, sliderMax }) => Math.max(min, 0) + random() * (sliderMax - Math.max(min, 0)),
        boolean: (_, current) => !current,
        choice: ({ choices }, current) => choices.findLast((choice) => choice !== current),
        vector: () => new Vector3(random(), random(), random()),
        color: () => new Color3(random(), random(), random()),
        texture: () => Object.assign(RawTexture.CreateRGBATexture(new Uint8Array(4), 1, 1, scene), { uScale: random() }),
    };
    for (const owner of listParameterOwners(scene))
        for (const parameter of getParameters(owner))
            owner[parameter.name] = createOtherValue[parameter.kind](parameter, owner[parameter.name]);
    const getParameterValues = (owner) => getParameters(owner).map(({ name }) => [name, owner[name]?.uScale ?? String(owner[name])]);
    const loaded = await loadScene(saveScene(scene));
    expect(listParameterOwners(loaded)).toHaveLength(11);
    expect(listParameterOwners(loaded).map(getParameterValues)).toEqual(listParameterOwners(scene).map(getParameterValues));
    expect(library.DistortionClock.For(loaded).time).toBe(12.5);
});

test("shared fields and textures stay shared, and a baked field keeps its surface", async () => {
    const { scene, flow } = await createFullScene();
    const loaded = await loadScene(saveScene(scene));
    const [, , water, plugin] = listParameterOwners(loaded);
    expect(plugin.flow).toBe(water.flow);
    expect(water.flow.surface).toBe(loaded.getMeshByName("river"));
    for (const key of ["data", "shore", "openings", "bounds"]) expect(water.flow[key]).toEqual(flow[key]);
    expect(getEmitters(loaded)[0].maskTexture).toBe(getEmitters(loaded)[1].maskTexture);
});

test("a node block and a water material share their field after loading", async () => {
    const { scene, flow } = await createFullScene();
    const graph = new NodeMaterial("graph", scene);
    graph.attachedBlocks.push(Object.assign(new library.FlowUvBlock("uvs"), { flow }));
    const loaded = await loadScene(saveScene(scene));
    expect(loaded.getMaterialByName("graph").getBlockByName("uvs").flow).toBe(loaded.getMaterialByName("water").flow);
});

test("meshes load hidden and are restored when their emitters are disposed, even with duplicate names", async () => {
    const { scene } = createNullScene();
    const masks = library.MaskRenderTargetManager.For(scene);
    const [unrelatedMesh, faded, unpickable, child] = [0, 1, 2, 3].map((x) =>
        CreateBox("box", {}, scene).setAbsolutePosition(new Vector3(x, 0, 0)),
    );
    const instances = [4, 5].map((x) => unrelatedMesh.createInstance("box").setAbsolutePosition(new Vector3(x, 0, 0)));
    faded.visibility = 0.5;
    unpickable.isPickable = false;
    child.parent = new TransformNode("box", scene);
    const listVisibilityStates = ({ meshes }) => meshes.toSorted((a, b) => a.position.x - b.position.x).map(getVisibilityState);
    const before = listVisibilityStates(scene);
    masks.addMesh(faded, { reveal: 0.5 });
    masks.addMesh(unpickable).animations.push(new Animation("flare", "strength", 30, Animation.ANIMATIONTYPE_FLOAT));
    masks.emitters[1].animations[0].setKeys([{ frame: 0, value: 0.01 }]);
    masks.addMesh(unpickable, { visible: true });
    masks.addMesh(child.parent);
    masks.addMesh(instances[0]);
    masks.addMesh(Object.assign(CreateBox("box", {}, scene), { doNotSerialize: true }));
    const saved = saveScene(scene);
    scene.meshes.at(-1).dispose();

    const loaded = await loadScene(saved);
    expect(listVisibilityStates(loaded)).toEqual(listVisibilityStates(scene));
    expect(getEmitters(loaded).map(({ meshes }) => meshes[0].position.x)).toEqual([1, 2, 2, 3, 4]);
    expect(getEmitters(loaded)[1].animations[0].targetProperty).toBe("strength");
    library.MaskRenderTargetManager.For(loaded).dispose();
    expect(listVisibilityStates(loaded)).toEqual(before);
});

test("effects resolve their cameras and managers, and emitters their particle systems, despite duplicate names", async () => {
    const { scene, camera } = createNullScene();
    const second = new FreeCamera("camera", new Vector3(7, 0, 0), scene);
    const masks = new library.MaskRenderTargetManager(scene, { scale: 1 });
    const systems = [1, 2].map((capacity) => Object.assign(new ParticleSystem("smoke", capacity, scene), { emitter: Vector3.Zero() }));
    systems[1].particleTexture = new Texture("sprite.png", scene);
    masks.addParticles(systems[1], { vectorMap: systems[1].particleTexture });
    new library.HeatHazePostProcess("haze", camera, { masks, mode: "fullscreen" }).clone(second);

    const loaded = await loadScene(saveScene(scene));
    const [one, two] = loaded.postProcesses;
    expect([one, two].map((effect) => loaded.cameras.indexOf(effect.getCamera()))).toEqual([1, 2]);
    expect([two.masks === one.masks, one.masks.scale, two.mode, getEmitters(loaded).length]).toEqual([true, 1, "fullscreen", 0]);
    const [{ system, vectorMap }] = one.masks.emitters;
    expect([system.getCapacity(), vectorMap === system.particleTexture]).toEqual([2, true]);
});

test.each(["auto", "fullscreen"])("an effect in mode %s loads attached to the cameras that it had", async (mode) => {
    const { scene, camera } = createNullScene();
    const [second, unsaved] = [1, 2].map((x) => new FreeCamera("camera", new Vector3(x, 0, 0), scene));
    unsaved.doNotSerialize = true;
    for (const cameras of [[], [second], [second, camera], [unsaved, camera]]) {
        const haze = new library.HeatHazePostProcess("haze", camera, { mode });
        camera.detachPostProcess(haze);
        for (const attachedCamera of cameras) attachedCamera.attachPostProcess(haze);
    }
    const { postProcesses } = await loadScene(saveScene(scene));
    expect(postProcesses.map(({ cameras }) => cameras.map(({ position }) => position.x))).toEqual([[], [1], [1, 0], [0]]);
});

test("the animations of an effect and of a mask manager are restored", async () => {
    const { scene, haze } = await createFullScene();
    for (const [owner, property] of [
        [haze, "intensity"],
        [haze.masks, "wind.x"],
    ]) {
        owner.animations.push(new Animation("gust", property, 30, Animation.ANIMATIONTYPE_FLOAT));
        owner.animations[0].setKeys([{ frame: 0, value: 2 }]);
    }
    const loadedHaze = (await loadScene(saveScene(scene))).getPostProcessByName("haze");
    expect([loadedHaze, loadedHaze.masks].map(({ animations }) => [animations[0]?.targetProperty, animations[0]?.evaluate(0)])).toEqual([
        ["intensity", 2],
        ["wind.x", 2],
    ]);
});

test("a clone has the field and settings of its source, and needs a camera", async () => {
    const { scene, pool } = await createFullScene();
    const clone = pool.clone(new FreeCamera("other", Vector3.Zero(), scene));
    expect([clone.flow === pool.flow, clone.level, clone.rippleSize]).toEqual([true, -0.8, 2]);
    expect(() => pool.clone()).toThrow(/camera must be/);
});

test("an asset container adds and removes its emitters, and does not change the clock", async () => {
    const saved = saveScene((await createFullScene()).scene);
    const { scene } = createNullScene();
    const clock = Object.assign(library.DistortionClock.For(scene), { time: 100 });
    const container = await LoadAssetContainerAsync(toDataUrl(saved), scene, BABYLON_FILE);
    expect(getEmitters(scene)).toHaveLength(0);
    for (let iteration = 0; iteration < 2; iteration++) {
        container.addAllToScene();
        expect(getEmitters(scene).map(({ mesh, progress }) => mesh?.isVisible ?? progress)).toEqual([false, false, 0.25, undefined]);
        container.removeAllFromScene();
        expect(getEmitters(scene)).toHaveLength(0);
    }
    expect([clock.time, clock.speed, library.MaskRenderTargetManager.For(scene).scale]).toEqual([100, 1, 0.25]);
});

test("meshes that are imported on their own keep their water and its surface", async () => {
    const saved = SceneSerializer.SerializeMesh((await createFullScene()).scene.getMeshByName("river"));
    const { meshes } = await ImportMeshAsync(toDataUrl(saved), createNullScene().scene, BABYLON_FILE);
    expect([meshes[0].material.clarity, meshes[0].material.flow.surface === meshes[0]]).toEqual([3, true]);
});

describe("one invalid entry logs one error, and the rest loads", () => {
    let text;
    beforeAll(async () => (text = JSON.stringify(saveScene((await createFullScene()).scene))));

    const findWater = (saved) => saved.materials.find(({ name }) => name === "water").distortion;
    const findPlugin = (saved) => saved.materials.find(({ name }) => name === "tiles").plugins.FlowmapPlugin;
    const findEmitters = (saved) => saved.distortion.masks[0].emitters;
    test.each([
        [(saved) => (saved.distortion.version = 3), /the clock and the emitters: .*format 3/, { emitters: 0 }],
        [(saved) => (saved.distortion = null), /the clock and the emitters: .*an object/, { emitters: 0 }],
        [(saved) => (saved.distortion.masks = {}), /masks must be an array/, { emitters: 0 }],
        [(saved) => (saved.distortion.clock.time = "noon"), /the clock: time must be/, {}],
        [(saved) => (saved.distortion.masks[0].settings.scale = 3), /scale must be/, {}],
        [(saved) => (findEmitters(saved)[1].settings.strength = "0,02"), /emitter 1: strength must be/, { emitters: 3 }],
        [(saved) => (findEmitters(saved)[1].mesh = { id: "gone" }), /emitter 1: its mesh "gone"/, { emitters: 3 }],
        [(saved) => (findEmitters(saved)[1].settings.maskTexture.texture = 0), /the saved maskTexture/, { emitters: 3 }],
        [(saved) => (findEmitters(saved)[2].type = "constructor"), /emitter 2: type must be/, { emitters: 3 }],
        [(saved) => (findEmitters(saved)[0] = null), /emitter 0/, { emitters: 3 }],
        [(saved) => (saved.postProcesses[1].version = 3), /effect "haze": .*format 3/, { effects: 1 }],
        [(saved) => (saved.postProcesses[1].cameraId = "gone"), /effect "haze": its camera/, { effects: 1 }],
        [(saved) => (saved.postProcesses[0].flow.width = 1e6), /effect "pool": flow.width must be/, { effects: 1 }],
        [(saved) => (saved.postProcesses[0].flow.width = 5), /flow field 1: .*flow.data is corrupt/, {}],
        [(saved) => (saved.postProcesses[0].flow.tableIndex = 7), /flow field 7: distortionFields\[7\] must be a saved flow field/, {}],
        [(saved) => saved.distortionFields[0].data.checksum++, /flow field 0: .*flow.data is corrupt/, {}],
        [(saved) => (saved.distortionFields[0].version = 3), /flow field 0: .*format 3/, {}],
        [(saved) => (findWater(saved).version = 3), /material "water": .*format 3/, { clarity: 2 }],
        [(saved) => (findWater(saved).settings.deepColor = [1, 0, 0]), /material "water": deepColor.r/, { clarity: 2 }],
        [(saved) => (findWater(saved).rings = [{}]), /ripples: position.x/, {}],
        [(saved) => delete findPlugin(saved).flow, /FlowmapPlugin of material "tiles": flow/, { flows: false }],
    ])("%#: %s", async (corruptEntry, message, expectedChanges) => {
        const saved = JSON.parse(text);
        corruptEntry(saved);
        const scene = await loadScene(saved);
        expect(errors.splice(0)).toEqual([expect.stringMatching(message)]);
        expect({
            visible: scene.meshes.map(({ isVisible }) => isVisible),
            emitters: getEmitters(scene).length,
            effects: scene.postProcesses.length,
            clarity: scene.getMaterialByName("water").clarity,
            flows: !!scene.getMaterialByName("tiles").pluginManager.getPlugin("FlowmapPlugin").flow,
        }).toEqual({ visible: [true, true, true, false, false], emitters: 4, effects: 2, clarity: 3, flows: true, ...expectedChanges });
    });
});

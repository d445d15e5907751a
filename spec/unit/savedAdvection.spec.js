import { LoadAssetContainerAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import "@babylonjs/core/Materials/standardMaterial.js";
import "@babylonjs/core/Meshes/groundMesh.js";
import "@babylonjs/core/Meshes/instancedMesh.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { SceneSerializer } from "@babylonjs/core/Misc/sceneSerializer.js";
import { ParticleSystem } from "@babylonjs/core/Particles/particleSystem.js";
import "@babylonjs/core/Particles/particleSystemComponent.js";
import { getParameters } from "../../lib/core/parameters.js";
import { BakeFlowFieldAsync, DistortionClock, FlowDrifters, FlowWaterMaterial, ParticleCurrent } from "../../lib/index.js";
import { BABYLON_FILE, captureLoggedErrors, loadScene, saveScene, toDataUrl } from "../support/savedFiles.js";
import { createNullScene } from "../support/unit.js";

const errors = captureLoggedErrors();

const createParticleSystem = (scene, capacity) => Object.assign(new ParticleSystem("mist", capacity, scene), { emitter: Vector3.Zero() });
const readParameters = (owner) => getParameters(owner).map(({ name }) => [name, owner[name]]);

async function createRiverScene(drifterOptions) {
    const { scene } = createNullScene();
    const river = CreateGround("river", { width: 8, height: 3 }, scene);
    const flow = await BakeFlowFieldAsync(river, { size: 32 });
    river.material = new FlowWaterMaterial("water", scene, { flow });
    const drifters = new FlowDrifters(flow, { radius: 0.2, lift: 0.05, turning: 3, wander: 0.5, ...drifterOptions });
    const log = CreateBox("log", {}, scene);
    log.rotation.set(Math.PI / 2, 0.4, 0.2);
    const raft = new TransformNode("raft", scene);
    raft.parent = Object.assign(new TransformNode("dock", scene), { position: new Vector3(1, 0, 0.5) });
    for (const node of [log, log.createInstance("log"), raft]) drifters.addMesh(node);
    drifters.addThinInstances(CreateBox("leaf", {}, scene), 20, { sizeSpread: 0.5 });
    createParticleSystem(scene, 1);
    const current = new ParticleCurrent(createParticleSystem(scene, 2), flow, { strength: 0.5, floating: true });
    return { scene, flow, drifters, current };
}

function advanceDrifters(drifters, seconds) {
    for (let step = 0; step < 10 * seconds; step++) drifters.advance(0.1);
}

function readMatrices({ meshes }) {
    return meshes.flatMap((mesh) => [...(mesh._thinInstanceDataStorage?.matrixData ?? mesh.computeWorldMatrix(true).m)]);
}

function getMatrixError(first, second) {
    const [firstValues, secondValues] = [first, second].map(readMatrices);
    expect(firstValues).toHaveLength(secondValues.length);
    return Math.max(...firstValues.map((value, index) => Math.abs(value - secondValues[index])));
}

/** Returns how far the currents of `system` move a particle at the origin in one frame. */
function measureParticleStep(system) {
    const scene = system.getScene();
    scene.useConstantAnimationDeltaTime = true;
    scene.render();
    const particle = system._createParticle();
    particle.lifeTime = 100;
    particle.position.setAll(0);
    particle.direction.setAll(0);
    // Babylon sets it when it animates the system.
    system._scaledUpdateSpeed = 0;
    system.updateFunction([particle]);
    return particle.position.length();
}

test.each([true, false])("loaded drifters with loop %s continue as the saved ones do, and seek to the same positions", async (loop) => {
    const { scene, drifters } = await createRiverScene({ loop });
    let exitCount = 0;
    drifters.onOutletObservable.add(() => exitCount++);
    advanceDrifters(drifters, 2);
    expect(exitCount).toBeGreaterThan(0);
    const loadedScene = await loadScene(await SceneSerializer.SerializeAsync(scene));
    const [loaded, ...otherDrifters] = FlowDrifters.GetAll(loadedScene);
    expect([readParameters(loaded), otherDrifters]).toEqual([readParameters(drifters), []]);
    expect(loaded.flow).toBe(loadedScene.getMaterialByName("water").flow);
    expect(loaded.meshes.map((mesh) => mesh.getClassName())).toEqual(["Mesh", "InstancedMesh", "TransformNode", "Mesh"]);
    expect(getMatrixError(loaded, drifters)).toBeLessThan(1e-5);

    advanceDrifters(drifters, 3);
    expect(getMatrixError(loaded, drifters)).toBeGreaterThan(0.1);
    advanceDrifters(loaded, 3);
    expect(getMatrixError(loaded, drifters)).toBeLessThan(1e-4);

    for (const seekedScene of [scene, loadedScene]) {
        Object.assign(DistortionClock.For(seekedScene), { speed: 0, time: 0 });
        seekedScene.render();
    }
    expect(getMatrixError(loaded, drifters)).toBeLessThan(1e-4);
    loaded.dispose();
    const { thinInstanceCount, alwaysSelectAsActiveMesh } = loadedScene.getMeshByName("leaf");
    expect([thinInstanceCount, alwaysSelectAsActiveMesh]).toEqual([0, false]);
});

test("a position that was assigned after the last frame is saved", async () => {
    const { scene, drifters } = await createRiverScene();
    drifters.meshes[0].position.x = 2;
    const [loaded] = FlowDrifters.GetAll(await loadScene(saveScene(scene)));
    expect(loaded.meshes[0].position.x).toBeCloseTo(2);
});

test("a loaded current moves the particles of its own system, despite duplicate names", async () => {
    const { scene, flow, current } = await createRiverScene();
    new ParticleCurrent(current.system, flow);
    const loadedScene = await loadScene(saveScene(scene));
    const loaded = ParticleCurrent.GetAll(loadedScene);
    expect(loaded.map(readParameters)).toEqual(ParticleCurrent.GetAll(scene).map(readParameters));
    expect(loaded[0].flow).toBe(loadedScene.getMaterialByName("water").flow);
    const expectedStep = measureParticleStep(current.system);
    expect(expectedStep).toBeGreaterThan(0.005);
    expect(loadedScene.particleSystems.map(measureParticleStep)).toEqual([0, expectedStep]);
});

test("drifters and currents that the application creates again replace the loaded ones", async () => {
    const scene = await loadScene(saveScene((await createRiverScene()).scene));
    const [[loadedDrifters], [{ system, flow }]] = [FlowDrifters.GetAll(scene), ParticleCurrent.GetAll(scene)];
    const expectedStep = measureParticleStep(system);
    const drifters = new FlowDrifters(flow);
    drifters.addMesh(scene.getTransformNodeByName("raft"));
    drifters.addThinInstances(scene.getMeshByName("leaf"), 5);
    const current = new ParticleCurrent(system, flow, { strength: 0.5, floating: true });
    expect([loadedDrifters.meshes.map(({ name }) => name), scene.getMeshByName("leaf").thinInstanceCount]).toEqual([["log", "log"], 5]);
    expect([ParticleCurrent.GetAll(scene).length, current.system === system, measureParticleStep(system)]).toEqual([1, true, expectedStep]);
});

test("what is disposed of, removed from the scene or has doNotSerialize is left out", async () => {
    const { scene, flow, drifters, current } = await createRiverScene();
    drifters.meshes[0].doNotSerialize = true;
    scene.removeMesh(drifters.meshes[3]);
    current.system.doNotSerialize = true;
    new FlowDrifters(flow).dispose();
    new ParticleCurrent(scene.particleSystems[0], flow).dispose();
    new ParticleCurrent(createParticleSystem(scene, 3), flow).system.dispose();
    expect(ParticleCurrent.GetAll(scene)).toHaveLength(1);
    const loaded = await loadScene(saveScene(scene));
    expect(FlowDrifters.GetAll(loaded).map(({ meshes }) => meshes.map(({ name }) => name))).toEqual([["raft"]]);
    expect(ParticleCurrent.GetAll(loaded)).toHaveLength(0);
});

test("an asset container adds and removes its drifters and currents", async () => {
    const source = await createRiverScene();
    const { scene } = createNullScene();
    const container = await LoadAssetContainerAsync(toDataUrl(saveScene(source.scene)), scene, BABYLON_FILE);
    const countObjects = () => [FlowDrifters.GetAll(scene).length, ParticleCurrent.GetAll(scene).length];
    for (let iteration = 0; iteration < 2; iteration++) {
        expect(countObjects()).toEqual([0, 0]);
        container.addAllToScene();
        expect(countObjects()).toEqual([1, 1]);
        expect(getMatrixError(FlowDrifters.GetAll(scene)[0], source.drifters)).toBeLessThan(1e-5);
        container.removeAllFromScene();
    }
});

test.each([
    [({ drifters }) => (drifters[0].settings.wander = 7), /drifters\[0\]: wander must be/, [[], 1]],
    [({ drifters }) => (drifters[0] = null), /drifters\[0\]: the entry must be an object/, [[], 1]],
    [({ drifters }) => (drifters[0].groups[2].mesh = { id: "gone" }), /drifting mesh 2: its mesh "gone"/, [[3], 1]],
    [({ drifters }) => (drifters[0].groups[3].thinInstances.count = 1e9), /drifting mesh 3: count must be/, [[3], 1]],
    [({ drifters }) => (drifters[0].groups[3].thinInstances.count = 21), /drifting mesh 3: the saved bodies is corrupt/, [[3], 1]],
    [({ particleCurrents }) => (particleCurrents[0].system.id = "gone"), /particleCurrents\[0\]: its particle system "gone"/, [[4], 0]],
    [(section) => (section.particleCurrents = {}), /particleCurrents must be an array/, [[4], 0]],
])("an invalid entry logs one error, and the rest loads: %#", async (corruptSection, message, expectedCounts) => {
    const saved = saveScene((await createRiverScene()).scene);
    corruptSection(saved.distortion);
    const scene = await loadScene(saved);
    expect(errors.splice(0)).toEqual([expect.stringMatching(message)]);
    expect([FlowDrifters.GetAll(scene).map(({ meshes }) => meshes.length), ParticleCurrent.GetAll(scene).length]).toEqual(expectedCounts);
});

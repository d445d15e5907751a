import { FrameGraph } from "@babylonjs/core/FrameGraph/frameGraph.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import "@babylonjs/core/Meshes/thinInstanceMesh.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { ParticleSystem } from "@babylonjs/core/Particles/particleSystem.js";
import { jest } from "@jest/globals";
import * as fc from "fast-check";
import { findNearestName } from "../../lib/core/unknownOptions.js";
import * as library from "../../lib/index.js";
import { checkProperty, createNullScene } from "../support/unit.js";

const { HazePresets, WaterPresets } = library;
const bounds = { minX: -1, minZ: -1, maxX: 1, maxZ: 1 };
const path = [Vector3.Zero(), new Vector3(0, 0, 10)];

let warnings;
beforeEach(() => {
    warnings = [];
    jest.spyOn(Logger, "Warn").mockImplementation((message) => warnings.push(message));
});
afterEach(() => jest.restoreAllMocks());

async function createFixtures() {
    const { scene, camera } = createNullScene();
    const graph = new FrameGraph(scene);
    // A frame graph imports a shader asynchronously, which jest allows only while a test is running.
    await new Promise((resolve) => setTimeout(resolve));
    return {
        scene,
        camera,
        graph,
        flow: library.CreateFlowField(scene, () => [1, 0], { size: 2, bounds }),
        masks: library.MaskRenderTargetManager.For(scene),
        mesh: CreateGround("ground", { width: 2, height: 8 }, scene),
        system: new ParticleSystem("particles", 1, scene),
    };
}

// Each row has the name in the warning, a misspelled option, the nearest valid one, and a call that adds `extra` to valid options.
test.each([
    [
        "HeatHazePostProcess",
        "intesity",
        "intensity",
        ({ camera, masks }, extra) => new library.HeatHazePostProcess("haze", camera, { masks, mode: "region", enabled: true, ...extra }),
    ],
    [
        "FrameGraphHeatHazeTask",
        "mask",
        "masks",
        ({ graph, masks }, extra) => new library.FrameGraphHeatHazeTask("haze", graph, { masks, ...extra }),
    ],
    [
        "FlowmapWaterPostProcess",
        "Level",
        "level",
        ({ camera, flow }, extra) =>
            new library.FlowmapWaterPostProcess("water", camera, { flow, level: 0, ...WaterPresets.lava, ...extra }),
    ],
    [
        "FrameGraphFlowmapWaterTask",
        "foamColour",
        "foamColor",
        ({ graph, flow }, extra) => new library.FrameGraphFlowmapWaterTask("water", graph, { flow, level: null, ...extra }),
    ],
    [
        "FlowWaterMaterial",
        "clarty",
        "clarity",
        ({ scene, flow }, extra) => new library.FlowWaterMaterial("water", scene, { flow, ...WaterPresets.swamp, ...extra }).clone("clone"),
    ],
    [
        "addRipple",
        "raduis",
        "radius",
        ({ scene, flow }, extra) =>
            new library.FlowWaterMaterial("water", scene, { flow }).addRipple(Vector3.Zero(), {
                strength: 1,
                radius: 1,
                duration: 1,
                ...extra,
            }),
    ],
    [
        "FlowmapPlugin",
        "cycles",
        "cycle",
        ({ scene, flow }, extra) => new library.FlowmapPlugin(new StandardMaterial("lava", scene), { flow, enabled: false, ...extra }),
    ],
    [
        "MaskRenderTargetManager",
        "scaling",
        "scale",
        ({ scene }, extra) => new library.MaskRenderTargetManager(scene, { wind: Vector3.Up(), ...extra }),
    ],
    [
        "MeshEmitter",
        "strenght",
        "strength",
        ({ masks, mesh }, extra) =>
            masks.addMesh(mesh, { ...HazePresets.jet, ...HazePresets.cloak, includeDescendants: true, visible: true, ...extra }),
    ],
    [
        "ParticleEmitter",
        "noiseScale",
        "noiseSize",
        ({ masks, system }, extra) => masks.addParticles(system, { ...HazePresets.campfire, visible: true, ...extra }),
    ],
    [
        "Shockwave",
        "durations",
        "duration",
        ({ masks }, extra) => masks.addShockwave(Vector3.Zero(), { ...HazePresets.blast, startTime: 0, ...extra }),
    ],
    ["GroundHeat", "mirage_angle", "mirageAngle", ({ masks }, extra) => masks.addGroundHeat({ ...HazePresets.desert, ...extra })],
    ["FlowDrifters", "looping", "loop", ({ flow }, extra) => new library.FlowDrifters(flow, { radius: 1, ...extra })],
    [
        "addThinInstances",
        "spread",
        "sizeSpread",
        ({ flow, mesh }, extra) => new library.FlowDrifters(flow).addThinInstances(mesh, 2, { sizeSpread: 0, ...extra }),
    ],
    [
        "ParticleCurrent",
        "float",
        "floating",
        ({ system, flow }, extra) => new library.ParticleCurrent(system, flow, { strength: 1, ...extra }),
    ],
    ["FlowField", "bound", "bounds", ({ scene, mesh }, extra) => new library.FlowField(scene, 1, 1, { bounds, surface: mesh, ...extra })],
    [
        "CreateFlowField",
        "sise",
        "size",
        ({ scene, mesh }, extra) => library.CreateFlowField(scene, () => [0, 0], { size: 1, bounds, surface: mesh, ...extra }),
    ],
    ["CreateFlowArrows", "counts", "count", ({ flow }, extra) => library.CreateFlowArrows(flow, { count: 4, level: 0, ...extra })],
    [
        "ExportFlowFieldAsync",
        "bitDepth",
        "depth",
        ({ flow }, extra) => library.ExportFlowFieldAsync(flow, { depth: 8, maxSpeed: 2, ...extra }),
    ],
    [
        "LoadFlowFieldAsync",
        "flipY",
        "flipV",
        async ({ scene, flow }, extra) =>
            library.LoadFlowFieldAsync(await library.ExportFlowFieldAsync(flow), scene, { timeout: 9, bounds, srgb: false, ...extra }),
    ],
    [
        "CreateRiver",
        "widths",
        "width",
        ({ scene }, extra) => library.CreateRiver("river", { path, width: 2, uvLength: 1, ...extra }, scene),
    ],
    [
        "BakeFlowFieldAsync",
        "obstacle",
        "obstacles",
        ({ scene }, extra) =>
            library.BakeFlowFieldAsync(library.CreateRiver("river", { path, width: 2 }, scene), { size: 16, speed: 1, wakes: 0, ...extra }),
    ],
])("%s warns once of %j, and suggests %j", async (callee, unknownName, nearestName, callWithOptions) => {
    await callWithOptions(await createFixtures(), {});
    expect(warnings).toEqual([]);
    for (let call = 0; call < 2; call++) await callWithOptions(await createFixtures(), { [unknownName]: 1 });
    expect(warnings).toEqual([`babylon-distortion: ${callee} has no option "${unknownName}". The nearest is "${nearestName}".`]);
});

test("findNearestName recovers a name from any one inserted, deleted or replaced letter", () => {
    const names = ["clarity", "rippleSize", "rippleStrength", "refraction", "shallowColor", "screenReflections"];
    const edit = fc.record({ index: fc.nat(), deleteCount: fc.nat(1), insertion: fc.constantFrom("", "a", "E", "_") });
    checkProperty(fc.constantFrom(...names), edit, (name, { index, deleteCount, insertion }) => {
        const misspelledName = [...name].toSpliced(index % name.length, deleteCount, insertion).join("");
        expect(findNearestName(misspelledName, names)).toBe(name);
    });
});

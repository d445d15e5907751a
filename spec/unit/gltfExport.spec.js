import { Bone } from "@babylonjs/core/Bones/bone.js";
import { Skeleton } from "@babylonjs/core/Bones/skeleton.js";
import "@babylonjs/core/Materials/standardMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import "@babylonjs/core/Meshes/instancedMesh.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { GLTF2Export } from "@babylonjs/serializers/glTF/2.0/index.js";
import { jest } from "@jest/globals";
import { FlowField, FlowWaterMaterial, MaskRenderTargetManager, WaterPresets } from "../../lib/index.js";
import { createNullScene } from "../support/unit.js";

async function exportGltf(scene) {
    const { files } = await GLTF2Export.GLTFAsync(scene, "scene", { exportWithoutWaitingForScene: true });
    return JSON.parse(files["scene.gltf"]);
}

const getMeshNodeNames = ({ nodes }) => nodes.flatMap(({ name, mesh }) => (mesh === undefined ? [] : name)).sort();

describe("emitters", () => {
    function createEmitterScene() {
        const { scene } = createNullScene();
        return { scene, masks: MaskRenderTargetManager.For(scene), createBox: (name) => CreateBox(name, {}, scene) };
    }

    test("a hidden mesh and its levels of detail are not exported until they are revealed", async () => {
        const { scene, masks, createBox } = createEmitterScene();
        createBox("rock");
        masks.addMesh(createBox("shield"), { visible: true });
        const emitter = masks.addMesh(createBox("plume").addLODLevel(50, createBox("plumeLod")));
        const gltf = await exportGltf(scene);
        expect([getMeshNodeNames(gltf), gltf.meshes.length]).toEqual([["rock", "shield"], 2]);
        emitter.reveal = 0.5;
        expect(getMeshNodeNames(await exportGltf(scene))).toEqual(["plume", "plumeLod", "rock", "shield"]);
        emitter.reveal = 0;
        emitter.dispose();
        expect(getMeshNodeNames(await exportGltf(scene))).toEqual(["plume", "plumeLod", "rock", "shield"]);
    });

    test("a nested emitter keeps its transform and its children, and loses its skin", async () => {
        const { scene, masks, createBox } = createEmitterScene();
        const skeleton = new Skeleton("skeleton", "skeleton", scene);
        new Bone("bone", skeleton).linkTransformNode(new TransformNode("joint", scene));
        const plume = Object.assign(createBox("plume"), { parent: createBox("torch"), position: new Vector3(0, 2, 0), skeleton });
        createBox("ember").parent = plume;
        masks.addMesh(plume);
        const gltf = await exportGltf(scene);
        expect(getMeshNodeNames(gltf)).toEqual(["ember", "torch"]);
        const { translation, children, skin } = gltf.nodes.find(({ name }) => name === "plume");
        expect([translation[1], gltf.nodes[children[0]].name, skin]).toEqual([2, "ember", undefined]);
        expect([plume.subMeshes.length, plume.skeleton === skeleton]).toEqual([1, true]);
    });

    test("instances and their source mesh are excluded independently, and clones are exported", async () => {
        const { scene, masks, createBox } = createEmitterScene();
        const [plume, rock] = ["plume", "rock"].map(createBox);
        masks.addMesh(plume);
        masks.addMesh(rock.createInstance("hiddenInstance"));
        plume.createInstance("visibleInstance");
        plume.clone("clone");
        expect(getMeshNodeNames(await exportGltf(scene))).toEqual(["clone", "rock", "visibleInstance"]);
    });

    test("getPivotPoint is unchanged for the application", () => {
        const { masks, createBox } = createEmitterScene();
        const plume = createBox("plume").setPivotPoint(new Vector3(1, 2, 3));
        masks.addMesh(plume);
        expect([plume.getPivotPoint(), plume.subMeshes.length]).toEqual([new Vector3(1, 2, 3), 1]);
    });
});

describe("water", () => {
    // The exporter warns about every double-sided material without `twoSidedLighting`.
    beforeEach(() => jest.spyOn(Logger, "Warn").mockImplementation(() => {}));
    afterEach(() => jest.restoreAllMocks());

    function createWater(settings) {
        const { scene } = createNullScene();
        const water = new FlowWaterMaterial("water", scene, { flow: new FlowField(scene, 1, 1), ...settings });
        CreateBox("river", {}, scene).material = water;
        const exportColor = async () => (await exportGltf(scene)).materials[0].pbrMetallicRoughness.baseColorFactor;
        return { water, exportColor };
    }
    const approximate = (values) => values.map((value) => expect.closeTo(value, 3));

    test("the base color is the current deepColor in linear space, times albedoColor", async () => {
        const { water, exportColor } = createWater();
        expect(await exportColor()).toEqual(approximate([...water.deepColor.toLinearSpace().asArray(), 1]));
        water.deepColor.set(1, 0.5, 0);
        water.albedoColor = new Color3(0.5, 1, 1);
        expect(await exportColor()).toEqual(approximate([0.5, 0.5 ** 2.2, 0, 1]));
    });

    test("lava is orange", async () => {
        const [red, green, blue] = await createWater(WaterPresets.lava).exportColor();
        expect(red).toBeGreaterThan(0.5);
        expect(green).toBeLessThan(red / 3);
        expect(blue).toBeLessThan(green / 3);
    });

    test("albedoColor is read, cloned and saved as it was assigned", () => {
        const { water } = createWater();
        water.albedoColor = new Color3(0.5, 1, 0.25);
        const colors = [water.albedoColor.asArray(), water.clone("clone").albedoColor.asArray(), water.serialize().albedo];
        expect(colors).toEqual(Array(3).fill([0.5, 1, 0.25]));
    });
});

import { AssetContainer } from "@babylonjs/core/assetContainer.js";
import "@babylonjs/core/Loading/Plugins/babylonFileLoader.js";
import { LoadAssetContainerAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import "@babylonjs/core/Materials/standardMaterial.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import "@babylonjs/core/Meshes/instancedMesh.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { SceneSerializer } from "@babylonjs/core/Misc/sceneSerializer.js";
import * as fc from "fast-check";
import { isMeshInScene } from "../../lib/core/sceneMembership.js";
import { HeatHazePostProcess, MaskRenderTargetManager } from "../../lib/index.js";
import { checkProperty, createNullScene } from "../support/unit.js";

const getVisibility = ({ isVisible, isPickable, visibility }) => ({ isVisible, isPickable, visibility });
const getSavedEmitters = (scene) => SceneSerializer.Serialize(scene).distortion.masks[0].emitters;
const ORIGINAL_VISIBILITY = { isVisible: true, isPickable: true, visibility: 0.8 };

/** Creates a haze and a model of two boxes under a transform node, in a container that is in the scene. */
function createModelScene() {
    const { scene, camera } = createNullScene();
    const haze = new HeatHazePostProcess("haze", camera);
    const root = new TransformNode("root", scene);
    const box = Object.assign(CreateBox("box", {}, scene), { parent: root, visibility: 0.8 });
    const child = Object.assign(CreateBox("child", {}, scene), { parent: box, visibility: 0.8, inheritVisibility: true });
    const container = new AssetContainer(scene);
    container.transformNodes.push(root);
    container.meshes.push(box, child);
    const renderActiveMode = () => {
        scene.render();
        return haze.activeMode;
    };
    return { scene, haze, masks: haze.masks, root, box, child, container, renderActiveMode };
}

test("isMeshInScene equals a search of scene.meshes after any additions and removals", () => {
    const { scene } = createNullScene();
    const meshes = Array.from({ length: 6 }, (_, index) => new Mesh(`mesh${index}`, scene));
    const operations = {
        add: (mesh) => scene.meshes.includes(mesh) || scene.addMesh(mesh),
        remove: (mesh) => scene.removeMesh(mesh),
        query: (mesh) => expect(isMeshInScene(mesh)).toBe(scene.meshes.includes(mesh)),
        replaceArray: () => (scene.meshes = scene.meshes.toReversed()),
    };
    checkProperty(fc.array(fc.tuple(fc.constantFrom(...Object.keys(operations)), fc.nat(5)), { size: "medium" }), (steps) => {
        for (const [name, index] of steps) operations[name](meshes[index]);
        meshes.forEach(operations.query);
    });
});

describe("removal from the scene", () => {
    test.each(["root", "box"])("an emitter on %s is idle and unsaved while its container is removed, and resumes at once", async (name) => {
        const context = createModelScene();
        const { scene, haze, container, renderActiveMode } = context;
        context.masks.addMesh(context[name]);
        await haze.whenReadyAsync();
        const getState = () => [renderActiveMode(), getSavedEmitters(scene).length];
        expect(getState()).toEqual(["region", 1]);
        container.removeAllFromScene();
        expect(getState()).toEqual(["idle", 0]);
        container.addAllToScene();
        expect(getState()).toEqual(["region", 1]);
    });

    test("a mesh that is not in the scene when it becomes an emitter has no haze until it is added", async () => {
        const { scene, haze, masks, box, renderActiveMode } = createModelScene();
        scene.removeMesh(box);
        masks.addMesh(box);
        await haze.whenReadyAsync();
        expect(renderActiveMode()).toBe("idle");
        scene.addMesh(box);
        expect(renderActiveMode()).toBe("region");
    });

    test("a hierarchy is saved with the meshes that remain, and not at all without any", () => {
        const { scene, masks, root, box, child } = createModelScene();
        masks.addMesh(root);
        scene.removeMesh(child);
        expect(getSavedEmitters(scene)[0].hidden.map(({ id }) => id)).toEqual(["box"]);
        scene.removeMesh(box);
        expect(getSavedEmitters(scene)).toEqual([]);
    });

    test("an instance emits while it is in the scene, and is saved only with its source mesh", async () => {
        const { scene, haze, masks, box, renderActiveMode } = createModelScene();
        const instance = box.createInstance("instance");
        masks.addMesh(instance);
        await haze.whenReadyAsync();
        scene.removeMesh(box);
        expect([renderActiveMode(), getSavedEmitters(scene)]).toEqual(["region", []]);
        scene.removeMesh(instance);
        expect(renderActiveMode()).toBe("idle");
    });
});

describe("a copy of an emitter's mesh has the original visibility", () => {
    const getHierarchy = (node) => node.getChildMeshes();
    describe.each([0, 0.25])("at reveal %d", (reveal) => {
        test.each([
            ["clone", ({ box }) => [box.clone("copy")]],
            ["the Mesh constructor", ({ scene, box }) => [new Mesh("copy", scene, { source: box })]],
            ["a clone of the root", ({ root }) => getHierarchy(root.clone("copy"))],
            ["instantiateHierarchy", ({ root }) => getHierarchy(root.instantiateHierarchy(null, { doNotInstantiate: true }))],
            ["instantiateModelsToScene", ({ container }) => getHierarchy(container.instantiateModelsToScene().rootNodes[0])],
        ])("%s", (_name, createCopies) => {
            const context = createModelScene();
            context.masks.addMesh(context.root, { reveal });
            const hiddenVisibility = getVisibility(context.box);
            const copies = createCopies(context);
            expect(copies.length).toBeGreaterThan(0);
            expect(copies.map(getVisibility)).toEqual(copies.map(() => ORIGINAL_VISIBILITY));
            expect(getVisibility(context.box)).toEqual(hiddenVisibility);
        });
    });

    test("instances, and the clone of an instance that is an emitter", () => {
        const { masks, root, box } = createModelScene();
        masks.addMesh(root);
        const instance = box.createInstance("instance");
        masks.addMesh(instance);
        const copies = [box.createInstance("copy"), instance.clone("copy"), ...getHierarchy(root.instantiateHierarchy())];
        expect(copies.map(getVisibility)).toEqual(copies.map(() => ORIGINAL_VISIBILITY));
    });

    test("MergeMeshes, which also disposes of the emitters of its sources", () => {
        const { masks, box, child } = createModelScene();
        for (const mesh of [box, child]) masks.addMesh(mesh);
        expect([Mesh.MergeMeshes([box, child]).isVisible, masks.emitters]).toEqual([true, []]);
    });

    test("instantiateModelsToScene, from a loaded container that was never added", async () => {
        const source = createModelScene();
        source.masks.addMesh(source.root);
        const { scene } = createNullScene();
        const dataUrl = `data:${JSON.stringify(SceneSerializer.Serialize(source.scene))}`;
        const container = await LoadAssetContainerAsync(dataUrl, scene, { pluginExtension: ".babylon" });
        const copies = getHierarchy(container.instantiateModelsToScene().rootNodes[0]);
        expect(copies.map(getVisibility)).toEqual([ORIGINAL_VISIBILITY, ORIGINAL_VISIBILITY]);
        container.addAllToScene();
        expect(MaskRenderTargetManager.For(scene).emitters[0].meshes.map(({ isVisible }) => isVisible)).toEqual([false, false]);
    });

    test("a clone that becomes an emitter is restored when that emitter is disposed of", () => {
        const { masks, box } = createModelScene();
        masks.addMesh(box);
        const clone = box.clone("clone");
        masks.addMesh(clone).dispose();
        expect(getVisibility(clone)).toEqual(ORIGINAL_VISIBILITY);
    });

    test("after the emitter is disposed of, a clone copies the current state", () => {
        const { masks, box } = createModelScene();
        masks.addMesh(box).dispose();
        box.isVisible = false;
        expect(box.clone("clone").isVisible).toBe(false);
    });
});

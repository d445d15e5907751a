import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import "@babylonjs/core/Materials/standardMaterial.js";
import { MeshBuilder } from "@babylonjs/core/Meshes/meshBuilder.js";
import { PassPostProcess } from "@babylonjs/core/PostProcesses/passPostProcess.js";
import * as fc from "fast-check";
import { HeatHazePostProcess } from "../../lib/index.js";
import { checkProperty, createNullScene } from "../support/unit.js";

const MODES = ["auto", "region", "fullscreen"];

function createHazeScene(mode) {
    const { scene, camera } = createNullScene();
    const cameras = [camera, ...["second", "third"].map((name) => new FreeCamera(name, camera.position.clone(), scene))];
    const haze = new HeatHazePostProcess("haze", camera, { mode });
    haze.masks.addMesh(MeshBuilder.CreateBox("box", { size: 3 }, scene));
    const isDrawnOnCamera = (activeCamera) => {
        scene.activeCamera = activeCamera;
        scene.render();
        return haze.activeMode !== "idle";
    };
    return { scene, cameras, haze, isDrawnOnCamera };
}

test("after any attachments, detachments and mode changes, an effect is drawn on exactly its attached cameras", () => {
    const step = fc.oneof(fc.nat(2), fc.constantFrom(...MODES));
    checkProperty(fc.constantFrom(...MODES), fc.array(step), (initialMode, steps) => {
        const { cameras, haze, isDrawnOnCamera } = createHazeScene(initialMode);
        const expected = new Set([cameras[0]]);
        for (const step of steps) {
            const camera = cameras[step];
            if (!camera) haze.mode = step;
            else if (expected.delete(camera)) camera.detachPostProcess(haze);
            else {
                expected.add(camera);
                camera.attachPostProcess(haze);
            }
            expect(cameras.map(isDrawnOnCamera)).toEqual(cameras.map((other) => expected.has(other)));
            const isListed = cameras.map((other) => other._postProcesses.includes(haze));
            expect(isListed).toEqual(cameras.map((other) => expected.has(other) && haze.mode === "fullscreen"));
        }
        expect(haze.cameras.map(({ name }) => name)).toEqual([...expected].map(({ name }) => name));
        haze.dispose();
        expect(cameras.flatMap((camera) => camera._postProcesses.filter(Boolean))).toEqual([]);
    });
});

test.each(MODES)("in %s mode a moved effect reports and saves its new camera, and is disposed of with its last camera only", (mode) => {
    const { scene, cameras, haze, isDrawnOnCamera } = createHazeScene(mode);
    cameras[0].detachPostProcess(haze);
    cameras[0].dispose();
    cameras[1].attachPostProcess(haze);
    cameras[2].attachPostProcess(haze);
    expect([haze.getCamera().name, haze.serialize().cameraId]).toEqual(["second", "second"]);
    cameras[1].dispose();
    expect([haze.getCamera().name, isDrawnOnCamera(cameras[2])]).toEqual(["third", true]);
    cameras[2].dispose();
    expect(scene.postProcesses).toHaveLength(0);
});

test("attachPostProcess honors insertAt in full-screen mode, and leaves the chain unchanged in the other modes", () => {
    const results = MODES.map((mode) => {
        const { cameras, haze } = createHazeScene(mode);
        new PassPostProcess("pass", 1, cameras[1]);
        return [cameras[1].attachPostProcess(haze, 0), cameras[1]._postProcesses.map(({ name }) => name).join()];
    });
    expect(results).toEqual([
        [-1, "pass"],
        [-1, "pass"],
        [0, "haze,pass"],
    ]);
});

test("a camera of another scene is rejected, and the effect stays on its own", () => {
    const { cameras, haze, isDrawnOnCamera } = createHazeScene("auto");
    expect(() => createNullScene().camera.attachPostProcess(haze)).toThrow(/camera "camera" belongs to another scene/);
    expect([haze.cameras.length, isDrawnOnCamera(cameras[0])]).toEqual([1, true]);
});

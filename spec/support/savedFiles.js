// Helpers for tests that save and load scenes on NullEngine.
import { jest } from "@jest/globals";
import "@babylonjs/core/Loading/Plugins/babylonFileLoader.js";
import { AppendSceneAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { SceneSerializer } from "@babylonjs/core/Misc/sceneSerializer.js";
import { createNullScene } from "./unit.js";

export const BABYLON_FILE = { pluginExtension: ".babylon" };

export const copyThroughJson = (value) => JSON.parse(JSON.stringify(value));
export const saveScene = (scene) => copyThroughJson(SceneSerializer.Serialize(scene));
export const toDataUrl = (saved) => `data:${JSON.stringify(saved)}`;

export async function loadScene(saved, scene = createNullScene().scene) {
    await AppendSceneAsync(toDataUrl(saved), scene, BABYLON_FILE);
    return scene;
}

/** Returns the array that receives Babylon's logged errors. A test fails unless it has removed each of them. */
export function captureLoggedErrors() {
    const errors = [];
    beforeEach(() => void jest.spyOn(Logger, "Error").mockImplementation((message) => errors.push(message)));
    afterEach(() => {
        jest.restoreAllMocks();
        expect(errors.splice(0)).toEqual([]);
    });
    return errors;
}

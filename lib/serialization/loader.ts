import { AddParser } from "@babylonjs/core/Loading/Plugins/babylonFileParser.function.js";
import { observeMeshImports } from "../babylon/meshImportPatch.js";
import { SECTION_KEY, type SavedSection } from "../core/savedFormat.js";
import { registerFlowmapPlugin } from "../flow/material/flowmapPlugin.js";
import { finishFlowFields } from "../flow/savedField.js";
import { registerHeatHazeParser } from "../haze/heatHazePostProcess.js";
import { RegisterDistortionBlocks } from "../nodes/registration.js";
import { registerFlowmapWaterParser } from "../water/flowmapWaterPostProcess.js";
import { registerFlowWaterMaterial } from "../water/material/flowWaterMaterial.js";
import { loadSceneSection } from "./sceneReader.js";

let isObservingMeshImports = false;

/**
 * Lets Babylon's `.babylon` loader read the library's fields, effects, emitters, plugins, materials, blocks and drifters. Call it once before
 * loading. Only a tree-shaken bundle needs the call: anywhere else, importing the library is enough.
 */
export function RegisterDistortionLoader(): void {
    RegisterDistortionBlocks();
    registerFlowmapPlugin();
    registerFlowWaterMaterial();
    registerHeatHazeParser();
    registerFlowmapWaterParser();
    AddParser(SECTION_KEY, (savedScene: { [SECTION_KEY]?: SavedSection }, scene, container, rootUrl) => {
        loadSceneSection(savedScene[SECTION_KEY], scene, container, rootUrl);
        finishFlowFields(scene, () => savedScene);
    });
    if (!isObservingMeshImports) observeMeshImports((scene, fileText) => finishFlowFields(scene, () => JSON.parse(fileText) as object));
    isObservingMeshImports = true;
}

RegisterDistortionLoader();

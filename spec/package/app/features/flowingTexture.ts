import type { Material } from "@babylonjs/core/Materials/material.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { CreateFlowField, ExportFlowFieldAsync, FlowmapPlugin, LoadFlowFieldAsync } from "babylon-distortion";

declare const scene: Scene;
declare const backdrop: Material;

const flowMapFile = await ExportFlowFieldAsync(CreateFlowField(scene, () => [1, 0]));
const plugin = new FlowmapPlugin(backdrop, { flow: await LoadFlowFieldAsync(flowMapFile, scene) });
export const removeEffect = (): boolean => (plugin.enabled = false);

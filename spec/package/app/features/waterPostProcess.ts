import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { CreateFlowField, FlowmapWaterPostProcess } from "babylon-distortion";

declare const camera: Camera;

const water = new FlowmapWaterPostProcess("water", camera, {
    flow: CreateFlowField(camera.getScene(), () => [0.2, 0]),
    mode: "fullscreen",
});
export const removeEffect = (): void => water.dispose();

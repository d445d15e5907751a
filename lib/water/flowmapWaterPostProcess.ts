import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { checkNode } from "../core/validation.js";
import { parseFlowField } from "../flow/savedField.js";
import { DistortionPostProcess, type DistortionPostProcessOptions } from "../rendering/camera/distortionPostProcess.js";
import { registerPostProcessParser } from "../rendering/camera/postProcessSerializer.js";
import { checkScreenWaterOptions, withScreenWater, type ScreenWaterOptions } from "./screenWaterHost.js";

/** The options of a {@link FlowmapWaterPostProcess}. */
export interface FlowmapWaterOptions extends DistortionPostProcessOptions, ScreenWaterOptions {}

/**
 * Flowing water over any scene, with no mesh and no change of material. Without a `level` the field covers the view, and its speed is in
 * view heights per second. With one it is mapped onto the world, and the camera may be above, under or half under the surface.
 */
export class FlowmapWaterPostProcess extends withScreenWater(DistortionPostProcess) {
    /** Attaches the effect to `camera`. An invalid option throws, and leaves the scene unchanged. */
    constructor(name: string, camera: Camera, options: FlowmapWaterOptions) {
        const scene = checkNode("camera", camera).getScene();
        checkScreenWaterOptions(scene, options);
        super(name, camera, options);
        this.initializeWater(scene, options);
    }

    /** Returns `"FlowmapWaterPostProcess"`. */
    override getClassName(): string {
        return "FlowmapWaterPostProcess";
    }

    /** Returns the post-process as JSON. `SceneSerializer` calls it. */
    override serialize(): Record<string, unknown> {
        return { ...super.serialize(), ...this.body.serializeState(), level: this.level };
    }
}

export function registerFlowmapWaterParser(): void {
    registerPostProcessParser("FlowmapWaterPostProcess", FlowmapWaterPostProcess, (saved, camera, options) => {
        const flow = parseFlowField(saved.flow, camera.getScene());
        const water = new FlowmapWaterPostProcess(saved.name, camera, { ...options, flow, level: saved.level as number | null });
        water.body.rings.parseRings(saved.rings);
        return water;
    });
}

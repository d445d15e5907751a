import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { checkNode } from "../core/validation.js";
import { DistortionPostProcess, type DistortionPostProcessOptions } from "../rendering/camera/distortionPostProcess.js";
import { registerPostProcessParser } from "../rendering/camera/postProcessSerializer.js";
import { resolveMaskManager, withHeatHaze, type HeatHazeOptions } from "./heatHazeHost.js";
import { getLoadedMaskManager } from "./maskManagerReader.js";

/** The options of a {@link HeatHazePostProcess}. */
export interface HeatHazePostProcessOptions extends DistortionPostProcessOptions, HeatHazeOptions {}

/**
 * Shows a scene's heat haze, shockwaves and refraction on one camera.
 *
 * ```ts
 * const haze = new HeatHazePostProcess("haze", camera);
 * haze.masks.addMesh(plume, HazePresets.campfire);
 * ```
 */
export class HeatHazePostProcess extends withHeatHaze(DistortionPostProcess) {
    /** Attaches the effect to `camera`. An invalid option throws, and leaves the scene unchanged. */
    constructor(name: string, camera: Camera, options: HeatHazePostProcessOptions = {}) {
        const masks = resolveMaskManager(checkNode("camera", camera).getScene(), options);
        super(name, camera, options);
        this.initializeHaze(masks, options);
    }

    /** Returns `"HeatHazePostProcess"`. */
    override getClassName(): string {
        return "HeatHazePostProcess";
    }

    /** Returns the post-process as JSON. `SceneSerializer` calls it. */
    override serialize(): Record<string, unknown> {
        return { ...super.serialize(), masks: this.masks.savedId };
    }
}

export function registerHeatHazeParser(): void {
    registerPostProcessParser("HeatHazePostProcess", HeatHazePostProcess, (saved, camera, options) => {
        const masks = getLoadedMaskManager(camera.getScene(), saved.masks as number);
        return new HeatHazePostProcess(saved.name, camera, { ...options, masks });
    });
}

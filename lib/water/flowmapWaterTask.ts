import type { FrameGraph } from "@babylonjs/core/FrameGraph/frameGraph.js";
import { FrameGraphDistortionTask, getFrameGraphScene } from "../rendering/frameGraph/distortionTask.js";
import { addLoadedOptions, registerTask } from "../rendering/frameGraph/savedTasks.js";
import { checkScreenWaterOptions, withScreenWater, type ScreenWaterOptions } from "./screenWaterHost.js";

export const FLOWMAP_WATER_TASK_TYPE = "FrameGraphFlowmapWaterTask";

/** `FlowmapWaterPostProcess` for a frame graph. Set `camera`, `sourceTexture` and `depthTexture` before the graph is built. */
export class FrameGraphFlowmapWaterTask extends withScreenWater(FrameGraphDistortionTask) {
    /**
     * Creates the task, which the caller adds to `frameGraph`. An invalid option throws. If the scene was loaded from a file with a water task
     * of this `name`, an option that is omitted has its saved value. Otherwise `flow` is required.
     */
    constructor(name: string, frameGraph: FrameGraph, options: Partial<ScreenWaterOptions> = {}) {
        const scene = getFrameGraphScene(frameGraph);
        const mergedOptions = addLoadedOptions(scene, FLOWMAP_WATER_TASK_TYPE, name, options) as ScreenWaterOptions;
        checkScreenWaterOptions(scene, mergedOptions);
        super(name, frameGraph, mergedOptions);
        this.initializeWater(scene, mergedOptions);
        registerTask(scene, this, FLOWMAP_WATER_TASK_TYPE, () => ({ ...this.body.serializeState(), level: this.level }));
    }

    /** Returns `"FrameGraphFlowmapWaterTask"`. */
    override getClassName(): string {
        return FLOWMAP_WATER_TASK_TYPE;
    }
}

import type { FrameGraph } from "@babylonjs/core/FrameGraph/frameGraph.js";
import { FrameGraphDistortionTask, getFrameGraphScene } from "../rendering/frameGraph/distortionTask.js";
import { addLoadedOptions, registerTask } from "../rendering/frameGraph/savedTasks.js";
import { resolveMaskManager, withHeatHaze, type HeatHazeOptions } from "./heatHazeHost.js";

export const HEAT_HAZE_TASK_TYPE = "FrameGraphHeatHazeTask";

/** `HeatHazePostProcess` for a frame graph. Set `camera`, `sourceTexture` and `depthTexture` before the graph is built. */
export class FrameGraphHeatHazeTask extends withHeatHaze(FrameGraphDistortionTask) {
    /**
     * Creates the task, which the caller adds to `frameGraph`. An invalid option throws. If the scene was loaded from a file with a haze task
     * of this `name`, an option that is omitted has its saved value.
     */
    constructor(name: string, frameGraph: FrameGraph, options: HeatHazeOptions = {}) {
        const scene = getFrameGraphScene(frameGraph);
        const mergedOptions = addLoadedOptions(scene, HEAT_HAZE_TASK_TYPE, name, options);
        const masks = resolveMaskManager(scene, mergedOptions);
        super(name, frameGraph, mergedOptions);
        this.initializeHaze(masks, mergedOptions);
        registerTask(scene, this, HEAT_HAZE_TASK_TYPE, () => ({ masks: masks.savedId }));
    }

    /** Returns `"FrameGraphHeatHazeTask"`. */
    override getClassName(): string {
        return HEAT_HAZE_TASK_TYPE;
    }
}

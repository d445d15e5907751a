import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { isLastDrawOfCamera } from "../../babylon/postProcessChain.js";
import type { RenderStageScheduler } from "../renderStageScheduler.js";
import type { DrawStrategy } from "./drawStrategy.js";

/** The scope of every post-process's observer of `onAfterDrawPhaseObservable`, which distinguishes them from the application's. */
export const DRAW_PHASE_OBSERVER_SCOPE = {};

/** Redraws the covered rectangles in the target that the scene is drawn into. The post-process stays out of the camera's chain. */
export class RegionStrategy implements DrawStrategy {
    readonly mode = "region";

    constructor(private readonly scheduler: RenderStageScheduler) {}

    finishDrawPhase(camera: Camera): void {
        this.scheduler.drawPendingStages(isLastDrawOfCamera(camera, DRAW_PHASE_OBSERVER_SCOPE));
    }
}

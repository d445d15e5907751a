import type { Camera } from "@babylonjs/core/Cameras/camera.js";

/** How a post-process gets its effect to the screen during one camera's render. */
export interface DrawStrategy {
    /** The post-process's `activeMode` after a draw. */
    readonly mode: "region" | "fullscreen";
    /** Draws the stages that are still pending when `camera` has drawn its last rendering group. */
    finishDrawPhase(camera: Camera): void;
}

import type { RectSet } from "../math/rectSet.js";
import type { CameraState } from "../rendering/cameraState.js";
import type { MaskPass } from "./maskPass.js";

/** An object that draws into the mask: an emitter, or the batch of all shockwaves. */
export interface MaskSource {
    /** The rendering group after which it distorts. Later groups are not distorted. */
    readonly renderingGroupId: number;
    /** The largest shift and blur radius for the last `collectScreenBounds`, in view heights at the default field of view. */
    readonly maxShift: number;
    readonly maxBlurRadius: number;

    /** Adds to `rects` the parts of the view that it may change. Returns false if there are none. */
    collectScreenBounds(cameraState: CameraState, rects: RectSet): boolean;
    /** Draws what the last `collectScreenBounds` found visible. */
    drawMask(pass: MaskPass, cameraState: CameraState): void;
    /** Starts compiling its shaders, and returns whether they have finished and its textures have loaded. */
    precompileShaders(pass: MaskPass): boolean;
}

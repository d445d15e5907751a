import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { Color4 } from "@babylonjs/core/Maths/math.color.js";
import type { PostProcess } from "@babylonjs/core/PostProcesses/postProcess.js";
import { BoundTarget } from "./boundTarget.js";
import type { WebGPURenderTarget } from "./engineInternals.js";
import { isOnlyPassInChain } from "./postProcessChain.js";

const TRANSPARENT = new Color4(0, 0, 0, 0);

/**
 * The input of a post-process that is alone in its chain replaces the camera's own target, and only while the effect is in view. The scene
 * must therefore look exactly as it would without it. Babylon's defaults would resample a viewport, overwrite an earlier camera's image
 * and, on WebGPU, flip the MSAA sample pattern.
 */
export class IntermediateRenderTarget {
    /** The size and the viewport of the input. It is current only while {@link replacesCameraTarget}. */
    readonly input: BoundTarget;
    /** Whether the input replaces the camera's own target in the current render. */
    replacesCameraTarget = false;
    /** Whether the first row of the input is its top row. */
    isTopDown = false;

    constructor(private readonly postProcess: PostProcess) {
        this.input = new BoundTarget(postProcess.getEngine());
    }

    /** Call before the post-process binds its input for `camera`. */
    configurePostProcess(camera: Camera | null): void {
        const { postProcess } = this;
        const scene = postProcess.getCamera().getScene();
        const isOnlyPass = !!camera && isOnlyPassInChain(camera, postProcess);
        const output = isOnlyPass ? camera.outputRenderTarget : null;
        const isFirstCamera = !scene.activeCameras?.length || scene.activeCameras[0] === camera;
        const blendsOverTarget = isOnlyPass && (!scene.autoClear || (!output && !isFirstCamera));
        postProcess.forceFullscreenViewport = !isOnlyPass || !!output?.ignoreCameraViewport;
        postProcess.forceAutoClearInAlphaMode = true;
        postProcess.alphaMode = blendsOverTarget ? Constants.ALPHA_PREMULTIPLIED_PORTERDUFF : Constants.ALPHA_DISABLE;
        postProcess.clearColor = blendsOverTarget ? TRANSPARENT : (output?.clearColor ?? scene.clearColor);
        this.replacesCameraTarget = isOnlyPass;
        this.isTopDown = isOnlyPass && !output && postProcess.getEngine().isWebGPU && postProcess.samples > 1;
    }

    /** Call once the post-process has bound `wrapper`, its input. */
    configureBoundInput(wrapper: WebGPURenderTarget): void {
        wrapper._disableEngineYFlip = false;
        if (!this.replacesCameraTarget) return;
        this.input.captureState();
        wrapper._disableEngineYFlip = this.isTopDown;
        this.input.applyViewport();
    }
}

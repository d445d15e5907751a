import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { RenderTargetWrapper } from "@babylonjs/core/Engines/renderTargetWrapper.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { InternalTexture } from "@babylonjs/core/Materials/Textures/internalTexture.js";
import type { PostProcess } from "@babylonjs/core/PostProcesses/postProcess.js";
import { IntermediateRenderTarget } from "../../babylon/intermediateRenderTarget.js";
import { PostProcessChainOverride } from "../../babylon/postProcessChain.js";
import type { RenderStageScheduler } from "../renderStageScheduler.js";
import { chainInputStruct } from "../shaders/chainInput.js";
import type { DrawStrategy } from "./drawStrategy.js";
import type { RegionStrategy } from "./regionStrategy.js";

/** Whether a GUI or another foreground layer is drawn over the scene before the post-process chain runs. */
function hasForegroundLayer(camera: Camera): boolean {
    for (const layer of camera.getScene().layers ?? []) {
        if (layer.isEnabled && !layer.isBackground && layer.applyPostProcess && layer.layerMask & camera.layerMask) return true;
    }
    return false;
}

/**
 * Runs the post-process as a pass of the camera's chain, so that the scene is drawn into a target that can always be copied. That pass
 * draws the effect if nothing that must stay undistorted is drawn before it. Otherwise the effect is drawn as rectangles at its stage,
 * and the pass only copies its input.
 */
export class ChainStrategy implements DrawStrategy {
    readonly mode = "fullscreen";
    /** Whether the application placed the pass in the chain, in the camera render in progress. Otherwise it is only an intermediate target. */
    isListed = false;

    readonly #chainOverride: PostProcessChainOverride;
    readonly #intermediateTarget: IntermediateRenderTarget;
    readonly #inputUniforms = chainInputStruct.createValues();
    /** Whether the chain's pass draws the effect in the camera render in progress. */
    #drawsEffect = false;

    constructor(
        private readonly postProcess: PostProcess,
        private readonly scheduler: RenderStageScheduler,
        private readonly regionStrategy: RegionStrategy,
    ) {
        this.#chainOverride = new PostProcessChainOverride(postProcess);
        this.#intermediateTarget = new IntermediateRenderTarget(postProcess);
    }

    /** Sets whether the post-process runs in the chain of `camera`, until {@link endCameraRender}. */
    setAttached(camera: Camera, isAttached: boolean): void {
        this.#chainOverride.setAttached(camera, isAttached);
    }

    finishDrawPhase(camera: Camera): void {
        const canDeferToChain = this.isListed && !this.scheduler.pendingEffect!.requiresRegions && !hasForegroundLayer(camera);
        if (canDeferToChain) this.#drawsEffect = this.scheduler.preparePendingStages();
        else this.regionStrategy.finishDrawPhase(camera);
    }

    /** Call before the post-process binds its input. Returns the texture whose size the input must have, if it differs from the default. */
    configureInput(camera: Camera | null): InternalTexture | null {
        this.#intermediateTarget.configurePostProcess(camera);
        return this.#intermediateTarget.replacesCameraTarget ? (camera?.outputRenderTarget?.getInternalTexture() ?? null) : null;
    }

    /** Call after the post-process has bound `input`. */
    onInputBound(input: RenderTargetWrapper): void {
        this.#intermediateTarget.configureBoundInput(input);
    }

    /** Binds and returns the shader of the chain's pass: the effect's, or `passThrough`. */
    bindPassShader(passThrough: Effect): Effect {
        const shader = this.#drawsEffect ? this.scheduler.bindFullScreen() : passThrough;
        if (this.#drawsEffect) shader.setTextureFromPostProcess("framebufferColorTexture", this.postProcess);

        const { fields } = this.#inputUniforms;
        const { replacesCameraTarget, isTopDown, input } = this.#intermediateTarget;
        if (replacesCameraTarget) {
            const { viewport, width, height } = input;
            fields.minCorner.set(viewport.x / width, viewport.y / height);
            fields.maxCorner.set((viewport.x + viewport.width) / width, (viewport.y + viewport.height) / height);
        } else {
            fields.minCorner.set(0, 0);
            fields.maxCorner.set(1, 1);
        }
        fields.isTopDown.set(isTopDown);
        this.#inputUniforms.bindToEffect(shader);
        return shader;
    }

    endCameraRender(): void {
        this.#chainOverride.restoreChain();
        this.#drawsEffect = false;
    }
}

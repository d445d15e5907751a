import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { RenderTargetWrapper } from "@babylonjs/core/Engines/renderTargetWrapper.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { InternalTexture } from "@babylonjs/core/Materials/Textures/internalTexture.js";
import type { IObserver } from "@babylonjs/core/Misc/observable.js";
import { PostProcess } from "@babylonjs/core/PostProcesses/postProcess.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { CameraAttachments } from "../../babylon/cameraAttachments.js";
import { isOnlyPassInChain, isResamplingChain, releaseInputTarget, retainEffectUntilCompiled } from "../../babylon/postProcessChain.js";
import { hasPrivateMembers, POST_PROCESS_MEMBERS } from "../../babylon/privateMembers.js";
import { isCameraCompatible } from "../../babylon/support.js";
import { addInspectorControls } from "../../core/inspector.js";
import { removeObservers } from "../../core/observers.js";
import { booleanParameter, checkOptions, choiceParameter } from "../../core/parameters.js";
import type { Reference } from "../../core/referenceCounting.js";
import { checkNode } from "../../core/validation.js";
import { waitUntil } from "../../core/waitUntil.js";
import { RenderStageScheduler } from "../renderStageScheduler.js";
import type { ScreenEffect } from "../screenEffect.js";
import { ScreenPass } from "../screenPass.js";
import { getShaderLanguage } from "../shaderChunk.js";
import { passThroughProgram } from "../shaders/chainInput.js";
import { ChainStrategy } from "./chainStrategy.js";
import type { DrawStrategy } from "./drawStrategy.js";
import { serializePostProcess } from "./postProcessSerializer.js";
import { DRAW_PHASE_OBSERVER_SCOPE, RegionStrategy } from "./regionStrategy.js";
import { acquireXRCameraTracker, isXRCamera, type XRCameraTracker } from "./xrCameraTracker.js";

/**
 * - `"region"` copies the covered rectangles and draws them back. It does not change the camera's post-process chain.
 * - `"fullscreen"` is an ordinary pass in that chain, at the index where it was attached. It falls back to `"region"` in a chain that ends
 *   in a viewport or an output target, and is `"auto"` in a WebXR session.
 * - `"auto"` is `"region"`, except where the browser cannot copy the canvas.
 */
export type DistortionMode = "auto" | "region" | "fullscreen";

/** The options that every post-process of this library takes. */
export interface DistortionPostProcessOptions {
    /** How the effect reaches the screen. Default `"auto"`. */
    mode?: DistortionMode;
    /** A disabled effect costs nothing. Default true. */
    enabled?: boolean;
}

/**
 * The base class of the library's post-processes. It draws a screen effect in the way that {@link mode} selects. In every mode,
 * `camera.attachPostProcess` and `camera.detachPostProcess` change its cameras, and it follows the active camera into a WebXR session.
 */
export abstract class DistortionPostProcess extends PostProcess {
    /** How the effect reaches the screen. Default `"auto"`. */
    @choiceParameter(["auto", "region", "fullscreen"]) accessor mode: DistortionMode = "auto";
    /** A disabled effect costs nothing. Default true. */
    @booleanParameter() accessor enabled = true;

    /** The effect to draw with the current settings. @internal */
    abstract readonly screenEffect: ScreenEffect;

    readonly #scene: Scene;
    /** False on a Babylon release that lacks a private member. The effect then stays out of every chain, and is never drawn. */
    readonly #isCompatible: boolean;
    readonly #pass: ScreenPass;
    readonly #scheduler: RenderStageScheduler;
    readonly #regionStrategy: RegionStrategy;
    readonly #chainStrategy: ChainStrategy;
    readonly #attachments: CameraAttachments;
    readonly #xrCameraTracker: Reference<XRCameraTracker>;
    readonly #observers: IObserver[];
    #activeMode: "idle" | "region" | "fullscreen" = "idle";
    #hasWarnedOfFrameGraph = false;

    /** The camera whose render is in progress, if the effect applies to it, and the strategy for that render. */
    #renderingCamera: Camera | null = null;
    #strategy: DrawStrategy;

    /** The subclass validates its other arguments before this constructor attaches to the camera, and applies `options` afterwards. */
    constructor(name: string, camera: Camera, options: DistortionPostProcessOptions) {
        const scene = checkNode("camera", camera).getScene();
        checkOptions(new.target, options);
        super(name, passThroughProgram.fragment, {
            camera,
            uniforms: [...passThroughProgram.uniforms],
            samplingMode: Constants.TEXTURE_BILINEAR_SAMPLINGMODE,
            shaderLanguage: getShaderLanguage(scene.getEngine()),
        });
        this.#scene = scene;
        this.#isCompatible = isCameraCompatible(camera) && hasPrivateMembers(this, POST_PROCESS_MEMBERS);
        if (!this.#isCompatible) camera.detachPostProcess(this);
        this.#pass = new ScreenPass(name, scene);
        this.#scheduler = new RenderStageScheduler(scene, this.#pass, () => (this.#activeMode = this.#strategy.mode));
        this.#regionStrategy = new RegionStrategy(this.#scheduler);
        this.#chainStrategy = new ChainStrategy(this, this.#scheduler, this.#regionStrategy);
        this.#strategy = this.#regionStrategy;
        this.#xrCameraTracker = acquireXRCameraTracker(scene);
        this.#attachments = new CameraAttachments(this, camera, {
            isListedInChain: () => this.#isCompatible && this.mode === "fullscreen",
            validateCamera: (attachedCamera) => checkNode("camera", attachedCamera, scene),
            onCameraDetached: () => {
                if (this.#renderingCamera && !this.#appliesToCamera(this.#renderingCamera)) this.#endCameraRender();
            },
            onLastCameraDisposed: () => this.dispose(),
        });
        this.#attachments.updateChains(this.#isCompatible && options.mode === "fullscreen");
        addInspectorControls(this, () => [this]);

        this.#observers = [
            scene.onBeforeRenderObservable.add(() => this.#beginFrame()),
            scene.onBeforeCameraRenderObservable.add((renderedCamera) => this.#beginCameraRender(renderedCamera)),
            // The last event before the chain's first target is bound. Application code, culling and particles have all been updated.
            scene.onAfterRenderTargetsRenderObservable.add(() => this.#scheduleDraw()),
            ...this.#scheduler.observeRenderingGroups(),
            scene.onAfterDrawPhaseObservable.add(() => this.#finishDrawPhase(), undefined, false, DRAW_PHASE_OBSERVER_SCOPE),
            scene.onAfterCameraRenderObservable.add(() => this.#endCameraRender(), undefined, true),
        ];
    }

    /** Frees the resources of {@link screenEffect}. @internal */
    abstract disposeScreenEffects(): void;

    /** How the effect was drawn in the last frame. */
    get activeMode(): "idle" | "region" | "fullscreen" {
        return this.#activeMode;
    }

    /** The cameras that the effect is attached to, in the order of attachment. Empty after it has been detached from all of them. */
    get cameras(): readonly Camera[] {
        return this.#attachments.cameras;
    }

    /** Returns the first of {@link cameras}. With none, it returns the camera that the effect was created on. */
    override getCamera(): Camera {
        return this.cameras[0] ?? super.getCamera();
    }

    /** Resolves once the shaders for the current settings have compiled. Until then, frames are drawn without the effect. */
    whenReadyAsync(): Promise<void> {
        return waitUntil(() => this.#pass.precompileShaders(this.screenEffect, this.mode === "fullscreen"));
    }

    /** Creates the same effect on `camera`, sharing its emitters or its flow field. Unlike other post-processes, it requires a camera. */
    override clone(camera?: Camera): this {
        const PostProcessClass = this.constructor as new (name: string, camera: Camera | undefined, options: object) => this;
        return new PostProcessClass(this.name, camera, this);
    }

    /** Returns the post-process as JSON. `SceneSerializer` calls it. */
    override serialize(): Record<string, unknown> {
        return serializePostProcess(this);
    }

    #beginFrame(): void {
        this.#endCameraRender();
        this.#activeMode = "idle";
        this.#updateChains();
        if (!this.#scene.frameGraph || !this.enabled || this.cameras.length === 0 || this.#hasWarnedOfFrameGraph) return;
        this.#hasWarnedOfFrameGraph = true;
        this.#pass.warnOnce(`a frame graph runs no camera effect, so use FrameGraph${this.getClassName().replace("PostProcess", "Task")}`);
    }

    #updateChains(): void {
        if (this.#attachments.updateChains()) releaseInputTarget(this);
    }

    #beginCameraRender(camera: Camera): void {
        this.#renderingCamera = this.#isCompatible && this.#appliesToCamera(camera) ? camera : null;
    }

    #appliesToCamera(camera: Camera): boolean {
        if (this.#attachments.includesCamera(camera)) return true;
        return isXRCamera(camera) && this.#xrCameraTracker.value.includesDesktopCamera(this.cameras) && !this.#isReplacedOnCamera(camera);
    }

    /** Whether the application has attached an effect of the same class to `camera`, so that following it there would apply both. */
    #isReplacedOnCamera(camera: Camera): boolean {
        for (const other of this.#scene.postProcesses) {
            if (#attachments in other && other.getClassName() === this.getClassName() && other.#attachments.includesCamera(camera))
                return true;
        }
        return false;
    }

    #scheduleDraw(): void {
        const camera = this.#renderingCamera;
        if (!camera) return;
        this.#updateChains();
        const isScheduled = this.#selectStrategyAndSchedule(camera);
        if (!isScheduled) this.#scheduler.cancelPendingStages();
        this.#chainStrategy.setAttached(camera, isScheduled && this.#strategy === this.#chainStrategy);
    }

    /** Returns whether the effect is to be drawn in this render. */
    #selectStrategyAndSchedule(camera: Camera): boolean {
        const { screenEffect } = this;
        // The eyes of a session do not share a chain, and an effect that follows the desktop camera is in none of theirs.
        const mode = this.mode === "fullscreen" && isXRCamera(camera) ? "auto" : this.mode;
        this.#chainStrategy.isListed = mode === "fullscreen";
        if (!this.enabled || !this.#scene.postProcessesEnabled) return false;

        const isFullScreen = mode === "fullscreen" && !isResamplingChain(camera, this);
        this.#strategy = isFullScreen ? this.#chainStrategy : this.#regionStrategy;
        if (!this.#scheduler.scheduleEffect(screenEffect, camera)) return false;
        if (isFullScreen) return this.#pass.isReady(screenEffect, true) && this.isReady();

        const needsIntermediateTarget = mode === "auto" && isOnlyPassInChain(camera, this) && !this.#pass.canCopyBoundTarget();
        if (!needsIntermediateTarget) return true;
        this.#strategy = this.#chainStrategy;
        return this.isReady();
    }

    #finishDrawPhase(): void {
        if (this.#scheduler.pendingEffect) this.#strategy.finishDrawPhase(this.#renderingCamera!);
    }

    #endCameraRender(): void {
        this.#chainStrategy.endCameraRender();
        this.#scheduler.cancelPendingStages();
        this.#renderingCamera = null;
    }

    /** @internal */
    override activate(
        camera: Camera | Scene | null,
        source: InternalTexture | null = null,
        forceDepthStencil?: boolean,
    ): RenderTargetWrapper {
        const input = super.activate(camera, this.#chainStrategy.configureInput(this.#renderingCamera) ?? source, forceDepthStencil);
        this.#chainStrategy.onInputBound(input);
        return input;
    }

    /** @internal */
    override apply(): Effect | null {
        const passThrough = super.apply();
        return passThrough && this.#chainStrategy.bindPassShader(passThrough);
    }

    /** Removes the effect from its cameras and frees its resources. If `camera` is one of several, it is only detached from that one. */
    override dispose(camera?: Camera): void {
        if (this.#observers.length === 0) return;
        if (camera && this.cameras.length > 1) {
            this.#attachments.detachCamera(camera);
            return;
        }
        removeObservers(this.#observers);
        this.#endCameraRender();
        this.#attachments.dispose();
        this.#xrCameraTracker.release();
        this.#pass.dispose();
        this.disposeScreenEffects();
        retainEffectUntilCompiled(this);
        super.dispose();
    }
}

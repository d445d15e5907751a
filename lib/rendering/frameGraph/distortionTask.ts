import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { FrameGraph } from "@babylonjs/core/FrameGraph/frameGraph.js";
import type { FrameGraphRenderContext } from "@babylonjs/core/FrameGraph/frameGraphRenderContext.js";
import { FrameGraphTask } from "@babylonjs/core/FrameGraph/frameGraphTask.js";
import type { FrameGraphTextureHandle } from "@babylonjs/core/FrameGraph/frameGraphTypes.js";
import type { FrameGraphRenderPass } from "@babylonjs/core/FrameGraph/Passes/renderPass.js";
import type { FrameGraphObjectRendererTask } from "@babylonjs/core/FrameGraph/Tasks/Rendering/objectRendererTask.js";
import type { IObserver } from "@babylonjs/core/Misc/observable.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { setActiveCameraSilently } from "../../babylon/cameras.js";
import { isCameraCompatible } from "../../babylon/support.js";
import { addInspectorControls } from "../../core/inspector.js";
import { removeObservers } from "../../core/observers.js";
import { checkOptions } from "../../core/parameters.js";
import type { Reference } from "../../core/referenceCounting.js";
import { checkNode, checkScene, throwInvalidArgument } from "../../core/validation.js";
import { waitUntil } from "../../core/waitUntil.js";
import { RenderStageScheduler } from "../renderStageScheduler.js";
import type { ScreenEffect } from "../screenEffect.js";
import { ScreenPass } from "../screenPass.js";
import { acquireContextRecovery, type FrameGraphContextRecovery } from "./contextRecovery.js";
import { canAttachToDepth, checkTextureHandles } from "./textureHandles.js";

/** Validates `frameGraph`, and returns its scene. */
export function getFrameGraphScene(frameGraph: FrameGraph): Scene {
    if (!frameGraph?.textureManager) throwInvalidArgument("frameGraph", "a Babylon FrameGraph", frameGraph);
    return checkScene(frameGraph.scene);
}

function checkTaskCamera(taskName: string, camera: Camera, scene: Scene): void {
    if (!Array.isArray(camera?.rigCameras)) throwInvalidArgument(`camera of task "${taskName}"`, "a Babylon camera", camera);
    checkNode(`in task "${taskName}", camera`, camera, scene);
}

/**
 * The base class of the library's frame-graph tasks. It redraws the covered rectangles of its color input in place, so an idle task costs
 * nothing. If it directly follows the task that draws its inputs, it draws between that task's rendering groups, as it would on a camera.
 */
export abstract class FrameGraphDistortionTask extends FrameGraphTask {
    /** The camera that the inputs were drawn with. Required. */
    camera!: Camera;
    /** The scene's color. It is changed in place, unless there is a {@link targetTexture}. Required. */
    sourceTexture!: FrameGraphTextureHandle;
    /** The scene's depth attachment, such as an object renderer's `outputDepthTexture`. Required. */
    depthTexture!: FrameGraphTextureHandle;
    /** Receives the result, and leaves the source unchanged. It costs a copy of the whole frame, even when idle. Default: none. */
    targetTexture?: FrameGraphTextureHandle;
    /** The result, for later tasks. */
    readonly outputTexture: FrameGraphTextureHandle;

    /** The effect to draw with the current settings. @internal */
    abstract readonly screenEffect: ScreenEffect;

    readonly #graph: FrameGraph;
    readonly #pass: ScreenPass;
    readonly #scheduler: RenderStageScheduler;
    readonly #contextRecovery: Reference<FrameGraphContextRecovery>;
    readonly #observers: IObserver[];
    /** The renderer task between whose rendering groups this task draws, if any, and the observers that do so. */
    #rendererTask: FrameGraphObjectRendererTask | null = null;
    readonly #rendererObservers: IObserver[] = [];
    #activeMode: "idle" | "region" = "idle";

    /** The subclass validates its other arguments before this constructor, and applies `options` afterwards. */
    constructor(name: string, frameGraph: FrameGraph, options: object) {
        const scene = getFrameGraphScene(frameGraph);
        checkOptions(new.target, options);
        super(name, frameGraph);
        this.#graph = frameGraph;
        this.#pass = new ScreenPass(name, scene);
        this.#scheduler = new RenderStageScheduler(scene, this.#pass, () => (this.#activeMode = "region"));
        this.#contextRecovery = acquireContextRecovery(frameGraph);
        this.outputTexture = frameGraph.textureManager.createDanglingHandle();
        addInspectorControls(this, () => [this]);
        this.#observers = [
            scene.onBeforeRenderObservable.add(() => (this.#activeMode = "idle")),
            scene.onDisposeObservable.add(() => this.dispose()),
        ];
    }

    /** Frees the resources of {@link screenEffect}. @internal */
    abstract disposeScreenEffects(): void;

    /** Whether the effect was drawn in the last frame. */
    get activeMode(): "idle" | "region" {
        return this.#activeMode;
    }

    /** Whether the shaders for the current settings have compiled. Until then, frames are drawn without the effect. */
    override isReady(): boolean {
        return !this.#contextRecovery.value.rebuildIfStale() && this.#pass.precompileShaders(this.screenEffect, false);
    }

    /** Resolves once {@link isReady} is true. `buildAsync` waits for that too; this is for emitters that are added later. */
    whenReadyAsync(): Promise<void> {
        return waitUntil(() => this.isReady());
    }

    /** Adds the task's passes. The graph calls it when it is built. */
    record(): void {
        const { textureManager, scene } = this.#graph;
        const { name, sourceTexture: source, depthTexture: depth } = this;
        const target = this.targetTexture === source ? undefined : this.targetTexture;
        const output = target ?? source;
        checkTaskCamera(name, this.camera, scene);
        checkTextureHandles(textureManager, name, source, depth, target);
        const colorAttachment = canAttachToDepth(textureManager, output, depth) ? output : this.#createIntermediateTexture();
        textureManager.resolveDanglingHandle(this.outputTexture, output);
        this.#attachToRenderer(colorAttachment === source ? this.#findRendererTask() : null);

        const effectPass = this.#addPass(colorAttachment, source, (context) => {
            if (colorAttachment === target) context.copyTexture(source);
            if (!this.#rendererTask) this.#drawCameras(context, effectPass, colorAttachment !== output);
        });
        effectPass.setRenderTargetDepth(depth);
        if (colorAttachment === output) return;
        this.#addPass(output, [source, colorAttachment], (context) => {
            if (this.#activeMode !== "idle") context.copyTexture(colorAttachment);
            else if (output !== source) context.copyTexture(source);
        });
    }

    /** Creates a texture like the source, with the sample count of the depth attachment. */
    #createIntermediateTexture(): FrameGraphTextureHandle {
        const { textureManager } = this.#graph;
        const creationOptions = textureManager.getTextureCreationOptions(this.sourceTexture);
        creationOptions.options.samples = textureManager.getTextureDescription(this.depthTexture).options.samples;
        return textureManager.createRenderTargetTexture(this.name, creationOptions);
    }

    #addPass(target: number, dependencies: number | number[], execute: (context: FrameGraphRenderContext) => void): FrameGraphRenderPass {
        const pass = this.#graph.addRenderPass(this.name);
        pass.setRenderTarget(target);
        pass.addDependencies(dependencies);
        pass.setExecuteFunc(execute);
        return pass;
    }

    /** Finds the object renderer directly before this task, if it draws this task's inputs. Tasks that are attached to it may come between. */
    #findRendererTask(): FrameGraphObjectRendererTask | null {
        const { tasks } = this.#graph;
        const previousTask = tasks[tasks.indexOf(this) - 1];
        const previousDistortion = previousTask instanceof FrameGraphDistortionTask ? previousTask : null;
        const task = previousDistortion ? previousDistortion.#rendererTask : (previousTask as FrameGraphObjectRendererTask | undefined);
        if (task?.getClassName() !== "FrameGraphObjectRendererTask") return null;
        const targets = [task.targetTexture].flat();
        const drawsInputs =
            [targets[0], task.outputTexture, previousDistortion?.outputTexture].includes(this.sourceTexture) &&
            [task.depthTexture, task.outputDepthTexture].includes(this.depthTexture);
        return targets.length === 1 && drawsInputs ? task : null;
    }

    #attachToRenderer(task: FrameGraphObjectRendererTask | null): void {
        const { scene } = this.#graph;
        const scheduler = this.#scheduler;
        removeObservers(this.#rendererObservers);
        this.#rendererTask = task;
        scheduler.cameraState.renderingManager = task?.objectRenderer.renderingManager ?? null;
        if (!task) return;
        let isExecuting = false;
        this.#rendererObservers.push(
            // Tasks may share an object renderer, and a graph that has been cleared leaves its tasks without passes.
            task.onBeforeTaskExecute.add(() => (isExecuting = this.passes.length > 0)),
            task.onAfterTaskExecute.add(() => (isExecuting = false)),
            task.objectRenderer.onBeforeRenderingManagerRenderObservable.add(() => {
                const camera = scene.activeCamera!;
                if (isExecuting && (camera === this.camera || this.camera.rigCameras.includes(camera))) this.#scheduleDraw(camera);
            }),
            ...scheduler.observeRenderingGroups(),
            task.objectRenderer.onAfterRenderingManagerRenderObservable.add(() => scheduler.drawPendingStages(false)),
        );
    }

    /** Draws for each camera of the rig, in the task's own pass. The target is bound only for a draw, because unbinding it resolves MSAA. */
    #drawCameras(context: FrameGraphRenderContext, pass: FrameGraphRenderPass, copiesSource: boolean): void {
        const { scene } = this.#graph;
        if (!isCameraCompatible(this.camera)) return;
        const { activeCamera } = scene;
        const { rigCameras } = this.camera;
        let needsSourceCopy = copiesSource;
        for (let index = 0; index < Math.max(rigCameras.length, 1); index++) {
            const camera = rigCameras[index] ?? this.camera;
            setActiveCameraSilently(scene, camera);
            if (!this.#scheduleDraw(camera)) continue;
            if (needsSourceCopy) context.copyTexture(this.sourceTexture);
            needsSourceCopy = false;
            context.bindRenderTarget(pass.frameGraphRenderTarget, true);
            context.setViewport(camera.viewport);
            this.#scheduler.drawPendingStages(false);
        }
        setActiveCameraSilently(scene, activeCamera);
    }

    #scheduleDraw(camera: Camera): boolean {
        const isDisposed = this.#observers.length === 0;
        return !this.disabled && !isDisposed && isCameraCompatible(camera) && this.#scheduler.scheduleEffect(this.screenEffect, camera);
    }

    /** Frees the task's resources. As for any task, build the graph again without it. */
    override dispose(): void {
        removeObservers(this.#observers);
        this.#attachToRenderer(null);
        this.#contextRecovery.release();
        this.#pass.dispose();
        this.disposeScreenEffects();
        super.dispose();
    }
}

// A camera's post-process chain. `attachPostProcess` and `detachPostProcess` leave null entries, rebuild the first target and, under a
// prepass, mark every material dirty. That is too expensive for an effect that enters and leaves the chain with its visibility.
import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { PostProcess } from "@babylonjs/core/PostProcesses/postProcess.js";
import { getBoundRenderTarget } from "./engineInternals.js";
import { CAMERA_MEMBERS, hasPrivateMembers } from "./privateMembers.js";

/** The sample count of a canvas with `antialias`. */
const CANVAS_SAMPLE_COUNT = 4;

interface PostProcessInternals {
    _textureType: number;
    readonly _textures: { reset(): void; data: unknown[] };
    _disposeTextureCache(): void;
}

function getInternals(postProcess: PostProcess): PostProcessInternals {
    return postProcess as unknown as PostProcessInternals;
}

export function isInChain(camera: Camera, postProcess: PostProcess): boolean {
    return hasPrivateMembers(camera, CAMERA_MEMBERS) && camera._postProcesses.includes(postProcess);
}

/** Whether, without `postProcess`, the camera would draw the scene directly into its final target. */
export function isOnlyPassInChain(camera: Camera, postProcess: PostProcess): boolean {
    const scene = camera.getScene();
    if (scene.prePassRenderer?.enabled) return false;
    if (!scene.postProcessesEnabled) return true;
    const chain = camera._postProcesses;
    for (let index = 0; index < chain.length; index++) {
        if (chain[index] && chain[index] !== postProcess) return false;
    }
    return true;
}

/**
 * Whether the bound target is the canvas or the input of the camera's chain, and the camera draws nothing more into it after
 * `onAfterDrawPhaseObservable`: there is no GUI, glow or lens flare, and every observer of that event has the scope `trustedScope`.
 */
export function isLastDrawOfCamera(camera: Camera, trustedScope: object): boolean {
    const scene = camera.getScene();
    const target = getBoundRenderTarget(scene.getEngine());
    if (target && target !== camera._getFirstPostProcess()?.inputTexture) return false;
    if (scene._afterCameraDrawStage.length > 0) return false;
    for (const observer of scene.onAfterDrawPhaseObservable.observers) {
        if (observer.scope !== trustedScope) return false;
    }
    return true;
}

/** Whether the camera's chain scales the image to a viewport or an output target, so that one more pass would blur all of it. */
export function isResamplingChain(camera: Camera, postProcess: PostProcess): boolean {
    const { width, height } = camera.viewport;
    return (width !== 1 || height !== 1 || !!camera.outputRenderTarget) && !isOnlyPassInChain(camera, postProcess);
}

/** Frees the input target of `postProcess`. Babylon creates it again on next use. */
export function releaseInputTarget(postProcess: PostProcess): void {
    const internals = getInternals(postProcess);
    internals._disposeTextureCache();
    internals._textures.reset();
    internals._textures.data.fill(undefined);
    postProcess.markTextureDirty();
}

/** Gives `postProcess` an input that loses no information: HDR if the chain is, and the scene's MSAA if it is the first pass. */
function matchInputToChain(camera: Camera, postProcess: PostProcess): void {
    const engine = camera.getEngine();
    let textureType: number = Constants.TEXTURETYPE_UNSIGNED_BYTE;
    let sampleCount = 0;
    for (const other of camera._postProcesses) {
        if (!other || other === postProcess) continue;
        sampleCount ||= other.samples;
        if (getInternals(other)._textureType !== Constants.TEXTURETYPE_UNSIGNED_BYTE) textureType = Constants.TEXTURETYPE_HALF_FLOAT;
    }
    sampleCount ||= camera.outputRenderTarget?.samples ?? (engine.getCreationOptions().antialias ? CANVAS_SAMPLE_COUNT : 1);
    sampleCount = camera._getFirstPostProcess() === postProcess ? Math.min(sampleCount, engine.getCaps().maxMSAASamples) : 1;
    if (postProcess.samples === sampleCount && getInternals(postProcess)._textureType === textureType) return;
    releaseInputTarget(postProcess);
    getInternals(postProcess)._textureType = textureType;
    postProcess.samples = sampleCount;
}

/** Adds a post-process to a chain, or removes it, for one camera's render. Between renders the chain is as the application left it. */
export class PostProcessChainOverride {
    #modifiedChain: (PostProcess | null)[] | null = null;
    /** The index from which the post-process was removed, or -1 if it was appended. */
    #removedIndex = -1;

    constructor(private readonly postProcess: PostProcess) {}

    setAttached(camera: Camera, isAttached: boolean): void {
        const chain = camera._postProcesses;
        const index = chain.indexOf(this.postProcess);
        const wasAttached = index >= 0;
        if (!isAttached && !wasAttached) return;
        if (isAttached !== wasAttached) {
            this.#modifiedChain = chain;
            this.#removedIndex = index;
            if (isAttached) chain.push(this.postProcess);
            else chain[index] = null;
        }
        if (isAttached) matchInputToChain(camera, this.postProcess);
        // The scene is drawn into the input of the first pass, which therefore needs a depth buffer.
        const firstPass = camera._getFirstPostProcess();
        if (firstPass?.inputTexture && !firstPass.inputTexture._generateDepthBuffer) firstPass.markTextureDirty();
    }

    restoreChain(): void {
        const chain = this.#modifiedChain;
        this.#modifiedChain = null;
        if (!chain) return;
        if (this.#removedIndex >= 0) chain[this.#removedIndex] ??= this.postProcess;
        else if (chain.includes(this.postProcess)) chain.splice(chain.lastIndexOf(this.postProcess), 1);
    }
}

/**
 * Call before disposing of `postProcess`. Its shader compiles one task after its construction, even if it is disposed of by then. That would
 * leave a program with no source in Babylon's cache, and the next post-process to share it could not be rebuilt after a lost context.
 */
export function retainEffectUntilCompiled(postProcess: PostProcess): void {
    const effect = postProcess.getEffect();
    if (effect.isReady()) return;
    effect._refCount++;
    effect.onCompileObservable.addOnce(() => effect.dispose());
}

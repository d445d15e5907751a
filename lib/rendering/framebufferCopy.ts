import type { RenderTargetWrapper } from "@babylonjs/core/Engines/renderTargetWrapper.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import { Clamp } from "@babylonjs/core/Maths/math.scalar.functions.js";
import type { IObserver } from "@babylonjs/core/Misc/observable.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { BoundTarget } from "../babylon/boundTarget.js";
import { isHeadless } from "../babylon/engineInternals.js";
import { getUnsupportedReason, isRenderingCompatible } from "../babylon/support.js";
import type { CopyUsage, TargetCopy } from "../babylon/targetCopy.js";
import { WebGLTargetCopy } from "../babylon/targetCopyWebGL.js";
import { makeCanvasDepthReadable, makeXRLayersReadable, WebGPUTargetCopy } from "../babylon/targetCopyWebGPU.js";
import { observeContextLoss, removeObservers } from "../core/observers.js";
import { shareByOwner } from "../core/referenceCounting.js";
import { EDGE_COUNT, RectSet } from "../math/rectSet.js";
import type { CameraState } from "./cameraState.js";
import { framebufferStruct } from "./shaders/framebuffer.js";
import { TargetPool } from "./targetPool.js";

const usesLogarithmicDepth = (material: Material): boolean => material.useLogarithmicDepth;

/** Logarithmic depth is a setting of each material. One such material is taken to stand for all, because the two kinds cannot be mixed. */
function getLogDepthScale({ camera }: CameraState): number {
    return camera.getScene().materials.some(usesLogarithmicDepth) ? Math.log2(camera.maxZ + 1) : 0;
}

/**
 * Copies rectangles of color and depth out of the target that the scene is being drawn into. Every effect and refractive material of a
 * scene shares one instance, which is why none of them renders the scene again. It allocates no texture before its first copy.
 */
export class FramebufferCopy {
    /** The target of the last copy. */
    readonly target: BoundTarget;

    readonly #copies: TargetPool<BoundTarget, TargetCopy>;
    readonly #uniforms = framebufferStruct.createValues();
    readonly #scratchPixelRects = new RectSet();
    readonly #observers: IObserver[];
    #currentCopy: TargetCopy | null = null;

    constructor(scene: Scene) {
        const engine = scene.getEngine();
        this.target = new BoundTarget(engine);
        this.#copies = new TargetPool<BoundTarget, TargetCopy>(
            scene,
            (copy, target) => copy.matchesTarget(target),
            (target) => (engine.isWebGPU ? new WebGPUTargetCopy(target) : new WebGLTargetCopy(target)),
        );
        this.#observers = observeContextLoss(engine, () => this.#releaseTextures());
        if (!isRenderingCompatible(scene)) return;
        makeCanvasDepthReadable(engine);
        makeXRLayersReadable(engine);
        // A resize replaces the canvas's depth texture and then begins a frame.
        this.#observers.push(engine.onBeginFrameObservable.add(makeCanvasDepthReadable));
    }

    /** The target for the draw that follows the last copy, if it is not the copied target itself. */
    get redrawTarget(): RenderTargetWrapper | null {
        return this.#currentCopy?.redrawTarget ?? null;
    }

    /** Whether the bound target can be copied. The first call for each target runs a probe. */
    canCopyBoundTarget(): boolean {
        return this.#findCopyOfBoundTarget() !== null;
    }

    #findCopyOfBoundTarget(): TargetCopy | null {
        const { engine } = this.target;
        if (isHeadless(engine) || getUnsupportedReason(engine)) return null;
        const { wrapper, viewport } = this.target.captureState();
        const is2D = !wrapper || (wrapper.texture && !wrapper.isCube && !wrapper.is2DArray && !wrapper.is3D);
        if (!is2D || viewport.width < 1 || viewport.height < 1) return null;
        const copy = this.#copies.getTarget(this.target);
        return copy.isSupported ? copy : null;
    }

    /**
     * Copies `rects`, expanded by `maxSampleOffset` view heights and by `marginPixels`. Returns false, and copies nothing, if the bound
     * target cannot be copied.
     */
    copyRegions(cameraState: CameraState, rects: RectSet, maxSampleOffset: number, marginPixels: number, usage: CopyUsage): boolean {
        const copy = this.#findCopyOfBoundTarget();
        this.#currentCopy = copy;
        if (!copy) return false;
        const { viewport, width, height } = this.target;
        const pixelRects = rects.convertToPixels(viewport, maxSampleOffset * viewport.height + marginPixels, this.#scratchPixelRects);
        // A viewport may extend past the target. Edges alternate between x and y.
        const { edges, count } = pixelRects;
        for (let index = 0; index < EDGE_COUNT * count; index++) edges[index] = Clamp(edges[index], 0, index % 2 ? height : width);
        copy.copyRegions(this.target, pixelRects, usage);
        this.#updateUniforms(cameraState, copy);
        return true;
    }

    #updateUniforms(cameraState: CameraState, copy: TargetCopy): void {
        const { fields } = this.#uniforms;
        const { engine, viewport, width, height } = this.target;
        const { depthCurve } = cameraState;
        fields.viewportOrigin.set(viewport.x, viewport.y);
        fields.viewportSize.set(viewport.width, viewport.height);
        fields.depthNumeratorScale.set(depthCurve.numeratorScale);
        fields.depthNumeratorBias.set(depthCurve.numeratorBias);
        fields.depthDenominatorScale.set(depthCurve.denominatorScale);
        fields.depthDenominatorBias.set(depthCurve.denominatorBias);
        fields.texelSize.set(1 / width, 1 / height);
        fields.rowScale.set(copy.isTopDown ? -1 : 1);
        fields.rowOffset.set(copy.isTopDown ? height : 0);
        fields.depthSign.set(engine.useReverseDepthBuffer ? -1 : 1);
        fields.logDepthScale.set(getLogDepthScale(cameraState));
        fields.depthSearchRadius.set(copy.isDepthSingleSample ? 1 : 0);
    }

    /** Sets the inputs of `framebufferDepthChunk`. */
    bindDepth(effect: Effect): void {
        this.#uniforms.bindToEffect(effect);
        effect.setTexture("framebufferDepthTexture", this.#currentCopy?.depthTexture ?? null);
    }

    /** Sets the inputs of `framebufferColorChunk`. */
    bindColorAndDepth(effect: Effect): void {
        this.bindDepth(effect);
        effect.setTexture("framebufferColorTexture", this.#currentCopy?.colorTexture ?? null);
    }

    #releaseTextures(): void {
        this.#copies.clear();
        this.#currentCopy = null;
    }

    dispose(): void {
        removeObservers(this.#observers);
        this.#releaseTextures();
    }
}

export const acquireFramebufferCopy = shareByOwner((scene: Scene) => new FramebufferCopy(scene));

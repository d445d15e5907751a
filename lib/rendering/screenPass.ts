import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import type { IObserver } from "@babylonjs/core/Misc/observable.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { isHeadless } from "../babylon/engineInternals.js";
import { getUnsupportedReason } from "../babylon/support.js";
import type { CopyUsage } from "../babylon/targetCopy.js";
import { memoizeByOwner } from "../core/memoizeByOwner.js";
import { observeContextLoss, removeObservers } from "../core/observers.js";
import type { Reference } from "../core/referenceCounting.js";
import { BOTTOM, EDGE_COUNT, LEFT, RectSet, RIGHT, TOP } from "../math/rectSet.js";
import type { CameraState } from "./cameraState.js";
import { acquireFramebufferCopy, type FramebufferCopy } from "./framebufferCopy.js";
import type { RenderStageMask } from "./renderStages.js";
import type { ScreenEffect } from "./screenEffect.js";
import { ScreenQuad } from "./screenQuad.js";
import type { ShaderProgram } from "./shaderChunk.js";
import { FULL_SCREEN_DEFINE } from "./shaders/screenEffect.js";
import { ShaderVariantCache, type ShaderVariant } from "./shaderVariantCache.js";

/** Pixels that are read beyond a sample's position: one for bilinear filtering, one for an MSAA edge, and one for rounding. */
const SAMPLE_MARGIN_PIXELS = 3;

/** By defines. */
const getVariantPairs = memoizeByOwner<ShaderProgram, Map<string, { region: ShaderVariant; fullScreen: ShaderVariant }>>(() => new Map());

function getVariant(program: ShaderProgram, defines: string, isFullScreen: boolean): ShaderVariant {
    const pairs = getVariantPairs(program);
    let pair = pairs.get(defines);
    if (!pair) {
        pair = { region: { program, defines }, fullScreen: { program, defines: `${defines}\n${FULL_SCREEN_DEFINE}` } };
        pairs.set(defines, pair);
    }
    return isFullScreen ? pair.fullScreen : pair.region;
}

/** Draws a screen effect for any host: it copies the framebuffer, lets the effect render its inputs, and draws the effect's shader. */
export class ScreenPass {
    readonly #framebuffer: Reference<FramebufferCopy>;
    readonly #shaders: ShaderVariantCache;
    readonly #quad: ScreenQuad;
    readonly #scratchRects = new RectSet();
    readonly #scratchPixelRects = new RectSet();
    readonly #loggedReasons = new Set<string>();
    readonly #observers: IObserver[];
    #isDisposed = false;

    constructor(
        private readonly name: string,
        private readonly scene: Scene,
    ) {
        const engine = scene.getEngine();
        this.#framebuffer = acquireFramebufferCopy(scene);
        this.#shaders = new ShaderVariantCache(engine);
        this.#quad = new ScreenQuad(engine);
        this.#observers = observeContextLoss(engine, () => this.#releaseResources());
    }

    /** Logs why the scene renders without the effect, once for each `reason`. */
    warnOnce(reason: string): void {
        if (!this.#loggedReasons.has(reason)) Logger.Warn(`babylon-distortion: "${this.name}" is not drawn: ${reason}.`);
        this.#loggedReasons.add(reason);
    }

    canCopyBoundTarget(): boolean {
        return this.#framebuffer.value.canCopyBoundTarget();
    }

    /** Whether the variant with no defines has compiled, so that the effect can be drawn. */
    isReady(effect: ScreenEffect, isFullScreen: boolean): boolean {
        return this.#shaders.isReady(getVariant(effect.program, "", isFullScreen));
    }

    /** Starts compiling every shader that `effect` needs with its current settings, and returns whether all have finished. */
    precompileShaders(effect: ScreenEffect, includeFullScreen: boolean): boolean {
        const engine = this.scene.getEngine();
        if (this.#isDisposed || isHeadless(engine) || getUnsupportedReason(engine)) return true;
        const hasFinished = (defines: string): boolean =>
            this.#shaders.hasFinishedCompiling(getVariant(effect.program, defines, false)) &&
            (!includeFullScreen || this.#shaders.hasFinishedCompiling(getVariant(effect.program, defines, true)));
        const hasBaseFinished = hasFinished("");
        const requiredDefines = effect.precompileShaders ? effect.precompileShaders() : [];
        return requiredDefines !== null && requiredDefines.every(hasFinished) && hasBaseFinished;
    }

    /**
     * Redraws, in the bound target, the rectangles that `effect` covers at `dueStages`. `isLastDraw` states that the camera draws nothing
     * else into the target. Returns false if the target cannot be copied.
     */
    drawRegions(effect: ScreenEffect, cameraState: CameraState, dueStages: RenderStageMask, isLastDraw: boolean): boolean {
        return this.#executePass(effect, cameraState, dueStages, isLastDraw && !effect.writesDepth ? "finalRedraw" : "colorAndDepth");
    }

    /** Copies depth and renders the effect's inputs, for a later {@link bindFullScreen}. Returns false if the target cannot be copied. */
    prepareFullScreen(effect: ScreenEffect, cameraState: CameraState, dueStages: RenderStageMask): boolean {
        return this.#executePass(effect, cameraState, dueStages, "depthOnly");
    }

    /** Makes the full-screen variant current. The caller binds `framebufferColorTexture` and `chainInputStruct`, and draws a quad. */
    bindFullScreen(effect: ScreenEffect, cameraState: CameraState): Effect {
        const shader = this.#bindShader(effect, cameraState, true);
        this.#framebuffer.value.bindDepth(shader);
        this.#quad.bindRect(shader, 0, 0, 1, 1);
        return shader;
    }

    #executePass(effect: ScreenEffect, cameraState: CameraState, dueStages: RenderStageMask, usage: CopyUsage): boolean {
        const engine = this.scene.getEngine();
        const framebuffer = this.#framebuffer.value;
        const rects = this.#scratchRects;
        rects.clear();
        effect.collectScreenBounds(cameraState, dueStages, rects);
        if (!framebuffer.copyRegions(cameraState, rects, effect.maxSampleOffset, 2 * effect.marginPixels + SAMPLE_MARGIN_PIXELS, usage)) {
            this.warnOnce("the browser cannot read the depth of the target that this camera draws into");
            return false;
        }

        const depthTest = engine.getDepthBuffer();
        const depthWrite = engine.getDepthWrite();
        const depthFunction = engine.getDepthFunction();
        const stencilTest = engine.getStencilBuffer();
        const alphaMode = engine.getAlphaMode();
        engine.setDepthBuffer(false);
        engine.setDepthWrite(false);
        engine.setStencilBuffer(false);

        const drawsRegions = usage !== "depthOnly";
        effect.renderInputs?.(cameraState, framebuffer, drawsRegions ? rects : null);
        if (drawsRegions) this.#drawRects(effect, cameraState, rects);

        // Babylon reports -1 for an alpha mode that has not been set.
        engine.setAlphaMode(Math.max(alphaMode, Constants.ALPHA_DISABLE), true);
        engine.setDepthBuffer(depthTest);
        engine.setDepthWrite(depthWrite);
        engine.setDepthFunction(depthFunction ?? Constants.LEQUAL);
        engine.setStencilBuffer(stencilTest);
        this.scene.resetCachedMaterial();
        return true;
    }

    #bindShader(effect: ScreenEffect, cameraState: CameraState, isFullScreen: boolean): Effect {
        const shader =
            this.#shaders.bindVariant(getVariant(effect.program, effect.defines, isFullScreen)) ??
            this.#shaders.bindVariant(getVariant(effect.program, "", isFullScreen))!;
        effect.bindUniforms(shader, cameraState, this.#framebuffer.value, isFullScreen);
        return shader;
    }

    #drawRects(effect: ScreenEffect, cameraState: CameraState, rects: RectSet): void {
        const engine = this.scene.getEngine();
        const framebuffer = this.#framebuffer.value;
        const { target, redrawTarget } = framebuffer;
        if (redrawTarget) {
            target.bindTemporaryTarget(redrawTarget);
            target.applyViewport();
        }
        engine.setAlphaMode(Constants.ALPHA_DISABLE, true);
        if (effect.writesDepth) {
            target.beginRenderPass();
            engine.setDepthBuffer(true);
            engine.setDepthWrite(true);
            engine.setDepthFunction(Constants.ALWAYS);
        }
        const shader = this.#bindShader(effect, cameraState, false);
        framebuffer.bindColorAndDepth(shader);

        const { x, y, width, height } = target.viewport;
        const { count, edges } = rects.convertToPixels(target.viewport, effect.marginPixels, this.#scratchPixelRects);
        for (let offset = 0; offset < EDGE_COUNT * count; offset += EDGE_COUNT) {
            const left = (edges[offset + LEFT] - x) / width;
            const bottom = (edges[offset + BOTTOM] - y) / height;
            const right = (edges[offset + RIGHT] - x) / width;
            const top = (edges[offset + TOP] - y) / height;
            this.#quad.bindRect(shader, left, bottom, right, top);
            this.#quad.drawQuad(shader);
        }
        if (redrawTarget) target.restoreBinding();
    }

    #releaseResources(): void {
        this.#shaders.clear();
        this.#quad.releaseBuffer();
    }

    dispose(): void {
        this.#isDisposed = true;
        removeObservers(this.#observers);
        this.#releaseResources();
        this.#framebuffer.release();
    }
}

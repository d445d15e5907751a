import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { ThinTexture } from "@babylonjs/core/Materials/Textures/thinTexture.js";
import type { Reference } from "../core/referenceCounting.js";
import { RectSet } from "../math/rectSet.js";
import type { CameraState } from "../rendering/cameraState.js";
import type { FramebufferCopy } from "../rendering/framebufferCopy.js";
import { getAfterGroupStage, NO_STAGES, RENDERING_GROUP_COUNT, type RenderStageMask } from "../rendering/renderStages.js";
import type { ScreenEffect } from "../rendering/screenEffect.js";
import type { MaskPass } from "./maskPass.js";
import type { MaskRenderTargetManager } from "./maskRenderTargetManager.js";
import type { MaskSource } from "./maskSource.js";
import { warpProgram, warpStruct } from "./shaders/warp.js";

/** The parameters of a heat haze, on a camera or in a frame graph. */
export interface HeatHazeSettings {
    /** A factor on the strength and the blur of every emitter, from 0 to 10. At 0 the effect costs nothing. Default 1. */
    intensity: number;
    /** The fraction by which red is shifted less than green, and blue more, from 0 to 1. Default 0, which costs nothing. */
    chromaticFringe: number;
    /** Shows the mask in place of the haze: shift in red and green, blur in blue, and each rectangle outlined in yellow. Default false. */
    debug: boolean;
}

/** However many emitters overlap, their total shift or blur is at most this multiple of the strongest one's. */
const MAX_OVERLAP_FACTOR = 2;

/** Emitters of rendering groups beyond Babylon's default number share the bounds of the last. */
function getBoundsIndex(source: MaskSource): number {
    return Math.min(source.renderingGroupId, RENDERING_GROUP_COUNT - 1);
}

/** Finds the emitters that are in view, draws them into the mask, and warps the image by it. */
export class HeatHazeEffect implements ScreenEffect {
    readonly program = warpProgram;

    readonly #maskPass: Reference<MaskPass>;
    readonly #uniforms = warpStruct.createValues();

    // The camera render in progress. The arrays keep their length from frame to frame, so that they allocate nothing.
    readonly #boundsByGroup = Array.from({ length: RENDERING_GROUP_COUNT }, () => new RectSet());
    readonly #visibleSources: MaskSource[] = [];
    #visibleSourceCount = 0;

    // The stage in progress. The shift and the blur radius are in view heights.
    readonly #dueSources: MaskSource[] = [];
    #dueSourceCount = 0;
    #maxShift = 0;
    #maxBlurRadius = 0;
    #maskTexture: ThinTexture | null = null;

    constructor(
        private readonly settings: HeatHazeSettings,
        readonly masks: MaskRenderTargetManager,
    ) {
        this.#maskPass = masks.acquireMaskPass();
    }

    get defines(): string {
        return this.#selectDefines(this.#maxBlurRadius > 0);
    }

    #selectDefines(hasBlur: boolean): string {
        const { debug, chromaticFringe } = this.settings;
        if (debug) return "#define DEBUG";
        if (chromaticFringe > 0) return hasBlur ? "#define BLUR\n#define CHROMATIC_FRINGE" : "#define CHROMATIC_FRINGE";
        return hasBlur ? "#define BLUR" : "";
    }

    get maxSampleOffset(): number {
        return this.#maxShift * (1 + this.settings.chromaticFringe) + this.#maxBlurRadius;
    }

    /** One texel of the mask, which is filtered. */
    get marginPixels(): number {
        return 1 / this.masks.scale;
    }

    get requiresRegions(): boolean {
        return this.settings.debug;
    }

    selectRenderStages(cameraState: CameraState): RenderStageMask {
        this.#visibleSourceCount = 0;
        if (this.settings.intensity === 0) return NO_STAGES;
        for (let group = 0; group < RENDERING_GROUP_COUNT; group++) this.#boundsByGroup[group].clear();

        let stages = NO_STAGES;
        const { sources } = this.masks;
        for (let index = 0; index < sources.length; index++) {
            const source = sources[index];
            if (!source.collectScreenBounds(cameraState, this.#boundsByGroup[getBoundsIndex(source)])) continue;
            this.#visibleSources[this.#visibleSourceCount++] = source;
            stages |= getAfterGroupStage(source.renderingGroupId);
        }
        return stages;
    }

    collectScreenBounds(cameraState: CameraState, dueStages: RenderStageMask, rects: RectSet): void {
        let maxShift = 0;
        let maxBlurRadius = 0;
        let dueGroupBits = 0;
        this.#dueSourceCount = 0;
        for (let index = 0; index < this.#visibleSourceCount; index++) {
            const source = this.#visibleSources[index];
            if (!(dueStages & getAfterGroupStage(source.renderingGroupId))) continue;
            this.#dueSources[this.#dueSourceCount++] = source;
            dueGroupBits |= 1 << getBoundsIndex(source);
            maxShift = Math.max(maxShift, source.maxShift);
            maxBlurRadius = Math.max(maxBlurRadius, source.maxBlurRadius);
        }
        for (let group = 0; group < RENDERING_GROUP_COUNT; group++) {
            if (dueGroupBits & (1 << group)) rects.addRects(this.#boundsByGroup[group]);
        }
        const gain = MAX_OVERLAP_FACTOR * this.settings.intensity * cameraState.zoom;
        this.#maxShift = maxShift * gain;
        this.#maxBlurRadius = maxBlurRadius * gain;
    }

    renderInputs(cameraState: CameraState, framebuffer: FramebufferCopy, rects: RectSet | null): void {
        const pass = this.#maskPass.value;
        this.#maskTexture = pass.beginMask(cameraState, framebuffer, rects, this.masks.scale);
        for (let index = 0; index < this.#dueSourceCount; index++) this.#dueSources[index].drawMask(pass, cameraState);
        pass.endMask();
    }

    bindUniforms(effect: Effect, cameraState: CameraState, framebuffer: FramebufferCopy): void {
        const { height } = framebuffer.target.viewport;
        const { fields } = this.#uniforms;
        fields.pixelsPerViewHeight.set(this.settings.intensity * height);
        fields.maxShift.set(this.#maxShift * height);
        fields.maxBlurRadius.set(this.#maxBlurRadius * height);
        fields.chromaticFringe.set(this.settings.chromaticFringe);
        this.#uniforms.bindToEffect(effect);
        effect.setFloat("maskDepthScale", cameraState.clipRangeScale);
        effect.setTexture("hazeMaskTexture", this.#maskTexture);
    }

    precompileShaders(): readonly string[] | null {
        const { sources, emitters } = this.masks;
        // `map` starts every compilation, where `every` would stop at the first that is not finished.
        const results = sources.map((source) => source.precompileShaders(this.#maskPass.value));
        return results.every(Boolean) ? [this.#selectDefines(false), this.#selectDefines(emitters.some(({ blur }) => blur > 0))] : null;
    }

    dispose(): void {
        this.#visibleSources.length = 0;
        this.#dueSources.length = 0;
        this.#maskPass.release();
    }
}

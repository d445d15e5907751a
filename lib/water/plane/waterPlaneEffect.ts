import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Reference } from "../../core/referenceCounting.js";
import type { RectSet } from "../../math/rectSet.js";
import type { CameraState } from "../../rendering/cameraState.js";
import type { FramebufferCopy } from "../../rendering/framebufferCopy.js";
import { acquireRefractionPass, type RefractionPass } from "../../rendering/refraction/refractionPass.js";
import { getAfterOpaqueStage, NO_STAGES, type RenderStageMask } from "../../rendering/renderStages.js";
import type { ScreenEffect } from "../../rendering/screenEffect.js";
import { MAX_REFRACTION_SHIFT } from "../../rendering/shaders/refraction.js";
import { waterPlaneProgram, waterPlaneStruct } from "../shaders/plane.js";
import type { WaterBody } from "../waterBody.js";
import { estimateWaterUnitsPerMeter, type WaterLook } from "../waterLook.js";
import { collectPlaneBounds, getMinNearPlaneHeight } from "./planeBounds.js";
import { bindSceneFog, bindSceneLighting } from "./sceneLighting.js";

/** The view depth at which the plane ends if the camera has no far plane, in meters. */
const MAX_FAR_DEPTH = 1e6;
/** A sample offset, in view heights, that covers a view of any usual aspect ratio. */
const WHOLE_VIEW_OFFSET = 10;

export interface WaterPlaneSettings extends WaterLook {
    readonly level: number | null;
    readonly strength: number;
    readonly renderingGroupId: number;
}

/** A level plane of water with no mesh, seen from above or from below. */
export class WaterPlaneEffect implements ScreenEffect {
    readonly program = waterPlaneProgram;
    readonly defines = "";
    readonly marginPixels = 0;
    readonly writesDepth = true;

    readonly #refractionPass: Reference<RefractionPass>;
    readonly #uniforms = waterPlaneStruct.createValues();
    /** The world height of the plane in the camera render in progress. */
    #height = 0;

    constructor(
        private readonly body: WaterBody,
        private readonly settings: WaterPlaneSettings,
    ) {
        this.#refractionPass = acquireRefractionPass(body.scene);
    }

    get maxSampleOffset(): number {
        return this.settings.screenReflections > 0 ? WHOLE_VIEW_OFFSET : MAX_REFRACTION_SHIFT;
    }

    /** The plane is drawn before the transparent objects above it, in full-screen mode too. */
    selectRenderStages(cameraState: CameraState): RenderStageMask {
        const { level, strength, renderingGroupId } = this.settings;
        if (level === null || strength === 0 || !collectPlaneBounds(cameraState, level)) return NO_STAGES;
        this.#height = level;
        this.#refractionPass.value.announceWaterPlane(cameraState, level, renderingGroupId);
        return getAfterOpaqueStage(renderingGroupId);
    }

    collectScreenBounds(cameraState: CameraState, _dueStages: RenderStageMask, rects: RectSet): void {
        collectPlaneBounds(cameraState, this.#height, rects);
    }

    bindUniforms(effect: Effect, cameraState: CameraState, framebuffer: FramebufferCopy, isFullScreen: boolean): void {
        const { body } = this;
        const { scene } = body;
        cameraState.bindUniforms(effect);
        body.bindRipples(effect, cameraState.eye);
        body.shadingUniforms.bindOptics(effect, !scene.imageProcessingConfiguration.applyByPostProcess);
        body.shadingUniforms.bindView(effect, cameraState, framebuffer.target.viewport);
        bindSceneLighting(effect, scene);
        bindSceneFog(effect, scene);

        // If the near plane is above the water, the depth test can reject the plane sample by sample, which keeps outlines antialiased.
        const isDepthTested = !isFullScreen && getMinNearPlaneHeight(cameraState) > this.#height;
        const engine = scene.getEngine();
        if (isDepthTested) engine.setDepthFunction(engine.useReverseDepthBuffer ? Constants.GEQUAL : Constants.LEQUAL);
        const { fields } = this.#uniforms;
        fields.height.set(this.#height - cameraState.eye.y);
        fields.strength.set(this.settings.strength);
        fields.farDepth.set(Math.min(cameraState.farDepth, MAX_FAR_DEPTH * estimateWaterUnitsPerMeter(this.settings)));
        fields.isDepthTested.set(isDepthTested);
        this.#uniforms.bindToEffect(effect);
    }

    dispose(): void {
        this.#refractionPass.release();
    }
}

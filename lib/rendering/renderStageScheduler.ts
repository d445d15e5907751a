import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { IObserver } from "@babylonjs/core/Misc/observable.js";
import type { RenderingGroupInfo } from "@babylonjs/core/Rendering/renderingManager.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { isHeadless } from "../babylon/engineInternals.js";
import { observeOpaqueStageEnd } from "../babylon/opaqueStageObserver.js";
import { getUnsupportedReason } from "../babylon/support.js";
import { CameraState } from "./cameraState.js";
import { ALL_STAGES, getAfterGroupStage, getAfterOpaqueStage, getStagesBefore, NO_STAGES, type RenderStageMask } from "./renderStages.js";
import type { ScreenEffect } from "./screenEffect.js";
import type { ScreenPass } from "./screenPass.js";

/** Decides at which stages of one camera's render a screen effect draws, and draws it as each is reached. Every host uses one. */
export class RenderStageScheduler {
    readonly cameraState = new CameraState();

    /** The effect of the camera render in progress, and its stages that have not been drawn yet. */
    #effect: ScreenEffect | null = null;
    #pendingStages = NO_STAGES;

    /** `onEffectDrawn` is called after each draw. On `NullEngine` it is called when a draw would be scheduled. */
    constructor(
        private readonly scene: Scene,
        private readonly pass: ScreenPass,
        private readonly onEffectDrawn: () => void,
    ) {}

    /** The effect that has stages left to draw, if any. */
    get pendingEffect(): ScreenEffect | null {
        return this.#pendingStages === NO_STAGES ? null : this.#effect;
    }

    /** Call before `camera` draws. Returns false if `effect` is out of view, unsupported or still compiling. */
    scheduleEffect(effect: ScreenEffect, camera: Camera): boolean {
        this.cancelPendingStages();
        const stages = effect.selectRenderStages(this.cameraState.updateFromCamera(camera));
        if (stages === NO_STAGES) return false;

        const engine = this.scene.getEngine();
        if (isHeadless(engine)) {
            this.onEffectDrawn();
            return false;
        }
        const unsupportedReason = getUnsupportedReason(engine, camera);
        if (unsupportedReason) this.pass.warnOnce(unsupportedReason);
        if (unsupportedReason || !this.pass.isReady(effect, false)) return false;
        this.#effect = effect;
        this.#pendingStages = stages;
        return true;
    }

    cancelPendingStages(): void {
        this.#pendingStages = NO_STAGES;
    }

    /**
     * Draws the pending stages that precede each event of a rendering group. A group with nothing to draw has no events, so a stage may be
     * drawn later than it names. The host draws what is left after the last group.
     */
    observeRenderingGroups(): IObserver[] {
        const { scene } = this;
        return [
            scene.onBeforeRenderingGroupObservable.add((info) => this.#onRenderStage(info, getAfterOpaqueStage(info.renderingGroupId))),
            ...observeOpaqueStageEnd(scene, (info) => this.#onRenderStage(info, getAfterGroupStage(info.renderingGroupId))),
        ];
    }

    #onRenderStage({ renderingManager }: RenderingGroupInfo, nextStage: RenderStageMask): void {
        const isScheduledRender = renderingManager === (this.cameraState.renderingManager ?? this.scene.renderingManager);
        if (isScheduledRender) this.#drawStages(getStagesBefore(nextStage), false);
    }

    /** Draws every pending stage as rectangles. `isLastDraw` states that the camera draws nothing else into the bound target. */
    drawPendingStages(isLastDraw: boolean): void {
        this.#drawStages(ALL_STAGES, isLastDraw);
    }

    #drawStages(reachedStages: RenderStageMask, isLastDraw: boolean): void {
        const dueStages = this.#pendingStages & reachedStages;
        if (dueStages === NO_STAGES) return;
        this.#pendingStages &= ~dueStages;
        if (this.pass.drawRegions(this.#effect!, this.cameraState, dueStages, isLastDraw)) this.onEffectDrawn();
    }

    /** Prepares every pending stage for one full-screen draw. Returns whether {@link bindFullScreen} must follow. */
    preparePendingStages(): boolean {
        const dueStages = this.#pendingStages;
        this.cancelPendingStages();
        const isPrepared = this.pass.prepareFullScreen(this.#effect!, this.cameraState, dueStages);
        if (isPrepared) this.onEffectDrawn();
        return isPrepared;
    }

    bindFullScreen(): Effect {
        return this.pass.bindFullScreen(this.#effect!, this.cameraState);
    }
}

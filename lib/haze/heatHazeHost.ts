// What the haze's post-process and its frame-graph task have in common.
import type { Scene } from "@babylonjs/core/scene.js";
import { addInspectorControls } from "../core/inspector.js";
import type { Constructor, Mixin } from "../core/mixin.js";
import { applyConstructorOptions, booleanParameter, numberParameter } from "../core/parameters.js";
import { throwInvalidArgument } from "../core/validation.js";
import type { ScreenEffect } from "../rendering/screenEffect.js";
import { HeatHazeEffect, type HeatHazeSettings } from "./heatHazeEffect.js";
import { MaskRenderTargetManager } from "./maskRenderTargetManager.js";

/** Initial values for the parameters of a heat haze. */
export interface HeatHazeOptions extends Partial<HeatHazeSettings> {
    /** The emitters to show. Default: the scene's shared manager. */
    masks?: MaskRenderTargetManager;
}

/** The members that `HeatHazePostProcess` and `FrameGraphHeatHazeTask` share. */
export interface HeatHazeHost extends HeatHazeSettings {
    /** The manager of the emitters that it shows. */
    readonly masks: MaskRenderTargetManager;
    // @internal
    readonly screenEffect: ScreenEffect;
    /** The constructor of the final class calls it. @internal */
    initializeHaze(masks: MaskRenderTargetManager, options: HeatHazeOptions): void;
    /** @internal */
    disposeScreenEffects(): void;
}

/** Validates and returns the manager of `options`, or returns the scene's shared one. */
export function resolveMaskManager(scene: Scene, { masks = MaskRenderTargetManager.For(scene) }: HeatHazeOptions): MaskRenderTargetManager {
    if (!(masks instanceof MaskRenderTargetManager)) throwInvalidArgument("masks", "a MaskRenderTargetManager", masks);
    if (masks.scene !== scene || masks.isDisposed) throw new Error("babylon-distortion: masks is disposed or belongs to another scene.");
    return masks;
}

export function withHeatHaze<Base extends Constructor>(baseClass: Base): Mixin<Base, HeatHazeHost> {
    class HeatHazeMixin extends (baseClass as Constructor) implements HeatHazeHost {
        @numberParameter({ min: 0, max: 10, sliderMax: 3 }) accessor intensity = 1;
        @numberParameter({ min: 0, max: 1 }) accessor chromaticFringe = 0;
        @booleanParameter() accessor debug = false;

        #effect!: HeatHazeEffect;

        get masks(): MaskRenderTargetManager {
            return this.#effect.masks;
        }

        get screenEffect(): ScreenEffect {
            return this.#effect;
        }

        initializeHaze(masks: MaskRenderTargetManager, options: HeatHazeOptions): void {
            this.#effect = new HeatHazeEffect(this, masks);
            applyConstructorOptions(this, options, ["masks"]);
            addInspectorControls(this, () => [masks, ...masks.emitters.filter((emitter) => emitter.isInspectedWithEffect)]);
        }

        disposeScreenEffects(): void {
            this.#effect.dispose();
        }
    }
    return HeatHazeMixin as unknown as Mixin<Base, HeatHazeHost>;
}

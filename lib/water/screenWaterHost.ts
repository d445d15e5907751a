// What the water's post-process and its frame-graph task have in common.
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Constructor, Mixin } from "../core/mixin.js";
import { applyConstructorOptions, choiceParameter, colorParameter, numberParameter } from "../core/parameters.js";
import { checkNumber } from "../core/validation.js";
import { checkFlow, type FlowField } from "../flow/flowField.js";
import type { ScreenEffect } from "../rendering/screenEffect.js";
import { WaterPlaneEffect } from "./plane/waterPlaneEffect.js";
import { ScreenRipplesEffect } from "./screenRipples/screenRipplesEffect.js";
import { WaterBody } from "./waterBody.js";
import { withWaterBody, type WaterHost } from "./waterHost.js";
import type { WaterLook } from "./waterLook.js";

/** The world area that a field without bounds covers under a water plane. */
const DEFAULT_BOUNDS = { minX: -50, minZ: -50, maxX: 50, maxZ: 50 };

/** The parameters of water that is drawn over a frame, without a mesh. */
export interface WaterEffectSettings extends WaterLook {
    /** The opacity of the whole effect, from 0 to 1. At 0 it costs nothing. Default 1. */
    strength: number;
    /** Without a level: tiles of the pattern per view height. Default 1. */
    tiling: number;
    /** Without a level: the color that the frame is multiplied by. Default (0.82, 0.94, 1). */
    tint: Color3;
    /** Without a level: the intensity of the shading and the highlights on the ripples. Default 0.5. */
    highlights: number;
    /** With a level: the rendering group that the water belongs to, from 0 to 3. Later groups are drawn over it. Default 0. */
    renderingGroupId: number;
}

/** The field, and initial values for the parameters of water without a mesh. */
export interface ScreenWaterOptions extends Partial<WaterEffectSettings> {
    /** The field that the water follows. */
    flow: FlowField;
    /** The world height of a water plane. Default null: ripples cover the whole view. */
    level?: number | null;
}

/** The members that `FlowmapWaterPostProcess` and `FrameGraphFlowmapWaterTask` share. */
export interface ScreenWaterHost extends WaterHost, WaterEffectSettings {
    /** The world height of the water plane, which writes depth, or null for ripples over the whole view. Default null. */
    level: number | null;
    // @internal
    readonly screenEffect: ScreenEffect;
    /** The constructor of the final class calls it. @internal */
    initializeWater(scene: Scene, options: ScreenWaterOptions): void;
    /** @internal */
    disposeScreenEffects(): void;
}

function checkLevel(level: number | null): number | null {
    return level === null ? null : checkNumber("level", level);
}

/** Validates the options that are not parameters. */
export function checkScreenWaterOptions(scene: Scene, options: ScreenWaterOptions): void {
    checkFlow(options?.flow, scene);
    checkLevel(options.level ?? null);
}

export function withScreenWater<Base extends Constructor>(baseClass: Base): Mixin<Base, ScreenWaterHost> {
    class ScreenWaterMixin extends withWaterBody(baseClass as Constructor) implements ScreenWaterHost {
        @numberParameter({ min: 0, max: 1 }) accessor strength = 1;
        @numberParameter({ min: 0.01, max: 1000, sliderMax: 8 }) accessor tiling = 1;
        @colorParameter() accessor tint = new Color3(0.82, 0.94, 1);
        @numberParameter({ min: 0, max: 10, sliderMax: 2 }) accessor highlights = 0.5;
        @choiceParameter([0, 1, 2, 3]) accessor renderingGroupId = 0;

        #level: number | null = null;
        #planeEffect!: WaterPlaneEffect;
        #ripplesEffect!: ScreenRipplesEffect;

        get level(): number | null {
            return this.#level;
        }

        set level(level: number | null) {
            this.#level = checkLevel(level);
        }

        get screenEffect(): ScreenEffect {
            return this.level === null ? this.#ripplesEffect : this.#planeEffect;
        }

        initializeWater(scene: Scene, options: ScreenWaterOptions): void {
            this.body = new WaterBody(scene, options.flow, this, { defaultBounds: DEFAULT_BOUNDS });
            this.#planeEffect = new WaterPlaneEffect(this.body, this);
            this.#ripplesEffect = new ScreenRipplesEffect(this.body, this);
            this.level = options.level ?? null;
            this.screenReflections = 1;
            applyConstructorOptions(this, options, ["flow", "level"]);
        }

        disposeScreenEffects(): void {
            this.#planeEffect.dispose();
            this.body.dispose();
        }
    }
    return ScreenWaterMixin as unknown as Mixin<Base, ScreenWaterHost>;
}

import type { Animation } from "@babylonjs/core/Animations/animation.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { DistortionClock } from "../../core/distortionClock.js";
import { booleanParameter, numberParameter } from "../../core/parameters.js";

/** The members of a `MaskRenderTargetManager` that its emitters use. */
export interface HazeEmitterOwner {
    /** The scene of the emitters. */
    readonly scene: Scene;
    /** The clock of that scene. */
    readonly clock: DistortionClock;
    /** The velocity that is added to the noise of every emitter, in world units per second. */
    readonly wind: Vector3;
    /** The rendering group after which shockwaves and ground heat distort. */
    readonly renderingGroupId: number;
    /** @internal */
    unregisterEmitter(emitter: HazeEmitter): void;
}

/** Initial values for the parameters of a {@link HazeEmitter}. */
export type HazeEmitterOptions = Partial<Pick<HazeEmitter, "enabled" | "strength" | "blur">>;

/** An object that distorts what is behind it. Every parameter can be changed at any time, and can be driven by a Babylon `Animation`. */
export abstract class HazeEmitter {
    /** A disabled emitter costs nothing. Default true. */
    @booleanParameter() accessor enabled = true;
    /**
     * The peak shift as a fraction of the view's height, at Babylon's default field of view, against a distant background. Heat is 0.002
     * to 0.005, and a blast 0.01 to 0.03. From 0 to 0.1. Default 0.004.
     */
    @numberParameter({ min: 0, max: 0.1, sliderMax: 0.03 }) accessor strength = 0.004;
    /** The blur radius as a fraction of the view's height, from 0 to 0.02. Default 0, which costs nothing. */
    @numberParameter({ min: 0, max: 0.02, sliderMax: 0.006 }) accessor blur = 0;

    /** The animations for `scene.beginAnimation(emitter, …)`. Default: none. */
    animations: Animation[] = [];

    /** The manager that the emitter was added to. */
    readonly masks: HazeEmitterOwner;

    #isDisposed = false;

    protected constructor(masks: HazeEmitterOwner) {
        this.masks = masks;
    }

    /** Whether {@link dispose} has been called. */
    get isDisposed(): boolean {
        return this.#isDisposed;
    }

    /** Whether its parameters give any distortion. @internal */
    get isActive(): boolean {
        return this.enabled && (this.strength > 0 || this.blur > 0);
    }

    /** Whether the Inspector shows it on the effect's page. False for an emitter that has a page of its own, or is short-lived. @internal */
    get isInspectedWithEffect(): boolean {
        return true;
    }

    /** Returns the name of the emitter's class, which identifies it in a saved scene. */
    abstract getClassName(): string;

    /** Reverts the emitter's changes to the scene. @internal */
    protected detachFromScene(): void {}

    /** Removes the emitter. Its mesh or particle system is restored to its previous state. */
    dispose(): void {
        if (this.#isDisposed) return;
        this.#isDisposed = true;
        this.masks.unregisterEmitter(this);
        this.detachFromScene();
    }
}

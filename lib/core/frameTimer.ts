import type { Scene } from "@babylonjs/core/scene.js";
import { removeObservers } from "./observers.js";

/** The time step of Babylon's animations under `useConstantAnimationDeltaTime`. */
const CONSTANT_STEP_MS = 16;
/** The longest time step. */
const MAX_STEP_MS = 1000;

/** Assigns the time of each engine frame to one render of a scene, whether the frame renders that scene once, several times or not at all. */
export class FrameTimer {
    #isInFrame = false;
    /** The duration of the engine frames that have begun since the previous step, or null if none has. */
    #pendingMs: number | null = null;
    /** The value of `performance.now()` at the previous step, or null before the first. */
    #previousStepTime: number | null = null;

    constructor(private readonly scene: Scene) {
        const engine = scene.getEngine();
        const observers = [
            engine.onBeginFrameObservable.add(() => this.#beginFrame(), undefined, true),
            engine.onEndFrameObservable.add(() => (this.#isInFrame = false), undefined, true),
        ];
        scene.onDisposeObservable.add(() => removeObservers(observers));
    }

    #beginFrame(): void {
        this.#isInFrame = true;
        // The frames before the scene's first render do not count.
        if (this.#previousStepTime === null) this.#pendingMs = null;
        this.#pendingMs = (this.#pendingMs ?? 0) + this.scene.getEngine().getDeltaTime();
    }

    /** Returns the time step of the current `scene.render()`, in milliseconds. Call it once per render. */
    consumeStepMs(): number {
        const { scene } = this;
        const engine = scene.getEngine();
        // `CreateScreenshotUsingRenderTarget` renders the scene in this state.
        if (engine.skipFrameRender && scene.activeCamera?.outputRenderTarget) return 0;

        const now = performance.now();
        const elapsedMs = now - (this.#previousStepTime ?? now);
        const pendingMs = this.#pendingMs;
        this.#previousStepTime = now;
        this.#pendingMs = null;
        if (this.#isInFrame && pendingMs === null) return 0;
        if (scene.useConstantAnimationDeltaTime) return CONSTANT_STEP_MS;

        const hasFrames = this.#isInFrame || engine.activeRenderLoops.length > 0;
        // The engine's delta time is 0 in an application that never calls `beginFrame`.
        return Math.min(hasFrames ? (pendingMs ?? 0) : engine.getDeltaTime() || elapsedMs, MAX_STEP_MS);
    }
}

import type { Scene } from "@babylonjs/core/scene.js";
// Every effect uses the clock, so this import reaches every bundle that renders one.
import "../babylon/engineExtensions.js";
import { FrameTimer } from "./frameTimer.js";
import { memoizeByOwner } from "./memoizeByOwner.js";
import { numberParameter } from "./parameters.js";
import { getSaveObservable, saveSettings } from "./saveSettings.js";
import { checkNumber, checkScene } from "./validation.js";

/** The one clock that drives every effect of a scene. It advances once per engine frame, however many cameras, views and renders that has. */
export class DistortionClock {
    static readonly #getInstance = memoizeByOwner((scene: Scene) => new DistortionClock(checkScene(scene)));

    /** Returns the clock of `scene`. */
    static For(scene: Scene): DistortionClock {
        return DistortionClock.#getInstance(scene);
    }

    /** Clock seconds per real second. 0 pauses every effect, and a negative speed runs them backward. Default 1. */
    @numberParameter({ min: -1000, max: 1000, sliderMax: 4 }) accessor speed = 1;

    #time = 0;
    #deltaTime = 0;
    #seekCount = 0;

    private constructor(scene: Scene) {
        const timer = new FrameTimer(scene);
        const advanceTime = (): void => {
            this.#deltaTime = (this.speed * timer.consumeStepMs()) / 1000;
            this.#time += this.#deltaTime;
        };
        // Inserted first, so that the application's observers read this frame's time.
        scene.onBeforeRenderObservable.add(advanceTime, undefined, true);
        getSaveObservable(scene).add((section) => {
            section.clock = { ...saveSettings(this, section), time: this.#time };
        });
    }

    /** Returns `"DistortionClock"`. */
    getClassName(): string {
        return "DistortionClock";
    }

    /** The clock's time in seconds, which starts at 0. Setting it seeks: the same time and settings always give the same frame. */
    get time(): number {
        return this.#time;
    }

    set time(seconds: number) {
        this.#time = checkNumber("time", seconds);
        this.#seekCount++;
    }

    /** The seconds that the current render added to {@link time}. It is 0 in the further renders of one engine frame. */
    get deltaTime(): number {
        return this.#deltaTime;
    }

    /** The number of times that {@link time} has been set. State that is integrated over time restarts when this changes. */
    get seeks(): number {
        return this.#seekCount;
    }
}

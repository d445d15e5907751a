import type { IVector3Like } from "@babylonjs/core/Maths/math.like.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { applyConstructorOptions, choiceParameter, numberParameter, vectorParameter } from "../../core/parameters.js";
import { checkComponents, checkNumber } from "../../core/validation.js";
import { registerEmitterSerializer } from "./emitterSerializer.js";
import { HazeEmitter, type HazeEmitterOptions, type HazeEmitterOwner } from "./hazeEmitter.js";

const DEFAULT_STRENGTH = 0.02;

/** Initial values for the parameters of a {@link Shockwave}. */
export interface ShockwaveOptions
    extends HazeEmitterOptions, Partial<Pick<Shockwave, "radius" | "duration" | "width" | "shape" | "startTime">> {}

/** A blast front that shifts the image outward and then inward. Its default `strength` is 0.02. It disposes of itself when it has ended. */
export class Shockwave extends HazeEmitter {
    /** The center, in world space. */
    @vectorParameter() accessor position = new Vector3();
    /** The final radius of the front, in world units. Default 5. */
    @numberParameter({ min: 1e-9, max: 1e9, sliderMax: 30 }) accessor radius = 5;
    /** The lifetime, in seconds on the scene's clock. Default 0.8. */
    @numberParameter({ min: 0.001, max: 1e6, sliderMax: 4 }) accessor duration = 0.8;
    /** How far the front extends to either side, as a fraction of its current radius. Default 0.25. */
    @numberParameter({ min: 0.01, max: 0.9 }) accessor width = 0.25;
    /** A `"sphere"` in the air, or a `"ring"` on level ground at the center's height. Default `"sphere"`. */
    @choiceParameter(["sphere", "ring"]) accessor shape: "sphere" | "ring" = "sphere";
    /** The time of the blast, in seconds on the scene's clock. Default: the time at which it was added. */
    @numberParameter({ min: -Infinity, max: Infinity, sliderMax: 10 }) accessor startTime = 0;

    /** @internal */
    constructor(masks: HazeEmitterOwner, position: IVector3Like, options: ShockwaveOptions) {
        super(masks);
        const { x, y, z } = checkComponents("position", position, "xyz");
        this.position.set(x, y, z);
        this.strength = DEFAULT_STRENGTH;
        this.startTime = masks.clock.time;
        applyConstructorOptions(this, options);
    }

    /** Returns `"Shockwave"`. */
    getClassName(): string {
        return "Shockwave";
    }

    /** The elapsed fraction of {@link duration}: 0 at the blast and 1 at the end. */
    get progress(): number {
        return (this.masks.clock.time - this.startTime) / this.duration;
    }

    /** @internal */
    override get isInspectedWithEffect(): boolean {
        return false;
    }
}

registerEmitterSerializer("Shockwave", {
    createEmitter(masks, options, _data, { timeOffset }) {
        const startTime = checkNumber("startTime", options.startTime as number) + timeOffset;
        return new Shockwave(masks, options.position as IVector3Like, { ...options, startTime });
    },
});

import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { DistortionClock } from "../core/distortionClock.js";
import { loadOrLogError } from "../core/savedFormat.js";
import { checkArray, checkComponents, checkNumber } from "../core/validation.js";
import { rippleRingStruct, WATER_MAX_RING_COUNT } from "./shaders/ripples.js";

/** Rings are advected in steps of this many seconds from their start, so their path does not depend on the frame rate. */
const TIME_STEP = 1 / 20;
/** A ring's radius grows with this power of its age. */
const RADIUS_TIME_EXPONENT = 0.7;
/** The peak slope of a new ring of strength 1. */
const INITIAL_AMPLITUDE = 0.8;

/** The options of `addRipple`. */
export interface RippleOptions {
    /** The factor on the slope of the rings, from 0 to 100. Default 1. */
    strength?: number;
    /** Their final radius, in world units. Default 1.5. */
    radius?: number;
    /** The seconds until they have faded out, at most 60. Default 2.5. */
    duration?: number;
}

interface Ring extends Required<RippleOptions> {
    readonly startTime: number;
    readonly origin: Vector3;
    /** The center after `stepCount` whole time steps. */
    readonly center: Vector3;
    stepCount: number;
}

/** `born` is the start time. */
type SavedRing = Pick<Vector3, "x" | "y" | "z"> & Required<RippleOptions> & { born: number };

// Scratch. Each is used within one call of one method.
const scratchVelocity = new Vector3();
const scratchMidpoint = new Vector3();
const scratchCenter = new Vector3();
const scratchUniforms = rippleRingStruct.createValues();

/** The ripple rings on one water body, which its current advects. Beyond `WATER_MAX_RING_COUNT`, a new ring replaces the oldest. */
export class RippleRings {
    /** The `waterRings` uniform, as of the last {@link updateUniformArray}. */
    readonly uniformArray = new Array<number>(4 * WATER_MAX_RING_COUNT).fill(0);

    readonly #rings: Ring[] = [];

    constructor(
        private readonly clock: DistortionClock,
        private readonly getVelocityToRef: (position: Vector3, result: Vector3) => Vector3,
    ) {}

    addRing(position: Pick<Vector3, "x" | "y" | "z">, options: RippleOptions = {}, startTime = this.clock.time): void {
        const { x, y, z } = checkComponents("position", position, "xyz");
        const { strength = 1, radius = 1.5, duration = 2.5 } = options;
        this.#rings.push({
            strength: checkNumber("strength", strength, 0, 100),
            radius: checkNumber("radius", radius, 1e-9, 1e9),
            duration: checkNumber("duration", duration, 1e-3, 60),
            startTime: checkNumber("born", startTime),
            origin: new Vector3(x, y, z),
            center: new Vector3(x, y, z),
            stepCount: 0,
        });
        if (this.#rings.length > WATER_MAX_RING_COUNT) this.#rings.shift();
    }

    /** Returns the rings that have not ended. */
    serializeRings(): SavedRing[] {
        return this.#rings
            .filter(({ startTime, duration }) => this.clock.time < startTime + duration)
            .map(({ origin: { x, y, z }, strength, radius, duration, startTime }) => ({
                x,
                y,
                z,
                strength,
                radius,
                duration,
                born: startTime,
            }));
    }

    parseRings(savedRings: unknown): void {
        loadOrLogError("a water's ripples", () => {
            for (const ring of checkArray("rings", savedRings as SavedRing[])) this.addRing(ring, ring, ring.born);
        });
    }

    /** Writes the visible rings to {@link uniformArray}, relative to the world position `anchor`, and returns their number. */
    updateUniformArray(anchor: Vector3): number {
        let count = 0;
        for (const ring of this.#rings) {
            const age = this.clock.time - ring.startTime;
            const progress = age / ring.duration;
            if (progress < 0 || progress >= 1) continue;
            const center = this.#getCenterToRef(ring, age, scratchCenter);
            const { fields } = scratchUniforms;
            fields.center.set(center.x - anchor.x, center.z - anchor.z);
            fields.radius.set(ring.radius * progress ** RADIUS_TIME_EXPONENT);
            fields.amplitude.set(INITIAL_AMPLITUDE * ring.strength * (1 - progress) ** 2);
            scratchUniforms.writeToArray(this.uniformArray, count++);
        }
        return count;
    }

    /** Advances `ring` by whole time steps, and writes its center at `age` seconds to `result`. */
    #getCenterToRef(ring: Ring, age: number, result: Vector3): Vector3 {
        const hasClockRewound = ring.stepCount * TIME_STEP > age;
        if (hasClockRewound) {
            ring.stepCount = 0;
            ring.center.copyFrom(ring.origin);
        }
        for (; (ring.stepCount + 1) * TIME_STEP <= age; ring.stepCount++) this.#advectInPlace(ring.center, TIME_STEP);
        return this.#advectInPlace(result.copyFrom(ring.center), age - ring.stepCount * TIME_STEP);
    }

    /** One step of the midpoint method. */
    #advectInPlace(position: Vector3, seconds: number): Vector3 {
        const midpoint = this.getVelocityToRef(position, scratchVelocity).scaleAndAddToRef(seconds / 2, scratchMidpoint.copyFrom(position));
        return this.getVelocityToRef(midpoint, scratchVelocity).scaleAndAddToRef(seconds, position);
    }
}

// Deterministic noise and interpolation for procedural landscapes.
import { Clamp, Lerp } from "@babylonjs/core/Maths/math.scalar.functions.js";

export type Rgb = readonly [red: number, green: number, blue: number];
export type Point3 = readonly [x: number, y: number, z: number];

/** Returns a pseudorandom number in [0, 1) for a pair of integers. */
export function hashIntegers(x: number, y: number): number {
    let bits = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y + 0x9e37, 0x165667b1);
    bits = Math.imul(bits ^ (bits >>> 15), 0x2c1b3c6d);
    bits = Math.imul(bits ^ (bits >>> 13), 0x297a2d39);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/** Hermite interpolation from 0, where `value` is `from`, to 1, where it is `to`. Unlike in GLSL, `from` may exceed `to`. */
export function smoothStep(from: number, to: number, value: number): number {
    const fraction = Clamp((value - from) / (to - from), 0, 1);
    return fraction * fraction * (3 - 2 * fraction);
}

/** Fractal value noise in [0, 1). The first octave's cells are one unit wide. It tiles at `period`, which must be a power of two. */
export function sampleNoise(x: number, y: number, octaves = 4, period = 1024): number {
    let sum = 0;
    for (let octave = 0, frequency = 1; octave < octaves; octave++, frequency *= 2) {
        const left = Math.floor(x * frequency);
        const bottom = Math.floor(y * frequency);
        const weightX = smoothStep(0, 1, x * frequency - left);
        const wrapMask = period * frequency - 1;
        const bottomValue = Lerp(
            hashIntegers(left & wrapMask, bottom & wrapMask),
            hashIntegers((left + 1) & wrapMask, bottom & wrapMask),
            weightX,
        );
        const topValue = Lerp(
            hashIntegers(left & wrapMask, (bottom + 1) & wrapMask),
            hashIntegers((left + 1) & wrapMask, (bottom + 1) & wrapMask),
            weightX,
        );
        sum += Lerp(bottomValue, topValue, smoothStep(0, 1, y * frequency - bottom)) / frequency;
    }
    return sum / (2 - 2 ** (1 - octaves));
}

export const lerpColor = (from: Rgb, to: Rgb, fraction: number): Rgb => [
    Lerp(from[0], to[0], fraction),
    Lerp(from[1], to[1], fraction),
    Lerp(from[2], to[2], fraction),
];

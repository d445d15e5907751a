// Babylon does not record the unit of a scene. Internal lengths that have no parameter are specified in meters, and converted with an
// estimate of the world units per meter. Each estimate is derived from lengths that the app sets, divided by their defaults.
import { Clamp } from "@babylonjs/core/Maths/math.scalar.functions.js";

/** An estimate within this many decades of a power of ten, a factor of 2.5, is rounded to it. */
const ROUNDING_RANGE_DECADES = 0.4;

// Babylon's defaults for `minZ` and `maxZ`.
const DEFAULT_MIN_Z = 1;
const DEFAULT_MAX_Z = 10_000;

/**
 * Combines three estimates of the world units per meter. Their median ignores one that the app has tuned for appearance. It is rounded to
 * a nearby power of ten, with a ramp between two powers, so that the result is continuous while a parameter is animated.
 */
export function estimateUnitsPerMeter(first: number, second: number, third: number): number {
    const exponent = Math.log10(Clamp(third, Math.min(first, second), Math.max(first, second)));
    const lowerExponent = Math.floor(exponent);
    return 10 ** (lowerExponent + Clamp((exponent - lowerExponent - ROUNDING_RANGE_DECADES) / (1 - 2 * ROUNDING_RANGE_DECADES)));
}

/** Returns the geometric mean of a camera's clip distances relative to Babylon's defaults. An infinite or negative one is left out. */
export function getClipRangeScale({ minZ, maxZ }: { readonly minZ: number; readonly maxZ: number }): number {
    const nearScale = minZ / DEFAULT_MIN_Z;
    const farScale = maxZ < Infinity ? Math.abs(maxZ) / DEFAULT_MAX_Z : 0;
    return nearScale > 0 ? Math.sqrt(nearScale * (farScale || nearScale)) : farScale || 1;
}

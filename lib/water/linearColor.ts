import type { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { Vec3Field } from "../rendering/uniformStruct.js";
import { WATER_DISPLAY_GAMMA } from "./shaders/shading.js";

/** Converts one channel from gamma space. A negative value counts as 0. */
export function convertToLinear(channel: number): number {
    return Math.max(channel, 0) ** WATER_DISPLAY_GAMMA;
}

/** Sets `field` to a gamma-space `color` in linear space, times `scale`. */
export function setLinearColor(field: Vec3Field, { r, g, b }: Color3, scale = 1): void {
    field.set(scale * convertToLinear(r), scale * convertToLinear(g), scale * convertToLinear(b));
}

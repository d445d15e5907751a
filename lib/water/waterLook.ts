import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { Constructor, Mixin } from "../core/mixin.js";
import { colorParameter, numberParameter } from "../core/parameters.js";
import { estimateUnitsPerMeter } from "../core/worldScale.js";

// In meters.
const DEFAULT_RIPPLE_SIZE = 4;
const DEFAULT_SHORE_FADE = 0.04;
const DEFAULT_FOAM_DEPTH = 0.25;

/** The parameters that every kind of water has. Colors are in gamma space, as a color picker shows them. */
export interface WaterLook {
    /** The factor on the field's velocity. Default 1. */
    speed: number;
    /** The seconds until a layer of the pattern restarts. A longer cycle cross-fades more slowly, and stretches more in bends. Default 1.4. */
    cycle: number;
    /** The width of one tile of the pattern, in world units. The longest ripples are a third of it. Default 4. */
    rippleSize: number;
    /** The factor on the slope of the ripples in flowing water. Default 0.5. */
    rippleStrength: number;
    /** The fraction of {@link rippleStrength} that still water has. Default 0.3. */
    calm: number;
    /** The factor on the shift of what is seen through the ripples. Default 1. */
    refraction: number;
    /** The tint of the bed in shallow water. Default (0.55, 0.85, 0.82). */
    shallowColor: Color3;
    /** The color of water that is too deep to see through. Default (0.04, 0.25, 0.29). */
    deepColor: Color3;
    /** The depth at which {@link deepColor} has mostly replaced the bed, in world units. Default 2. */
    clarity: number;
    /** The depth over which the water fades in at its edge, in world units. Default 0.04. */
    shoreFade: number;
    /** The factor on the foam at shores, on slopes and in the field's foam channel. Default 1. */
    foam: number;
    /** The depth down to which a shore or a rock has foam, in world units. Default 0.25. */
    foamDepth: number;
    /** The fraction of the whole surface that foam covers, from 0 to 1. Default 0. */
    foamCover: number;
    /** The color of foam, scum or crust. Default (0.95, 0.97, 0.98). */
    foamColor: Color3;
    /** Blends the foam from a soft pattern, at 0, to hard-edged plates, at 1. Default 0. */
    crust: number;
    /** The intensity of the light that the liquid emits between its plates, as a factor on {@link glowColor}. Default 0. */
    glow: number;
    /** The color of that light where it is hottest. It reddens as it cools. Default (1, 0.66, 0.18). */
    glowColor: Color3;
    /** The contrast of the caustics on the bed, from 0 to 2.5. Default 0.6. */
    caustics: number;
    /** The weight of screen-space reflections, from 0 to 1. Above 0 the whole view is copied. Default 0 for a material, and 1 for a level. */
    screenReflections: number;
    /** The color of the sky that is reflected where there is no environment texture. Default (0.55, 0.72, 0.92). */
    skyColor: Color3;
}

/** Any of the parameters of {@link WaterLook}. */
export type WaterSettings = Partial<WaterLook>;

/** Estimates the world units per meter from a water's lengths. One that is 0 is left out. */
export function estimateWaterUnitsPerMeter({ rippleSize, shoreFade, foamDepth }: WaterLook): number {
    const rippleScale = rippleSize / DEFAULT_RIPPLE_SIZE;
    return estimateUnitsPerMeter(rippleScale, shoreFade / DEFAULT_SHORE_FADE || rippleScale, foamDepth / DEFAULT_FOAM_DEPTH || rippleScale);
}

export function withWaterLook<Base extends Constructor>(baseClass: Base): Mixin<Base, WaterLook> {
    class WaterLookMixin extends (baseClass as Constructor) implements WaterLook {
        @numberParameter({ min: -1000, max: 1000, sliderMax: 4 }) accessor speed = 1;
        @numberParameter({ min: 0.05, max: 600, sliderMax: 10 }) accessor cycle = 1.4;
        @numberParameter({ min: 1e-9, max: 1e9, sliderMax: 20 }) accessor rippleSize = DEFAULT_RIPPLE_SIZE;
        @numberParameter({ min: 0, max: 10, sliderMax: 2 }) accessor rippleStrength = 0.5;
        @numberParameter({ min: 0, max: 1 }) accessor calm = 0.3;
        @numberParameter({ min: 0, max: 100, sliderMax: 3 }) accessor refraction = 1;
        @colorParameter() accessor shallowColor = new Color3(0.55, 0.85, 0.82);
        @colorParameter() accessor deepColor = new Color3(0.04, 0.25, 0.29);
        @numberParameter({ min: 1e-9, max: 1e9, sliderMax: 20 }) accessor clarity = 2;
        @numberParameter({ min: 0, max: 1e9, sliderMax: 1 }) accessor shoreFade = DEFAULT_SHORE_FADE;
        @numberParameter({ min: 0, max: 10, sliderMax: 2 }) accessor foam = 1;
        @numberParameter({ min: 0, max: 1e9, sliderMax: 2 }) accessor foamDepth = DEFAULT_FOAM_DEPTH;
        @numberParameter({ min: 0, max: 1 }) accessor foamCover = 0;
        @colorParameter() accessor foamColor = new Color3(0.95, 0.97, 0.98);
        @numberParameter({ min: 0, max: 1 }) accessor crust = 0;
        @numberParameter({ min: 0, max: 1000, sliderMax: 20 }) accessor glow = 0;
        @colorParameter() accessor glowColor = new Color3(1, 0.66, 0.18);
        @numberParameter({ min: 0, max: 2.5 }) accessor caustics = 0.6;
        @numberParameter({ min: 0, max: 1 }) accessor screenReflections = 0;
        @colorParameter() accessor skyColor = new Color3(0.55, 0.72, 0.92);
    }
    return WaterLookMixin as unknown as Mixin<Base, WaterLook>;
}

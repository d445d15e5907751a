import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { applyOptions, getParameters } from "../core/parameters.js";
import { withWaterLook, type WaterSettings } from "./waterLook.js";

/** The parameters that depend on the scene, not on the kind of liquid. */
const SCENE_PARAMETERS = ["speed", "screenReflections", "skyColor"];

class DefaultWaterLook extends withWaterLook(class {}) {}

/** Completes `settings` with the defaults, so that assigning one preset over another leaves nothing of the first. */
function createPreset(settings: WaterSettings): Readonly<WaterSettings> {
    const values = new DefaultWaterLook();
    applyOptions(values, settings);
    const names = getParameters(values).flatMap(({ name }) => (SCENE_PARAMETERS.includes(name) ? [] : name));
    return Object.freeze(Object.fromEntries(names.map((name): [string, unknown] => [name, Reflect.get(values, name)])));
}

/** Settings to spread into the options of a water, or to give it later with `Object.assign`. They assume that a world unit is a meter. */
export const WaterPresets = {
    /** The default: clear, green-blue and flowing. */
    river: createPreset({}),
    /** Very clear and calm, with strong caustics and no foam. */
    pool: createPreset({
        rippleSize: 5,
        rippleStrength: 0.35,
        calm: 0.6,
        cycle: 2.5,
        shallowColor: new Color3(0.3, 0.82, 0.95),
        deepColor: new Color3(0.05, 0.45, 0.62),
        clarity: 6,
        foam: 0,
        caustics: 1,
    }),
    /** Turbid and slow, with patches of algae. */
    swamp: createPreset({
        rippleStrength: 0.25,
        calm: 0.25,
        cycle: 8,
        shallowColor: new Color3(0.7, 0.62, 0.3),
        deepColor: new Color3(0.17, 0.19, 0.08),
        clarity: 0.45,
        foamDepth: 0.5,
        foamCover: 0.25,
        foamColor: new Color3(0.36, 0.46, 0.14),
        caustics: 0,
    }),
    /** White water, for falls and rapids. */
    waterfall: createPreset({
        rippleSize: 3,
        rippleStrength: 0.8,
        cycle: 0.7,
        deepColor: new Color3(0.2, 0.45, 0.5),
        clarity: 1,
        foamDepth: 0.5,
        foamCover: 0.2,
        caustics: 0,
    }),
    /** Opaque, with dark plates that glow at their cracks and close up along the banks. */
    lava: createPreset({
        rippleSize: 7,
        rippleStrength: 0.9,
        calm: 1,
        cycle: 9,
        refraction: 0,
        shallowColor: new Color3(0.5, 0.1, 0),
        deepColor: new Color3(0.2, 0.03, 0),
        clarity: 0.01,
        shoreFade: 0.01,
        foam: 0.4,
        foamDepth: 0.6,
        foamCover: 0.56,
        foamColor: new Color3(0.21, 0.17, 0.16),
        crust: 1,
        glow: 4,
        caustics: 0,
    }),
} as const;

import type { GroundHeatOptions } from "./emitters/groundHeat.js";
import type { MeshEmitterOptions } from "./emitters/meshEmitter.js";
import type { ShockwaveOptions } from "./emitters/shockwave.js";

/** Starting points for emitters, in meters and seconds. Spread one into your own options: `{ ...HazePresets.jet, strength: 0.01 }`. */
export const HazePresets = {
    /** For a mesh or particles over a fire. */
    campfire: { strength: 0.009, noiseSize: 0.2, riseSpeed: 1.6, churn: 1.5, softness: 0.5 },
    /** For a cylinder or a cone whose Y axis points away from the nozzle. */
    jet: { strength: 0.011, blur: 0.004, noiseSize: 0.35, riseSpeed: 0, axialSpeed: 18, churn: 5, softness: 0.6 },
    /** For `addGroundHeat`. */
    desert: { strength: 0.003, noiseSize: 0.6, riseSpeed: 1, churn: 1.2, height: 5, distance: 70, mirageAngle: 0.026 },
    /** For `addShockwave`. */
    blast: { strength: 0.028, blur: 0.001, radius: 9, duration: 0.9, width: 0.22 },
    /** For a character or any other mesh. Animate `reveal` to uncloak it. */
    cloak: { strength: 0.035, refraction: 0.85, softness: 0.04, noiseSize: 0.25, riseSpeed: 0.3, churn: 0.5, useVertexColors: false },
} as const satisfies Record<string, MeshEmitterOptions | GroundHeatOptions | ShockwaveOptions>;

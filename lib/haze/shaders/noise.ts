import type { ShaderChunk } from "../../rendering/shaderChunk.js";
import { UniformStruct } from "../../rendering/uniformStruct.js";
import emitterGlsl from "./emitterNoise.glsl";
import emitterWgsl from "./emitterNoise.wgsl";
import { maskFragmentChunk } from "./mask.js";
import noiseGlsl from "./noise.glsl";
import noiseWgsl from "./noise.wgsl";

/** The coarsest octave is 2 to this power times as large as the finest. */
const HAZE_MAX_OCTAVE = 8;

/** The volume's z is offset by these multiples of x and y, so that a flat emitter does not show the same tile twice. */
export const HAZE_NOISE_SHEAR = [0.375, 0.125] as const;

/** The volume's bytes encode values from minus this to plus this. */
export const HAZE_NOISE_RANGE = 1.5;

/** The distance after which every octave repeats, in tiles of the finest one. The shear is in eighths, hence the factor. */
export const HAZE_NOISE_PERIOD = 8 * 2 ** HAZE_MAX_OCTAVE;

/** With `USER_NOISE` defined, `hazeNoiseTexture` is the emitter's 2D `noiseTexture`. Otherwise it is the noise volume. */
export const hazeNoiseChunk: ShaderChunk = {
    dependencies: [
        { condition: "defined(USER_NOISE)", textures: { hazeNoiseTexture: "2d" } },
        { condition: "!defined(USER_NOISE)", textures: { hazeNoiseTexture: "3d" } },
    ],
    constants: { HAZE_MAX_OCTAVE, HAZE_NOISE_SHEAR, HAZE_NOISE_RANGE },
    glsl: noiseGlsl,
    wgsl: noiseWgsl,
};

/** `Turbulence` sets it. */
export const turbulenceStruct = new UniformStruct("Turbulence", {
    /** The noise coordinates, in tiles, of the point that the shader's positions are relative to. */
    origin: "vec3",
    tilesPerUnit: "float",
    /** The cosine and the sine of the angle that blends the volume's two vector fields. */
    churnRotation: "vec2",
});

/** `TurbulentEmitter` sets it. */
export const emitterStruct = new UniformStruct("Emitter", {
    /** The peak shift and the blur radius, in view heights. */
    maxShift: "float",
    blurRadius: "float",
    /** Where a world unit covers fewer view heights than this, the finest octave would alias or fold the image. */
    minViewHeightsPerUnit: "float",
});

export const emitterNoiseChunk: ShaderChunk = {
    dependencies: [maskFragmentChunk, hazeNoiseChunk, turbulenceStruct.chunk, emitterStruct.chunk],
    glsl: emitterGlsl,
    wgsl: emitterWgsl,
};

import { flowFieldChunk, flowParametersStruct, flowTextureChunk } from "../../flow/shaders/flowField.js";
import { twoPhaseBlendChunk } from "../../flow/shaders/twoPhaseBlend.js";
import type { ShaderChunk } from "../../rendering/shaderChunk.js";
import { UniformStruct } from "../../rendering/uniformStruct.js";
import glsl from "./ripples.glsl";
import wgsl from "./ripples.wgsl";

/** The largest number of ripple rings that one water body shows at a time. */
export const WATER_MAX_RING_COUNT = 32;

/** The number of tiles after which both octaves and the phase noise repeat. The anchor's position in the pattern is wrapped at it. */
export const WATER_PATTERN_PERIOD = 16;

/** `WaterBody` sets it. The last three fields are the parameters of the same names. */
export const waterRipplesStruct = new UniformStruct("WaterRipples", {
    /** The anchor's position in the pattern, in tiles. */
    patternOrigin: "vec3",
    tilesPerUnit: "float",
    /** Converts the constants that are in meters to world units. */
    unitsPerMeter: "float",
    ringCount: "float",
    rippleStrength: "float",
    calm: "float",
    refraction: "float",
});

/** `WaterBody` sets it. Colors are linear. */
export const waterFoamStruct = new UniformStruct("WaterFoam", {
    color: "vec3",
    /** `glowColor` times `glow`. */
    emission: "vec3",
    /** The parameter `foam`. */
    gain: "float",
    /** 1 divided by `foamDepth`. */
    inverseDepth: "float",
    /** The parameter `foamCover`. */
    baseCoverage: "float",
    crust: "float",
});

/** One element of `waterRings`. `RippleRings` sets it. */
export const rippleRingStruct = new UniformStruct("RippleRing", {
    /** The x and z of the center, relative to the anchor. */
    center: "vec2",
    radius: "float",
    /** The peak slope. */
    amplitude: "float",
});

/** With `WATER_PLAIN` defined, crust, glow and screen reflections are compiled out. */
export const waterRipplesChunk: ShaderChunk = {
    dependencies: [
        flowParametersStruct.chunk,
        flowTextureChunk,
        flowFieldChunk,
        twoPhaseBlendChunk,
        waterRipplesStruct.chunk,
        waterFoamStruct.chunk,
        rippleRingStruct.unpackChunk,
    ],
    constants: { WATER_MAX_RING_COUNT },
    uniformArrays: { waterRings: WATER_MAX_RING_COUNT },
    textures: { waterPatternTexture: "2d" },
    glsl,
    wgsl,
};

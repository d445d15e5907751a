// The shader functions that only node material blocks use.
import { flowSampleChunk } from "../../flow/shaders/flowField.js";
import { MAX_WAVE_NUMBER } from "../../haze/noiseVolume.js";
import { emitterNoiseChunk, hazeNoiseChunk, turbulenceStruct } from "../../haze/shaders/noise.js";
import type { ShaderChunk } from "../../rendering/shaderChunk.js";
import { refractionChunk } from "../../rendering/shaders/refraction.js";
import outputGlsl from "./distortionOutput.glsl";
import outputWgsl from "./distortionOutput.wgsl";
import flowGlsl from "./flowBlock.glsl";
import flowWgsl from "./flowBlock.wgsl";
import hazeGlsl from "./heatHazeBlock.glsl";
import hazeWgsl from "./heatHazeBlock.wgsl";
import refractionGlsl from "./sceneRefraction.glsl";
import refractionWgsl from "./sceneRefraction.wgsl";

/** The fewest pixels that the shortest wave of `HeatHazeBlock` spans before a coarser octave replaces it. */
const MIN_PIXELS_PER_WAVE = 4;

export const flowBlockChunk: ShaderChunk = { dependencies: [flowSampleChunk], glsl: flowGlsl, wgsl: flowWgsl };

export const heatHazeBlockChunk: ShaderChunk = {
    dependencies: [hazeNoiseChunk, turbulenceStruct.unpackChunk],
    constants: { HAZE_MAX_TILES_PER_PIXEL: 1 / (MIN_PIXELS_PER_WAVE * MAX_WAVE_NUMBER) },
    glsl: hazeGlsl,
    wgsl: hazeWgsl,
};

export const distortionOutputChunk: ShaderChunk = { dependencies: [emitterNoiseChunk], glsl: outputGlsl, wgsl: outputWgsl };

export const sceneRefractionChunk: ShaderChunk = { dependencies: [refractionChunk], glsl: refractionGlsl, wgsl: refractionWgsl };

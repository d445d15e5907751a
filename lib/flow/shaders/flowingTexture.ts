import type { ShaderChunk } from "../../rendering/shaderChunk.js";
import { UniformStruct } from "../../rendering/uniformStruct.js";
import { flowSampleChunk } from "./flowField.js";
import glsl from "./flowingTexture.glsl";
import wgsl from "./flowingTexture.wgsl";

/** How one texture is sampled when it flows. `setFlowTextureMode` sets it. */
export const flowTextureModeStruct = new UniformStruct("FlowTextureMode", {
    /** 1 divided by the speed below which the texture fades to its static form. With 0 it does not flow. */
    inverseStillSpeed: "float",
    /** 1 for u or v if the sampler clamps that coordinate, otherwise 0. */
    clampedAxes: "vec2",
    hasMipmaps: "bool",
});

export const flowingTextureChunk: ShaderChunk = { dependencies: [flowSampleChunk, flowTextureModeStruct.unpackChunk], glsl, wgsl };

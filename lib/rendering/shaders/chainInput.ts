import { registerShaderProgram, type ShaderChunk } from "../shaderChunk.js";
import { UniformStruct } from "../uniformStruct.js";
import glsl from "./chainInput.glsl";
import wgsl from "./chainInput.wgsl";
import passThroughGlsl from "./passThrough.fragment.glsl";
import passThroughWgsl from "./passThrough.fragment.wgsl";
import { quadVaryingsChunk } from "./screenQuad.js";

/** Where the scene lies in the input texture of a post-process. `ChainStrategy` sets it. */
export const chainInputStruct = new UniformStruct("ChainInput", {
    /** The corners of the camera's viewport, from 0 to 1 across the input. */
    minCorner: "vec2",
    maxCorner: "vec2",
    /** Whether the first row of the texture is its top row. */
    isTopDown: "bool",
});

export const chainInputChunk: ShaderChunk = { dependencies: [quadVaryingsChunk, chainInputStruct.chunk], glsl, wgsl };

/** The post-process's own shader. It copies the input in a frame whose effect was drawn before the chain ran. */
export const passThroughProgram = registerShaderProgram("distortionPassThrough", {
    fragment: { dependencies: [chainInputChunk], textures: { textureSampler: "2d" }, glsl: passThroughGlsl, wgsl: passThroughWgsl },
});

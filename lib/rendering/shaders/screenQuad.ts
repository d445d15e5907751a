import type { ShaderChunk } from "../shaderChunk.js";
import { UniformStruct } from "../uniformStruct.js";
import glsl from "./screenQuad.vertex.glsl";
import wgsl from "./screenQuad.vertex.wgsl";

/** The bottom left and the top right corner of the quad, from 0 to 1 across the viewport. */
export const quadRectStruct = new UniformStruct("QuadRect", { minCorner: "vec2", maxCorner: "vec2" });

/** `vUV` is the position in the viewport, from 0 to 1. Babylon's post-process vertex shader uses the same name. */
export const quadVaryingsChunk: ShaderChunk = { varyings: { vUV: "vec2" } };

export const screenQuadVertexChunk: ShaderChunk = {
    dependencies: [quadRectStruct.chunk, quadVaryingsChunk],
    attributes: { position: "vec2" },
    glsl,
    wgsl,
};

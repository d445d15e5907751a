import type { ShaderChunk } from "../shaderChunk.js";
import { framebufferColorChunk } from "./framebuffer.js";
import glsl from "./refraction.glsl";
import wgsl from "./refraction.wgsl";

/** The largest shift of a refractive surface, in view heights. The framebuffer copy is padded by it. */
export const MAX_REFRACTION_SHIFT = 0.04;

export const refractionChunk: ShaderChunk = { dependencies: [framebufferColorChunk], constants: { MAX_REFRACTION_SHIFT }, glsl, wgsl };

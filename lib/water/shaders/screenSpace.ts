// The parts of the water's shading that read the framebuffer copy.
import { FLOW_PERIOD } from "../../flow/shaders/twoPhaseBlend.js";
import type { ShaderChunk } from "../../rendering/shaderChunk.js";
import { framebufferGatherChunk } from "../../rendering/shaders/framebuffer.js";
import { refractionChunk } from "../../rendering/shaders/refraction.js";
import { UniformStruct } from "../../rendering/uniformStruct.js";
import bedGlsl from "./bed.glsl";
import bedWgsl from "./bed.wgsl";
import reflectionGlsl from "./reflection.glsl";
import reflectionWgsl from "./reflection.wgsl";
import { waterShadingChunk } from "./shading.js";

/** The camera's rays per pixel, and other terms that are the same for every fragment. `WaterShadingUniforms` sets it. */
export const waterViewStruct = new UniformStruct("WaterView", {
    /** The change of a ray per pixel to the right and per pixel up, at view depth 1. */
    pixelStepRight: "vec3",
    pixelStepUp: "vec3",
    /** The offset of the ray of pixel (0, 0) from the view axis, at view depth 1. */
    originOffset: "vec3",
    /** 1 divided by the squared length of each step. */
    inverseStepLengthsSquared: "vec2",
    /** Converts the dot products of a slope with the two steps to a shift in view heights, per world unit of water at view depth 1. */
    refractionScale: "vec2",
    /** Texels of the caustics pattern per pixel, at view depth 1. */
    causticsTexelsPerPixel: "float",
    /** With a perspective camera, a depth-buffer value d has the inverse view depth `inverseDepthScale·d + inverseDepthBias`. */
    inverseDepthScale: "float",
    inverseDepthBias: "float",
});

const bedChunk: ShaderChunk = {
    dependencies: [waterShadingChunk, refractionChunk, framebufferGatherChunk, waterViewStruct.chunk],
    constants: { FLOW_PERIOD },
    glsl: bedGlsl,
    wgsl: bedWgsl,
};

export const waterScreenSpaceChunk: ShaderChunk = { dependencies: [bedChunk], glsl: reflectionGlsl, wgsl: reflectionWgsl };

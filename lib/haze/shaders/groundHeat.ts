import { registerShaderProgram } from "../../rendering/shaderChunk.js";
import { screenQuadVertexChunk } from "../../rendering/shaders/screenQuad.js";
import { UniformStruct } from "../../rendering/uniformStruct.js";
import glsl from "./groundHeat.fragment.glsl";
import wgsl from "./groundHeat.fragment.wgsl";
import { emitterNoiseChunk } from "./noise.js";

/** The fraction of the layer's `distance` within which there is no distortion. */
export const UNDISTORTED_FRACTION = 0.15;

/** Noise moves the edge of a mirage by up to this fraction of its angle, which divides it into patches. */
export const MIRAGE_EDGE_NOISE = 0.4;

/** `GroundHeat` sets it. Lengths are in world units. */
export const groundLayerStruct = new UniformStruct("GroundLayer", {
    /** The height of the eye above the ground. */
    eyeHeight: "float",
    thickness: "float",
    /** The distance at which the distortion approaches its full strength. */
    saturationDistance: "float",
    /** In radians. */
    mirageAngle: "float",
});

export const groundHeatProgram = registerShaderProgram("hazeGroundHeat", {
    vertex: screenQuadVertexChunk,
    fragment: {
        dependencies: [emitterNoiseChunk, groundLayerStruct.chunk],
        constants: { UNDISTORTED_FRACTION, MIRAGE_EDGE_NOISE },
        uniforms: { eyeRelativeViewProjection: "mat4" },
        glsl,
        wgsl,
    },
});

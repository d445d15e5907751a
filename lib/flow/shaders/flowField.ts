import type { ShaderChunk } from "../../rendering/shaderChunk.js";
import { UniformStruct } from "../../rendering/uniformStruct.js";
import fieldGlsl from "./flowField.glsl";
import fieldWgsl from "./flowField.wgsl";
import sampleGlsl from "./flowSample.glsl";
import sampleWgsl from "./flowSample.wgsl";
import { twoPhaseBlendChunk } from "./twoPhaseBlend.js";

/** The distance after which the phase noise repeats, in meters. The anchor is wrapped at it. */
export const FLOW_NOISE_PERIOD = 64;

export const FLOW_TEXTURE_NAME = "flowFieldTexture";

/** What a shader needs to follow a flow field. `FlowBinding` sets it. Positions in those shaders are relative to an anchor at the camera. */
export const flowParametersStruct = new UniformStruct("FlowParameters", {
    /** The anchor in the shader's world space, which a floating origin shifts. */
    anchor: "vec3",
    /** The anchor's world position in meters, modulo `FLOW_NOISE_PERIOD`. */
    wrappedAnchor: "vec3",
    /** Converts a position to the space of the phase noise. */
    metersPerUnit: "float",
    /** The scale and the offset from a position's x and z to the UVs of a field with bounds. */
    boundsScale: "vec2",
    boundsOffset: "vec2",
    hasBounds: "bool",
    /** It takes effect where `FLOW_GLTF_UVS` is defined. */
    flipsVOnGltfMeshes: "bool",
    /** In cycles. */
    phase: "float",
    /** The duration of a cycle, in seconds. */
    cycle: "float",
    /** The factor on the field's velocity. */
    speed: "float",
});

export const flowTextureChunk: ShaderChunk = { textures: { [FLOW_TEXTURE_NAME]: "2d" } };

/** It takes no derivatives, so a vertex shader can include it. */
export const flowFieldChunk: ShaderChunk = {
    dependencies: [flowParametersStruct.unpackChunk],
    constants: { FLOW_NOISE_FREQUENCY: (2 * Math.PI) / FLOW_NOISE_PERIOD },
    glsl: fieldGlsl,
    wgsl: fieldWgsl,
};

export const flowSampleChunk: ShaderChunk = { dependencies: [twoPhaseBlendChunk, flowFieldChunk], glsl: sampleGlsl, wgsl: sampleWgsl };

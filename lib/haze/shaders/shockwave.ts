import { registerShaderProgram, type ShaderChunk } from "../../rendering/shaderChunk.js";
import { maskFragmentChunk } from "./mask.js";
import fragmentGlsl from "./shockwave.fragment.glsl";
import fragmentWgsl from "./shockwave.fragment.wgsl";
import vertexGlsl from "./shockwave.vertex.glsl";
import vertexWgsl from "./shockwave.vertex.wgsl";

/** One instance for each shockwave, interleaved in this order. */
export const SHOCKWAVE_INSTANCE_ATTRIBUTES = {
    /** The corners of its quad, from 0 to 1 across the viewport. */
    minCorner: "vec2",
    maxCorner: "vec2",
    /** Relative to the eye. */
    center: "vec3",
    /** The radius of the front and half of its width, in world units. */
    radius: "float",
    halfWidth: "float",
    /** In view heights. */
    maxShift: "float",
    blurRadius: "float",
    /** 1 for a ring on the ground, 0 for a sphere. */
    isRing: "float",
} as const;

const varyingsChunk: ShaderChunk = {
    varyings: { vCenter: "vec3", vRadius: "float", vHalfWidth: "float", vMaxShift: "float", vBlurRadius: "float", vIsRing: "float" },
};

export const shockwaveProgram = registerShaderProgram("hazeShockwave", {
    vertex: {
        dependencies: [varyingsChunk],
        attributes: { position: "vec2", ...SHOCKWAVE_INSTANCE_ATTRIBUTES },
        glsl: vertexGlsl,
        wgsl: vertexWgsl,
    },
    fragment: { dependencies: [varyingsChunk, maskFragmentChunk], glsl: fragmentGlsl, wgsl: fragmentWgsl },
});

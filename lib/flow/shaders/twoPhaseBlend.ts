import type { ShaderChunk } from "../../rendering/shaderChunk.js";
import glsl from "./twoPhaseBlend.glsl";
import wgsl from "./twoPhaseBlend.wgsl";

/** The offset by which a layer moves to another part of the texture in each cycle, in tiles. Both components are multiples of 1/16. */
export const FLOW_LAYER_JUMP = [0.4375, 0.1875] as const;

/** The number of cycles after which the jumps repeat. A phase is wrapped at it. */
export const FLOW_PERIOD = 16;

/** Offsets that decorrelate the layers, in tiles. The third layer's is relative to the first. */
export const FLOW_SECOND_LAYER_OFFSET = [0.28, 0.41] as const;
export const FLOW_THIRD_LAYER_OFFSET = [0.63, 0.23] as const;

export const twoPhaseBlendChunk: ShaderChunk = {
    constants: { FLOW_LAYER_JUMP, FLOW_SECOND_LAYER_OFFSET, FLOW_THIRD_LAYER_OFFSET },
    glsl,
    wgsl,
};

import { registerScreenEffectProgram } from "../../rendering/shaders/screenEffect.js";
import { quadRectStruct } from "../../rendering/shaders/screenQuad.js";
import { UniformStruct } from "../../rendering/uniformStruct.js";
import { maskEncodingChunk } from "./mask.js";
import glsl from "./warp.glsl";
import wgsl from "./warp.wgsl";

/** `HeatHazeEffect` sets it. */
export const warpStruct = new UniformStruct("Warp", {
    /** The viewport's height in pixels, times the effect's `intensity`. */
    pixelsPerViewHeight: "float",
    /** In pixels. */
    maxShift: "float",
    maxBlurRadius: "float",
    chromaticFringe: "float",
});

/** Its defines are `BLUR`, `CHROMATIC_FRINGE` and `DEBUG`. */
export const warpProgram = registerScreenEffectProgram("heatHaze", {
    dependencies: [maskEncodingChunk, warpStruct.chunk, { condition: "defined(DEBUG)", dependencies: [quadRectStruct.chunk] }],
    textures: { hazeMaskTexture: "2d" },
    glsl,
    wgsl,
});

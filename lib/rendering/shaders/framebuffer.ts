// Reading the framebuffer copy. `FramebufferCopy` binds these inputs.
import type { ShaderChunk } from "../shaderChunk.js";
import { UniformStruct } from "../uniformStruct.js";
import colorGlsl from "./framebufferColor.glsl";
import colorWgsl from "./framebufferColor.wgsl";
import depthGlsl from "./framebufferDepth.glsl";
import depthWgsl from "./framebufferDepth.wgsl";
import gatherGlsl from "./framebufferGather.glsl";
import gatherWgsl from "./framebufferGather.wgsl";

export const framebufferStruct = new UniformStruct("Framebuffer", {
    /** The bottom left corner and the size of the viewport, in pixels. */
    viewportOrigin: "vec2",
    viewportSize: "vec2",
    /** A depth-buffer value d is the view depth `(numeratorScale·d + numeratorBias) / (denominatorScale·d + denominatorBias)`. */
    depthNumeratorScale: "float",
    depthNumeratorBias: "float",
    depthDenominatorScale: "float",
    depthDenominatorBias: "float",
    /** The size of one texel of the copy, in UV units. */
    texelSize: "vec2",
    /** A pixel's y is at the texture row `y·rowScale + rowOffset`. */
    rowScale: "float",
    rowOffset: "float",
    /** -1 for a reverse depth buffer, otherwise 1. Multiplied by it, a nearer depth-buffer value is smaller. */
    depthSign: "float",
    /** `log2(maxZ + 1)` for a logarithmic depth buffer, otherwise 0. */
    logDepthScale: "float",
    /** 1 if the copy holds a single depth sample of each multisampled pixel, otherwise 0. */
    depthSearchRadius: "float",
});

export const framebufferDepthChunk: ShaderChunk = {
    dependencies: [framebufferStruct.chunk],
    textures: { framebufferDepthTexture: "2dUnsampled" },
    glsl: depthGlsl,
    wgsl: depthWgsl,
};

export const framebufferColorChunk: ShaderChunk = {
    dependencies: [framebufferDepthChunk],
    textures: { framebufferColorTexture: "2d" },
    glsl: colorGlsl,
    wgsl: colorWgsl,
};

export const framebufferGatherChunk: ShaderChunk = { dependencies: [framebufferDepthChunk], glsl: gatherGlsl, wgsl: gatherWgsl };

import { registerShaderProgram, type ShaderChunk, type ShaderProgram } from "../shaderChunk.js";
import { chainInputChunk } from "./chainInput.js";
import { framebufferColorChunk, framebufferGatherChunk } from "./framebuffer.js";
import mainGlsl from "./screenEffect.fragment.glsl";
import mainWgsl from "./screenEffect.fragment.wgsl";
import { quadVaryingsChunk, screenQuadVertexChunk } from "./screenQuad.js";
import unchangedGlsl from "./unchangedPixel.glsl";
import unchangedWgsl from "./unchangedPixel.wgsl";

/** With this define, a screen effect fills the next target of a post-process chain. Without it, it redraws rectangles in place. */
export const FULL_SCREEN_DEFINE = "#define FULL_SCREEN";

const preambleChunk: ShaderChunk = {
    dependencies: [
        quadVaryingsChunk,
        framebufferColorChunk,
        framebufferGatherChunk,
        { condition: "defined(FULL_SCREEN)", dependencies: [chainInputChunk] },
    ],
    glsl: unchangedGlsl,
    wgsl: unchangedWgsl,
};

/**
 * Registers the shader of a screen effect, which serves every host. `effectChunk` must define `vec4 computeEffectColor(vec2 pixel)`. It may
 * call the framebuffer functions, and return `keepPixelUnchanged()`.
 */
export function registerScreenEffectProgram(name: string, effectChunk: ShaderChunk): ShaderProgram {
    return registerShaderProgram(name, {
        vertex: screenQuadVertexChunk,
        fragment: { dependencies: [preambleChunk, effectChunk], glsl: mainGlsl, wgsl: mainWgsl },
    });
}

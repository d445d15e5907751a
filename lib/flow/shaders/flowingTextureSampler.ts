import type { ShaderChunk } from "../../rendering/shaderChunk.js";
import { flowingTextureChunk } from "./flowingTexture.js";

const FUNCTION_NAME = "sampleFlowingTexture";

/**
 * Returns a copy of `sampleFlowingTexture` for one texture, whose name ends in `suffix`. WebGPU's compatibility mode allows 16 pairs of a
 * texture and a sampler, and counts every texture that is passed to a function with every sampler that is: four textures would use them all.
 */
export function createFlowingTextureSampler(suffix: string): { functionName: string; chunk: ShaderChunk } {
    const functionName = `${FUNCTION_NAME}_${suffix}`;
    const { dependencies, glsl, wgsl } = flowingTextureChunk;
    const chunk = { dependencies, glsl: glsl!.replace(FUNCTION_NAME, functionName), wgsl: wgsl!.replace(FUNCTION_NAME, functionName) };
    return { functionName, chunk };
}

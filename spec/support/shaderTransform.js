// The jest transform for .glsl and .wgsl files.
import { hash } from "node:crypto";
import compileShaderModule, { SHADER_CACHE_KEY } from "../../scripts/shaderModule.js";

export default {
    process: (source) => ({ code: compileShaderModule(source) }),
    getCacheKey: (source) => hash("sha256", source + SHADER_CACHE_KEY),
};

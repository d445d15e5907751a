// Turns a .glsl or .wgsl file into an ES module whose default export is the shader's text. The build, the tests and the benchmark all use it.
import { readFile } from "node:fs/promises";
import { createGlobalNameMap, minifyShader, stripComments } from "./shaderMinifier.js";

/** READABLE_SHADERS=1 keeps the source's names, for debugging. */
const GLOBAL_NAMES = process.env.READABLE_SHADERS ? null : createGlobalNameMap();

/** The module of a shader file depends on this value as well as on the file. */
export const SHADER_CACHE_KEY = JSON.stringify(GLOBAL_NAMES && [...GLOBAL_NAMES.keys()]);

/** Returns the module's code. This function is also a webpack loader. */
export default function compileShaderModule(source) {
    return `export default ${JSON.stringify(GLOBAL_NAMES ? minifyShader(source, GLOBAL_NAMES) : stripComments(source))};\n`;
}

export const SHADER_FILE_PATTERN = /\.(glsl|wgsl)$/;

export const esbuildShaderPlugin = {
    name: "shader-module",
    setup(bundler) {
        bundler.onLoad({ filter: SHADER_FILE_PATTERN }, async ({ path }) => ({
            contents: compileShaderModule(await readFile(path, "utf8")),
        }));
    },
};

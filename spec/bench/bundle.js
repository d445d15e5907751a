import { readFileSync } from "node:fs";
import { build } from "esbuild";
import { esbuildShaderPlugin } from "../../scripts/shaderModule.js";
import ts from "typescript";

// Compiles the library with TypeScript, as the published build does.
const typescriptPlugin = {
    name: "typescript",
    setup(bundler) {
        const compilerOptions = { target: "es2022", module: "es2022", experimentalDecorators: true };
        bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => ({ contents: ts.transpile(readFileSync(path, "utf8"), compilerOptions) }));
    },
};

export const bundleBenchmark = (entryPoint, outfile, options) =>
    build({
        entryPoints: [entryPoint],
        outfile,
        bundle: true,
        target: "es2022",
        logLevel: "error",
        plugins: [typescriptPlugin, esbuildShaderPlugin],
        ...options,
    });

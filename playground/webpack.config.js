import { join } from "node:path";
import HtmlPlugin from "html-webpack-plugin";
import MinimizerPlugin from "minimizer-webpack-plugin";
import { createSourceRules } from "../webpack.config.js";

export default {
    context: import.meta.dirname,
    entry: "./main.ts",
    resolve: { extensionAlias: { ".js": [".ts", ".js"] }, alias: { "babylon-distortion": join(import.meta.dirname, "../lib/index.ts") } },
    module: { rules: createSourceRules(join(import.meta.dirname, "tsconfig.json")) },
    plugins: [new HtmlPlugin({ template: "index.html" })],
    // The bundle includes much of Babylon, which esbuild minifies many times faster than the default minimizer.
    optimization: { minimizer: [new MinimizerPlugin({ minify: MinimizerPlugin.esbuildMinify, parallel: false })] },
    output: { path: join(import.meta.dirname, "../.cache/site"), clean: true },
    devServer: { host: "localhost", static: false },
    performance: false,
    stats: "errors-warnings",
};

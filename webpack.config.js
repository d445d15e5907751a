// The UMD build. scripts/buildModules.js builds the ES modules.
import { join } from "node:path";
import webpack from "webpack";
import { LicenseNoticesPlugin, NOTICES_FILE_NAME } from "./scripts/licenseNoticesPlugin.js";
import { SHADER_FILE_PATTERN } from "./scripts/shaderModule.js";

const BABYLON_EXTERNAL = { root: "BABYLON", commonjs: "babylonjs", commonjs2: "babylonjs", amd: "babylonjs" };

/** Returns the module rules for TypeScript and shader files. They do not check types: `npm run typecheck` does. */
export const createSourceRules = (tsconfigPath, compilerOptions = {}) => [
    { test: /\.ts$/, loader: "ts-loader", options: { configFile: tsconfigPath, compilerOptions, transpileOnly: true } },
    { test: SHADER_FILE_PATTERN, loader: join(import.meta.dirname, "scripts/shaderModule.js") },
];

export default {
    mode: "production",
    context: import.meta.dirname,
    entry: "./lib/index.ts",
    // Resolving a symbolic link to node_modules would write the link's target into the source map.
    resolve: { extensionAlias: { ".js": [".ts", ".js"] }, symlinks: false },
    module: { rules: createSourceRules(join(import.meta.dirname, "tsconfig.json"), { sourceMap: true }) },
    externals: async ({ request }) => (request.startsWith("@babylonjs/core") ? BABYLON_EXTERNAL : undefined),
    devtool: "source-map",
    optimization: {
        minimize: {
            javascript: {
                // Stack traces show class names, and a page may not have the source map.
                keep_classnames: true,
                // ASCII output is decoded correctly whatever character set a page declares.
                format: { ascii_only: true },
            },
        },
    },
    plugins: [
        new LicenseNoticesPlugin(),
        new webpack.BannerPlugin({
            banner: `babylon-distortion, MIT license. For the licenses of the bundled packages, see ${NOTICES_FILE_NAME}`,
            // After the minimizer, which would remove the banner, and before the source map, which must count its line.
            stage: webpack.Compilation.PROCESS_ASSETS_STAGE_DEV_TOOLING - 1,
        }),
    ],
    output: {
        path: join(import.meta.dirname, "dist/umd"),
        filename: "babylon-distortion.js",
        library: { name: "BABYLONDISTORTION", type: "umd" },
        globalObject: "globalThis",
        asyncChunks: false,
        clean: true,
    },
    performance: false,
    stats: "errors-warnings",
};

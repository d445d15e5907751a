// Measures what the built package adds to an app's download, in bytes: bundled by webpack for production and gzipped, without Babylon.
//
//   node scripts/size.js [APP_DIRECTORY]    prints JSON for the package that "babylon-distortion" resolves to in that directory
import { mkdtempDisposableSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import webpack from "webpack";

const appDirectory = resolve(process.argv[2] ?? ".");
const entryPoint = createRequire(join(appDirectory, "app.js")).resolve("babylon-distortion");

/**
 * Bundles `export ${exportClause} from "babylon-distortion"`. `initialBytes` counts the chunks that load with the app, and `lazyBytes`
 * those of the image codecs, which load on first use. `directories` lists the directories of lib/ that have a module in the bundle.
 */
async function measureBundle(exportClause) {
    using outputDirectory = mkdtempDisposableSync(join(tmpdir(), "distortion-size-"));
    const stats = await promisify(webpack)({
        mode: "production",
        context: appDirectory,
        entry: `data:text/javascript,${encodeURIComponent(`export ${exportClause} from ${JSON.stringify(entryPoint)}`)}`,
        externals: async ({ request }) => (request.startsWith("@babylonjs/") ? "var BABYLON" : undefined),
        output: { path: outputDirectory.path, library: { name: "library", type: "var" } },
        performance: false,
    });
    if (stats.hasErrors() || stats.hasWarnings()) throw new Error(stats.toString("errors-warnings"));

    const { chunks, chunkGraph } = stats.compilation;
    const sizes = { initialBytes: 0, lazyBytes: 0 };
    const directories = new Set();
    for (const chunk of chunks) {
        for (const file of chunk.files) {
            const { length } = gzipSync(readFileSync(join(outputDirectory.path, file)), { level: 9 });
            sizes[chunk.canBeInitial() ? "initialBytes" : "lazyBytes"] += length;
        }
        // A concatenated module lists its source modules in `modules`.
        for (const { resource } of chunkGraph.getChunkModules(chunk).flatMap((module) => module.modules ?? module)) {
            const directory = resource?.match(/dist[\\/]esm[\\/](\w+)[\\/]/)?.[1];
            if (directory) directories.add(directory);
        }
    }
    return { ...sizes, directories: [...directories].sort() };
}

const hazeOnly = await measureBundle("{ HazePresets, HeatHazePostProcess }");
const wholeLibrary = await measureBundle("*");
console.log(JSON.stringify({ hazeOnly, wholeLibrary }, null, 2));

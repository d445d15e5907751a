// Bundles many small apps at once, each with tree shaking and its own copy of Babylon, and serves them to one browser.
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { build } from "esbuild";
import { encode } from "fast-png";
import { launchBrowser } from "../../scripts/browser.js";
import { esbuildShaderPlugin } from "../../scripts/shaderModule.js";
import { startStaticServer } from "../../scripts/staticServer.js";
import { BACKENDS } from "../support/page.js";
import { useTemporaryDirectory, withPage } from "./support.js";

/** Writes an opaque PNG whose pixels are `getColor(column, row) => [red, green, blue]`. */
export function writePng(path, size, getColor) {
    const pixels = Array.from({ length: size * size }, (_, index) => getColor(index % size, Math.floor(index / size)));
    writeFileSync(path, encode({ width: size, height: size, channels: 3, data: Uint8Array.from(pixels.flat()) }));
}

export const getCheckerColor = (column, row) => (((column >> 1) + (row >> 1)) % 2 ? [255, 240, 200] : [60, 20, 0]);

/** Returns `{ directory, browser, server }` for `withPage`. The last two exist from the first `beforeAll` of the calling file. */
export function useSite() {
    const site = { directory: useTemporaryDirectory() };
    beforeAll(async () => {
        [site.browser, site.server] = await Promise.all([launchBrowser(), startStaticServer(site.directory)]);
    });
    afterAll(async () => {
        await site.browser?.close();
        site.server?.close();
    });
    return site;
}

/**
 * Bundles `modules[name]` to the ES module `<name>.js` in `outputDirectory`, for each of `entryNames`. `modules` maps names to TypeScript
 * source text, which resolves relative paths from the repository's root, and imports another of them as `virtual:<name>`.
 */
export async function bundleApps(outputDirectory, modules, entryNames = Object.keys(modules)) {
    const virtualModules = {
        name: "virtual-modules",
        setup(bundler) {
            bundler.onResolve({ filter: /^virtual:/ }, ({ path }) => ({ path: path.slice("virtual:".length), namespace: "virtual" }));
            bundler.onLoad({ filter: /./, namespace: "virtual" }, ({ path }) => ({
                contents: modules[path],
                loader: "ts",
                resolveDir: resolve("."),
            }));
        },
    };
    await build({
        entryPoints: Object.fromEntries(entryNames.map((name) => [name, `virtual:${name}`])),
        outdir: outputDirectory,
        bundle: true,
        format: "esm",
        target: "es2022",
        minifyWhitespace: true,
        alias: { "babylon-distortion": "./lib/index.ts" },
        plugins: [virtualModules, esbuildShaderPlugin],
        logLevel: "silent",
        logOverride: { "import-is-undefined": "error" },
    });
}

/** Loads the bundle `name` into a new page, and resolves with the result of its global `runApp(backend)` for each back end. */
export const runOnBackends = (site, name) =>
    withPage(site, "/blank", async (page) => {
        // After an error the scene may never become ready. Closing the page ends the wait, and `withPage` reports the error.
        page.on("console", (message) => message.type() === "error" && page.close());
        page.on("pageerror", () => page.close());
        await page.evaluate(`import("/${name}.js").then(() => {})`);
        const results = [];
        for (const backend of BACKENDS) results.push(await page.evaluate(`runApp("${backend}")`));
        return results;
    });

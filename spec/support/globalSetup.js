// Bundles the scripts that rendering tests load into their pages: Babylon, the library and the test harness, each as a global.
import { existsSync, readFileSync } from "node:fs";
import { build } from "esbuild";
import { esbuildShaderPlugin } from "../../scripts/shaderModule.js";
import { findOrInstallBrowser, findOrInstallFirefox } from "../../scripts/browser.js";

const { version } = JSON.parse(readFileSync("node_modules/@babylonjs/core/package.json", "utf8"));
export const BABYLON_BUNDLE = `.cache/babylon-${version}.js`;

const babylonAsGlobal = {
    name: "babylon-as-global",
    setup(bundler) {
        bundler.onResolve({ filter: /^@babylonjs\/core/ }, () => ({ path: "BABYLON", namespace: "global" }));
        bundler.onLoad({ filter: /./, namespace: "global" }, () => ({ contents: "module.exports = BABYLON" }));
    },
};

export default async function globalSetup() {
    process.env.CHROME_PATH = findOrInstallBrowser();
    await findOrInstallFirefox();
    const scriptOptions = { bundle: true, format: "iife", target: "es2022", logLevel: "error" };
    if (!existsSync(BABYLON_BUNDLE)) {
        const stdin = { contents: 'import * as all from "@babylonjs/core"; globalThis.BABYLON = { ...all };', resolveDir: "." };
        await build({ ...scriptOptions, stdin, outfile: BABYLON_BUNDLE, minifyWhitespace: true, ignoreAnnotations: true });
    }
    const projectOptions = { ...scriptOptions, plugins: [babylonAsGlobal, esbuildShaderPlugin] };
    await build({ ...projectOptions, entryPoints: ["lib/index.ts"], globalName: "BABYLONDISTORTION", outfile: ".cache/library.js" });
    await build({
        ...projectOptions,
        entryPoints: ["spec/support/testHarness/index.js"],
        globalName: "testHarness",
        outfile: ".cache/testHarness.js",
    });
    process.env.BABYLON_BUNDLE = BABYLON_BUNDLE;
}

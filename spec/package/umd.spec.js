// Tests the UMD build, and the snippets that load it, in pages that have Babylon only as the `BABYLON` global.
import { cpSync, globSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { launchBrowser } from "../../scripts/browser.js";
import { startStaticServer } from "../../scripts/staticServer.js";
import { BACKENDS } from "../support/page.js";
import { listCodeBlocks } from "./codeBlocks.js";
import { readJson, runDevTool, useTemporaryDirectory, withPage, writeFiles } from "./support.js";

const BABYLON_PACKAGES = ["babylonjs-oldest", "babylonjs-newest"];
const LIBRARY_PATH = "/umd/babylon-distortion.js";
const manifest = readJson("package.json");
const siteDirectory = useTemporaryDirectory();
const host = {};

beforeAll(async () => {
    await runDevTool(".", "webpack/bin/webpack.js", "--output-path", join(siteDirectory, "umd"));
    for (const name of BABYLON_PACKAGES) cpSync(`node_modules/${name}/babylon.js`, join(siteDirectory, `${name}.js`));
    cpSync(".cache/testHarness.js", join(siteDirectory, "testHarness.js"));
    [host.browser, host.server] = await Promise.all([launchBrowser(), startStaticServer(siteDirectory)]);
});
afterAll(async () => {
    await host.browser?.close();
    host.server?.close();
});

/** Loads `scriptUrls` into a blank page, and resolves with the result of `pageFunction(argument)` there. */
const evaluateWithScripts = (scriptUrls, pageFunction, argument) =>
    withPage(host, "/blank", async (page) => {
        for (const url of scriptUrls) await page.addScriptTag({ url });
        return page.evaluate(pageFunction, argument);
    });

/** Returns the names of the values, as opposed to types, that lib/ imports from Babylon. */
function listBabylonImports() {
    return globSync("lib/**/*.ts")
        .flatMap((file) => ts.createSourceFile(file, readFileSync(file, "utf8"), ts.ScriptTarget.Latest).statements)
        .filter(
            (node) => ts.isImportDeclaration(node) && node.moduleSpecifier.text.startsWith("@babylonjs/") && !node.importClause?.isTypeOnly,
        )
        .flatMap((node) => node.importClause?.namedBindings.elements ?? [])
        .filter((element) => !element.isTypeOnly)
        .map((element) => (element.propertyName ?? element.name).text);
}

test.each(BABYLON_PACKAGES)("every value imported from Babylon is defined on the global of %s", async (babylonPackage) => {
    const importedNames = listBabylonImports();
    expect(importedNames).toContain("PostProcess");
    const findMissingNames = (names) => names.filter((name) => BABYLON[name] === undefined);
    expect(await evaluateWithScripts([`/${babylonPackage}.js`, LIBRARY_PATH], findMissingNames, importedNames)).toEqual([]);
});

test("the script is ASCII, and the notices file has the license of each bundled package", () => {
    expect(readFileSync(join(siteDirectory, LIBRARY_PATH)).findIndex((byte) => byte >= 128)).toBe(-1);
    const notices = readFileSync(join(siteDirectory, "umd/THIRD-PARTY-NOTICES.txt"), "utf8");
    for (const name of Object.keys(manifest.dependencies)) expect(notices).toMatch(new RegExp(`^${name} \\d.*\\n\\n\\S`, "m"));
});

test.each(listCodeBlocks("html"))("the page at $location defines the library's global", async ({ code }) => {
    cpSync(join(siteDirectory, "babylonjs-newest.js"), join(siteDirectory, "umd/babylon.js"));
    writeFiles(siteDirectory, { "umd/index.html": `<!doctype html><link rel="icon" href="data:,">${code}` });
    const isSubclass = () => BABYLONDISTORTION.HeatHazePostProcess.prototype instanceof BABYLON.PostProcess;
    expect(await withPage(host, "/umd/", (page) => page.evaluate(isSubclass))).toBe(true);
});

describe("errors name real classes", () => {
    const scriptUrls = ["/babylonjs-newest.js", LIBRARY_PATH];

    // A user's minifier renames classes too, so a message must not depend on the names that this build keeps.
    test("in messages, for Babylon's classes and the library's", async () => {
        const descriptions = await evaluateWithScripts(scriptUrls, () => {
            const library = BABYLONDISTORTION;
            for (const exported of Object.values(library)) Object.defineProperty(exported, "name", { value: "e" });
            const scene = new BABYLON.Scene(new BABYLON.NullEngine());
            const flow = library.CreateFlowField(scene, () => [1, 0], { size: 2, bounds: { minX: 0, minZ: 0, maxX: 1, maxZ: 1 } });
            const clock = library.DistortionClock.For(scene);
            const values = [
                ...[scene, new BABYLON.Vector2(), new Float32Array(), Promise.resolve(), BABYLON.Vector3],
                ...[flow, clock, new library.FlowStroke(flow), new library.FlowDrifters(flow)],
                new library.ParticleCurrent(new BABYLON.ParticleSystem("mist", 1, scene), flow),
            ];
            return values.map((value) => {
                try {
                    clock.time = value;
                    return "accepted";
                } catch (error) {
                    return error.message.replace(/.* but is /, "");
                }
            });
        });
        const babylonAndBuiltIn = ["Scene", "Vector2", "Float32Array", "Promise", "function"];
        const libraryClasses = ["FlowField", "DistortionClock", "FlowStroke", "FlowDrifters", "ParticleCurrent"];
        expect(descriptions).toEqual([...babylonAndBuiltIn, ...libraryClasses].map((name) => `a ${name}.`));
    });

    test("in stack traces", async () => {
        const { stack, renamedClasses } = await evaluateWithScripts(scriptUrls, () => {
            const classes = Object.entries(BABYLONDISTORTION).filter(([, exported]) => String(exported).startsWith("class"));
            const renamedClasses = classes.filter(([name, exported]) => exported.name !== name).map(([name]) => name);
            try {
                new BABYLONDISTORTION.MaskRenderTargetManager(null);
            } catch ({ stack }) {
                return { stack, renamedClasses };
            }
        });
        expect(renamedClasses).toEqual([]);
        expect(stack).toContain("at new MaskRenderTargetManager");
    });
});

/**
 * Runs a snippet twice, as pressing the Playground's Run button again does. Returns the fraction of pixels that differ between two frames
 * of the second run: at the same clock time, and at different times.
 */
async function runSnippetTwice({ code, backend }) {
    const canvas = document.body.appendChild(Object.assign(document.createElement("canvas"), { width: 320, height: 240 }));
    const engine = (window.engine = backend === "webgpu" ? new BABYLON.WebGPUEngine(canvas) : new BABYLON.Engine(canvas));
    await engine.initAsync?.();
    const { createScene } = await import(URL.createObjectURL(new Blob([code], { type: "text/javascript" })));
    let scene;

    async function renderFrame() {
        await new Promise(requestAnimationFrame);
        engine.beginFrame();
        scene.render();
        engine.endFrame();
    }

    async function captureFrame(time) {
        Object.assign(BABYLONDISTORTION.DistortionClock.For(scene), { speed: 0, time });
        await scene.whenReadyAsync();
        await globalThis.renderUntilReady(engine, renderFrame);
        // The canvas is readable only in the task that rendered to it.
        await renderFrame();
        const context = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
        context.drawImage(canvas, 0, 0);
        return context.getImageData(0, 0, canvas.width, canvas.height);
    }

    let firstFrame;
    for (let runIndex = 0; runIndex < 2; runIndex++) {
        scene?.dispose();
        scene = await createScene();
        firstFrame = await captureFrame(0.1);
    }
    const [repeatedFrame, laterFrame] = [await captureFrame(0.1), await captureFrame(0.4)];
    return {
        fractionAtSameTime: testHarness.diffImages(firstFrame, repeatedFrame).fraction,
        fractionAtLaterTime: testHarness.diffImages(firstFrame, laterFrame, { tolerance: 6 }).fraction,
    };
}

describe.each(readdirSync("playground/snippets"))("the snippet %s", (fileName) => {
    const source = readFileSync(`playground/snippets/${fileName}`, "utf8");
    const publishedUrl = `https://unpkg.com/${manifest.name}@${manifest.version.replace(/\.\d+$/, "")}`;

    // Each back end is paired with one end of the supported version range. Each run of the snippet loads the library again.
    test.each(BACKENDS.map((backend, index) => [backend, BABYLON_PACKAGES[index]]))(
        "animates on %s with %s when run twice",
        async (backend, babylonPackage) => {
            expect(source).toContain(`const LIBRARY_URL = "${publishedUrl}";`);
            const code = source.replace(publishedUrl, host.server.origin + LIBRARY_PATH);
            const scriptUrls = [`/${babylonPackage}.js`, "/testHarness.js"];
            const { fractionAtSameTime, fractionAtLaterTime } = await evaluateWithScripts(scriptUrls, runSnippetTwice, { code, backend });
            expect(fractionAtSameTime).toBe(0);
            expect(fractionAtLaterTime).toBeGreaterThan(0.01);
        },
    );
});

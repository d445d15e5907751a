// Compiles and runs the TypeScript samples of the README and the docs. Each is bundled on its own, with tree shaking.
import { cpSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { CreateFlowField, FlowUvBlock } from "../../lib/index.js";
import { createNullScene } from "../support/unit.js";
import { bundleApps, getCheckerColor, runOnBackends, useSite, writePng } from "./appBundles.js";
import { listCodeBlocks, parseCodeBlocks, SAMPLE_GLOBALS, wrapSample } from "./codeBlocks.js";
import { readJson, runDevTool, useTemporaryDirectory, writeFiles } from "./support.js";

const VISIBLE_EFFECT_PATTERN =
    /new (FlowWaterMaterial|FlowmapPlugin|FlowmapWaterPostProcess|FlowTextureBlock)\(|masks\.add[A-Z]|ParseFromFileAsync|LoadSceneAsync/;
const samples = listCodeBlocks("ts");

test("every code block is in a language that a test runs", () => {
    // package.spec.js covers the shell commands and the JavaScript, and umd.spec.js the HTML.
    const otherBlocks = listCodeBlocks().filter(({ language }) => !["ts", "sh", "js", "html"].includes(language));
    expect(otherBlocks.map(({ location }) => location)).toEqual([]);
    expect(samples.length).toBeGreaterThan(25);
});

test("code blocks are found in every kind of fence", () => {
    const markdown = ["- Item", "  ```ts title", "  a;", "  ```", "> ~~~", "> b;", "> ~~~", "```inline```", "````md", "```", "````"];
    expect(parseCodeBlocks(markdown.join("\n"))).toEqual([
        { language: "ts", code: "a;\n", lineNumber: 3 },
        { language: "", code: "b;\n", lineNumber: 6 },
        { language: "md", code: "```\n", lineNumber: 10 },
    ]);
    expect(() => parseCodeBlocks("```ts\na;")).toThrow("line 2 has no closing fence");
});

const projectDirectory = useTemporaryDirectory();

test("every sample compiles", async () => {
    symlinkSync(resolve("node_modules"), join(projectDirectory, "node_modules"), "junction");
    // Leading blank lines make the line number of a compiler error equal to that in the Markdown file.
    const sourceFiles = samples.map(({ markdownPath, code, lineNumber }) => [
        `${markdownPath}.${lineNumber}.ts`,
        `${"\n".repeat(lineNumber - 1)}${code}export {};`,
    ]);
    writeFiles(projectDirectory, {
        ...Object.fromEntries(sourceFiles),
        "globals.d.ts": SAMPLE_GLOBALS,
        "tsconfig.json": {
            extends: resolve("tsconfig.json"),
            compilerOptions: { noEmit: true, rootDir: resolve("/"), paths: { "babylon-distortion": [resolve("lib/index.ts")] } },
            include: [".", resolve("lib/shaderModules.d.ts")],
        },
    });
    await runDevTool(projectDirectory, "typescript/bin/tsc");
});

/** Returns the name of the export of hosts/sampleFixtures.js that creates a value of `type`. */
const getFactoryName = (type) => (type === "() => boolean" ? "createPredicate" : `create${type.replace("[]", "Array")}`);

/** Returns the modules of the app `name`, for `bundleApps`. */
function createAppModules(name, code) {
    const { moduleCode, declarations } = wrapSample(code);
    const factories = declarations.map(({ name, type }) => `${name}: fixtures.${getFactoryName(type)}`);
    const entryCode = `
        import { runSampleApp } from "./spec/package/hosts/sampleApp.js";
        import * as fixtures from "./spec/package/hosts/sampleFixtures.js";
        import runSample from "virtual:${name}.sample";
        globalThis.runApp = (backend) => runSampleApp(runSample, { ${factories} }, backend);`;
    return { [name]: entryCode, [`${name}.sample`]: moduleCode };
}

/** Returns a saved node material whose color depends on a `FlowUvBlock`. */
function serializeFlowGraph() {
    const { scene } = createNullScene();
    const material = new NodeMaterial("river", scene);
    material.setToDefault();
    const [output] = material._fragmentOutputNodes;
    output.rgba.connectedPoint.disconnectFrom(output.rgba);
    Object.assign(new FlowUvBlock(), { flow: CreateFlowField(scene, () => [1, 0], { size: 2 }) }).weight.connectTo(output.rgb);
    return material.serialize();
}

/** Writes the files that the samples and their fixtures load. Any other request gets a 404, which fails the sample. */
function writeSampleFiles(directory) {
    const sampleImages = samples.flatMap(({ code }) => code.match(/(?<=")[\w-]+\.png(?=")/g) ?? []);
    for (const fileName of new Set([...sampleImages, "floor.png", "albedo.png", "sprite.png"])) {
        writePng(join(directory, fileName), 16, fileName.includes("flow") ? (column) => [230, 100 + 4 * column, 0] : getCheckerColor);
    }
    const savedScene = readJson("spec/fixtures/format-2.babylon");
    // A particle system without a texture never becomes ready.
    for (const system of savedScene.particleSystems) system.textureName = "sprite.png";
    cpSync("node_modules/@babylonjs/havok/lib/esm/HavokPhysics.wasm", join(directory, "HavokPhysics.wasm"));
    writeFiles(directory, {
        "level.babylon": savedScene,
        "river.json": serializeFlowGraph(),
        // spec/render/nodeEditor.spec.js tests the real editor.
        "nodeEditor.js": `globalThis.NODEEDITOR = { NodeEditor: { Show() {
            if (!localStorage.getItem("FlowTextureCustom")) console.error("The editor was opened before the blocks were added.");
        } } };`,
    });
}

describe("in a browser, on both back ends", () => {
    const site = useSite();
    beforeAll(() => writeSampleFiles(site.directory));
    let appCount = 0;

    /** Resolves with the number of animated pixels on each back end. */
    async function runSample(code) {
        const name = `app${appCount++}`;
        await bundleApps(site.directory, createAppModules(name, code), [name]);
        return runOnBackends(site, name);
    }

    test.each(samples)("$location runs, and any effect that it creates animates", async ({ code }) => {
        const pixelCounts = await runSample(code);
        if (VISIBLE_EFFECT_PATTERN.test(code) && !code.includes(".dispose()")) expect(Math.min(...pixelCounts)).toBeGreaterThan(10);
    });

    test.each([
        ["throws in a frame", "scene.onBeforeRenderObservable.add(() => { throw new Error('deliberate'); });"],
        ["logs a warning", "console.warn('deliberate');"],
    ])("a sample that %s fails", (_, code) => expect(runSample(code)).rejects.toThrow("deliberate"));
});

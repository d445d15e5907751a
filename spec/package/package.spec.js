// Tests the package as a user installs it: from a tarball or a git URL, by npm, outside the repository.
import { cpSync, existsSync, globSync, mkdtempSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { launchBrowser } from "../../scripts/browser.js";
import { startStaticServer } from "../../scripts/staticServer.js";
import { BACKENDS } from "../support/page.js";
import { listCodeBlocks, parseCommands, readCodeBlocks, SAMPLE_GLOBALS } from "./codeBlocks.js";
import { readJson, runCommand, runDevTool, runNode, useTemporaryDirectory, withPage, writeFiles } from "./support.js";

const INSTALL_TIMEOUT_MS = 10 * 60_000;
const NPM_OPTIONS = ["--prefer-offline", "--no-audit", "--no-fund"];
const temporaryDirectory = useTemporaryDirectory();
const repositoryCopy = join(temporaryDirectory, "repository");
const appDirectory = join(temporaryDirectory, "app");
const installedPackage = join(appDirectory, "node_modules/babylon-distortion");
let tarballPath;

const getInstalledVersion = (packageName) => readJson(`node_modules/${packageName}/package.json`).version;

async function installPackages(projectDirectory, ...npmArguments) {
    writeFiles(projectDirectory, { "package.json": { private: true, type: "module" } });
    await runCommand(projectDirectory, "npm", "install", ...NPM_OPTIONS, ...npmArguments);
}

// `npm pack` runs the build, so it runs in a copy of the working tree.
beforeAll(async () => {
    const { stdout } = await runCommand(".", "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
    for (const file of stdout.split("\0").filter(existsSync)) cpSync(file, join(repositoryCopy, file));
    const runGit = (...args) => runCommand(repositoryCopy, "git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", ...args);
    await runGit("init");
    await runGit("add", ".");
    await runGit("commit", "--no-gpg-sign", "--no-verify", "-m", "Snapshot");
    symlinkSync(resolve("node_modules"), join(repositoryCopy, "node_modules"), "junction");
    await runCommand(repositoryCopy, "npm", "pack", "--pack-destination", temporaryDirectory);
    tarballPath = join(temporaryDirectory, globSync("*.tgz", { cwd: temporaryDirectory })[0]);
    await installPackages(appDirectory, tarballPath, `@babylonjs/core@${getInstalledVersion("@babylonjs/core")}`);
}, INSTALL_TIMEOUT_MS);

/** Renders one frame of haze on NullEngine, without a DOM. */
const HEADLESS_SCRIPT = `
    import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
    import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
    import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
    import { Scene } from "@babylonjs/core/scene.js";
    import { HeatHazePostProcess } from "babylon-distortion";
    const scene = new Scene(new NullEngine());
    const haze = new HeatHazePostProcess("haze", new FreeCamera("camera", new Vector3(0, 0, -10), scene));
    haze.masks.addShockwave(Vector3.Zero(), { startTime: -0.2 });
    scene.render();
    console.log(typeof document, haze.activeMode);
    scene.getEngine().dispose();`;

async function expectToRunInNode(projectDirectory) {
    writeFiles(projectDirectory, { "headless.js": HEADLESS_SCRIPT });
    const { stdout, stderr } = await runNode(projectDirectory, "headless.js");
    expect(stdout).toMatch(/^undefined region$/m);
    expect(stderr).toBe("");
}

describe("the shell commands in the README and the docs", () => {
    const [tarballSteps, gitSteps] = readCodeBlocks("README.md", "sh").map(parseCommands);
    const [jestSteps] = readCodeBlocks("docs/testing.md", "sh").map(parseCommands);
    const getNpmDirectory = (npmMajor) => join(temporaryDirectory, `npm${npmMajor}`);

    beforeAll(async () => {
        for (const npmMajor of [11, 12]) await installPackages(getNpmDirectory(npmMajor), `npm@${npmMajor}`);
    }, INSTALL_TIMEOUT_MS);

    /** Runs `commands` in a new project that contains the tarball. Resolves with its `projectDirectory` and the last `stderr`. */
    async function runInNewProject(commands, { npmMajor, babylonPackage }) {
        const projectDirectory = mkdtempSync(join(temporaryDirectory, "project-"));
        const testFiles = listCodeBlocks("js").map(({ code }, index) => [`sample${index}.test.js`, code]);
        writeFiles(projectDirectory, { "package.json": { private: true, type: "module" }, ...Object.fromEntries(testFiles) });
        cpSync(tarballPath, join(projectDirectory, basename(tarballPath)));
        const replacements = {
            "git+REPOSITORY_URL": `git+${pathToFileURL(repositoryCopy)}`,
            "@babylonjs/core": `@babylonjs/core@${getInstalledVersion(babylonPackage)}`,
            jest: `jest@${getInstalledVersion("jest")}`,
        };
        const npmPath = join(getNpmDirectory(npmMajor), "node_modules/npm/bin/npm-cli.js");
        const nodeArgumentsByProgram = { node: [], npm: [npmPath, ...NPM_OPTIONS] };
        let output;
        for (const command of commands) {
            const [program, ...args] = command.split(/ +/).map((word) => replacements[word] ?? word);
            output = await runNode(projectDirectory, ...nodeArgumentsByProgram[program], ...args);
        }
        return { projectDirectory, stderr: output.stderr };
    }

    test(
        "install the tarball with npm 11 and the oldest supported Babylon, and the jest samples pass",
        async () => {
            const options = { npmMajor: 11, babylonPackage: "babylonjs-oldest" };
            const { projectDirectory, stderr } = await runInNewProject([...tarballSteps, ...jestSteps], options);
            const sampleCount = listCodeBlocks("js").length;
            expect(stripVTControlCharacters(stderr)).toContain(`Test Suites: ${sampleCount} passed, ${sampleCount} total`);
            await expectToRunInNode(projectDirectory);
        },
        INSTALL_TIMEOUT_MS,
    );

    // A git install fetches every development dependency and builds, which takes minutes. It runs only with the stricter npm.
    test.each([
        ["the tarball", tarballSteps],
        ["a git URL", gitSteps],
    ])(
        "install %s with npm 12",
        async (_, steps) => {
            const { projectDirectory } = await runInNewProject(steps, { npmMajor: 12, babylonPackage: "@babylonjs/core" });
            await expectToRunInNode(projectDirectory);
            expect(readdirSync(join(projectDirectory, "node_modules/babylon-distortion/dist/umd"))).toContain("babylon-distortion.js");
        },
        INSTALL_TIMEOUT_MS,
    );

    test("are otherwise scripts of this repository", () => {
        const { scripts } = readJson("package.json");
        const isScript = (command) => Object.hasOwn(scripts, command.match(/^npm (?:run )?([\w:-]+)( -- [\w -]+)?$/)?.[1]);
        const executedCommands = [...tarballSteps, ...gitSteps, ...jestSteps];
        const commands = listCodeBlocks("sh").flatMap(parseCommands);
        expect(commands.filter((command) => !executedCommands.includes(command) && !isScript(command))).toEqual([]);
    });
});

test("publint and Are the Types Wrong report no problems", async () => {
    const { stdout } = await runDevTool(temporaryDirectory, "publint/src/cli.js", tarballPath, "--strict", "--level", "warning");
    expect(stdout).toContain("All good");
    // Like Babylon's ES modules, the package does not support `require`.
    const options = ["--profile", "esm-only", "--no-definitely-typed"];
    await runDevTool(temporaryDirectory, "@arethetypeswrong/cli/dist/index.js", tarballPath, ...options);
});

test("the tarball contains one declaration file", () => {
    expect(globSync("**/*.d.{ts,mts,cts}", { cwd: installedPackage })).toEqual([join("dist/esm/index.d.ts")]);
});

describe("source maps", () => {
    test("exist for every compiled TypeScript file and the UMD build, embed their sources, and contain no local path", () => {
        const scriptPaths = globSync("dist/**/*.js", { cwd: installedPackage }).filter((path) => !/\.(glsl|wgsl)\.js$/.test(path));
        expect(scriptPaths).toContain(join("dist/umd/babylon-distortion.js"));
        for (const scriptPath of scriptPaths) {
            const { sources, sourcesContent, sourceRoot } = readJson(join(installedPackage, `${scriptPath}.map`));
            const invalidSources = sources.filter(
                (source, index) =>
                    !sourcesContent[index] ||
                    !/^((\.\.\/)+lib\/|webpack:\/\/BABYLONDISTORTION\/(\.\/lib\/|\.\/node_modules\/|webpack\/|external ))/.test(source),
            );
            expect({ scriptPath, sourceRoot, invalidSources }).toEqual({ scriptPath, sourceRoot: "", invalidSources: [] });
        }
    });

    const libraryImports = {
        "ES modules": 'import { DistortionClock } from "babylon-distortion";',
        "UMD build": `
            import babylon from ${JSON.stringify(pathToFileURL("node_modules/babylonjs-oldest/babylon.js"))};
            globalThis.BABYLON = babylon;
            await import("./node_modules/babylon-distortion/dist/umd/babylon-distortion.js");
            const { DistortionClock } = BABYLONDISTORTION;`,
    };

    test.each(Object.keys(libraryImports))("map a stack trace of the %s to the line in lib/ that throws", async (buildName) => {
        const script = `${libraryImports[buildName]}\ntry { DistortionClock.For(null); } catch (error) { console.log(error.stack); }`;
        writeFiles(appDirectory, { "invalidArgument.js": script });
        const { stdout } = await runNode(appDirectory, "--enable-source-maps", "invalidArgument.js");
        const topFrame = stdout.split("\n").find((line) => /^\s+at /.test(line));
        const locationPattern = /[\\/](lib[\\/][\w\\/]+\.ts):(\d+):\d+\)?$/;
        expect(topFrame).toMatch(locationPattern);
        const [, sourcePath, lineNumber] = topFrame.match(locationPattern);
        expect(readFileSync(sourcePath, "utf8").split("\n")[lineNumber - 1]).toMatch(/new \w*Error\(/);
    });
});

describe("the bundle, minified and gzipped, without Babylon", () => {
    let hazeOnly, wholeLibrary;
    beforeAll(async () => {
        ({ hazeOnly, wholeLibrary } = JSON.parse((await runNode(".", "scripts/size.js", appDirectory)).stdout));
    });

    test("includes no water, flow map, baker or codec when only the haze is imported", () => {
        expect(hazeOnly).toMatchObject({ lazyBytes: 0, directories: ["babylon", "core", "haze", "math", "rendering"] });
    });

    test("is within its size limits", () => {
        expect(hazeOnly.initialBytes).toBeLessThanOrEqual(40_000);
        expect(wholeLibrary.initialBytes).toBeLessThanOrEqual(115_000);
        expect(wholeLibrary.lazyBytes).toBeLessThanOrEqual(40_000);
    });
});

describe("a fresh webpack and TypeScript app", () => {
    const host = {};
    beforeAll(async () => {
        const sourceDirectory = join(appDirectory, "src");
        cpSync("spec/package/app", sourceDirectory, { recursive: true, filter: (file) => !file.endsWith(".json") });
        writeFiles(appDirectory, {
            "src/features/readme.ts": readCodeBlocks("README.md", "ts")[0].code,
            "src/globals.d.ts": SAMPLE_GLOBALS,
            "src/worker.js": `${HEADLESS_SCRIPT}
                import * as library from "babylon-distortion";
                postMessage({ exportCount: Object.keys(library).length, activeMode: haze.activeMode });`,
            "tsconfig.json": {
                compilerOptions: {
                    strict: true,
                    target: "es2022",
                    module: "esnext",
                    moduleResolution: "bundler",
                    skipLibCheck: false,
                    rootDir: "src",
                },
                include: ["src"],
            },
            "webpack.config.js": `export default ${JSON.stringify({
                mode: "production",
                entry: { main: "./src/main.ts", worker: { import: "./src/worker.js", chunkLoading: "import-scripts" } },
                module: {
                    rules: [
                        {
                            include: sourceDirectory,
                            exclude: join(sourceDirectory, "worker.js"),
                            loader: resolve("node_modules/ts-loader"),
                            // tsc checks the types, because ts-loader does not report errors inside node_modules.
                            options: { transpileOnly: true },
                        },
                    ],
                },
                // These tests check tree shaking. Minifying Babylon would take a minute.
                optimization: { minimize: false },
                performance: false,
            })}`,
            "dist/index.html": '<!doctype html><link rel="icon" href="data:,"><body><script src="main.js"></script>',
        });
        await runDevTool(appDirectory, "webpack/bin/webpack.js", "--fail-on-warnings", "--stats", "errors-warnings");
        [host.browser, host.server] = await Promise.all([launchBrowser(), startStaticServer(join(appDirectory, "dist"))]);
    });
    afterAll(async () => {
        await host.browser?.close();
        host.server?.close();
    });

    test.each([
        ["bundler", "esnext"],
        ["nodenext", "nodenext"],
    ])("compiles with skipLibCheck: false and moduleResolution: %s", async (moduleResolution, module) => {
        await runDevTool(appDirectory, "typescript/bin/tsc", "--noEmit", "--moduleResolution", moduleResolution, "--module", module);
    });

    test.each(BACKENDS)("renders the README's example on %s", (backend) =>
        withPage(host, `/#${backend}`, async (page) => {
            await page.waitForFunction("globalThis.loadFeature");
            expect(await page.evaluate("countAnimatedPixels()")).toBe(0);
            await page.evaluate("loadFeature('readme').then(() => {})");
            const countWithHaze = await page.evaluate("countAnimatedPixels()");
            await page.evaluate("masks.emitters.forEach((emitter) => (emitter.enabled = false))");
            const countWithoutHaze = await page.evaluate("countAnimatedPixels()");
            expect(countWithHaze - countWithoutHaze).toBeGreaterThan(200);
        }),
    );

    test.each(BACKENDS)("renders the flow-map plugin, the water post-process and the water material on %s", (backend) =>
        withPage(host, `/#${backend}`, async (page) => {
            await page.waitForFunction("globalThis.loadFeature");
            const pixelCounts = [];
            for (const feature of ["flowingTexture", "waterPostProcess", "waterMaterial"]) {
                await page.evaluate(`loadFeature("${feature}").then(() => {})`);
                const withEffect = await page.evaluate("countAnimatedPixels()");
                await page.evaluate(`loadFeature("${feature}").then(({ removeEffect }) => removeEffect())`);
                pixelCounts.push({ feature, withEffect, withoutEffect: await page.evaluate("countAnimatedPixels()") });
            }
            expect(pixelCounts.filter(({ withEffect, withoutEffect }) => !(withEffect > 1000 && withoutEffect === 0))).toEqual([]);
        }),
    );

    test("bundles PBR only in the chunks that import the water", () => {
        const includesPbr = (file) => /class PBRBaseMaterial/.test(readFileSync(join(appDirectory, "dist", file), "utf8"));
        const filesWithPbr = readdirSync(join(appDirectory, "dist")).filter(includesPbr);
        expect(filesWithPbr).not.toContain("main.js");
        expect(filesWithPbr).not.toHaveLength(0);
    });

    test("loads the whole library in a worker", () =>
        withPage(host, "/blank", async (page) => {
            const { exportCount, activeMode } = await page.evaluate(
                () =>
                    new Promise((resolve, reject) => {
                        Object.assign(new Worker("worker.js"), {
                            onmessage: ({ data }) => resolve(data),
                            onerror: ({ message }) => reject(new Error(message)),
                        });
                    }),
            );
            expect(exportCount).toBeGreaterThan(20);
            expect(activeMode).toBe("region");
        }));
});

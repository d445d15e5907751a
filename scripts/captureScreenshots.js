// Renders a playground scene without the playground's user interface, at given times of its `DistortionClock`.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { build } from "esbuild";
import { esbuildShaderPlugin } from "./shaderModule.js";
import { collectPageErrors } from "../spec/support/page.js";
import { launchBrowser } from "./browser.js";
import { startStaticServer } from "./staticServer.js";

/** Returns a script that exposes the scene's factory, and the modules that `setUpPage` needs, as `globalThis.modules`. */
async function bundleScene(sceneName) {
    const contents = `
        import GUI from "lil-gui";
        import { DistortionClock } from "babylon-distortion";
        import { renderUntilReady } from "../spec/support/renderUntilReady.js";
        import { createEngine } from "./engine.js";
        import createDemo from "./scenes/${sceneName}.js";
        globalThis.modules = { GUI, DistortionClock, renderUntilReady, createEngine, createDemo };`;
    const { outputFiles } = await build({
        stdin: { contents, resolveDir: "playground" },
        tsconfig: "playground/tsconfig.json",
        bundle: true,
        plugins: [esbuildShaderPlugin],
        target: "es2022",
        write: false,
    });
    return outputFiles[0].text;
}

/** Runs in the page. Creates the scene with its clock paused, and defines the globals `demo` and `captureFrame`. */
async function setUpPage({ backend, width, height }) {
    const { GUI, DistortionClock, renderUntilReady, createEngine, createDemo } = globalThis.modules;
    const canvas = document.body.appendChild(document.createElement("canvas"));
    canvas.style.cssText = `width: ${width}px; height: ${height}px`;
    const engine = await createEngine(canvas, backend);
    globalThis.demo = await createDemo({ engine, gui: new GUI({ autoPlace: false }), onProgress() {} });
    const { scene } = globalThis.demo;
    const clock = DistortionClock.For(scene);
    clock.speed = 0;
    scene.useConstantAnimationDeltaTime = true;

    globalThis.captureFrame = async ({ time, mimeType }) => {
        clock.time = time;
        await scene.whenReadyAsync(true);
        let dataUrl;
        await renderUntilReady(engine, async () => {
            await new Promise(requestAnimationFrame);
            engine.beginFrame();
            scene.render();
            engine.endFrame();
            // The drawing buffer is valid only until the end of the task that rendered it.
            dataUrl = canvas.toDataURL(mimeType, 0.8);
        });
        return dataUrl;
    };
}

/**
 * Writes one screenshot for each entry of `timesByFile`, which maps a `.png` or `.jpg` path to a clock time in seconds. `setupCode` runs
 * in the page before the first screenshot, and can modify `demo`. The page's errors and warnings are printed.
 */
export async function captureScreenshots(sceneName, timesByFile, { backend = "webgl2", size = "960x540", setupCode = "" } = {}) {
    const [width, height] = size.split("x").map(Number);
    const content = await bundleScene(sceneName);
    using server = await startStaticServer(process.cwd());
    await using browser = await launchBrowser();
    const page = await browser.newPage();
    const pageErrors = await collectPageErrors(page, server.origin);
    try {
        await page.goto(`${server.origin}/blank`);
        await page.addScriptTag({ content });
        await page.evaluate(setUpPage, { backend, width, height });
        await page.evaluate(`(async () => { ${setupCode} })()`);
        for (const [file, time] of Object.entries(timesByFile)) {
            const mimeType = file.endsWith(".jpg") ? "image/jpeg" : "image/png";
            const dataUrl = await page.evaluate((options) => globalThis.captureFrame(options), { time, mimeType });
            mkdirSync(dirname(file), { recursive: true });
            writeFileSync(file, Uint8Array.fromBase64(dataUrl.split(",")[1]));
            console.log(file);
        }
    } finally {
        for (const message of new Set(pageErrors)) console.error(message.slice(0, 2000));
    }
}

// Tests the playground's production build, served under a sub-path.
import { globSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { decode } from "fast-png";
import * as library from "../../lib/index.js";
import { launchBrowser } from "../../scripts/browser.js";
import { startStaticServer } from "../../scripts/staticServer.js";
import { runDevTool, useTemporaryDirectory } from "../package/support.js";
import { BACKENDS, collectPageErrors } from "../support/page.js";
import { renderUntilReady } from "../support/renderUntilReady.js";
import { diffImages } from "../support/testHarness/pixels.js";
import { createNullScene } from "../support/unit.js";

const SCENE_NAMES = globSync("playground/scenes/*.ts").map((file) => basename(file, ".ts"));
const serverRoot = useTemporaryDirectory();
let browser, server, context, page, pageErrors;

/**
 * Runs in the page. Replaces `requestAnimationFrame` so that frames are rendered only by `stepFrame` and `captureFrame`. On a software
 * rasterizer, a free-running render loop would take most of the tests' time.
 */
function installFrameStepping() {
    const nativeRequestAnimationFrame = window.requestAnimationFrame;
    const pendingCallbacks = new Set();
    window.requestAnimationFrame = (callback) => {
        pendingCallbacks.add(callback);
        return pendingCallbacks.size;
    };
    window.stepFrame = async () => {
        const time = await new Promise(nativeRequestAnimationFrame);
        for (const callback of [...pendingCallbacks]) {
            if (pendingCallbacks.delete(callback)) callback(time);
        }
    };
    window.captureFrame = async () => {
        const { scene } = window.demo;
        const engine = scene.getEngine();
        // Shadow maps are large, so each is rendered only once.
        for (const light of scene.lights) {
            const shadowMap = light.getShadowGenerator()?.getShadowMap();
            if (shadowMap?.refreshRate) shadowMap.refreshRate = 0;
        }
        let dataUrl;
        const renderFrame = async () => {
            await window.stepFrame();
            // The drawing buffer is valid only until the end of the task that rendered it.
            dataUrl = engine.getRenderingCanvas().toDataURL();
        };
        await window.renderUntilReady(engine, renderFrame, { readyFrameCount: 2 });
        return dataUrl;
    };
}

beforeAll(async () => {
    const buildArguments = ["--config", "playground/webpack.config.js", "--mode", "production", "--fail-on-warnings"];
    await runDevTool(".", "webpack/bin/webpack.js", ...buildArguments, "--output-path", join(serverRoot, "some/path"));
    [browser, server] = await Promise.all([launchBrowser(), startStaticServer(serverRoot)]);
    context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], hasTouch: true });
    context.setDefaultTimeout(120_000);
    await context.addInitScript(`window.renderUntilReady = ${renderUntilReady};`);
    await context.addInitScript(installFrameStepping);
}, 600_000);
beforeEach(async () => {
    page = await context.newPage();
    await page.setViewportSize({ width: 320, height: 300 });
    pageErrors = await collectPageErrors(page, server.origin);
});
afterEach(async () => {
    await page.close();
    expect(pageErrors).toEqual([]);
});
afterAll(async () => {
    await browser?.close();
    server?.close();
});

const waitUntilLoaded = () => page.waitForFunction(() => document.querySelector("#loading").hidden, null, { polling: 50 });
const getPlaygroundUrl = (query) => `${server.origin}/some/path/?${new URLSearchParams(query)}`;
const openPlayground = (query) => page.goto(getPlaygroundUrl(query)).then(waitUntilLoaded);
const captureImage = async () => {
    const dataUrl = await page.evaluate("captureFrame()");
    return decode(Buffer.from(dataUrl.split(",")[1], "base64"));
};
const getMessageText = () => page.locator("#message").textContent();

/** Pauses the clock and hides the particles, so that the image changes only when a setting does. */
const pauseAnimation = () => page.evaluate("demo.inspectables.haze.masks.clock.speed = 0; demo.scene.particlesEnabled = false");

describe.each(BACKENDS)("on %s", (backend) => {
    test.each(SCENE_NAMES)("the %s scene renders a non-uniform image", async (scene) => {
        await openPlayground({ scene, backend });
        expect(await getMessageText()).toBe("");
        expect(await page.evaluate("demo.scene.getEngine().isWebGPU")).toBe(backend === "webgpu");
        const { data } = await captureImage();
        const distinctColorCount = new Set(new Uint32Array(data.slice().buffer)).size;
        expect(distinctColorCount).toBeGreaterThan(1000);
    });
});

test("the toolbar disables the effects, shows the mask and copies code, and the copied URL restores the settings", async () => {
    await openPlayground({ scene: "jet", "exhaust.strength": "0.02", "exhaust.wind.x": "3" });
    await pauseAnimation();
    const initialImage = await captureImage();
    for (const name of ["Off", "Mask"]) {
        await page.getByRole("button", { name, exact: true }).press("Enter");
        expect(diffImages(initialImage, await captureImage(), { tolerance: 4 }).fraction).toBeGreaterThan(0.01);
        await page.getByRole("button", { name, exact: true }).press("Enter");
        expect(diffImages(initialImage, await captureImage()).count).toBe(0);
    }
    expect(await page.locator("#frame-time").textContent()).toMatch(/^\d+\.\d ms a frame/);

    for (const name of ["Controls", "exhaust"]) {
        await page.getByRole("button", { name }).press("Enter");
        // lil-gui opens a folder in an animation frame.
        await page.evaluate("stepFrame()");
    }
    await page.getByLabel("churn").fill("2.5");
    await page.getByLabel("churn").press("Enter");
    const copyWithButton = async (name) => {
        await page.getByRole("button", { name }).press("Enter");
        await page.getByText("Copied.").waitFor({ state: "attached" });
        return page.evaluate("navigator.clipboard.readText()");
    };
    const expected = { strength: 0.02, churn: 2.5, axialSpeed: library.HazePresets.jet.axialSpeed, wind: { x: 3, y: 0 } };

    const code = await copyWithButton("Copy code");
    const { scene, camera } = createNullScene();
    const importedModules = { ...library, Color3, Vector3 };
    const codeWithoutImports = code.replace(/^import (.*) from .*/gm, "const $1 = importedModules;");
    const runCopiedCode = new Function("importedModules", "camera", "mesh", `${codeWithoutImports}\nreturn exhaust;`);
    const emitter = runCopiedCode(importedModules, camera, CreateBox("cone", {}, scene));
    expect(emitter).toMatchObject(expected);

    await page.goto(await copyWithButton("Copy link")).then(waitUntilLoaded);
    const restoredValues = await page.evaluate(() => {
        const { strength, churn, wind } = window.demo.inspectables.exhaust;
        return [strength, churn, wind.x];
    });
    expect(restoredValues).toEqual([0.02, 2.5, 3]);
});

test("a preset and a color in the URL are applied in order, and the Off button replaces the water material", async () => {
    await openPlayground({ scene: "river", "scene.preset": "swamp", "water.deepColor": "#ff0000" });
    const getWaterState = () =>
        page.evaluate(() => {
            const { water } = window.demo.inspectables;
            return { clarity: water.clarity, deepColor: water.deepColor.asArray(), meshCount: water.getBindedMeshes().length };
        });
    expect(await getWaterState()).toEqual({ clarity: library.WaterPresets.swamp.clarity, deepColor: [1, 0, 0], meshCount: 1 });
    for (const expectedMeshCount of [0, 1]) {
        await page.getByRole("button", { name: "Off", exact: true }).press("Enter");
        expect((await getWaterState()).meshCount).toBe(expectedMeshCount);
    }
});

test("markup in the URL is shown as text, and out-of-range values are ignored", async () => {
    const markup = '<img src="x" onerror="console.error(1)">';
    await openPlayground({
        scene: markup,
        backend: markup,
        [markup]: "1",
        "haze.mode": markup,
        "haze.intensity": "1e9",
        "__proto__.x": "1",
    });
    expect(await getMessageText()).toContain(`There is no scene called "${markup}"`);
    expect(await getMessageText()).toContain("haze.intensity=1e9");
    expect(await page.locator("img").count()).toBe(0);
    expect(await page.evaluate("[demo.inspectables.haze.mode, demo.inspectables.haze.intensity, {}.x]")).toEqual(["auto", 1, undefined]);
});

test("on a phone without WebGPU, the page reports the fallback, fits the viewport and lists every scene", async () => {
    await page.addInitScript("delete Navigator.prototype.gpu");
    await openPlayground({ scene: "blast", backend: "webgpu" });
    expect(await getMessageText()).toContain("no WebGPU");
    expect(await page.locator("#backend").inputValue()).toBe("webgl2");
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(320);

    await captureImage();
    const getEmitterCount = () => page.evaluate("demo.inspectables.haze.masks.emitters.length");
    for (const triggerShockwave of [() => page.touchscreen.tap(160, 230), () => page.locator("canvas").press("Enter")]) {
        const initialCount = await getEmitterCount();
        await triggerShockwave();
        expect(await getEmitterCount()).toBeGreaterThan(initialCount);
    }

    await page.getByRole("button", { name: "Blast" }).press("Enter");
    const linkedScenes = await page
        .getByRole("link")
        .evaluateAll((links) => links.map(({ search }) => new URLSearchParams(search).get("scene")));
    expect(linkedScenes.toSorted()).toEqual(SCENE_NAMES.toSorted());
});

test("the page runs from a file: URL, with no server", async () => {
    await page.goto(`${pathToFileURL(join(serverRoot, "some/path/index.html"))}?scene=water-pass`).then(waitUntilLoaded);
    expect(await getMessageText()).toBe("");
    expect(await page.evaluate("captureFrame().then(() => demo.inspectables.water.activeMode)")).not.toBe("idle");
});

// The page side of a bundled app: its engine and its frames. It imports nothing from Babylon, so it adds no side effect to a bundle.
import { renderUntilReady } from "../../support/renderUntilReady.js";
import { diffImages } from "../../support/testHarness/pixels.js";

const CANVAS_SIZE = { width: 96, height: 72 };
const READY_TIMEOUT_MS = 60_000;

export async function createEngine(backend, { Engine, WebGPUEngine }) {
    const canvas = document.body.appendChild(Object.assign(document.createElement("canvas"), CANVAS_SIZE));
    if (backend === "webgl2") return new Engine(canvas, false, { loseContextOnDispose: true });
    const engine = new WebGPUEngine(canvas, { antialias: false });
    await engine.initAsync();
    return engine;
}

/** Waits for the GPU first, so that its validation errors reach the console. */
export async function disposeEngine(engine) {
    await engine._device?.queue.onSubmittedWorkDone();
    await new Promise((resolve) => setTimeout(resolve));
    engine.dispose();
}

export function renderFrame(scene) {
    const engine = scene.getEngine();
    engine.beginFrame();
    scene.render();
    engine.endFrame();
}

/** Waits for `scene`, renders until no shader is compiling, and returns the next frame's `ImageData`. */
export async function captureFrame(scene) {
    const engine = scene.getEngine();
    // `whenReadyAsync` polls at intervals of 100 ms, and has no timeout.
    for (const deadline = performance.now() + READY_TIMEOUT_MS; !scene.isReady(true);) {
        if (performance.now() > deadline) {
            const resources = [...scene.meshes, ...scene.textures, ...scene.postProcesses, ...scene.particleSystems];
            const pendingNames = resources.filter((resource) => !resource.isReady(true)).map(({ name }) => name);
            throw new Error(`The scene is not ready after ${READY_TIMEOUT_MS} ms. Pending: ${pendingNames.join(", ")}.`);
        }
        await new Promise((resolve) => setTimeout(resolve, 10));
    }
    await renderUntilReady(engine, () => renderFrame(scene), { timeoutMs: READY_TIMEOUT_MS });
    // The canvas is readable only in the task that rendered to it.
    renderFrame(scene);
    const context = new OffscreenCanvas(CANVAS_SIZE.width, CANVAS_SIZE.height).getContext("2d");
    context.drawImage(engine.getRenderingCanvas(), 0, 0);
    return context.getImageData(0, 0, CANVAS_SIZE.width, CANVAS_SIZE.height);
}

/** Counts the pixels that differ between the clock times 0.2 s and 0.5 s. */
export async function countAnimatedPixels(scene, clock) {
    Object.assign(clock, { speed: 0, time: 0.2 });
    const earlierFrame = await captureFrame(scene);
    clock.time = 0.5;
    return diffImages(earlierFrame, await captureFrame(scene), { tolerance: 4 }).count;
}

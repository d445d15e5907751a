// A canvas, an engine, a scene and a camera, rendered frame by frame under the test's control.
import { renderUntilReady } from "../renderUntilReady.js";

const testScenes = [];

const waitForNextTask = () => new Promise((resolve) => setTimeout(resolve));

async function createEngine(canvas, backend, options) {
    if (backend === "webgl2") return new BABYLON.Engine(canvas, options.antialias, { loseContextOnDispose: true, ...options });
    const engine = new BABYLON.WebGPUEngine(canvas, options);
    await engine.initAsync();
    return engine;
}

/** Resolves once the GPU has finished, so that its validation errors reach the console in time. */
const waitForGpuIdle = (engine) => engine._device?.queue.onSubmittedWorkDone().catch(() => {});

/**
 * Creates a scene whose camera is at (0, 0, -10) and targets the origin, with the clock paused at 1 s. `scene` holds the scene's options;
 * options that are not named here are passed to the engine.
 */
export async function createTestScene({
    backend,
    width = 320,
    height = 240,
    antialias = false,
    rightHanded = false,
    scene: sceneOptions,
    ...options
}) {
    BABYLON.Logger.LogLevels = BABYLON.Logger.WarningLogLevel | BABYLON.Logger.ErrorLogLevel;
    const canvas = document.body.appendChild(document.createElement("canvas"));
    Object.assign(canvas, { width, height });
    canvas.style.cssText = `width: ${width}px; height: ${height}px`;
    const engine = await createEngine(canvas, backend, { antialias, ...options });
    const scene = new BABYLON.Scene(engine, sceneOptions);
    scene.useRightHandedSystem = rightHanded;
    scene.clearColor = new BABYLON.Color4(0, 0, 0, 1);
    const camera = new BABYLON.FreeCamera("camera", new BABYLON.Vector3(0, 0, -10), scene);
    camera.setTarget(BABYLON.Vector3.Zero());
    const clock = BABYLONDISTORTION.DistortionClock.For(scene);
    clock.speed = 0;
    clock.time = 1;

    const testScene = {
        canvas,
        engine,
        scene,
        camera,
        clock,
        /** Renders one frame, and returns its number of draw calls. */
        renderFrame() {
            engine._drawCalls.fetchNewFrame();
            engine.beginFrame();
            testScene.scene.render();
            engine.endFrame();
            return engine._drawCalls.current;
        },
        /** Renders one frame, and counts the calls that reach the GPU: draws, copies, and passes (framebuffer switches on WebGL2). */
        countGpuCalls() {
            const [gl, renderPass, encoder] = [WebGL2RenderingContext, globalThis.GPURenderPassEncoder, globalThis.GPUCommandEncoder];
            const spiedMethods = engine.isWebGPU
                ? {
                      draws: [renderPass, "draw", "drawIndexed"],
                      copies: [encoder, "copyTextureToTexture"],
                      passes: [encoder, "beginRenderPass", "beginComputePass"],
                  }
                : {
                      draws: [gl, "drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced"],
                      copies: [gl, "blitFramebuffer"],
                      passes: [gl, "bindFramebuffer"],
                  };
            const counts = { draws: 0, copies: 0, passes: 0 };
            const restoreFunctions = Object.entries(spiedMethods).flatMap(([kind, [{ prototype }, ...names]]) =>
                names.map((name) => {
                    const original = prototype[name];
                    prototype[name] = function (...args) {
                        counts[kind]++;
                        return original.apply(this, args);
                    };
                    return () => (prototype[name] = original);
                }),
            );
            const drawCalls = testScene.renderFrame();
            for (const restoreMethod of restoreFunctions) restoreMethod();
            return { ...counts, drawCalls };
        },
        /** Renders one frame, and returns its `ImageData`, with the top row first on both back ends. */
        captureFrame() {
            testScene.renderFrame();
            const context = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d", { willReadFrequently: true });
            context.drawImage(canvas, 0, 0);
            return context.getImageData(0, 0, canvas.width, canvas.height);
        },
        /** Waits for the scene and `effects`, renders until no shader is compiling, and returns the next frame's `ImageData`. */
        async captureWhenReady(...effects) {
            await testScene.scene.whenReadyAsync(true);
            await Promise.all(effects.map((effect) => effect.whenReadyAsync()));
            await renderUntilReady(engine, testScene.renderFrame, { readyFrameCount: 2 });
            return testScene.captureFrame();
        },
        resizeCanvas(newWidth, newHeight) {
            canvas.style.cssText = `width: ${newWidth}px; height: ${newHeight}px`;
            engine.resize();
        },
        /** Loses the GPU context, and resolves once Babylon has restored it. */
        async loseContext() {
            const contextRestored = new Promise((resolve) => engine.onContextRestoredObservable.addOnce(resolve));
            if (engine.isWebGPU) engine._device.destroy();
            else {
                const extension = engine._gl.getExtension("WEBGL_lose_context");
                engine.onContextLostObservable.addOnce(() => setTimeout(() => extension.restoreContext()));
                extension.loseContext();
            }
            await contextRestored;
        },
    };
    testScenes.push(testScene);
    return testScene;
}

export async function disposeTestScenes() {
    for (const { engine, canvas } of testScenes.splice(0)) {
        await waitForGpuIdle(engine);
        await waitForNextTask();
        if (!engine.isDisposed) engine.dispose();
        canvas.remove();
    }
}

import { build } from "esbuild";
import { esbuildShaderPlugin } from "../../scripts/shaderModule.js";
import { BACKENDS, usePage } from "../support/page.js";

const APP_BUNDLE = ".cache/sceneLoaderApp.js";

beforeAll(() =>
    build({
        entryPoints: ["spec/support/sceneLoaderApp.js"],
        outfile: APP_BUNDLE,
        bundle: true,
        plugins: [esbuildShaderPlugin],
        minify: true,
        target: "es2022",
        logLevel: "error",
    }),
);

const runInPage = usePage();

describe.each(BACKENDS)("a saved scene on %s", (backend) => {
    test("renders the same image in a new engine, from a minified and tree-shaken bundle", async () => {
        const { mismatchCount, laterMismatchCount, componentPixelCounts } = await runInPage(
            async ({ backend, appBundle }) => {
                const { buildSavedScene } = await import("/spec/support/savedScene.js");
                const { renderUntilReady } = await import("/spec/support/renderUntilReady.js");
                const testScene = await testHarness.createTestScene({ backend, width: 160, height: 120 });
                const savedObjects = await buildSavedScene(BABYLON, BABYLONDISTORTION, testScene.scene, testScene.camera);
                const original = await testScene.captureWhenReady(savedObjects.haze, savedObjects.pool);
                const serializedScene = JSON.stringify(await BABYLON.SceneSerializer.SerializeAsync(testScene.scene));
                testScene.clock.time = 13;
                const originalLater = testScene.captureFrame();
                testScene.clock.time = 12.5;
                await testHarness.saveImage(`saved-${backend}`, original);

                // Control: each saved component must affect the image, or a match would not prove that it was loaded.
                const componentPixelCounts = [savedObjects.pool, savedObjects.plugin, ...savedObjects.haze.masks.emitters].map(
                    (component) => {
                        component.enabled = false;
                        const { count } = testHarness.diffImages(original, testScene.captureFrame(), { tolerance: 4 });
                        component.enabled = true;
                        return count;
                    },
                );

                // In an iframe, the bundle cannot use this page's Babylon.
                const iframe = document.body.appendChild(document.createElement("iframe"));
                const { contentWindow: iframeWindow, contentDocument: iframeDocument } = iframe;
                await new Promise((onload) =>
                    iframeDocument.body.append(Object.assign(iframeDocument.createElement("script"), { src: `/${appBundle}`, onload })),
                );
                const canvas = iframeDocument.body.appendChild(
                    Object.assign(iframeDocument.createElement("canvas"), { width: 160, height: 120 }),
                );
                const { engine, scene, clock } = await iframeWindow.loadSavedScene(canvas, backend, serializedScene);
                const captureLoadedScene = () => {
                    engine.beginFrame();
                    scene.render();
                    engine.endFrame();
                    const context = new OffscreenCanvas(160, 120).getContext("2d", { willReadFrequently: true });
                    context.drawImage(canvas, 0, 0);
                    return context.getImageData(0, 0, 160, 120);
                };
                await Promise.all([scene, ...scene.postProcesses].map((target) => target.whenReadyAsync()));
                await renderUntilReady(engine, captureLoadedScene, { readyFrameCount: 2 });
                const mismatchCount = testHarness.diffImages(original, captureLoadedScene()).count;
                clock.time = 13;
                const laterMismatchCount = testHarness.diffImages(originalLater, captureLoadedScene()).count;
                await engine._device?.queue.onSubmittedWorkDone();
                engine.dispose();
                iframe.remove();
                return { mismatchCount, laterMismatchCount, componentPixelCounts };
            },
            { backend, appBundle: APP_BUNDLE },
        );
        expect(Math.min(...componentPixelCounts)).toBeGreaterThan(40);
        expect([mismatchCount, laterMismatchCount]).toEqual([0, 0]);
    });
});

import { NO_ARTIFACTS } from "../support/testHarness/effects.js";
import { BACKENDS, usePage } from "../support/page.js";

const runInPage = usePage({ scripts: [process.env.BABYLON_BUNDLE, ".cache/library.js", "node_modules/iwer/build/iwer.min.js"] });

test.each([
    ["haze", "webgl2", "an opaque framebuffer", { mode: "fullscreen" }],
    ["haze", "webgl2", "a multisampled layer", { antialias: true }],
    ["haze", "webgl2", "a layer that cannot be copied", { isCopyable: false }],
    ["water level", "webgl2", "a multisampled layer", { antialias: true }],
    ["water material", "webgl2", "a multisampled layer without alpha", { antialias: true, alpha: false }],
    ["haze", "webgpu", "a projection layer", { mode: "fullscreen" }],
    ["haze", "webgpu", "a layer that cannot be copied", { isCopyable: false }],
    ["water level", "webgpu", "a projection layer", {}],
    ["water material", "webgpu", "a projection layer", {}],
])("the desktop camera's %s follows into a session and back on %s, in both eyes of %s", async (name, backend, _, options) => {
    const { eyes, parallaxFraction, activeMode, desktopMismatchCount } = await runInPage(
        async ({ name, ...options }) => {
            const testScene = await testHarness.createXRScene(options);
            const effect = testScene.addEffect(name);
            const desktopImage = await effect.captureWhenReady();
            const desktopPosition = testScene.camera.position.clone();
            await testScene.enterSession();
            const activeMode = effect.postProcess?.activeMode;
            const measurements = [];
            for (const eyeIndex of [0, 1]) {
                measurements.push(await testHarness.measureArtifacts(effect, async () => (await testScene.captureEyes())[eyeIndex]));
            }
            await testScene.exitSession();
            testScene.camera.position.copyFrom(desktopPosition);
            return {
                eyes: measurements.map(({ displacedFraction, artifacts }) => ({ displacedFraction, artifacts })),
                parallaxFraction: testHarness.diffImages(...measurements.map(({ enabledImage }) => enabledImage)).fraction,
                activeMode,
                desktopMismatchCount: testHarness.diffImages(desktopImage, await effect.captureWhenReady()).count,
            };
        },
        { name, backend, ...options },
    );
    for (const { displacedFraction, artifacts } of eyes) {
        expect(displacedFraction).toBeGreaterThan(0.01);
        expect(artifacts).toEqual(NO_ARTIFACTS);
    }
    expect(parallaxFraction).toBeGreaterThan(0.1);
    if (name !== "water material") expect(activeMode).toBe(options.isCopyable === false ? "fullscreen" : "region");
    expect(desktopMismatchCount).toBe(0);
});

test.each(BACKENDS)("on %s a session applies the active camera's haze once, whenever it was created", async (backend) => {
    const { displacedCounts, ...result } = await runInPage(async (backend) => {
        const testScene = await testHarness.createXRScene({ backend });
        const { scene, camera, xr } = testScene;
        await testScene.enterSession();
        const baseline = await testScene.captureEyes();
        const countDifferences = async (expected) =>
            (await testScene.captureEyes()).map((image, eyeIndex) => testHarness.diffImages(expected[eyeIndex], image).count);

        const haze = testScene.addEffect("haze").postProcess;
        await haze.whenReadyAsync();
        const expected = await testScene.captureEyes();
        const displacedCounts = await countDifferences(baseline);

        const otherHaze = haze.clone(new BABYLON.FreeCamera("inactive", camera.position, scene));
        const withInactiveCamera = await countDifferences(expected);
        xr.camera.attachPostProcess(otherHaze);
        const withSessionHaze = await countDifferences(expected);
        otherHaze.dispose();
        camera.detachPostProcess(haze);
        const afterDetaching = await countDifferences(baseline);
        await testScene.exitSession();
        return { displacedCounts, withInactiveCamera, withSessionHaze, afterDetaching };
    }, backend);
    expect(Math.min(...displacedCounts)).toBeGreaterThan(100);
    expect(result).toEqual({ withInactiveCamera: [0, 0], withSessionHaze: [0, 0], afterDetaching: [0, 0] });
});

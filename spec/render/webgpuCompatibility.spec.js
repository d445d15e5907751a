/* global buildNodeMaterial, connectInputs */
// WebGPU's compatibility feature level validates more strictly than the core level, and rejects the whole frame for one invalid call.
import { useNodeMaterialPage } from "../support/nodeMaterialPage.js";
import { NO_ARTIFACTS } from "../support/testHarness/effects.js";

const runInPage = useNodeMaterialPage();

describe.each([false, true])("in WebGPU's compatibility mode with antialias = %s", (antialias) => {
    const options = { backend: "webgpu", featureLevel: "compatibility", antialias };

    test("every effect, mode and task draws, and leaves the foreground unchanged", async () => {
        const { isCore, results } = await runInPage(async (options) => {
            const testScene = await testHarness.createEffectScene({ ...options, width: 128, height: 96 });
            const { engine } = testScene;
            const results = [];
            const measureEffect = async (name, effect) => {
                const { displacedFraction, artifacts } = await testHarness.measureArtifacts(effect, testScene.captureFrame);
                results.push({ name, displacedFraction, artifacts });
            };
            const effects = {};
            for (const name of Object.keys(testHarness.EFFECT_FACTORIES)) {
                const effect = (effects[name] = testScene.addEffect(name));
                for (const mode of effect.postProcess ? ["region", "fullscreen"] : ["material"]) {
                    if (effect.postProcess) effect.postProcess.mode = mode;
                    await effect.captureWhenReady();
                    await measureEffect(`${name}, ${mode}`, effect);
                }
                effect.setEnabled(false);
            }

            const [haze, water] = [effects.haze.postProcess, effects["water level"].postProcess];
            haze.enabled = false;
            effects.haze.setEnabled(true);
            const { flow, level, shallowColor, deepColor, skyColor, foam, caustics, screenReflections, clarity } = water;
            const waterOptions = { flow, level, shallowColor, deepColor, skyColor, foam, caustics, screenReflections, clarity };
            const addTasks = ({ graph, appendTask }) => [
                appendTask(new BABYLONDISTORTION.FrameGraphFlowmapWaterTask("water", graph, waterOptions)),
                appendTask(new BABYLONDISTORTION.FrameGraphHeatHazeTask("haze", graph, { masks: haze.masks })),
            ];
            const tasks = await testHarness.buildFrameGraph(testScene, addTasks, { samples: options.antialias ? 4 : 1 });
            await testScene.captureWhenReady(...tasks);
            for (const task of tasks) {
                for (const other of tasks) other.disabled = other !== task;
                const setEnabled = (enabled) => (task.disabled = !enabled);
                await measureEffect(`${task.name} task`, { setEnabled, setDistortionEnabled: setEnabled });
            }
            return { isCore: engine._device.features.has("core-features-and-limits"), results };
        }, options);
        expect(isCore).toBe(false);
        expect(results).toHaveLength(7);
        for (const { name, displacedFraction, artifacts } of results) {
            expect({ name, artifacts }).toEqual({ name, artifacts: NO_ARTIFACTS });
            expect(displacedFraction).toBeGreaterThan(0.01);
        }
    });

    test.each([
        ["plugin", "pbr"],
        ["block", "scene-refraction"],
        ["block-distortion-output", "connected"],
    ])("the material of %s-%s renders as at the core level", async (sceneName, variantName) => {
        const { mismatchCount, effectCount } = await runInPage(
            async ({ sceneName, variantName, ...options }) => {
                const { createScene, variants } = testHarness.REFERENCE_SCENES[sceneName];
                const captureImages = async (featureLevel) => {
                    const context = await createScene({ ...options, featureLevel });
                    await variants[variantName](context);
                    const image = await context.captureWhenReady(...context.effects);
                    context.disableEffect();
                    return [image, context.captureFrame()];
                };
                const [image, baseline] = await captureImages("compatibility");
                const [expected] = await captureImages("core");
                const countDifferences = (other) => testHarness.diffImages(image, other, { tolerance: 2 }).count;
                return { mismatchCount: countDifferences(expected), effectCount: countDifferences(baseline) };
            },
            { ...options, sceneName, variantName },
        );
        expect(mismatchCount).toBe(0);
        expect(effectCount).toBeGreaterThan(200);
    });
});

test("in WebGPU's compatibility mode a node material draws with four flowing textures", async () => {
    const drawnFraction = await runInPage(async () => {
        const testScene = await testHarness.createTestScene({ backend: "webgpu", featureLevel: "compatibility", width: 32, height: 32 });
        const { scene } = testScene;
        const flow = BABYLONDISTORTION.CreateFlowField(scene, () => [1, 0], { size: 2 });
        const colors = Array.from({ length: 4 }, () => {
            const texture = testHarness.createRawTexture(scene, 1, () => [0, 50, 0]);
            return Object.assign(new BABYLONDISTORTION.FlowTextureBlock(), { texture, flow }).rgb;
        });
        const color = colors.reduce((left, right) => connectInputs(new BABYLON.AddBlock("sum"), { left, right }).output);
        testHarness.createPlane(scene, { width: 20 }).material = await buildNodeMaterial(scene, { color });
        return testHarness.countPixels(await testScene.captureWhenReady(), ([, green]) => green === 200) / 32 ** 2;
    });
    expect(drawnFraction).toBe(1);
});

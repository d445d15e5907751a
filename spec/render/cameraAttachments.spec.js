import { BACKENDS, usePage } from "../support/page.js";

const runInPage = usePage();

describe.each(BACKENDS)("on %s", (backend) => {
    test.each(["haze", "water level"])("the %s follows detachPostProcess and attachPostProcess in every mode", async (name) => {
        const results = await runInPage(
            async ({ backend, name }) => {
                const testScene = await testHarness.createEffectScene({ backend, width: 96, height: 72 });
                const { scene, camera } = testScene;
                const secondCamera = new BABYLON.FreeCamera("second", camera.position.clone(), scene);
                secondCamera.setTarget(BABYLON.Vector3.Zero());
                const baseline = await testScene.captureWhenReady();
                const effect = testScene.addEffect(name);
                const { postProcess } = effect;
                const countDifferences = (activeCamera, expected) => {
                    scene.activeCamera = activeCamera;
                    return testHarness.diffImages(expected, testScene.captureFrame()).count;
                };
                const results = [];
                for (const mode of ["auto", "region", "fullscreen"]) {
                    postProcess.mode = mode;
                    scene.activeCamera = camera;
                    const expected = await effect.captureWhenReady();
                    camera.detachPostProcess(postProcess);
                    secondCamera.attachPostProcess(postProcess);
                    const moved = [countDifferences(camera, baseline), countDifferences(secondCamera, expected)];
                    camera.attachPostProcess(postProcess);
                    const shared = [countDifferences(camera, expected), countDifferences(secondCamera, expected)];
                    secondCamera.detachPostProcess(postProcess);
                    results.push({ mode, moved, shared, effectCount: countDifferences(secondCamera, expected) });
                }
                return results;
            },
            { backend, name },
        );
        for (const { effectCount, ...result } of results) {
            expect(result).toEqual({ mode: result.mode, moved: [0, 0], shared: [0, 0] });
            expect(effectCount).toBeGreaterThan(200);
        }
    });
});

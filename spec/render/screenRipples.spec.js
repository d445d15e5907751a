/* global createRippleScene */
import { BACKENDS, usePage } from "../support/page.js";

const runInPage = usePage();

/** Adds `createRippleScene(options)` to the page: screen ripples over a noise pattern, or over uniform gray with `solidBackdrop`. */
beforeAll(() =>
    runInPage(() => {
        window.createRippleScene = async ({ backend, velocity = [0.2, 0], solidBackdrop, ...settings }) => {
            const testScene = await testHarness.createTestScene({ backend, width: 240, height: 200 });
            const { scene, camera } = testScene;
            testHarness.createPlane(scene, {
                width: 14,
                emissive: solidBackdrop ? [0.5, 0.5, 0.5] : testHarness.createNoiseTexture(scene, { cells: 32 }),
            });
            const baseline = await testScene.captureWhenReady();
            const baselineDrawCount = testScene.renderFrame();
            const flow = BABYLONDISTORTION.CreateFlowField(scene, typeof velocity === "function" ? velocity : () => velocity);
            const water = new BABYLONDISTORTION.FlowmapWaterPostProcess("water", camera, { flow, ...settings });
            return { testScene, water, baseline, baselineDrawCount, image: await testScene.captureWhenReady(water) };
        };
    }),
);

describe.each(BACKENDS)("screen ripples on %s", (backend) => {
    test("the ripples move with the field, in view heights per second, at any tiling", async () => {
        const measured = await runInPage(async (backend) => {
            const { testScene, water } = await createRippleScene({ backend, solidBackdrop: true, velocity: [0.16, -0.12] });
            return [0.6, 1.5].map((tiling) => {
                water.tiling = tiling;
                // The offset is a whole number of pixels, since sub-pixel peak interpolation is biased for a pattern that is lit from one
                // side.
                return testHarness.measurePatternVelocity(testScene, {
                    searchRadius: 5,
                    timeStep: 0.125,
                    box: { left: 60, top: 40, width: 120, height: 120 },
                });
            });
        }, backend);
        for (const { x, y } of measured) expect(Math.hypot(x / 200 - 0.16, y / 200 - 0.12) / 0.2).toBeLessThan(0.05);
    });

    test("the field's v axis points up on the screen", async () => {
        const { top, bottom } = await runInPage(async (backend) => {
            const { testScene } = await createRippleScene({
                backend,
                solidBackdrop: true,
                velocity: (u, v) => [v > 0.5 ? 0.2 : -0.2, 0],
            });
            const measureBand = (top) =>
                testHarness.measurePatternVelocity(testScene, { searchRadius: 5, box: { left: 60, top, width: 120, height: 60 } }).x;
            return { top: measureBand(20), bottom: measureBand(120) };
        }, backend);
        expect(top).toBeGreaterThan(35);
        expect(bottom).toBeLessThan(-35);
    });

    test("refraction and tint each change the frame, which is unchanged when both are neutral", async () => {
        const result = await runInPage(async (backend) => {
            const white = BABYLON.Color3.White();
            const { testScene, water, baseline, image } = await createRippleScene({ backend, tint: white, highlights: 0 });
            water.refraction = 0;
            const neutralDifference = testHarness.diffImages(baseline, testScene.captureFrame()).max;
            water.tint = new BABYLON.Color3(0.5, 1, 1);
            const redRatio =
                testHarness.measureContrast(testScene.captureFrame(), { channel: 0 }).mean /
                testHarness.measureContrast(baseline, { channel: 0 }).mean;
            return { refractedFraction: testHarness.diffImages(baseline, image, { tolerance: 4 }).fraction, neutralDifference, redRatio };
        }, backend);
        expect(result.refractedFraction).toBeGreaterThan(0.3);
        expect(result.neutralDifference).toBeLessThanOrEqual(1);
        expect(result.redRatio).toBeCloseTo(0.5, 1);
    });

    test("both modes render the same image, and are idle at zero strength or when disabled", async () => {
        const { maxDifference, modes, idleResults } = await runInPage(async (backend) => {
            const { testScene, water, baseline, baselineDrawCount } = await createRippleScene({ backend });
            const [images, modes, idleResults] = [[], [], []];
            for (const mode of ["region", "fullscreen"]) {
                Object.assign(water, { mode, strength: 1, enabled: true });
                images.push(await testScene.captureWhenReady(water));
                modes.push(water.activeMode);
                for (const idleSettings of [{ strength: 0 }, { strength: 1, enabled: false }]) {
                    Object.assign(water, idleSettings);
                    idleResults.push([
                        testHarness.diffImages(baseline, testScene.captureFrame()).count,
                        testScene.renderFrame() - baselineDrawCount,
                        water.activeMode,
                    ]);
                }
            }
            return { maxDifference: testHarness.diffImages(...images).max, modes, idleResults };
        }, backend);
        expect(modes).toEqual(["region", "fullscreen"]);
        expect(maxDifference).toBeLessThanOrEqual(2);
        expect(idleResults).toEqual(Array(4).fill([0, 0, "idle"]));
    });
});

test("the back ends agree on screen ripples", async () => {
    const { mismatchFraction, changedFraction } = await runInPage(async (backends) => {
        const [first, second] = [await createRippleScene({ backend: backends[0] }), await createRippleScene({ backend: backends[1] })];
        return {
            mismatchFraction: testHarness.diffImages(first.image, second.image, { tolerance: 3 }).fraction,
            changedFraction: testHarness.diffImages(first.image, first.baseline).fraction,
        };
    }, BACKENDS);
    expect(changedFraction).toBeGreaterThan(0.9);
    expect(mismatchFraction).toBeLessThan(0.005);
});

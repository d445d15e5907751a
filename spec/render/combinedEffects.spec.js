import { NO_ARTIFACTS } from "../support/testHarness/effects.js";
import { BACKENDS, usePage } from "../support/page.js";

const runInPage = usePage();

describe.each(BACKENDS)("haze, a water plane and a water material on one camera, on %s", (backend) => {
    test.each(["from above", "from under water"])(
        "%s, each effect distorts in either creation order, and the scene is drawn once",
        async (side) => {
            const result = await runInPage(
                async ({ backend, side }) => {
                    const createScene = async (order) => {
                        const testScene = await testHarness.createEffectScene({ backend, antialias: true });
                        const effects = Object.fromEntries(order.map((name) => [name, testScene.addEffect(name)]));
                        // The emitter rests on the material's surface. The water plane is slightly lower, or above the camera.
                        testScene.scene.getMeshByName("emitter").position.y += 1;
                        effects["water level"].postProcess.level = side === "from above" ? -2.5 : 8;
                        return {
                            s: testScene,
                            effects,
                            image: await testScene.captureWhenReady(effects.haze.postProcess, effects["water level"].postProcess),
                        };
                    };
                    const order = ["water material", "water level", "haze"];
                    const reversed = await createScene(order.toReversed());
                    const { s: testScene, effects, image } = await createScene(order);
                    const measurements = {};
                    for (const name of order) {
                        const { displacedFraction, artifacts } = await testHarness.measureArtifacts(effects[name], testScene.captureFrame);
                        measurements[name] = { displacedFraction, artifacts };
                    }
                    let backdropDrawCount = 0;
                    testScene.backdrop.onBeforeDrawObservable.add(() => backdropDrawCount++);
                    testScene.renderFrame();
                    return {
                        measurements,
                        backdropDrawCount,
                        orderMismatchFraction: testHarness.diffImages(image, reversed.image, { tolerance: 3 }).fraction,
                    };
                },
                { backend, side },
            );
            expect(result.backdropDrawCount).toBe(1);
            expect(result.orderMismatchFraction).toBeLessThan(0.005);
            for (const [name, { displacedFraction, artifacts }] of Object.entries(result.measurements)) {
                expect({ name, isDisplaced: displacedFraction > 0.005 }).toEqual({ name, isDisplaced: true });
                // Under water the whole view is displaced, including the occluder.
                if (side === "from above") expect(artifacts).toEqual(NO_ARTIFACTS);
            }
        },
    );

    test("a haze emitter distorts above the water surface and not below it", async () => {
        const [above, submerged] = await runInPage(async (backend) => {
            const testScene = await testHarness.createEffectScene({ backend });
            const [, haze] = [testScene.addEffect("water material"), testScene.addEffect("haze")];
            const box = testScene.scene.getMeshByName("emitter");
            box.scaling.set(0.5, 0.25, 1);
            const displacedFractions = [];
            for (box.position.y of [-1.3, -2.7]) {
                await haze.captureWhenReady();
                displacedFractions.push((await testHarness.measureArtifacts(haze, testScene.captureFrame)).displacedFraction);
            }
            return displacedFractions;
        }, backend);
        expect(above).toBeGreaterThan(0.005);
        expect(submerged).toBe(0);
    });
});

import { EFFECT_FACTORIES, NO_ARTIFACTS } from "../support/testHarness/effects.js";
import { BACKENDS, usePage } from "../support/page.js";

const runInPage = usePage();

const HOSTS = [...Object.keys(EFFECT_FACTORIES).map((name) => [name, "auto"]), ["haze", "fullscreen"]];

function expectDistortionWithoutArtifacts({ displacedFraction, artifacts }) {
    expect(artifacts).toEqual(NO_ARTIFACTS);
    expect(displacedFraction).toBeGreaterThan(0.01);
}

describe.each(BACKENDS)("on %s", (backend) => {
    describe.each(HOSTS)("%s in %s mode", (name, mode) => {
        const options = { backend, name, mode };

        test("stays aligned after resizing to odd sizes and to 1×1", async () => {
            const { results, restoredMismatchCount } = await runInPage(async ({ name, ...options }) => {
                const testScene = await testHarness.createEffectScene({ ...options, antialias: true });
                const effect = testScene.addEffect(name);
                const first = await effect.captureWhenReady();
                const results = [];
                for (const size of [
                    [1, 1],
                    [253, 187],
                    [3, 2],
                    [131, 277],
                ]) {
                    testScene.resizeCanvas(...size);
                    const { displacedFraction, artifacts } = await testHarness.measureArtifacts(effect, testScene.captureFrame);
                    if (size[0] > 3) results.push({ displacedFraction, artifacts });
                }
                testScene.resizeCanvas(320, 240);
                return { results, restoredMismatchCount: testHarness.diffImages(first, testScene.captureFrame()).count };
            }, options);
            results.forEach(expectDistortionWithoutArtifacts);
            expect(restoredMismatchCount).toBe(0);
        });

        test("does not leak between viewports: split screen, minimap and overlay", async () => {
            const result = await runInPage(async ({ name, ...options }) => {
                const testScene = await testHarness.createEffectScene({ ...options, width: 400, antialias: true });
                const [left, right] = [testScene.camera, testScene.camera.clone("right")];
                const [minimap, overlay] = [testScene.camera.clone("minimap"), testScene.camera.clone("overlay")];
                left.viewport = new BABYLON.Viewport(0, 0, 0.5, 1);
                right.viewport = new BABYLON.Viewport(0.5, 0, 0.5, 1);
                minimap.viewport = new BABYLON.Viewport(0.02, 0.02, 0.15, 0.25);
                // The overlay camera renders only a white marker and an emitter of its own haze.
                const marker = testHarness.createPlane(testScene.scene, { width: 0.6, position: [-1, 0, -6], emissive: [1, 1, 1] });
                overlay.layerMask = marker.layerMask = 0x10000000;
                const effects = [left, right]
                    .slice(0, name === "water material" ? 1 : 2)
                    .map((camera) => testScene.addEffect(name, camera));
                const overlayHaze = new BABYLONDISTORTION.HeatHazePostProcess("overlay", overlay, { mode: options.mode });
                overlayHaze.masks.addMesh(
                    Object.assign(testHarness.createPlane(testScene.scene, { width: 1, position: [-3, 3, 0] }), {
                        layerMask: overlay.layerMask,
                    }),
                );
                testScene.scene.activeCameras = [left, right, minimap, overlay];
                await testScene.captureWhenReady(overlayHaze, ...effects.flatMap(({ postProcess }) => postProcess ?? []));
                const allViews = testScene.captureFrame();
                const cropViewport = (image, x) => {
                    const context = new OffscreenCanvas(400, 240).getContext("2d");
                    context.putImageData(image, 0, 0);
                    return context.getImageData(x, 0, 200, 240);
                };
                effects.at(-1).setDistortionEnabled(false);
                const rightUndistorted = testScene.captureFrame();
                const markerPixelCount = testHarness.countPixels(allViews, ([red, green, blue]) => red + green + blue === 765);
                testScene.scene.activeCameras = [left, right];
                effects.at(-1).setDistortionEnabled(true);
                const twoViews = testScene.captureFrame();
                return {
                    viewMismatchFraction: testHarness.diffImages(cropViewport(twoViews, 0), cropViewport(twoViews, 200), { tolerance: 4 })
                        .fraction,
                    rightDisplacedFraction: testHarness.diffImages(cropViewport(allViews, 200), cropViewport(rightUndistorted, 200), {
                        tolerance: 20,
                    }).fraction,
                    leftChangedCount:
                        effects.length > 1 ? testHarness.diffImages(cropViewport(allViews, 0), cropViewport(rightUndistorted, 0)).count : 0,
                    overlayChangedCount: testHarness.diffImages(cropViewport(allViews, 200), cropViewport(twoViews, 200)).count,
                    markerPixelCount,
                };
            }, options);
            expect([result.leftChangedCount, result.overlayChangedCount]).toEqual([0, 0]);
            expect(result.viewMismatchFraction).toBeLessThan(0.005);
            expect(result.rightDisplacedFraction).toBeGreaterThan(0.02);
            expect(result.markerPixelCount).toBeGreaterThan(200);
        });

        test.each(["a stereo rig", "eyes that share one target, as in WebXR"])(
            "is rendered separately for each eye of %s",
            async (kind) => {
                const eyes = await runInPage(
                    async ({ name, kind, ...options }) => {
                        const testScene = await testHarness.createEffectScene({ ...options, width: 480 });
                        const output =
                            kind.includes("WebXR") &&
                            new BABYLON.RenderTargetTexture("layer", { width: 480, height: 240 }, testScene.scene);
                        if (output) {
                            // The same rig configuration as WebXRCamera's.
                            testScene.camera.cameraRigMode = BABYLON.Camera.RIG_MODE_CUSTOM;
                            for (const index of [0, 1]) {
                                const eye = new BABYLON.TargetCamera(
                                    "eye",
                                    testScene.camera.position.add(new BABYLON.Vector3(0.4 * index, 0, 0)),
                                    testScene.scene,
                                );
                                eye.setTarget(BABYLON.Vector3.Zero());
                                Object.assign(eye, {
                                    rigParent: testScene.camera,
                                    isRigCamera: true,
                                    outputRenderTarget: output,
                                    _isRightCamera: index > 0,
                                });
                                eye.viewport = new BABYLON.Viewport(index / 2, 0, 0.5, 1);
                                testScene.camera.rigCameras.push(eye);
                            }
                            testScene.camera._cascadePostProcessesToRigCams();
                        } else {
                            testScene.scene.activeCamera = new BABYLON.StereoscopicFreeCamera(
                                "rig",
                                testScene.camera.position,
                                0.1,
                                true,
                                testScene.scene,
                            );
                            testScene.scene.activeCamera.setTarget(BABYLON.Vector3.Zero());
                        }
                        const effect = testScene.addEffect(name, testScene.scene.activeCamera);
                        await effect.captureWhenReady();
                        const eyes = [];
                        for (const x of [0, 240]) {
                            const captureEye = async () => {
                                const image = testScene.captureFrame();
                                const context = new OffscreenCanvas(480, 240).getContext("2d");
                                context.putImageData(output ? await testHarness.readRenderTarget(output) : image, 0, 0);
                                return context.getImageData(x, 0, 240, 240);
                            };
                            const { displacedFraction, artifacts } = await testHarness.measureArtifacts(effect, captureEye);
                            eyes.push({ displacedFraction, artifacts });
                        }
                        return eyes;
                    },
                    { ...options, kind },
                );
                eyes.forEach(expectDistortionWithoutArtifacts);
            },
        );

        test("does not distort a full-screen GUI layer", async () => {
            const result = await runInPage(async ({ name, ...options }) => {
                const testScene = await testHarness.createEffectScene(options);
                const layer = new BABYLON.Layer("gui", null, testScene.scene, false);
                layer.texture = Object.assign(
                    testHarness.createRawTexture(testScene.scene, 40, (x) => [255, 0, 0, x % 4 ? 0 : 255]),
                    { hasAlpha: true },
                );
                const effect = testScene.addEffect(name);
                await effect.captureWhenReady();
                const { displacedFraction, artifacts } = await testHarness.measureArtifacts(effect, testScene.captureFrame);
                return { displacedFraction, artifacts };
            }, options);
            expectDistortionWithoutArtifacts(result);
        });

        test("a square screenshot of a wide canvas matches a square render target", async () => {
            const result = await runInPage(async ({ name, ...options }) => {
                const testScene = await testHarness.createEffectScene({ ...options, width: 400, height: 150 });
                const effect = testScene.addEffect(name);
                const wideImage = await effect.captureWhenReady();
                testScene.engine.runRenderLoop(() => testScene.scene.render());
                const url = await BABYLON.CreateScreenshotUsingRenderTargetAsync(testScene.engine, testScene.camera, 200);
                testScene.engine.stopRenderLoop();
                const context = new OffscreenCanvas(200, 200).getContext("2d");
                context.drawImage(await createImageBitmap(await (await fetch(url)).blob()), 0, 0);
                const changedCount = testHarness.diffImages(wideImage, testScene.captureFrame()).count;
                testScene.resizeCanvas(200, 200);
                const squareTarget = (testScene.camera.outputRenderTarget = new BABYLON.RenderTargetTexture(
                    "square",
                    200,
                    testScene.scene,
                ));
                await effect.captureWhenReady();
                const { enabledImage, displacedFraction } = await testHarness.measureArtifacts(
                    effect,
                    () => (testScene.renderFrame(), testHarness.readRenderTarget(squareTarget)),
                );
                return {
                    changedCount,
                    displacedFraction,
                    mismatchFraction: testHarness.diffImages(enabledImage, context.getImageData(0, 0, 200, 200), { tolerance: 4 }).fraction,
                };
            }, options);
            expect(result.changedCount).toBe(0);
            expect(result.displacedFraction).toBeGreaterThan(0.02);
            expect(result.mismatchFraction).toBeLessThan(0.005);
        });

        test("preserves the alpha of a transparent canvas, without a dark fringe", async () => {
            const result = await runInPage(async ({ name, ...options }) => {
                const testScene = await testHarness.createEffectScene({
                    ...options,
                    alpha: true,
                    premultipliedAlpha: true,
                    antialias: true,
                });
                testScene.scene.clearColor.set(0, 0, 0, 0);
                testScene.backdrop.dispose();
                testScene.occluder.dispose();
                for (let bar = -4; bar <= 4; bar++)
                    testHarness.createPlane(testScene.scene, { width: 0.7, height: 30, position: [1.5 * bar, 0, 6], emissive: [0, 1, 0] });
                const effect = testScene.addEffect(name);
                await effect.captureWhenReady();
                const { enabledImage, idleImage, displacedFraction } = await testHarness.measureArtifacts(effect, testScene.captureFrame);
                const countTransparentPixels = (image, rowCount) =>
                    testHarness.countPixels(image, ([, , , alpha], x, y) => alpha === 0 && y < rowCount);
                // Water is opaque below the horizon, so only the rows above it are measured.
                const rowCount = name === "haze" ? 240 : 30;
                const darkCount = testHarness.countPixels(
                    enabledImage,
                    ([, green, , alpha], x, y) => y < rowCount && alpha > 30 && green < 240,
                );
                return {
                    displacedFraction,
                    darkCount,
                    transparentRatio: countTransparentPixels(enabledImage, rowCount) / countTransparentPixels(idleImage, rowCount),
                };
            }, options);
            expect(result.displacedFraction).toBeGreaterThan(0.005);
            expect(result.darkCount).toBe(0);
            expect(result.transparentRatio).toBeCloseTo(1, 1);
        });

        test("renders the same image after a context loss", async () => {
            const result = await runInPage(
                async ({ name, ...options }) => {
                    const testScene = await testHarness.createEffectScene({ ...options, antialias: true });
                    const effect = testScene.addEffect(name);
                    const before = await effect.captureWhenReady();
                    await testScene.loseContext();
                    const after = await effect.captureWhenReady();
                    return {
                        mismatchCount: testHarness.diffImages(before, after).count,
                        displacedFraction: (await testHarness.measureArtifacts(effect, testScene.captureFrame)).displacedFraction,
                    };
                },
                options,
                { allowLogs: [/context lost|successfully restored|CONTEXT_LOST/i] },
            );
            expect(result.mismatchCount).toBe(0);
            expect(result.displacedFraction).toBeGreaterThan(0.01);
        });

        test("has the same occlusion edge with every depth configuration, and with a floating origin at 1e7", async () => {
            const results = await runInPage(async ({ name, ...options }) => {
                const results = {};
                let baseline;
                for (const setup of ["standard", "reverse", "infinite", "logarithmic", "far"]) {
                    const largeWorldOptions = setup === "far" && { position: [1e7, 0, 1e7], useLargeWorldRendering: true };
                    const testScene = await testHarness.createEffectScene({ ...options, ...largeWorldOptions });
                    testScene.engine.useReverseDepthBuffer = setup === "reverse";
                    if (setup === "infinite") testScene.camera.maxZ = 0;
                    const effect = testScene.addEffect(name);
                    for (const material of testScene.scene.materials) material.useLogarithmicDepth = setup === "logarithmic";
                    await effect.captureWhenReady();
                    const { enabledImage, displacedFraction, artifacts } = await testHarness.measureArtifacts(
                        effect,
                        testScene.captureFrame,
                    );
                    baseline ??= enabledImage;
                    // The noise is in world space, so it differs far from the origin.
                    results[setup] = {
                        displacedFraction,
                        artifacts,
                        matchesBaseline:
                            !!largeWorldOptions || testHarness.diffImages(baseline, enabledImage, { tolerance: 12 }).fraction < 0.005,
                    };
                    await testHarness.disposeTestScenes();
                }
                return results;
            }, options);
            for (const [setup, { displacedFraction, artifacts, matchesBaseline }] of Object.entries(results)) {
                expect({ setup, artifacts, matchesBaseline, isDisplaced: displacedFraction > 0.01 }).toEqual({
                    setup,
                    artifacts: NO_ARTIFACTS,
                    matchesBaseline: true,
                    isDisplaced: true,
                });
            }
        });
    });

    describe.each(HOSTS)("%s in %s mode, with a pipeline", (name, mode) => {
        test("created before or after the pipeline, preserves each pipeline feature and color values above 1", async () => {
            const results = await runInPage(
                async ({ name, ...options }) => {
                    const results = [];
                    for (const effectFirst of [false, true]) {
                        const testScene = await testHarness.createEffectScene({ ...options, width: 160, height: 128 });
                        const earlyEffect = effectFirst && testScene.addEffect(name);
                        const pipeline = new BABYLON.DefaultRenderingPipeline("hdr", true, testScene.scene, [testScene.camera]);
                        const effect = earlyEffect || testScene.addEffect(name);
                        // The backdrop's color is 8 and the exposure 1/8, so clamping in any pass would darken the result.
                        const brightMaterial = Object.assign(new BABYLON.PBRMaterial("bright", testScene.scene), {
                            unlit: true,
                            albedoTexture: testScene.backdrop.material.emissiveTexture,
                        });
                        brightMaterial.albedoColor.setAll(8);
                        testScene.backdrop.material = brightMaterial;
                        testScene.scene.imageProcessingConfiguration.exposure = 1 / 8;
                        let previousImage = await effect.captureWhenReady();
                        const countBrightPixels = (image) =>
                            testHarness.countPixels(image, ([, green, blue], x, y) => y > 80 && Math.max(green, blue) > 150);
                        results.push({
                            feature: "HDR",
                            isEffective: countBrightPixels(previousImage) > 1500,
                            displacedFraction: (await testHarness.measureArtifacts(effect, testScene.captureFrame)).displacedFraction,
                        });
                        const features = { samples: 4, fxaaEnabled: true, bloomEnabled: true, depthOfFieldEnabled: true };
                        testScene.occluder.rotation.z = 0.1;
                        previousImage = testScene.captureFrame();
                        for (const [feature, value] of Object.entries(features)) {
                            pipeline[feature] = value;
                            const currentImage = await effect.captureWhenReady();
                            results.push({
                                feature,
                                isEffective: testHarness.diffImages(previousImage, currentImage).count > 20,
                                displacedFraction: (await testHarness.measureArtifacts(effect, testScene.captureFrame)).displacedFraction,
                            });
                            previousImage = currentImage;
                        }
                        await testHarness.disposeTestScenes();
                    }
                    return results;
                },
                { backend, name, mode },
            );
            for (const { feature, isEffective, displacedFraction } of results)
                expect({ feature, isEffective, isDisplaced: displacedFraction > 0.005 }).toEqual({
                    feature,
                    isEffective: true,
                    isDisplaced: true,
                });
        });

        test("preserves glow and highlight layers", async () => {
            const result = await runInPage(
                async ({ name, ...options }) => {
                    const testScene = await testHarness.createEffectScene({ ...options, stencil: true, antialias: true });
                    const effect = testScene.addEffect(name);
                    testScene.backdrop.material.emissiveColor.setAll(0);
                    const glow = new BABYLON.GlowLayer("glow", testScene.scene);
                    glow.addIncludedOnlyMesh(testScene.occluder);
                    const highlight = new BABYLON.HighlightLayer("highlight", testScene.scene);
                    highlight.addMesh(testScene.occluder, BABYLON.Color3.Red());
                    await effect.captureWhenReady();
                    const { enabledImage, idleImage, displacedFraction } = await testHarness.measureArtifacts(
                        effect,
                        testScene.captureFrame,
                    );
                    const countHaloPixels = (image) => testHarness.countPixels(image, ([red]) => red > 20 && red < 235);
                    return { displacedFraction, haloCounts: [countHaloPixels(idleImage), countHaloPixels(enabledImage)] };
                },
                { backend, name, mode },
            );
            expect(result.displacedFraction).toBeGreaterThan(0.01);
            expect(result.haloCounts[0]).toBeGreaterThan(1000);
            expect(result.haloCounts[1] / result.haloCounts[0]).toBeCloseTo(1, 1);
        });
    });
});

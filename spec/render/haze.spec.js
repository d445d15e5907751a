import { BACKENDS, usePage } from "../support/page.js";

const runInPage = usePage();
const MODES = ["region", "fullscreen"];

describe.each(BACKENDS)("heat haze on %s", (backend) => {
    describe.each(MODES)("in %s mode", (mode) => {
        test.each([
            ["on the canvas", false, 0],
            ["on an antialiased canvas", true, 0],
            ["in a chain", false, 1],
            ["in a multisampled chain", false, 4],
        ])("an off-center vector map displaces in the expected direction and region, %s", async (_, antialias, samples) => {
            const result = await runInPage(
                async ({ samples, ...options }) => {
                    const testScene = await testHarness.createHazeScene({ ...options, height: 241, backdrop: "coordinates" });
                    if (samples) new BABYLON.PassPostProcess("pass", 1, testScene.camera).samples = samples;
                    testScene.masks.addMesh(testHarness.createPlane(testScene.scene, { width: 2, position: [-2, 2, 0] }), {
                        strength: 0.02,
                        vectorMap: testHarness.createConstantVectorMap(testScene.scene, 0, 1),
                    });
                    const [before, after] = await testScene.captureHazePair();
                    const isInsideEmitter = (x, y) => Math.abs(x - 103) < 20 && Math.abs(y - 63.5) < 20;
                    return {
                        mode: testScene.activeMode,
                        changedRegion: testHarness.diffImages(before, after),
                        displacement: testHarness.measureDisplacement(before, after, isInsideEmitter),
                    };
                },
                { backend, mode, antialias, samples },
            );
            expect(result.mode).toBe(mode);
            expect(Math.hypot(result.changedRegion.x - 103, result.changedRegion.y - 63.5)).toBeLessThan(2.5);
            expect(result.changedRegion.right - result.changedRegion.left).toBeLessThan(66);
            expect(result.displacement.y).toBeCloseTo(0.02 * 241 * 0.99, 0);
            expect(result.displacement.x).toBeCloseTo(0, 1);
        });

        test("antialiasing is preserved outside and inside the haze", async () => {
            const result = await runInPage(
                async (options) => {
                    const testScene = await testHarness.createTestScene({ ...options, antialias: true });
                    for (let line = -6; line <= 6; line++)
                        testHarness.createOccluder(testScene, { widthInPixels: 3, x: 3 * line, z: 20, rollAngle: 0.3 });
                    const baseline = await testScene.captureWhenReady();
                    const haze = new BABYLONDISTORTION.HeatHazePostProcess("haze", testScene.camera, { mode: options.mode });
                    const idleImage = await testScene.captureWhenReady(haze);
                    // A whole-pixel displacement, so that bilinear filtering cannot be mistaken for antialiasing.
                    haze.masks.addMesh(testHarness.createPlane(testScene.scene, { width: 3 }), {
                        strength: 3 / 240 / (1 - 10 / 30),
                        vectorMap: testHarness.createConstantVectorMap(testScene.scene, 1, 0),
                    });
                    const withHaze = await testScene.captureWhenReady(haze);
                    const createSquarePredicate = (halfSize) => (x, y) => Math.abs(x - 160) < halfSize && Math.abs(y - 120) < halfSize;
                    const countAntialiasedPixels = (image) =>
                        testHarness.countPixels(image, ([red], x, y) => createSquarePredicate(36)(x, y) && red > 40 && red < 215);
                    const outsideDiff = testHarness.diffImages(baseline, withHaze, {
                        includesPixel: (x, y) => !createSquarePredicate(50)(x, y),
                    });
                    return {
                        idleMismatchCount: testHarness.diffImages(baseline, idleImage).count,
                        outsideDiff,
                        displacedCount: testHarness.diffImages(baseline, withHaze).count,
                        antialiasedCounts: [countAntialiasedPixels(baseline), countAntialiasedPixels(withHaze)],
                    };
                },
                { backend, mode },
            );
            expect([result.idleMismatchCount, result.outsideDiff.count]).toEqual([0, 0]);
            expect(result.displacedCount).toBeGreaterThan(500);
            expect(result.antialiasedCounts[0]).toBeGreaterThan(100);
            expect(result.antialiasedCounts[1]).toBeGreaterThan(0.8 * result.antialiasedCounts[0]);
        });

        test.each([false, true])(
            "the foreground is neither displaced nor leaked, at any mask scale, with blur (MSAA: %s)",
            async (antialias) => {
                const results = await runInPage(
                    async (options) => {
                        const testScene = await testHarness.createHazeScene(options);
                        testHarness.createOccluder(testScene, { widthInPixels: 24, x: -0.6 });
                        testHarness.createOccluder(testScene, { widthInPixels: 1, x: 0.2 });
                        testHarness.createOccluder(testScene, { widthInPixels: 1, x: 0.7, rollAngle: 0.2 });
                        const emitter = testScene.masks.addMesh(BABYLON.MeshBuilder.CreateBox("box", { width: 9, height: 7, depth: 2 }), {
                            strength: 0.03,
                        });
                        const results = [];
                        for (const scale of [1, 0.5, 0.25]) {
                            for (const blur of [0, 0.015]) {
                                testScene.masks.scale = scale;
                                emitter.blur = blur;
                                testScene.haze.chromaticFringe = blur ? 0.5 : 0;
                                results.push(testHarness.measureForegroundArtifacts(...(await testScene.captureHazePair())));
                            }
                        }
                        return results;
                    },
                    { backend, mode, antialias },
                );
                for (const { changedCount, leakedCount, displacedCount } of results) {
                    expect({ changedCount, leakedCount }).toEqual({ changedCount: 0, leakedCount: 0 });
                    expect(displacedCount).toBeGreaterThan(5000);
                }
            },
        );

        test("while idle, the frame is identical and has no additional draw or pass", async () => {
            const { baseline, idleCases, activeCase } = await runInPage(
                async (options) => {
                    const testScene = await testHarness.createTestScene({ ...options, antialias: true });
                    testHarness.createCheckerboard(testScene.scene);
                    const image = await testScene.captureWhenReady();
                    const baseline = { ...testScene.countGpuCalls(), changedCount: 0, mode: "idle" };
                    const haze = new BABYLONDISTORTION.HeatHazePostProcess("haze", testScene.camera, { mode: options.mode });
                    const measureFrame = async () => ({
                        changedCount: testHarness.diffImages(image, await testScene.captureWhenReady(haze)).count,
                        ...testScene.countGpuCalls(),
                        mode: haze.activeMode,
                    });
                    const idleCases = [await measureFrame()];
                    const mesh = testHarness.createPlane(testScene.scene);
                    const emitter = haze.masks.addMesh(mesh, { strength: 0.02 });
                    const activeCase = await measureFrame();
                    for (const [target, name, value] of [
                        [mesh.position, "x", 40],
                        [mesh.position, "z", -20],
                        [haze, "intensity", 0],
                        [haze, "enabled", false],
                        [emitter, "strength", 0],
                        [emitter, "enabled", false],
                    ]) {
                        const previousValue = target[name];
                        target[name] = value;
                        idleCases.push(await measureFrame());
                        target[name] = previousValue;
                    }
                    return { baseline, idleCases, activeCase };
                },
                { backend, mode },
            );
            for (const idleCase of idleCases) expect(idleCase).toEqual(baseline);
            expect(activeCase.changedCount).toBeGreaterThan(1000);
            expect(activeCase.drawCalls).toBe(baseline.drawCalls + 2);
            expect(activeCase.passes).toBeGreaterThan(baseline.passes);
        });

        test("every frame renders the scene while shaders compile, even if a second haze is disposed of", async () => {
            const { maxDarkCount, displacedCount } = await runInPage(
                async (options) => {
                    const testScene = await testHarness.createTestScene(options);
                    testHarness.createCheckerboard(testScene.scene);
                    const baseline = await testScene.captureWhenReady();
                    const [secondHaze, haze] = [0, 1].map(
                        () => new BABYLONDISTORTION.HeatHazePostProcess("haze", testScene.camera, { mode: options.mode }),
                    );
                    haze.masks.addShockwave(BABYLON.Vector3.Zero(), { radius: 3, blur: 0.004 }).startTime -= 0.3;
                    let [maxDarkCount, displacedCount] = [0, 0];
                    for (let frame = 0; frame < 400 && displacedCount === 0; frame++) {
                        const image = testScene.captureFrame();
                        if (frame === 0) secondHaze.dispose();
                        maxDarkCount = Math.max(
                            maxDarkCount,
                            testHarness.countPixels(image, ([, green, blue]) => green + blue < 250),
                        );
                        displacedCount = testHarness.diffImages(baseline, image).count;
                        await new Promise((resolve) => setTimeout(resolve, 5));
                    }
                    return { maxDarkCount, displacedCount: testHarness.diffImages(baseline, await testScene.captureWhenReady(haze)).count };
                },
                { backend, mode },
            );
            expect(maxDarkCount).toBe(0);
            expect(displacedCount).toBeGreaterThan(1000);
        });
    });

    test("of two emitters that overlap on screen, only the one in front of a wall distorts it", async () => {
        const result = await runInPage(async (backend) => {
            const testScene = await testHarness.createHazeScene({ backend });
            const emissive = testHarness.createRawTexture(testScene.scene, 16, (x, y) => [255, (x + y) % 2 ? 200 : 0, 0]);
            testHarness.createPlane(testScene.scene, { width: 4, height: 20, position: [-2, 0, 0], emissive });
            const rearEmitter = testScene.masks.addMesh(testHarness.createPlane(testScene.scene, { width: 8, position: [0, 0, 4] }), {
                strength: 0.03,
            });
            const [baseline, rearOnly] = await testScene.captureHazePair();
            testScene.masks.addMesh(testHarness.createPlane(testScene.scene, { width: 3, position: [0, 0, -5] }), { strength: 0.01 });
            const bothEmitters = await testScene.captureWhenReady(testScene.haze);
            rearEmitter.enabled = false;
            const frontOnly = testScene.captureFrame();
            const isWall = (x, y) => testHarness.getPixel(baseline, x, y)[0] > 0;
            return {
                wallChangedByRear: testHarness.diffImages(baseline, rearOnly, { includesPixel: isWall }).count,
                backdropChangedByRear: testHarness.diffImages(baseline, rearOnly).count,
                wallChangedByFront: testHarness.diffImages(baseline, frontOnly, { includesPixel: isWall }).count,
                wallAddedByRear: testHarness.diffImages(frontOnly, bothEmitters, { includesPixel: isWall, tolerance: 1 }).count,
            };
        }, backend);
        expect([result.wallChangedByRear, result.wallAddedByRear]).toEqual([0, 0]);
        expect(Math.min(result.backdropChangedByRear, result.wallChangedByFront)).toBeGreaterThan(500);
    });

    test("the displacement falls to zero where the emitter touches a surface", async () => {
        const displacements = await runInPage(async (backend) => {
            const testScene = await testHarness.createHazeScene({ backend, backdrop: null });
            testHarness.createCoordinateBackdrop(testScene, 20);
            const mesh = testHarness.createPlane(testScene.scene, { width: 6 });
            testScene.masks.addMesh(mesh, { strength: 0.04, vectorMap: testHarness.createConstantVectorMap(testScene.scene, 1, 0) });
            const displacements = [];
            for (mesh.position.z of [-5, 0, 5, 9.9]) {
                displacements.push(
                    testHarness.measureDisplacement(...(await testScene.captureHazePair()), (x, y) => Math.hypot(x - 160, y - 120) < 30).x /
                        (0.04 * 240),
                );
            }
            return displacements;
        }, backend);
        [0.75, 0.5, 0.25, 0].forEach((fraction, index) => expect(displacements[index]).toBeCloseTo(fraction, 1));
    });

    test("the displacement per view height is the same at every resolution, and peaks at strength", async () => {
        const results = await runInPage(async (backend) => {
            const results = [];
            for (const [width, height, scaling] of [
                [640, 360, 1],
                [2560, 1440, 1],
                [450, 800, 1],
                [1280, 720, 2],
            ]) {
                const testScene = await testHarness.createHazeScene({ backend, width, height, backdrop: null });
                testScene.engine.setHardwareScalingLevel(scaling);
                testHarness.createCoordinateBackdrop(testScene);
                testScene.masks.addMesh(testHarness.createPlane(testScene.scene), { strength: 0.012, softness: 0 });
                const [before, after] = await testScene.captureHazePair();
                const { rms, peak } = testHarness.measureDisplacement(
                    before,
                    after,
                    (x, y) => Math.hypot(x - after.width / 2, y - after.height / 2) < 0.2 * after.height,
                );
                results.push({ rms: rms / after.height, peak: peak / after.height });
            }
            return results;
        }, backend);
        for (const { rms, peak } of results) {
            expect(Math.abs(rms / results[1].rms - 1)).toBeLessThan(0.08);
            expect(Math.abs(peak / 0.012 - 1)).toBeLessThan(0.1);
        }
    });

    test("the noise is fixed in world space, and rises over time", async () => {
        const result = await runInPage(async (backend) => {
            const testScene = await testHarness.createHazeScene({ backend, backdrop: "coordinates", scale: 1 });
            testScene.masks.addMesh(testHarness.createPlane(testScene.scene, { width: 30 }), {
                strength: 0.02,
                noiseSize: 1.5,
                riseSpeed: 1,
                churn: 0,
                softness: 0,
            });
            const [baseline, first] = await testScene.captureHazePair();
            // The root mean square difference between the displacements in `first` and those in `image`, `right` and `up` pixels away.
            const measureMismatch = (image, right, up) => {
                let [sum, sampleCount] = [0, 0];
                for (let y = 60; y < 180; y += 5) {
                    for (let x = 80; x < 240; x += 5) {
                        const getColorDelta = (source, column, row) =>
                            [0, 1, 2].map(
                                (channel) =>
                                    testHarness.getPixel(source, column, row)[channel] -
                                    testHarness.getPixel(baseline, column, row)[channel],
                            );
                        const [firstDelta, secondDelta] = [getColorDelta(first, x, y), getColorDelta(image, x + right, y - up)];
                        if (firstDelta[2] || secondDelta[2] || [...firstDelta, ...secondDelta].some((delta) => Math.abs(delta) > 60))
                            continue;
                        sum += (firstDelta[0] - secondDelta[0]) ** 2 + (firstDelta[1] - secondDelta[1]) ** 2;
                        sampleCount++;
                    }
                }
                return Math.sqrt(sum / sampleCount) / 4;
            };
            // The world distance that spans 10 pixels at the emitter.
            const worldOffset = (10 * 20 * Math.tan(0.4)) / 240;
            testScene.camera.position.x += worldOffset;
            const cameraMoved = testScene.captureFrame();
            testScene.camera.position.x = 0;
            testScene.clock.time += worldOffset;
            const timeAdvanced = testScene.captureFrame();
            return {
                cameraMoved: [measureMismatch(cameraMoved, -10, 0), measureMismatch(cameraMoved, 0, 0)],
                timeAdvanced: [measureMismatch(timeAdvanced, 0, 10), measureMismatch(timeAdvanced, 0, 0)],
            };
        }, backend);
        for (const [compensatedError, uncompensatedError] of [result.cameraMoved, result.timeAdvanced]) {
            expect(compensatedError).toBeLessThan(0.3);
            expect(uncompensatedError).toBeGreaterThan(1.5);
        }
    });

    test("the haze does not lag an emitter or a camera that is moved in onBeforeRenderObservable", async () => {
        const result = await runInPage(async (backend) => {
            const testScene = await testHarness.createHazeScene({ backend });
            const mesh = testHarness.createPlane(testScene.scene, { width: 3, position: [40, 0, 0] });
            testScene.masks.addMesh(mesh, { strength: 0.02 });
            await testScene.captureWhenReady(testScene.haze);
            testScene.scene.onBeforeRenderObservable.addOnce(() => {
                mesh.position.x = 4;
                testScene.camera.rotation.y = 0.2;
            });
            const firstFrame = testScene.captureFrame();
            const [before, after] = await testScene.captureHazePair();
            return {
                mismatchCount: testHarness.diffImages(firstFrame, after).count,
                displacedCount: testHarness.diffImages(before, firstFrame).count,
            };
        }, backend);
        expect(result.mismatchCount).toBe(0);
        expect(result.displacedCount).toBeGreaterThan(1000);
    });

    test("the noise changes at the same rate after an hour, after 30 days and where its phase wraps", async () => {
        const frameDeltas = await runInPage(async (backend) => {
            const testScene = await testHarness.createHazeScene({ backend, backdrop: "coordinates" });
            testScene.masks.addMesh(testHarness.createPlane(testScene.scene, { width: 30 }), {
                strength: 0.02,
                noiseSize: 0.25,
                riseSpeed: 1,
            });
            await testScene.captureWhenReady(testScene.haze);
            return [0, 2048, 3600, 30 * 86400].map((time) => {
                testScene.clock.time = time - 1 / 120;
                const first = testScene.captureFrame();
                testScene.clock.time = time + 1 / 120;
                return testHarness.measureDisplacement(
                    first,
                    testScene.captureFrame(),
                    (x, y) => testHarness.getPixel(first, x, y)[2] === 0,
                ).rms;
            });
        }, backend);
        expect(frameDeltas[0]).toBeGreaterThan(0.1);
        for (const frameDelta of frameDeltas) expect(Math.abs(frameDelta / frameDeltas[0] - 1)).toBeLessThan(0.25);
    });
});

test.each(MODES)("the two back ends agree in %s mode", async (mode) => {
    const result = await runInPage(async (mode) => {
        const imagePairs = [];
        for (const backend of ["webgl2", "webgpu"]) {
            const testScene = await testHarness.createHazeScene({ backend, mode, width: 480, height: 270 });
            testHarness.createOccluder(testScene, { x: 0.5 });
            const plume = BABYLON.MeshBuilder.CreateCylinder("plume", { diameterTop: 6, diameterBottom: 3, height: 6 }, testScene.scene);
            plume.position.set(-1, 1, 0);
            testScene.masks.addMesh(plume, { ...BABYLONDISTORTION.HazePresets.jet, strength: 0.015 });
            testScene.masks.addShockwave(new BABYLON.Vector3(4, -1, 0), { radius: 3 }).startTime -= 0.3;
            imagePairs.push(await testScene.captureHazePair());
        }
        return {
            mismatchFraction: testHarness.diffImages(imagePairs[0][1], imagePairs[1][1], { tolerance: 3 }).fraction,
            displacedFraction: testHarness.diffImages(...imagePairs[0], { tolerance: 3 }).fraction,
        };
    }, mode);
    expect(result.displacedFraction).toBeGreaterThan(0.1);
    expect(result.mismatchFraction).toBeLessThan(0.005);
});

test.each([
    { chain: true, reversed: false },
    { chain: true, reversed: true },
    { chain: false, reversed: false },
    { chain: false, reversed: true },
])("WebGPU reads depth in place and renders the same image as with a copy: %j", async (setup) => {
    const result = await runInPage(async ({ chain, reversed }) => {
        const testScene = await testHarness.createHazeScene({ backend: "webgpu" });
        testScene.engine.useReverseDepthBuffer = reversed;
        if (chain) new BABYLON.PassPostProcess("pass", 1, testScene.camera);
        testHarness.createOccluder(testScene, { x: 0.5 });
        testScene.masks.addMesh(testHarness.createPlane(testScene.scene), { strength: 0.02 });
        const [before, inPlace] = await testScene.captureHazePair();
        const { passes } = testScene.countGpuCalls();
        // An observer could draw after the haze, so adding one forces the depth copy.
        testScene.scene.onAfterDrawPhaseObservable.add(() => {});
        const copied = testScene.captureFrame();
        return {
            displacedCount: testHarness.diffImages(before, inPlace).count,
            mismatchCount: testHarness.diffImages(inPlace, copied).count,
            savedPassCount: testScene.countGpuCalls().passes - passes,
        };
    }, setup);
    expect(result.displacedCount).toBeGreaterThan(1000);
    expect(result.mismatchCount).toBe(0);
    expect(result.savedPassCount).toBe(1);
});

test.each([false, true])("a later scene on a WebGPU canvas preserves the haze and the depth buffer (MSAA: %s)", async (antialias) => {
    const result = await runInPage(async (antialias) => {
        const testScene = await testHarness.createHazeScene({ backend: "webgpu", antialias });
        testHarness.createOccluder(testScene, { x: 0.5 });
        testScene.masks.addMesh(testHarness.createPlane(testScene.scene), { strength: 0.02 });
        const [before, withoutLayer] = await testScene.captureHazePair();
        // The box is behind the backdrop, so it is visible only if the depth buffer was cleared.
        const layer = new BABYLON.UtilityLayerRenderer(testScene.scene, false).utilityLayerScene;
        layer.autoClearDepthAndStencil = false;
        const box = BABYLON.CreateBox("box", { size: 20 }, layer);
        box.position.z = 150;
        await layer.whenReadyAsync();
        const withLayer = testScene.captureFrame();
        layer.autoClearDepthAndStencil = true;
        return {
            displacedCount: testHarness.diffImages(before, withLayer).count,
            occludedBoxCount: testHarness.diffImages(withoutLayer, withLayer).count,
            visibleBoxCount: testHarness.diffImages(withoutLayer, testScene.captureFrame()).count,
        };
    }, antialias);
    expect(result.displacedCount).toBeGreaterThan(1000);
    expect(result.occludedBoxCount).toBe(0);
    expect(result.visibleBoxCount).toBeGreaterThan(100);
});

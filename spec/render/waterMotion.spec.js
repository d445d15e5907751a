import { BACKENDS, usePage } from "../support/page.js";

const runInPage = usePage();
const HOSTS = BACKENDS.flatMap((backend) => ["material", "level"].map((host) => ({ backend, host })));

const getRelativeError = ([x, y], [expectedX, expectedY]) => Math.hypot(x - expectedX, y - expectedY) / Math.hypot(expectedX, expectedY);

describe.each(HOSTS)("the motion of water as $host on $backend", (options) => {
    test("lanes move at the field's velocity, at any rippleSize", async () => {
        const lanes = await runInPage(async (options) => {
            const getVelocity = (u, v) => [v < 1 / 3 ? 0.25 : v < 2 / 3 ? 0.5 : 1, 0];
            const waterScene = await testHarness.createWaterScene({
                ...options,
                getVelocity,
                settings: { ...testHarness.getFoamOnlySettings(), cycle: 4 },
            });
            await waterScene.captureWaterWhenReady();
            return [5, 14].flatMap((rippleSize) => {
                waterScene.water.rippleSize = rippleSize;
                return [1, 0.5, 0.25].map((speed, lane) => {
                    const box = { left: 10, top: 10 + 66 * lane, width: 180, height: 46 };
                    const { x, y } = testHarness.measurePatternVelocity(waterScene, {
                        box,
                        searchRadius: 4,
                        timeStep: 0.12 / speed,
                        times: [1, 2.3],
                    });
                    return { measured: [x / 25, y / 25], expected: [speed, 0] };
                });
            });
        }, options);
        for (const { measured, expected } of lanes) expect(getRelativeError(measured, expected)).toBeLessThan(0.05);
    });

    test("contrast is constant through the cycle, in flowing and in still water", async () => {
        const deviationRanges = await runInPage(async (options) => {
            const waterScene = await testHarness.createWaterScene({
                ...options,
                settings: { ...testHarness.getFoamOnlySettings(), rippleSize: 2.5, cycle: 1 },
            });
            await waterScene.captureWaterWhenReady();
            return [1, 0].map((speed) => {
                waterScene.water.speed = speed;
                const deviations = Array.from(
                    { length: 12 },
                    (_, step) => testHarness.measureContrast(testHarness.captureFrameAt(waterScene, step / 12)).deviation,
                );
                return { minDeviation: Math.min(...deviations), maxDeviation: Math.max(...deviations) };
            });
        }, options);
        for (const { minDeviation, maxDeviation } of deviationRanges) {
            expect(minDeviation).toBeGreaterThan(8);
            expect(maxDeviation / minDeviation).toBeLessThan(1.05);
        }
    });

    test("the image changes at the same rate at the start, across a phase wrap, after an hour and after 30 days", async () => {
        const [initialChange, ...laterChanges] = await runInPage(async (options) => {
            const waterScene = await testHarness.createWaterScene({ ...options, settings: { foamCover: 0.4, cycle: 1 } });
            await waterScene.captureWaterWhenReady();
            const measureChange = (time) =>
                testHarness.diffImages(
                    testHarness.captureFrameAt(waterScene, time - 0.01),
                    testHarness.captureFrameAt(waterScene, time + 0.01),
                    {
                        tolerance: 3,
                    },
                ).fraction;
            return [1.3, 16, 3600.3, 30 * 86400 + 0.3, 30 * 86400].map(measureChange);
        }, options);
        expect(initialChange).toBeGreaterThan(0.1);
        for (const change of laterChanges) expect(Math.abs(change / initialChange - 1)).toBeLessThan(0.15);
    });

    test("rings expand and are advected identically at 30 and at 144 Hz, and vanish after their duration", async () => {
        const { early, late, mismatchCount, residualCount } = await runInPage(async (options) => {
            const getVelocity = (u) => [1, 2 * (u - 0.25)];
            const waterScene = await testHarness.createWaterScene({
                ...options,
                getVelocity,
                settings: { rippleStrength: 0, caustics: 0, refraction: 2 },
            });
            const withoutRings = await waterScene.captureWaterWhenReady();
            const simulateRing = (startTime, frameRate) => {
                waterScene.clock.time = startTime;
                waterScene.water.addRipple(new BABYLON.Vector3(-2, 0, 0), { duration: 2, strength: 3 });
                const early = testHarness.captureFrameAt(waterScene, startTime + 0.25);
                for (let frame = 8; frame > 0; frame--) testHarness.captureFrameAt(waterScene, startTime + 1 - frame / frameRate);
                return [early, testHarness.captureFrameAt(waterScene, startTime + 1)];
            };
            const [lowRateImages, highRateImages] = [simulateRing(0, 30), simulateRing(22.4, 144)];
            const [early, late] = lowRateImages.map((image) => testHarness.diffImages(withoutRings, image, { tolerance: 2 }));
            return {
                early,
                late,
                mismatchCount: testHarness.diffImages(lowRateImages[1], highRateImages[1], { tolerance: 2 }).count,
                residualCount: testHarness.diffImages(withoutRings, testHarness.captureFrameAt(waterScene, 25)).count,
            };
        }, options);
        // After 1 s the center is at (-1, 0.125): the z velocity grows from 0 to 0.25 along the path.
        expect(Math.abs((late.left + late.right) / 2 - 74.5)).toBeLessThan(1.5);
        expect(Math.abs((late.top + late.bottom) / 2 - 96.4)).toBeLessThan(1.5);
        expect(late.right - late.left).toBeGreaterThan(1.8 * (early.right - early.left));
        expect(mismatchCount).toBeLessThan(0.01 * late.count);
        expect(residualCount).toBe(0);
    });
});

describe.each(BACKENDS)("the motion of the water material on %s", (backend) => {
    test("a UV-space field rotates with a rotated, scaled parent and its instances, 100 km from the origin", async () => {
        const measured = await runInPage(async (backend) => {
            const center = [1e5, 0, -1e5];
            const largeWorldOptions = { useLargeWorldRendering: true };
            const waterScene = await testHarness.createWaterScene({
                backend,
                hasBounds: false,
                center,
                settings: testHarness.getFoamOnlySettings(),
                ...largeWorldOptions,
            });
            const parent = new BABYLON.TransformNode("parent", waterScene.scene);
            parent.position.set(...center);
            parent.rotation.y = Math.PI / 2;
            parent.scaling.set(1, 1, 0.5);
            const instance = waterScene.mesh.createInstance("instance");
            waterScene.mesh.parent = instance.parent = parent;
            waterScene.mesh.position.set(0, 0, -4);
            instance.position.set(0, 0, 4);
            instance.rotation.y = Math.PI;
            await waterScene.captureWaterWhenReady();
            return [10, 110].map((left) =>
                testHarness.measurePatternVelocity(waterScene, {
                    searchRadius: 4,
                    timeStep: 0.12,
                    box: { left, top: 20, width: 80, height: 160 },
                }),
            );
        }, backend);
        expect(getRelativeError([measured[0].x / 25, measured[0].y / 25], [0, 1])).toBeLessThan(0.05);
        expect(getRelativeError([measured[1].x / 25, measured[1].y / 25], [0, -1])).toBeLessThan(0.05);
    });

    test("water flows down a vertical surface at the field's speed", async () => {
        const { x, y } = await runInPage(async (backend) => {
            const waterScene = await testHarness.createWaterScene({
                backend,
                getVelocity: () => [0, -1],
                settings: { ...testHarness.getFoamOnlySettings(), foam: 0, rippleSize: 3 },
            });
            waterScene.mesh.rotation.x = -Math.PI / 2;
            waterScene.bed.setEnabled(false);
            waterScene.camera.position.set(0, 0, -10);
            waterScene.camera.rotation.setAll(0);
            await waterScene.captureWaterWhenReady();
            return testHarness.measurePatternVelocity(waterScene, { searchRadius: 4, timeStep: 0.12 });
        }, backend);
        expect(getRelativeError([x / 25, y / 25], [0, 1])).toBeLessThan(0.05);
    });

    test("the pattern does not move in a zero-velocity field", async () => {
        const { x, y, correlation } = await runInPage(async (backend) => {
            const waterScene = await testHarness.createWaterScene({
                backend,
                getVelocity: () => [0, 0],
                settings: testHarness.getFoamOnlySettings(),
            });
            await waterScene.captureWaterWhenReady();
            return testHarness.measurePatternVelocity(waterScene, { searchRadius: 2 });
        }, backend);
        expect(correlation).toBeGreaterThan(0.8);
        expect(Math.hypot(x, y) / 25).toBeLessThan(0.01);
    });

    test("five meshes and two cameras render the same water as one of each, without seams", async () => {
        const { initialMismatchFraction, laterMismatchFraction, changedFraction } = await runInPage(async (backend) => {
            const waterScene = await testHarness.createWaterScene({
                backend,
                getVelocity: (u, v) => [1, u - v],
                settings: { foamCover: 0.4 },
            });
            const { scene, camera, clock, water } = waterScene;
            const captureSequence = async () => {
                clock.speed = 0;
                clock.time = 1;
                const start = await waterScene.captureWaterWhenReady();
                scene.useConstantAnimationDeltaTime = true;
                clock.speed = 1;
                for (let frame = 0; frame < 4; frame++) waterScene.renderFrame();
                return [start, waterScene.captureFrame()];
            };
            const singleImages = await captureSequence();
            waterScene.mesh.dispose();
            for (let strip = -2; strip <= 2; strip++)
                testHarness.createGround(scene, { width: 1.6, depth: 8, position: [1.6 * strip, 0, 0], material: water });
            const inset = camera.clone("inset");
            inset.viewport = new BABYLON.Viewport(0, 0.9, 0.1, 0.1);
            scene.activeCameras = [camera, inset];
            const multipleImages = await captureSequence();
            const measureMismatch = (a, b) => testHarness.diffImages(a, b, { tolerance: 3, includesPixel: (x, y) => y > 20 }).fraction;
            return {
                initialMismatchFraction: measureMismatch(singleImages[0], multipleImages[0]),
                laterMismatchFraction: measureMismatch(singleImages[1], multipleImages[1]),
                changedFraction: measureMismatch(...singleImages),
            };
        }, backend);
        expect(changedFraction).toBeGreaterThan(0.3);
        expect(initialMismatchFraction).toBeLessThan(0.002);
        expect(laterMismatchFraction).toBeLessThan(0.002);
    });
});

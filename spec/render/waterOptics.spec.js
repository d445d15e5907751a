import { BACKENDS, usePage } from "../support/page.js";

const runInPage = usePage();
const HOSTS = BACKENDS.flatMap((backend) => ["material", "level"].map((host) => ({ backend, host })));

describe.each(HOSTS)("the optics of water as $host on $backend", (options) => {
    test("it refracts, attenuates with depth, and fades in with foam at the shore", async () => {
        const result = await runInPage(async (options) => {
            const waterScene = await testHarness.createWaterScene({
                ...options,
                settings: { caustics: 0, foam: 0, refraction: 0, screenReflections: 0, foamDepth: 0.5 },
            });
            // The bed meets the surface at x = 2, which is column 150, and is 2.4 units down at the left.
            waterScene.bed.position.set(2, 0, 0);
            waterScene.bed.rotation.z = Math.atan(0.4);
            const unrefracted = await waterScene.captureWaterWhenReady();
            const getStripMean = (image, left, width, channel) =>
                testHarness.measureContrast(image, { box: { left, top: 0, width, height: 200 }, channel }).mean;
            waterScene.water.refraction = 2;
            const refractionDiff = testHarness.diffImages(unrefracted, waterScene.captureFrame(), { tolerance: 4 });
            waterScene.water.foam = 1;
            const withFoam = waterScene.captureFrame();
            waterScene.setWaterEnabled(false);
            const withoutWater = waterScene.captureFrame();
            const transmittance = [0, 100, 149].map(
                (left) => getStripMean(unrefracted, left, 1, 1) / getStripMean(withoutWater, left, 1, 1),
            );
            const foamGains = [0, 138].map((left) => getStripMean(withFoam, left, 8, 0) - getStripMean(unrefracted, left, 8, 0));
            return {
                refractionDiff,
                transmittance,
                foamGains,
                landChangedCount: testHarness.diffImages(withoutWater, withFoam, { includesPixel: (x) => x > 150 }).count,
            };
        }, options);
        expect(result.refractionDiff.fraction).toBeGreaterThan(0.1);
        expect(result.transmittance[0]).toBeLessThan(result.transmittance[1] - 0.15);
        expect(result.transmittance[1]).toBeLessThan(0.85);
        expect(result.transmittance[2]).toBeGreaterThan(0.97);
        expect(result.foamGains[0]).toBeLessThan(2);
        expect(result.foamGains[1]).toBeGreaterThan(20);
        expect(result.landChangedCount).toBe(0);
    });

    test.each([false, true])("occluders above the surface cause no ghosting, foam or halo (MSAA: %s)", async (antialias) => {
        const result = await runInPage(
            async (options) => {
                const black = BABYLON.Color3.Black();
                const settings = { refraction: 4, skyColor: black, deepColor: black, screenReflections: 0, caustics: 0, clarity: 1 };
                const waterScene = await testHarness.createWaterScene({ ...options, obliqueView: true, settings });
                const withoutOccluders = await waterScene.captureWaterWhenReady();
                for (const [x, width] of [
                    [-0.6, 0.4],
                    [0.5, 0.02],
                ]) {
                    testHarness.createPlane(waterScene.scene, {
                        width,
                        height: 1,
                        position: [x, 0.6, -1],
                        emissive: [1, 0, 0],
                    }).rotation.z = 0.2;
                }
                const withWater = await waterScene.captureWaterWhenReady();
                waterScene.setWaterEnabled(false);
                const withoutWater = waterScene.captureFrame();
                const maxGreen = Math.max(...withoutOccluders.data.filter((_, index) => index % 4 === 1));
                return {
                    occluderPixelCount: testHarness.countPixels(withoutWater, ([red]) => red > 0),
                    redChangedCount: testHarness.countPixels(
                        withWater,
                        ([red], x, y) => Math.abs(red - testHarness.getPixel(withoutWater, x, y)[0]) > 3,
                    ),
                    haloCount: testHarness.countPixels(withWater, ([red, green]) => red > 0 && green > maxGreen * (1 - red / 255) + 3),
                    coveredFraction: testHarness.diffImages(withoutWater, withWater).fraction,
                };
            },
            { ...options, antialias },
        );
        expect(result.occluderPixelCount).toBeGreaterThan(1000);
        expect(result.coveredFraction).toBeGreaterThan(0.8);
        expect(result).toMatchObject({ redChangedCount: 0, haloCount: 0 });
    });

    test("transparent meshes and particles are drawn over the water when above it, and tinted when below it", async () => {
        const { withoutWater, withWater, withCachedQueues } = await runInPage(async (options) => {
            const settings = { rippleStrength: 0, caustics: 0, foam: 0, screenReflections: 0 };
            const waterScene = await testHarness.createWaterScene({ ...options, settings });
            const { scene } = waterScene;
            const transparentMaterial = testHarness.createUnlitMaterial(scene, [1, 0, 0]);
            transparentMaterial.alpha = 0.9;
            // The first mesh's center is farther from the camera than the water's, and the last mesh is half submerged.
            for (const position of [
                [-3, 0.1, 3],
                [0, -0.7, 3],
            ])
                testHarness.createGround(scene, { width: 1, position, material: transparentMaterial });
            testHarness.createGround(scene, { width: 4, depth: 1, material: transparentMaterial }).rotation.z = Math.PI / 6;
            for (const position of [
                [-3, 0.5, -3],
                [0, -0.7, -3],
            ]) {
                const system = new BABYLON.ParticleSystem("particles", 1, scene);
                system.particleTexture = testHarness.createRawTexture(scene, 1, () => [255, 0, 0, 230]);
                system.startPositionFunction = (_, startPosition) => startPosition.set(...position);
                Object.assign(system, { manualEmitCount: 1, updateSpeed: 0, blendMode: BABYLON.ParticleSystem.BLENDMODE_STANDARD });
                system.start();
            }
            const samplePoints = {
                meshAbove: [25, 25],
                meshBelow: [100, 25],
                upperHalf: [135, 100],
                lowerHalf: [65, 100],
                particleAbove: [25, 175],
                particleBelow: [100, 175],
            };
            const sampleRedLevels = (image) =>
                Object.fromEntries(
                    Object.entries(samplePoints).map(([name, position]) => [name, testHarness.getPixel(image, ...position)[0]]),
                );
            const withWater = sampleRedLevels(await waterScene.captureWaterWhenReady());
            scene.renderingManager.maintainStateBetweenFrames = true;
            for (let frame = 0; frame < 3; frame++) waterScene.renderFrame();
            const withCachedQueues = sampleRedLevels(waterScene.captureFrame());
            scene.renderingManager.maintainStateBetweenFrames = false;
            waterScene.setWaterEnabled(false);
            return { withWater, withCachedQueues, withoutWater: sampleRedLevels(waterScene.captureFrame()) };
        }, options);
        for (const name of ["meshAbove", "upperHalf", "particleAbove"])
            expect([name, Math.abs(withWater[name] - withoutWater[name]) < 5]).toEqual([name, true]);
        for (const name of ["meshBelow", "lowerHalf", "particleBelow"])
            expect([name, withWater[name] > 80 && withWater[name] < 0.85 * withoutWater[name]]).toEqual([name, true]);
        expect(withCachedQueues).toEqual(withWater);
    });

    test("transparent instances and a half-submerged node material are rendered on both sides of the surface", async () => {
        const { withoutWater, withWater } = await runInPage(async (options) => {
            const waterScene = await testHarness.createWaterScene({
                ...options,
                settings: { rippleStrength: 0, caustics: 0, foam: 0, screenReflections: 0 },
            });
            const { scene, engine } = waterScene;
            const sourceMesh = testHarness.createGround(scene, {
                width: 1,
                position: [30, 0.1, 3],
                material: testHarness.createUnlitMaterial(scene, [1, 0, 0]),
            });
            sourceMesh.material.alpha = 0.9;
            sourceMesh.createInstance("meshAbove").position.set(-3, 0.1, 3);
            sourceMesh.createInstance("meshBelow").position.set(0, -0.7, 3);

            const nodeMaterial = new BABYLON.NodeMaterial("graph", scene, { shaderLanguage: +engine.isWebGPU });
            nodeMaterial.setToDefault();
            nodeMaterial._fragmentOutputNodes[0].rgba.sourceBlock.value = new BABYLON.Color4(1, 0, 0, 0.9);
            const clip = new BABYLON.ClipPlanesBlock("clip");
            nodeMaterial._vertexOutputNodes[0].vector.sourceBlock.vector.connectedPoint.connectTo(clip.worldPosition);
            nodeMaterial.addOutputNode(clip).build();
            testHarness.createGround(scene, { width: 4, depth: 1, material: nodeMaterial }).rotation.z = Math.PI / 6;

            const samplePoints = { meshAbove: [25, 25], meshBelow: [100, 25], upperHalf: [135, 100], lowerHalf: [65, 100] };
            const sampleRedLevels = (image) =>
                Object.fromEntries(Object.entries(samplePoints).map(([name, point]) => [name, testHarness.getPixel(image, ...point)[0]]));
            const withWater = sampleRedLevels(await waterScene.captureWaterWhenReady());
            waterScene.setWaterEnabled(false);
            return { withWater, withoutWater: sampleRedLevels(await waterScene.captureWaterWhenReady()) };
        }, options);
        for (const name of ["meshAbove", "upperHalf"])
            expect([name, Math.abs(withWater[name] - withoutWater[name]) < 5]).toEqual([name, true]);
        for (const name of ["meshBelow", "lowerHalf"])
            expect([name, withWater[name] > 80 && withWater[name] < 0.85 * withoutWater[name]]).toEqual([name, true]);
    });

    test("exposure is applied once, on the canvas and in an HDR chain, and dense fog hides the water", async () => {
        const { clearWaterDifference, hdrDifference, waterDifference, fogDifference } = await runInPage(async (options) => {
            const waterScene = await testHarness.createWaterScene({
                ...options,
                width: 64,
                height: 64,
                obliqueView: true,
                settings: { rippleStrength: 0, caustics: 0 },
            });
            const { scene, camera, water } = waterScene;
            scene.imageProcessingConfiguration.exposure = 0.5;
            const canvasImage = await waterScene.captureWaterWhenReady();
            waterScene.setWaterEnabled(false);
            const withoutWater = waterScene.captureFrame();
            waterScene.setWaterEnabled(true);
            const isLowerHalf = (x, y) => y > 32;
            Object.assign(water, { clarity: 1e4, skyColor: BABYLON.Color3.Black() });
            const clearWaterDifference = testHarness.diffImages(withoutWater, waterScene.captureFrame(), {
                includesPixel: isLowerHalf,
            }).max;
            Object.assign(water, { clarity: 2, skyColor: new BABYLON.Color3(0.55, 0.72, 0.92) });
            const pipeline = new BABYLON.DefaultRenderingPipeline("hdr", true, scene, [camera]);
            const hdrDifference = testHarness.diffImages(canvasImage, await waterScene.captureWaterWhenReady(), {
                includesPixel: isLowerHalf,
            }).max;
            Object.assign(scene, { fogMode: BABYLON.Scene.FOGMODE_EXP, fogDensity: 3, fogColor: new BABYLON.Color3(0.8, 0.6, 0.4) });
            pipeline.dispose();
            scene.imageProcessingConfiguration.exposure = 1;
            const inFog = await waterScene.captureWaterWhenReady();
            waterScene.setWaterEnabled(false);
            return {
                clearWaterDifference,
                hdrDifference,
                waterDifference: testHarness.diffImages(withoutWater, canvasImage).max,
                fogDifference: testHarness.diffImages(inFog, waterScene.captureFrame(), { includesPixel: isLowerHalf }).max,
            };
        }, options);
        expect(waterDifference).toBeGreaterThan(30);
        expect(clearWaterDifference).toBeLessThanOrEqual(6);
        expect(hdrDifference).toBeLessThanOrEqual(8);
        expect(fogDifference).toBeLessThanOrEqual(2);
    });

    test("the surface hides heat haze below it, and is distorted by haze above it", async () => {
        const [belowCount, aboveCount] = await runInPage(async (options) => {
            const waterScene = await testHarness.createWaterScene({ ...options, obliqueView: true, settings: { foamCover: 0.5 } });
            const baseline = await waterScene.captureWaterWhenReady();
            const haze = new BABYLONDISTORTION.HeatHazePostProcess("haze", waterScene.camera);
            const box = BABYLON.MeshBuilder.CreateBox("heat", { size: 0.6 }, waterScene.scene);
            haze.masks.addMesh(box, { strength: 0.08 });
            const changedCounts = [];
            for (const y of [-0.4, 1]) {
                box.position.set(0, y, -1);
                changedCounts.push(testHarness.diffImages(baseline, await waterScene.captureWhenReady(haze), { tolerance: 3 }).count);
            }
            return changedCounts;
        }, options);
        expect(belowCount).toBe(0);
        expect(aboveCount).toBeGreaterThan(200);
    });

    test("5 cm above a plane 20 km wide, the surface has no holes or discontinuities", async () => {
        const { holeCount, discontinuityCount, greenDeviation } = await runInPage(async (options) => {
            // The canvas is tall because a software rasterizer drops any triangle whose vertices all round to the horizon's row.
            const waterScene = await testHarness.createWaterScene({
                ...options,
                width: 40,
                height: 800,
                obliqueView: true,
                settings: { caustics: 0, screenReflections: 0 },
            });
            const { camera, scene } = waterScene;
            waterScene.mesh?.scaling.setAll(2500);
            waterScene.bed.setEnabled(false);
            scene.clearColor = new BABYLON.Color4(1, 0, 1, 1);
            Object.assign(camera, { minZ: 0.01, maxZ: 20000 });
            camera.position.set(0, 0.05, 0);
            camera.rotation.set(0.1, 0.7, 0);
            const image = await waterScene.captureWaterWhenReady();
            const isDiscontinuity = ([, green], x, y) => y > 500 && x > 0 && Math.abs(green - testHarness.getPixel(image, x - 1, y)[1]) > 6;
            return {
                holeCount: testHarness.countPixels(image, ([red, green], x, y) => y > 307 && (red > green || green < 20)),
                discontinuityCount: testHarness.countPixels(image, isDiscontinuity),
                greenDeviation: testHarness.measureContrast(image, { box: { left: 0, top: 350, width: 40, height: 100 } }).deviation,
            };
        }, options);
        expect({ holeCount, discontinuityCount }).toEqual({ holeCount: 0, discontinuityCount: 0 });
        expect(greenDeviation).toBeGreaterThan(3);
    });

    test("a prepass, a right-handed scene and logarithmic depth do not change the image", async () => {
        const maxDifferences = await runInPage(async (options) => {
            const settings = { rippleStrength: 0, caustics: 0, clarity: 1, screenReflections: 0 };
            const createScene = async (rightHanded) => {
                const waterScene = await testHarness.createWaterScene({
                    ...options,
                    width: 64,
                    height: 64,
                    obliqueView: true,
                    rightHanded,
                    settings,
                });
                waterScene.bed.material = testHarness.createUnlitMaterial(waterScene.scene, [0.3, 0.8, 0.6]);
                // On WebGPU, Babylon's logarithmic depth clips a triangle that reaches behind the camera too early.
                waterScene.bed.position.z = 16.5;
                return waterScene;
            };
            const baseline = await (await createScene(false)).captureWaterWhenReady();
            const waterScene = await createScene(true);
            const { scene, camera } = waterScene;
            const maxDifferences = [];
            const recordDifference = async () =>
                maxDifferences.push(
                    testHarness.diffImages(baseline, await waterScene.captureWaterWhenReady(), { includesPixel: (x, y) => y > 12 }).max,
                );
            await recordDifference();
            for (const material of scene.materials) material.useLogarithmicDepth = true;
            await recordDifference();
            for (const material of scene.materials) material.useLogarithmicDepth = false;
            new BABYLON.SSAO2RenderingPipeline("ssao", scene, 0.5, [camera]).totalStrength = 0;
            await recordDifference();
            waterScene.setWaterEnabled(false);
            await recordDifference();
            return maxDifferences;
        }, options);
        expect(maxDifferences.pop()).toBeGreaterThan(60);
        expect(maxDifferences.map((max) => (max <= 10 ? "same" : max))).toEqual(["same", "same", "same"]);
    });

    test("it renders the same image after a context loss", async () => {
        const { maxDifference, coveredFraction } = await runInPage(
            async (options) => {
                const waterScene = await testHarness.createWaterScene({
                    ...options,
                    width: 64,
                    height: 64,
                    obliqueView: true,
                    settings: { foamCover: 0.4 },
                });
                const before = await waterScene.captureWaterWhenReady();
                await waterScene.loseContext();
                const after = await waterScene.captureWaterWhenReady();
                waterScene.setWaterEnabled(false);
                return {
                    maxDifference: testHarness.diffImages(before, after).max,
                    coveredFraction: testHarness.diffImages(after, waterScene.captureFrame()).fraction,
                };
            },
            options,
            { expectLogs: [/context lost/i, /restored/i] },
        );
        expect(coveredFraction).toBeGreaterThan(0.8);
        expect(maxDifference).toBe(0);
    });
});

describe.each(BACKENDS)("water with a level on %s", (backend) => {
    test("a half-submerged camera sees a straight waterline, with fog and caustics below it and the unchanged scene above", async () => {
        const result = await runInPage(async (backend) => {
            const waterScene = await testHarness.createWaterScene({ backend, host: "level", obliqueView: true, settings: { clarity: 6 } });
            const { camera, scene, water } = waterScene;
            testHarness.createCheckerboard(scene);
            waterScene.bed.material = testHarness.createUnlitMaterial(scene, [0.5, 0.5, 0.5]);
            camera.position.set(0, 0, -4);
            camera.rotation.set(0, 0, 0.3);
            const withWater = await waterScene.captureWaterWhenReady();
            water.caustics = 0;
            const causticsCount = testHarness.diffImages(withWater, waterScene.captureFrame(), { tolerance: 4 }).count;
            waterScene.setWaterEnabled(false);
            const withoutWater = waterScene.captureFrame();
            const columnDiffs = [20, 100, 180].map((column) =>
                testHarness.diffImages(withoutWater, withWater, { includesPixel: (x) => x === column }),
            );
            return {
                causticsCount,
                waterlineRows: columnDiffs.map(({ top }) => top),
                gapCounts: columnDiffs.map(({ top, count }) => 200 - top - count),
            };
        }, backend);
        expect(Math.abs(result.waterlineRows[1] - 99)).toBeLessThanOrEqual(1);
        expect(Math.abs(Math.abs(result.waterlineRows[0] - result.waterlineRows[2]) - 160 * Math.tan(0.3))).toBeLessThan(2);
        expect(result.gapCounts).toEqual([0, 0, 0]);
        expect(result.causticsCount).toBeGreaterThan(1000);
    });

    test("it is idle while out of view, renders the same image in both modes, and does not change a water material above it", async () => {
        const result = await runInPage(async (backend) => {
            const waterScene = await testHarness.createWaterScene({ backend, host: "level", obliqueView: true });
            const { camera, scene, water, flow } = waterScene;
            const basinMaterial = new BABYLONDISTORTION.FlowWaterMaterial("basin", scene, { flow, clarity: 0.01, foamCover: 0.5 });
            testHarness.createGround(scene, { width: 1.5, position: [0, 0.5, -1], material: basinMaterial });
            const regionImage = await waterScene.captureWaterWhenReady();
            water.mode = "fullscreen";
            const modeMismatchFraction = testHarness.diffImages(regionImage, await waterScene.captureWaterWhenReady(), {
                tolerance: 3,
            }).fraction;
            water.mode = "region";
            waterScene.setWaterEnabled(false);
            const materialOnly = waterScene.captureFrame();
            const isInsideBasin = (x, y) => Math.abs(x - 100) < 25 && Math.abs(y - 98) < 15;
            camera.rotation.x = -1;
            const baselineDrawCount = waterScene.renderFrame();
            waterScene.setWaterEnabled(true);
            const idleResult = [waterScene.renderFrame() - baselineDrawCount, water.activeMode];
            return {
                modeMismatchFraction,
                idleResult,
                basinDifference: testHarness.diffImages(regionImage, materialOnly, { includesPixel: isInsideBasin }).max,
                coveredFraction: testHarness.diffImages(regionImage, materialOnly).fraction,
            };
        }, backend);
        expect(result.modeMismatchFraction).toBeLessThan(0.005);
        expect(result).toMatchObject({ idleResult: [0, "idle"], basinDifference: 0 });
        expect(result.coveredFraction).toBeGreaterThan(0.6);
    });
});

test.each(["material", "level"])("the back ends agree on water as %s", async (host) => {
    const mismatchFraction = await runInPage(async (host) => {
        const images = [];
        for (const backend of ["webgl2", "webgpu"])
            images.push(
                await (
                    await testHarness.createWaterScene({ backend, host, obliqueView: true, settings: { foamCover: 0.3 } })
                ).captureWaterWhenReady(),
            );
        return testHarness.diffImages(...images, { tolerance: 3 }).fraction;
    }, host);
    expect(mismatchFraction).toBeLessThan(0.005);
});

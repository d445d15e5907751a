import { EMITTER_FACTORIES, MESH_FACTORIES } from "../support/testHarness/emitters.js";
import { BACKENDS, usePage } from "../support/page.js";

const runInPage = usePage();

describe.each(BACKENDS)("emitters on %s", (backend) => {
    test.each(Object.keys(EMITTER_FACTORIES))("%s: the foreground is neither displaced nor leaked", async (kind) => {
        const { changedCount, leakedCount, displacedCount } = await runInPage(
            async ({ backend, kind }) => {
                const testScene = await testHarness.createHazeScene({ backend, antialias: true });
                testHarness.createOccluder(testScene, { widthInPixels: 12, x: -0.3 });
                testHarness.createOccluder(testScene, { widthInPixels: 1, x: 0.3, rollAngle: 0.1 });
                testHarness.EMITTER_FACTORIES[kind](testScene);
                return testHarness.measureForegroundArtifacts(...(await testScene.captureHazePair()));
            },
            { backend, kind },
        );
        expect({ changedCount, leakedCount }).toEqual({ changedCount: 0, leakedCount: 0 });
        expect(displacedCount).toBeGreaterThan(500);
    });

    test.each(Object.keys(MESH_FACTORIES))("%s: the mask's silhouette matches the mesh's", async (kind) => {
        const result = await runInPage(
            async ({ backend, kind }) => {
                const testScene = await testHarness.createHazeScene({ backend, scale: 1 });
                const node = testHarness.MESH_FACTORIES[kind](testScene);
                const redMaterial = testHarness.createUnlitMaterial(testScene.scene, [1, 0, 0]);
                for (const mesh of testScene.scene.meshes)
                    if (mesh !== testScene.backdrop && !mesh.isAnInstance) mesh.material = redMaterial;
                const meshImage = await testScene.captureWhenReady();
                testScene.masks.addMesh(node, { strength: 0, blur: 0.02, softness: 0 });
                const [withoutHaze, withHaze] = await testScene.captureHazePair();
                const isMesh = (x, y) => testHarness.getPixel(meshImage, x, y)[0] > 0;
                const isNearMesh = (x, y) => [-1, 0, 1].some((dx) => [-1, 0, 1].some((dy) => isMesh(x + dx, y + dy)));
                return {
                    visibleMeshCount: testHarness.countPixels(withoutHaze, ([red]) => red > 0),
                    meshPixelCount: testHarness.countPixels(meshImage, ([red]) => red > 0),
                    insideFraction: testHarness.diffImages(withoutHaze, withHaze, { includesPixel: isMesh }).fraction,
                    outsideCount: testHarness.diffImages(withoutHaze, withHaze, { includesPixel: (x, y) => !isNearMesh(x, y) }).count,
                };
            },
            { backend, kind },
        );
        expect([result.visibleMeshCount, result.outsideCount]).toEqual([0, 0]);
        expect(result.meshPixelCount).toBeGreaterThan(2000);
        expect(result.insideFraction).toBeGreaterThan(0.98);
    });

    test("instance colors, vertex colors and maskTexture scale the strength", async () => {
        const fractions = await runInPage(async (backend) => {
            const testScene = await testHarness.createHazeScene({ backend, backdrop: "coordinates" });
            const options = { strength: 0.03, vectorMap: testHarness.createConstantVectorMap(testScene.scene, 1, 0) };
            const createGrayColor = (level) => [level, level, level, 1];
            const thinInstanced = testHarness.setThinInstances(testHarness.createPlane(testScene.scene, { width: 2 }), [
                [-3, 2, 0],
                [0, 2, 0],
            ]);
            thinInstanced.thinInstanceSetBuffer("color", new Float32Array([...createGrayColor(1), ...createGrayColor(0.25)]), 4);
            const vertexColored = testHarness.createPlane(testScene.scene, { width: 2, position: [3, 2, 0] });
            vertexColored.setVerticesData(
                "color",
                [0, 1, 2, 3].flatMap(() => createGrayColor(0.5)),
            );
            for (const mesh of [thinInstanced, vertexColored]) testScene.masks.addMesh(mesh, options);
            const maskTexture = testHarness.createRawTexture(testScene.scene, 2, (x) => (x ? [191, 191, 191] : [0, 0, 0]));
            testScene.masks.addMesh(testHarness.createPlane(testScene.scene, { width: 6, height: 2, position: [0, -2, 0] }), {
                ...options,
                maskTexture,
            });
            const images = await testScene.captureHazePair();
            const measureStrengthAt = (worldX, worldY) =>
                testHarness.measureDisplacement(...images, (x, y) => Math.hypot(x - 160 - 28.4 * worldX, y - 120 + 28.4 * worldY) < 14).x /
                (0.03 * 240);
            return [
                measureStrengthAt(-3, 2),
                measureStrengthAt(0, 2),
                measureStrengthAt(3, 2),
                measureStrengthAt(-1.5, -2),
                measureStrengthAt(1.5, -2),
            ];
        }, backend);
        [1, 0.25, 0.5, 0, 0.75].forEach((fraction, index) => expect(fractions[index]).toBeCloseTo(fraction, 1));
    });

    test("noiseTexture replaces the built-in noise", async () => {
        const displacement = await runInPage(async (backend) => {
            const testScene = await testHarness.createHazeScene({ backend, backdrop: "coordinates" });
            const noiseTexture = testHarness.createRawTexture(testScene.scene, 1, () => [128, 0, 0]);
            testScene.masks.addMesh(testHarness.createPlane(testScene.scene, { width: 30 }), {
                strength: 0.02,
                noiseSize: 10,
                softness: 0,
                noiseTexture,
            });
            return testHarness.measureDisplacement(...(await testScene.captureHazePair()), (x, y) => Math.hypot(x - 160, y - 120) < 60);
        }, backend);
        expect(displacement.x).toBeCloseTo(0, 1);
        expect(displacement.y).toBeCloseTo(-0.02 * 240, 0);
    });

    test.each(["CreateBox", "CreateSphere", "CreateCylinder"])(
        "the displacement is continuous as the camera passes through a volume from %s",
        async (shape) => {
            const strengths = await runInPage(
                async ({ backend, shape }) => {
                    const testScene = await testHarness.createHazeScene({ backend, backdrop: "coordinates" });
                    const noiseTexture = testHarness.createRawTexture(testScene.scene, 1, () => [255, 128, 0]);
                    const mesh = BABYLON.MeshBuilder[shape]("volume", { size: 8, diameter: 8, height: 8 }, testScene.scene);
                    testScene.masks.addMesh(mesh, { strength: 0.03, noiseSize: 10, noiseTexture });
                    const [before] = await testScene.captureHazePair();
                    const strengths = [];
                    for (testScene.camera.position.z = -7; testScene.camera.position.z < 5; testScene.camera.position.z += 0.2) {
                        strengths.push(
                            testHarness.measureDisplacement(before, testScene.captureFrame(), (x, y) => Math.hypot(x - 160, y - 120) < 30)
                                .x /
                                (0.03 * 240),
                        );
                    }
                    return strengths;
                },
                { backend, shape },
            );
            expect([strengths[0], strengths[25], strengths.at(-1)].map((strength) => Math.round(10 * strength))).toEqual([10, 10, 0]);
            expect(Math.max(...strengths.slice(1).map((strength, index) => Math.abs(strength - strengths[index])))).toBeLessThan(0.15);
        },
    );

    test.each([false, true])("a particle's displacement scales with its alpha and rotates with its angle (GPU: %s)", async (gpu) => {
        const [opaque, translucent, rotated] = await runInPage(
            async ({ backend, gpu }) => {
                const testScene = await testHarness.createHazeScene({ backend, backdrop: "coordinates" });
                const results = [];
                for (const settings of [{}, { alpha: 0.4 }, { angle: Math.PI / 2 }]) {
                    const system = testHarness.createStaticParticles(testScene, { gpu, ...settings });
                    testScene.masks.addParticles(system, {
                        strength: 0.03,
                        vectorMap: testHarness.createConstantVectorMap(testScene.scene, 1, 0),
                    });
                    results.push(
                        testHarness.measureDisplacement(
                            ...(await testScene.captureHazePair()),
                            (x, y) => Math.hypot(x - 160, y - 120) < 40,
                        ),
                    );
                    system.dispose();
                }
                return results.map(({ x, y }) => [x, y].map((displacement) => displacement / (0.03 * 240)));
            },
            { backend, gpu },
        );
        expect([opaque, translucent, rotated].flat().map((fraction) => Math.round(10 * fraction) + 0)).toEqual([10, 0, 4, 0, 0, 10]);
    });

    test.each([false, true])("particles keep their speed and count with two cameras and after leaving the view (GPU: %s)", async (gpu) => {
        const { baseline, emitting, displacedCount } = await runInPage(
            async ({ backend, gpu }) => {
                const simulateParticles = async (isEmitter) => {
                    const testScene = await testHarness.createHazeScene({ backend });
                    testScene.scene.activeCameras = [
                        testScene.camera,
                        new BABYLON.FreeCamera("second", testScene.camera.position, testScene.scene),
                    ];
                    const system = testHarness.createStaticParticles(testScene, { gpu, count: 100, size: 0.6 });
                    Object.assign(system, { manualEmitCount: -1, emitRate: 4, minEmitPower: 3, maxEmitPower: 3, updateSpeed: 0 });
                    system.direction1.set(1, 0, 0);
                    system.direction2.set(1, 0, 0);
                    system.emitter.x = -4;
                    const emitter = isEmitter && testScene.masks.addParticles(system, { strength: 0.02 });
                    await testScene.captureWhenReady(testScene.haze);
                    system.updateSpeed = 0.02;
                    for (let frame = 0; frame < 50; frame++) {
                        for (const camera of testScene.scene.activeCameras) camera.rotation.y = frame > 15 && frame < 35 ? Math.PI : 0;
                        testScene.renderFrame();
                    }
                    system.updateSpeed = 0;
                    testScene.scene.activeCameras = [testScene.camera];
                    const displacedCount = isEmitter && testHarness.diffImages(...(await testScene.captureHazePair())).count;
                    if (emitter) emitter.dispose();
                    const image = await testScene.captureWhenReady();
                    return {
                        displacedCount,
                        sprites: testHarness.diffImages(image, new ImageData(320, 240), {
                            includesPixel: (x, y) => testHarness.getPixel(image, x, y)[0] > 0,
                        }),
                    };
                };
                const [baseline, emitting] = [await simulateParticles(false), await simulateParticles(true)];
                return { baseline: baseline.sprites, emitting: emitting.sprites, displacedCount: emitting.displacedCount };
            },
            { backend, gpu },
        );
        expect(baseline.right - baseline.left).toBeGreaterThan(40);
        expect(emitting).toEqual(baseline);
        expect(displacedCount).toBeGreaterThan(200);
    });

    test("refraction displaces along the normal, and reveal cross-fades to the mesh", async () => {
        const result = await runInPage(async (backend) => {
            const testScene = await testHarness.createHazeScene({ backend, backdrop: "coordinates" });
            const sphere = BABYLON.MeshBuilder.CreateSphere("ball", { diameter: 6 }, testScene.scene);
            sphere.material = testHarness.createUnlitMaterial(testScene.scene, [1, 1, 1]);
            const cloak = testScene.masks.addMesh(sphere, { strength: 0.03, refraction: 1, softness: 0 });
            const [baseline, cloaked] = await testScene.captureHazePair();
            const measureAround = (centerX, centerY) =>
                testHarness.measureDisplacement(baseline, cloaked, (x, y) => Math.hypot(x - centerX, y - centerY) < 10);
            const blueLevels = [];
            for (cloak.reveal of [0.5, 1])
                blueLevels.push(testHarness.getPixel(await testScene.captureWhenReady(testScene.haze), 160, 100)[2]);
            return { right: measureAround(220, 120).x, top: measureAround(160, 60).y, blueLevels, mode: testScene.haze.activeMode };
        }, backend);
        expect(Math.min(result.right, result.top)).toBeGreaterThan(3);
        expect(result.blueLevels[0]).toBeGreaterThan(100);
        expect(result.blueLevels[0]).toBeLessThan(220);
        expect([result.blueLevels[1], result.mode]).toEqual([255, "idle"]);
    });

    test("ground heat displaces more with distance, and mirrors the horizon below mirageAngle", async () => {
        const result = await runInPage(async (backend) => {
            const testScene = await testHarness.createHazeScene({ backend, backdrop: null, width: 320, height: 480 });
            testHarness.createCoordinateBackdrop(testScene, 2000);
            const heat = testScene.masks.addGroundHeat({ level: -1.7, strength: 0.01 });
            const turbulenceImages = await testScene.captureHazePair();
            const measureRms = (top) => testHarness.measureDisplacement(...turbulenceImages, (x, y) => y >= top && y < top + 12).rms;
            Object.assign(heat, { strength: 0, mirageAngle: 0.04 });
            const mirageImages = await testScene.captureHazePair();
            const measureRow = (rowsBelowHorizon) =>
                testHarness.measureDisplacement(...mirageImages, (x, y) => y === 240 + rowsBelowHorizon && Math.abs(x - 160) < 60).y;
            return { rms: [240, 280, 400].map(measureRms), rowDisplacements: [6, 9, 50].map(measureRow) };
        }, backend);
        expect(result.rms[0]).toBeGreaterThan(1.2 * result.rms[1]);
        expect(result.rms[1]).toBeGreaterThan(0.3);
        expect(result.rms[2]).toBe(0);
        [-13, -19, 0].forEach((displacement, index) => expect(result.rowDisplacements[index]).toBeCloseTo(displacement, 0));
    });

    test("a mirage extends to the edge of an occluder and does not change the occluder", async () => {
        const { adjacentDisplacement, occluderPixelCounts } = await runInPage(async (backend) => {
            const testScene = await testHarness.createHazeScene({ backend, backdrop: null, width: 320, height: 480 });
            testHarness.createCoordinateBackdrop(testScene, 2000);
            testHarness.createPlane(testScene.scene, { width: 1, height: 0.6, position: [0, -0.6, 30], emissive: [0, 0, 1] }).parent =
                testScene.camera;
            testScene.masks.addGroundHeat({ level: -1.7, strength: 0, mirageAngle: 0.04 });
            const images = await testScene.captureHazePair();
            const isOccluder = (image, x, y) => testHarness.getPixel(image, x, y).slice(0, 3).join() === "0,0,255";
            const isAdjacent = (x, y) => y === 249 && (isOccluder(images[0], x - 1, y) || isOccluder(images[0], x + 1, y));
            const countOccluderPixels = (image) =>
                testHarness.countPixels(image, (_, x, y) => Math.abs(x - 160) < 12 && y > 240 && y < 260 && isOccluder(image, x, y));
            return {
                adjacentDisplacement: testHarness.measureDisplacement(...images, isAdjacent),
                occluderPixelCounts: images.map(countOccluderPixels),
            };
        }, backend);
        expect(adjacentDisplacement.count).toBe(2);
        expect(adjacentDisplacement.y).toBeCloseTo(-19, 0);
        expect(occluderPixelCounts[0]).toBeGreaterThan(150);
        expect(occluderPixelCounts[1]).toBe(occluderPixelCounts[0]);
    });

    test("a transparent mesh behind the haze is displaced, and a mesh in a later rendering group is not", async () => {
        const results = await runInPage(async (backend) => {
            const results = [];
            for (const mode of ["region", "fullscreen"]) {
                const testScene = await testHarness.createHazeScene({ backend, mode });
                const flame = testHarness.createPlane(testScene.scene, { width: 2, position: [-2, 0, 2], emissive: [1, 1, 0] });
                flame.material.alpha = 0.9;
                testHarness.createOccluder(testScene, { x: 1, z: 5 }).renderingGroupId = 1;
                testScene.masks.addMesh(testHarness.createPlane(testScene.scene, { width: 12 }), {
                    strength: 0.03,
                    vectorMap: testHarness.createConstantVectorMap(testScene.scene, 1, 0),
                });
                const [before, after] = await testScene.captureHazePair();
                const locateFlame = (image) =>
                    testHarness.diffImages(image, new ImageData(320, 240), {
                        includesPixel: (x, y) => x < 150 && testHarness.getPixel(image, x, y)[0] > 120,
                    });
                const laterGroupChangedCount = testHarness.diffImages(before, after, {
                    includesPixel: (x, y) => x > 150 && testHarness.getPixel(before, x, y)[0] > 0,
                }).count;
                results.push({
                    laterGroupChangedCount,
                    flameOffset: locateFlame(after).x - locateFlame(before).x,
                    flameAreaRatio: locateFlame(after).count / locateFlame(before).count,
                });
            }
            return results;
        }, backend);
        for (const { laterGroupChangedCount, flameOffset, flameAreaRatio } of results) {
            expect(laterGroupChangedCount).toBe(0);
            expect(flameOffset).toBeGreaterThan(5);
            expect(flameAreaRatio).toBeCloseTo(1, 1);
        }
    });

    test("500 overlapping emitters produce a bounded displacement and no NaN", async () => {
        const result = await runInPage(async (backend) => {
            const testScene = await testHarness.createHazeScene({ backend, backdrop: "coordinates" });
            const vectorMap = testHarness.createConstantVectorMap(testScene.scene, 1, 0);
            const source = testHarness.createPlane(testScene.scene, { width: 4 });
            for (let index = 0; index < 500; index++) testScene.masks.addMesh(source.createInstance("same"), { strength: 0.05, vectorMap });
            source.isVisible = false;
            const images = await testScene.captureHazePair();
            return {
                ...testHarness.measureDisplacement(...images),
                nonOpaqueCount: testHarness.countPixels(images[1], ([, , , alpha]) => alpha < 255),
            };
        }, backend);
        expect(result.peak).toBeCloseTo(2 * 0.05 * 240, 0);
        expect(result.nonOpaqueCount).toBe(0);
    });

    test("1,000 thin instances, or 1,000 shockwaves, need one draw call into the mask", async () => {
        const measurements = await runInPage(async (backend) => {
            const testScene = await testHarness.createHazeScene({ backend });
            await testScene.captureWhenReady();
            const baselineDrawCount = testScene.renderFrame();
            const positions = Array.from({ length: 1000 }, (_, index) => [(index % 40) / 5 - 4, Math.floor(index / 40) / 5 - 2.5, 0]);
            const measureFrame = async () => ({
                isDisplaced: testHarness.diffImages(...(await testScene.captureHazePair())).count > 1000,
                addedDrawCount: testScene.renderFrame() - baselineDrawCount,
            });
            const instances = testScene.masks.addMesh(
                testHarness.setThinInstances(testHarness.createPlane(testScene.scene, { width: 0.6 }), positions),
                {
                    strength: 0.01,
                },
            );
            const first = await measureFrame();
            instances.enabled = false;
            for (const position of positions)
                testScene.masks.addShockwave(new BABYLON.Vector3(...position), { radius: 0.6 }).startTime -= 0.3;
            return [first, await measureFrame()];
        }, backend);
        // The second draw call composites the single screen rectangle.
        for (const measurement of measurements) expect(measurement).toEqual({ isDisplaced: true, addedDrawCount: 2 });
    });

    test("a hidden emitter mesh is excluded from shadows, glow and reflections, and is restored on dispose", async () => {
        const result = await runInPage(async (backend) => {
            const testScene = await testHarness.createHazeScene({ backend, backdrop: null });
            const light = new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(0.3, -1, 0), testScene.scene);
            light.position.y = 10;
            const floor = BABYLON.MeshBuilder.CreateGround("floor", { width: 20, height: 20 }, testScene.scene);
            floor.position.y = -2;
            floor.receiveShadows = true;
            floor.material = new BABYLON.StandardMaterial("mirror", testScene.scene);
            const mirror = (floor.material.reflectionTexture = new BABYLON.MirrorTexture("mirror", 128, testScene.scene));
            mirror.mirrorPlane = new BABYLON.Plane(0, -1, 0, -2);
            floor.material.diffuseColor.set(0.3, 0.3, 0.3);
            new BABYLON.GlowLayer("glow", testScene.scene);
            const shadows = new BABYLON.ShadowGenerator(128, light);
            const withoutMesh = await testScene.captureWhenReady();
            const box = BABYLON.MeshBuilder.CreateBox("box", { size: 1.5 }, testScene.scene);
            box.material = testHarness.createUnlitMaterial(testScene.scene, [1, 0, 0]);
            mirror.renderList.push(box);
            shadows.addShadowCaster(box);
            const withMesh = await testScene.captureWhenReady();
            const emitter = testScene.masks.addMesh(box, { strength: 0 });
            const hiddenMismatchCount = testHarness.diffImages(withoutMesh, await testScene.captureWhenReady()).count;
            emitter.visible = true;
            const visibleMismatchCount = testHarness.diffImages(withMesh, await testScene.captureWhenReady()).count;
            emitter.visible = false;
            emitter.dispose();
            return {
                meshPixelCount: testHarness.diffImages(withoutMesh, withMesh).count,
                hiddenMismatchCount,
                visibleMismatchCount,
                restoredMismatchCount: testHarness.diffImages(withMesh, await testScene.captureWhenReady()).count,
            };
        }, backend);
        expect(result.meshPixelCount).toBeGreaterThan(3000);
        expect([result.hiddenMismatchCount, result.visibleMismatchCount, result.restoredMismatchCount]).toEqual([0, 0, 0]);
    });

    test("blur smooths an edge, chromaticFringe separates the channels, and debug outlines each rectangle", async () => {
        const result = await runInPage(async (backend) => {
            const testScene = await testHarness.createHazeScene({ backend, backdrop: null });
            testHarness.createPlane(testScene.scene, { width: 300, position: [150, 0, 90], emissive: [1, 1, 1] });
            const emitter = testScene.masks.addMesh(testHarness.createPlane(testScene.scene, { width: 3 }), {
                strength: 0,
                blur: 0.02,
                vectorMap: testHarness.createConstantVectorMap(testScene.scene, 1, 0),
            });
            const countInCenterRow = async (predicate) =>
                testHarness.countPixels(await testScene.captureWhenReady(testScene.haze), (rgba, x, y) => y === 120 && predicate(rgba));
            const blurredCount = await countInCenterRow(([red]) => red > 10 && red < 245);
            Object.assign(emitter, { strength: 0.03, blur: 0 });
            const countFringePixels = () => countInCenterRow(([red, , blue]) => red - blue > 100);
            const baselineFringeCount = await countFringePixels();
            testScene.haze.chromaticFringe = 0.5;
            const fringeCount = await countFringePixels();
            testScene.haze.debug = true;
            testScene.masks.addMesh(testHarness.createPlane(testScene.scene, { width: 1, position: [4.5, 0, 0] }));
            return {
                blurredCount,
                baselineFringeCount,
                fringeCount,
                outlineCount: await countInCenterRow(([red, green, blue]) => red + green - blue === 510),
            };
        }, backend);
        expect(result.blurredCount).toBeGreaterThan(5);
        expect(result.fringeCount).toBeGreaterThan(4);
        expect([result.baselineFringeCount, result.outlineCount]).toEqual([0, 4]);
    });
});

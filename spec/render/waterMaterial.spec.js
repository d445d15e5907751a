import { BACKENDS, usePage } from "../support/page.js";

const runInPage = usePage();

describe.each(BACKENDS)("FlowWaterMaterial on %s", (backend) => {
    test("one or eight water meshes share one scene render and one framebuffer copy, and water out of view adds neither", async () => {
        const result = await runInPage(async (backend) => {
            const waterScene = await testHarness.createWaterScene({ backend });
            const { scene, engine, flow, mesh } = waterScene;
            let copies = 0;
            const [owner, method] = engine.isWebGPU
                ? [GPUCommandEncoder.prototype, "copyTextureToTexture"]
                : [engine._gl, "blitFramebuffer"];
            const original = owner[method];
            const countDrawsAndCopies = async () => {
                await waterScene.captureWaterWhenReady();
                copies = 0;
                owner[method] = function (...values) {
                    copies++;
                    return original.apply(this, values);
                };
                const draws = waterScene.renderFrame();
                owner[method] = original;
                return { draws, copies };
            };
            const oneMesh = await countDrawsAndCopies();
            mesh.position.x = 100;
            const outOfView = await countDrawsAndCopies();
            for (let strip = 0; strip < 8; strip++) {
                const material = new BABYLONDISTORTION.FlowWaterMaterial("strip", scene, { flow });
                testHarness.createGround(scene, { width: 1, depth: 8, position: [strip - 3.5, 0, 0], material });
            }
            return { outOfView, oneMesh, eightMeshes: await countDrawsAndCopies() };
        }, backend);
        expect(result).toEqual({
            outOfView: { draws: 1, copies: 0 },
            oneMesh: { draws: 2, copies: 1 },
            eightMeshes: { draws: 9, copies: 1 },
        });
    });

    test("a frozen material updates when glow is enabled and when its field's bounds are removed", async () => {
        const changedFractions = await runInPage(async (backend) => {
            const waterScene = await testHarness.createWaterScene({
                backend,
                width: 64,
                height: 64,
                settings: testHarness.getFoamOnlySettings(),
            });
            const { water, flow, mesh } = waterScene;
            mesh.rotation.y = Math.PI / 2;
            await waterScene.captureWaterWhenReady();
            let previousImage = testHarness.captureFrameAt(waterScene, 0.4);
            water.freeze();
            const changedFractions = [];
            for (const applyChange of [() => (flow.bounds = null), () => (water.glow = 2)]) {
                applyChange();
                await waterScene.captureWaterWhenReady();
                const [before, currentImage] = [previousImage, (previousImage = testHarness.captureFrameAt(waterScene, 0.4))];
                changedFractions.push(testHarness.diffImages(before, currentImage, { tolerance: 2 }).fraction);
            }
            return changedFractions;
        }, backend);
        for (const fraction of changedFractions) expect(fraction).toBeGreaterThan(0.05);
    });

    test("half-submerged Standard, PBR and node-material meshes are tinted only below the surface, and clip planes clip the water", async () => {
        const { redRatios, firstWaterRow } = await runInPage(async (backend) => {
            const waterScene = await testHarness.createWaterScene({ backend, settings: { rippleStrength: 0, foam: 0, caustics: 0 } });
            const { scene, engine } = waterScene;
            const nodeMaterial = new BABYLON.NodeMaterial("node", scene, { shaderLanguage: engine.isWebGPU ? 1 : 0 });
            nodeMaterial.setToDefault();
            nodeMaterial.build();
            [
                new BABYLON.StandardMaterial("standard", scene),
                Object.assign(new BABYLON.PBRMaterial("pbr", scene), { unlit: true }),
                nodeMaterial,
            ].forEach(
                (material, row) =>
                    (testHarness.createGround(scene, { width: 4, depth: 1, position: [0, 0, 2 - 2 * row], material }).rotation.z = 0.5),
            );
            const withWater = await waterScene.captureWaterWhenReady();
            scene.clipPlane = new BABYLON.Plane(0, 0, 1, -3);
            const clippedWithWater = await waterScene.captureWaterWhenReady();
            waterScene.setWaterEnabled(false);
            const clippedWithoutWater = waterScene.captureFrame();
            scene.clipPlane = null;
            const withoutWater = await waterScene.captureWaterWhenReady();
            const getRedRatio = (x, y) => testHarness.getPixel(withWater, x, y)[0] / testHarness.getPixel(withoutWater, x, y)[0];
            return {
                redRatios: [50, 100, 150].map((y) => [getRedRatio(130, y), getRedRatio(65, y)]),
                firstWaterRow: testHarness.diffImages(clippedWithWater, clippedWithoutWater).top,
            };
        }, backend);
        for (const [above, below] of redRatios) {
            expect(above).toBe(1);
            expect(below).toBeLessThan(0.75);
        }
        expect(firstWaterRow).toBe(25);
    });

    test("it is rendered in a mirror, clipped by the mirror plane, and reflects a MirrorTexture", async () => {
        const { mirroredCount, clippedCount, reflectedCounts, displacedCount } = await runInPage(async (backend) => {
            const red = BABYLON.Color3.Red();
            const waterScene = await testHarness.createWaterScene({
                backend,
                obliqueView: true,
                settings: { deepColor: red, clarity: 0.5, skyColor: BABYLON.Color3.Black() },
            });
            const { scene, mesh, bed, water, camera } = waterScene;
            const mirror = new BABYLON.MirrorTexture("mirror", 128, scene);
            mirror.mirrorPlane = new BABYLON.Plane(0, 0, 1, 0);
            mirror.renderList = [mesh, bed];
            const mirrorMesh = testHarness.createPlane(scene, { width: 20, emissive: [0, 0, 0] });
            mirrorMesh.material.reflectionTexture = mirror;
            const countRedPixels = async () =>
                testHarness.countPixels(await waterScene.captureWaterWhenReady(), ([r, g], x, y) => y < 60 && r > g + 50);
            const mirroredCount = await countRedPixels();
            mesh.position.z = 4.1;
            const clippedCount = await countRedPixels();

            mirrorMesh.dispose(false, true);
            mesh.position.z = 0;
            camera.position.y = 1;
            camera.setTarget(BABYLON.Vector3.Zero());
            Object.assign(water, { deepColor: BABYLON.Color3.Black(), rippleStrength: 0 });
            water.reflectionTexture = new BABYLON.MirrorTexture("reflection", 128, scene);
            water.reflectionTexture.mirrorPlane = new BABYLON.Plane(0, -1, 0, 0);
            water.reflectionTexture.renderList = [
                testHarness.createPlane(scene, { width: 1, height: 3, position: [0, 1.5, 2], emissive: [1, 0, 0] }),
                mesh,
            ];
            const isReflection = ([r], x, y) => y > 90 && r > 60;
            const withoutRipples = await waterScene.captureWaterWhenReady();
            water.rippleStrength = 1;
            const countOutsideColumn = (image) =>
                testHarness.countPixels(image, (color, x, y) => Math.abs(x - 100) > 22 && isReflection(color, x, y));
            return {
                mirroredCount,
                clippedCount,
                reflectedCounts: [testHarness.countPixels(withoutRipples, isReflection), countOutsideColumn(withoutRipples)],
                displacedCount: countOutsideColumn(waterScene.captureFrame()),
            };
        }, backend);
        expect(mirroredCount).toBeGreaterThan(5000);
        expect(clippedCount).toBe(0);
        expect(reflectedCounts[0]).toBeGreaterThan(1000);
        expect(reflectedCounts[1]).toBe(0);
        expect(displacedCount).toBeGreaterThan(20);
    });

    test("screenReflections reflects a mesh directly below itself", async () => {
        const { count, left, right } = await runInPage(async (backend) => {
            const black = BABYLON.Color3.Black();
            const waterScene = await testHarness.createWaterScene({
                backend,
                obliqueView: true,
                settings: { rippleStrength: 0, skyColor: black },
            });
            waterScene.camera.position.y = 1;
            waterScene.camera.setTarget(new BABYLON.Vector3(0, 1, 0));
            testHarness.createPlane(waterScene.scene, { width: 1, height: 2, position: [0, 1, 2], emissive: [1, 0, 0] });
            const before = await waterScene.captureWaterWhenReady();
            waterScene.water.screenReflections = 1;
            return testHarness.diffImages(before, waterScene.captureFrame(), { tolerance: 40 });
        }, backend);
        expect(count).toBeGreaterThan(1000);
        expect([Math.abs(left - 80) <= 1, Math.abs(right - 119) <= 1]).toEqual([true, true]);
    });

    test("on a cube map face, where the framebuffer cannot be copied, it is alpha-blended over the bed", async () => {
        const { withWater, withoutWater } = await runInPage(async (backend) => {
            const waterScene = await testHarness.createWaterScene({ backend, settings: { deepColor: BABYLON.Color3.Red() } });
            const probe = new BABYLON.ReflectionProbe("probe", 32, waterScene.scene);
            probe.position.y = 2;
            probe.renderList.push(waterScene.mesh, waterScene.bed);
            waterScene.scene.customRenderTargets.push(probe.cubeTexture);
            const readBottomFaceColor = async () => {
                await waterScene.captureWaterWhenReady();
                const faces = await Promise.all([2, 3].map((face) => probe.cubeTexture.readPixels(face)));
                return faces.map((data) => [...data.subarray(4 * 528, 4 * 528 + 2)]).sort((a, b) => b[1] - a[1])[0];
            };
            const withWater = await readBottomFaceColor();
            waterScene.setWaterEnabled(false);
            return { withWater, withoutWater: await readBottomFaceColor() };
        }, backend);
        expect(withWater[0]).toBeGreaterThan(withoutWater[0] + 60);
        expect(withWater[1]).toBeGreaterThan(0.25 * withoutWater[1]);
        expect(withWater[1]).toBeLessThan(0.8 * withoutWater[1]);
    });

    test("it receives shadows from four soft-shadow lights together with an environment texture, within 16 samplers", async () => {
        const { water, matte } = await runInPage(async (backend) => {
            const waterScene = await testHarness.createWaterScene({
                backend,
                width: 64,
                height: 64,
                settings: testHarness.getFoamOnlySettings(),
            });
            const { scene } = waterScene;
            scene.lights[0].dispose();
            scene.environmentTexture = new BABYLON.ReflectionProbe("probe", 8, scene).cubeTexture;
            scene.environmentTexture.sphericalPolynomial = new BABYLON.SphericalPolynomial();
            const caster = testHarness.createGround(scene, {
                width: 3,
                position: [2, 1, 0],
                material: testHarness.createUnlitMaterial(scene, [0, 0, 0]),
            });
            caster.layerMask = 0;
            for (let count = 0; count < 4; count++) {
                const light = new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(0.01, -1, 0), scene);
                Object.assign(light, { position: new BABYLON.Vector3(0, 5, 0), shadowMinZ: 1, shadowMaxZ: 10, intensity: 0.5 });
                light.specular.setAll(0);
                const shadows = new BABYLON.ShadowGenerator(64, light).addShadowCaster(caster);
                Object.assign(shadows, { useContactHardeningShadow: true, contactHardeningLightSizeUVRatio: 0.02 });
            }
            waterScene.mesh.receiveShadows = true;
            const measureLitAndShadowed = async () => {
                const image = await waterScene.captureWaterWhenReady();
                return [0, 54].map((left) => testHarness.measureContrast(image, { box: { left, top: 22, width: 10, height: 20 } }).mean);
            };
            const water = await measureLitAndShadowed();
            waterScene.mesh.material = Object.assign(new BABYLON.PBRMaterial("matte", scene), { metallic: 0, roughness: 1 });
            return { water, matte: await measureLitAndShadowed() };
        }, backend);
        expect(water[0]).toBeGreaterThan(100);
        expect(matte[1] / matte[0]).toBeLessThan(0.5);
        expect(water[1] / water[0]).toBeCloseTo(matte[1] / matte[0], 1);
    });

    test("a clone renders the same image as the original, also when frozen, with depth peeling and with reverse depth", async () => {
        const { mismatchFractions, changedFraction } = await runInPage(async (backend) => {
            const settings = { ...BABYLONDISTORTION.WaterPresets.pool, foamCover: 0.3 };
            // At this size the far edge crosses no pixel center, where a canvas and a render target would apply the fill rule differently.
            const waterScene = await testHarness.createWaterScene({ backend, width: 84, height: 84, obliqueView: true, settings });
            const { scene, mesh, water } = waterScene;
            const original = await waterScene.captureWaterWhenReady();
            const mismatchFractions = [];
            const recordMismatch = async (image) =>
                mismatchFractions.push(testHarness.diffImages(original, await image, { tolerance: 3 }).fraction);
            mesh.material = water.clone("clone");
            water.dispose();
            await recordMismatch(waterScene.captureWaterWhenReady());
            mesh.material.freeze();
            const changedFraction = testHarness.diffImages(
                await waterScene.captureWaterWhenReady(),
                testHarness.captureFrameAt(waterScene, 1.5),
            ).fraction;
            await recordMismatch(testHarness.captureFrameAt(waterScene, 1));
            mesh.material.unfreeze();
            scene.useOrderIndependentTransparency = true;
            await recordMismatch(waterScene.captureWaterWhenReady());
            const reversed = await testHarness.createWaterScene({ backend, width: 84, height: 84, obliqueView: true, settings });
            reversed.engine.useReverseDepthBuffer = true;
            reversed.camera.getProjectionMatrix(true);
            await recordMismatch(reversed.captureWaterWhenReady());
            return { mismatchFractions, changedFraction };
        }, backend);
        expect(changedFraction).toBeGreaterThan(0.5);
        expect(mismatchFractions.map((fraction) => fraction < 0.01)).toEqual([true, true, true, true]);
    });

    test("the lava preset is emissive between its crust plates without any light", async () => {
        const { emissiveCount, darkCount } = await runInPage(async (backend) => {
            const waterScene = await testHarness.createWaterScene({ backend, settings: BABYLONDISTORTION.WaterPresets.lava });
            waterScene.scene.lights[0].intensity = 0;
            const image = await waterScene.captureWaterWhenReady();
            return {
                emissiveCount: testHarness.countPixels(image, ([r, , b]) => r > 200 && b < 130),
                darkCount: testHarness.countPixels(image, ([r, g]) => r + g < 20),
            };
        }, backend);
        expect(emissiveCount).toBeGreaterThan(2000);
        expect(darkCount).toBeGreaterThan(10000);
    });
});

test("on WebGL1 the material is alpha-blended over the bed, and still flows", async () => {
    const { red, green, speed } = await runInPage(async () => {
        const waterScene = await testHarness.createWaterScene({
            backend: "webgl2",
            disableWebGL2Support: true,
            settings: { deepColor: BABYLON.Color3.Red() },
        });
        const image = await waterScene.captureWaterWhenReady();
        Object.assign(waterScene.water, testHarness.getFoamOnlySettings());
        const speed = testHarness.measurePatternVelocity(waterScene, { searchRadius: 4, timeStep: 0.12 }).x / 25;
        return { red: testHarness.measureContrast(image, { channel: 0 }).mean, green: testHarness.measureContrast(image).mean, speed };
    });
    expect(red).toBeGreaterThan(60);
    expect(green).toBeGreaterThan(50);
    expect(speed).toBeCloseTo(1, 1);
});

/* global createRiverScene, measureVelocity */
import { createSolidImage, encodePng } from "../support/imageFiles.js";
import { BACKENDS, usePage } from "../support/page.js";

const CONTEXT_LOSS_LOGS = { webgl2: [/WebGL context lost/, /successfully restored/], webgpu: [/context lost/, /successfully restored/] };

/** Like `usePage`, with `createRiverScene(options)`: a top-down view, at 40 pixels per unit, of an unlit, flowing ground 8 units wide. */
function useRiverPage(options) {
    const runInPage = usePage(options);
    beforeAll(() =>
        runInPage(() => {
            window.createRiverScene = async ({
                getVelocity = () => [1, 0],
                hasBounds = true,
                center = [0, 0, 0],
                plugin,
                noise,
                ...options
            }) => {
                const testScene = await testHarness.createTestScene({ width: 200, height: 200, ...options });
                const { scene } = testScene;
                testHarness.setTopDownCamera(testScene, { center });
                const [x, , z] = center;
                const bounds = hasBounds ? { minX: x - 4, maxX: x + 4, minZ: z - 4, maxZ: z + 4 } : null;
                const flow = BABYLONDISTORTION.CreateFlowField(scene, getVelocity, { bounds });
                const texture = testHarness.createNoiseTexture(scene, noise);
                const ground = BABYLON.MeshBuilder.CreateGround("ground", { width: 8, height: 8 }, scene);
                ground.position.set(...center);
                const material = (ground.material = testHarness.createUnlitMaterial(scene, texture));
                return {
                    testScene,
                    scene,
                    flow,
                    texture,
                    ground,
                    material,
                    plugin: new BABYLONDISTORTION.FlowmapPlugin(material, { flow, ...plugin }),
                };
            };
            /** Returns the pattern's velocity in world units per second, as [right, up]. */
            window.measureVelocity = async (testScene, options) => {
                await testScene.captureWhenReady();
                const { x, y } = testHarness.measurePatternVelocity(testScene, {
                    searchRadius: 6,
                    box: { left: 50, top: 50, width: 100, height: 100 },
                    ...options,
                });
                return [x / 40, -y / 40];
            };
        }),
    );
    return runInPage;
}

function expectVelocity(measured, expected) {
    const error = Math.hypot(measured[0] - expected[0], measured[1] - expected[1]) / Math.hypot(...expected);
    if (process.env.PAGE_LOG) process.stderr.write(`speed error ${error.toFixed(4)}\n`);
    expect({ measured, expected, within5Percent: error < 0.05 }).toMatchObject({ within5Percent: true });
}

describe.each(BACKENDS)("FlowmapPlugin on %s", (backend) => {
    const runInPage = useRiverPage();

    test.each([true, false])("the pattern moves at the field's velocity under any UV transform (bounds: %s)", async (hasBounds) => {
        const measured = await runInPage(
            async (options) => {
                const { testScene, texture } = await createRiverScene({ ...options, getVelocity: () => [0.8, -0.6] });
                const results = [];
                for (const transform of [{}, { uScale: 0.6, vScale: -1.5 }, { uScale: 1.3, vScale: 1, wAng: 0.7, uOffset: 0.3 }]) {
                    Object.assign(texture, transform);
                    results.push(await measureVelocity(testScene));
                }
                return results;
            },
            { backend, hasBounds },
        );
        for (const velocity of measured) expectVelocity(velocity, [0.8, -0.6]);
    });

    test("lanes at 0.25, 0.5 and 1 unit per second move at the speed that velocityAt returns, at two tilings", async () => {
        const lanes = await runInPage(async (backend) => {
            const { testScene, texture, flow } = await createRiverScene({
                backend,
                getVelocity: (u, v) => [v > 0.6 ? 1 : v > 0.4 ? 0.5 : 0.25, 0],
                plugin: { cycle: 4 },
            });
            const results = [];
            for (const tiling of [1, 1.7]) {
                texture.uScale = texture.vScale = tiling;
                for (const z of [-1.7, 0, 1.7]) {
                    const queriedVelocity = flow.velocityAt(new BABYLON.Vector3(0, 0, z));
                    const box = { left: 20, top: 80 - 40 * z, width: 160, height: 40 };
                    results.push([
                        await measureVelocity(testScene, { box, timeStep: 0.1 / queriedVelocity.x, times: [1, 1.7, 2.4] }),
                        [queriedVelocity.x, queriedVelocity.z],
                    ]);
                }
            }
            return results;
        }, backend);
        expect(lanes.map(([, [speed]]) => speed)).toEqual([0.25, 0.5, 1, 0.25, 0.5, 1]);
        for (const [measured, queriedVelocity] of lanes) expectVelocity(measured, queriedVelocity);
    });

    test("contrast stays within 5% of the texture's through the cycle, with or without mipmaps, wrapped or clamped", async () => {
        const runs = await runInPage(async (backend) => {
            const results = [];
            const { testScene, material, plugin } = await createRiverScene({ backend, width: 320, height: 320 });
            for (const [mipmaps, speed, wrap] of [
                [true, 1, 1],
                [false, 0.2, 0],
                [true, 0.01, 1],
            ]) {
                material.emissiveTexture = Object.assign(testHarness.createNoiseTexture(testScene.scene, { mipmaps, mean: 110 }), {
                    wrapU: wrap,
                    wrapV: wrap,
                });
                plugin.speed = 0;
                const source = testHarness.measureContrast(await testScene.captureWhenReady());
                plugin.speed = speed;
                const frames = Array.from({ length: 12 }, (_, i) =>
                    testHarness.measureContrast(testHarness.captureFrameAt(testScene, 3 + (i * plugin.cycle) / 12)),
                );
                results.push({
                    ratios: frames.map(({ deviation }) => deviation / source.deviation),
                    meanOffsets: frames.map(({ mean }) => mean - source.mean),
                });
            }
            return results;
        }, backend);
        for (const { ratios, meanOffsets } of runs) {
            if (process.env.PAGE_LOG) process.stderr.write(`contrast ${Math.min(...ratios)} to ${Math.max(...ratios)}\n`);
            expect(Math.min(...ratios)).toBeGreaterThan(0.95);
            expect(Math.max(...ratios)).toBeLessThan(1.05);
            expect(Math.max(...ratios) - Math.min(...ratios)).toBeLessThan(0.05);
            expect(Math.max(...meanOffsets.map(Math.abs))).toBeLessThan(1);
        }
    });

    test("gray maps of 127 and 128 render the same image as without the plugin, and 140 does not", async () => {
        const changedFractions = await runInPage(
            async ({ backend, files }) => {
                const { testScene, scene, plugin } = await createRiverScene({ backend, plugin: { enabled: false } });
                const baseline = await testScene.captureWhenReady();
                plugin.enabled = true;
                const results = [];
                for (const file of files) {
                    plugin.flow = await BABYLONDISTORTION.LoadFlowFieldAsync(Uint8Array.from(file), scene, { maxSpeed: 10 });
                    await testScene.captureWhenReady();
                    results.push(
                        Math.max(
                            ...[0.4, 7].map(
                                (time) =>
                                    testHarness.diffImages(baseline, testHarness.captureFrameAt(testScene, time), { tolerance: 1 })
                                        .fraction,
                            ),
                        ),
                    );
                }
                return results;
            },
            { backend, files: [127, 128, 140].map((gray) => [...encodePng(createSolidImage([gray, gray, gray, 255]))]) },
        );
        expect(changedFractions.slice(0, 2)).toEqual([0, 0]);
        expect(changedFractions[2]).toBeGreaterThan(0.8);
    });

    test("the image depends only on the clock time, not on the frame rate or the number of cameras and meshes", async () => {
        const { maxDifferences, nextFrameDifference } = await runInPage(async (backend) => {
            const { testScene, scene, ground } = await createRiverScene({ backend, width: 64, height: 64 });
            const { engine, clock, camera } = testScene;
            await testScene.captureWhenReady();
            const expected = testHarness.captureFrameAt(testScene, 0.5);
            const measureAtFrameRate = (frameRate) => {
                engine.getDeltaTime = () => 1000 / frameRate;
                Object.assign(clock, { time: 0, speed: 1 });
                for (let frame = 0; frame < frameRate / 2; frame++) testScene.renderFrame();
                clock.speed = 0;
                return testHarness.diffImages(expected, testScene.captureFrame()).max;
            };
            const maxDifferences = [measureAtFrameRate(30), measureAtFrameRate(144)];
            for (let i = 1; i < 5; i++) ground.clone().position.y = -i;
            scene.activeCameras = [camera.clone("other"), camera];
            await testScene.captureWhenReady();
            maxDifferences.push(measureAtFrameRate(30));
            Object.assign(clock, { time: 0.5 - 10 * 0.016, speed: 1 });
            scene.useConstantAnimationDeltaTime = true;
            for (let frame = 0; frame < 9; frame++) testScene.renderFrame();
            maxDifferences.push(testHarness.diffImages(expected, testScene.captureFrame()).max);
            return { maxDifferences, nextFrameDifference: testHarness.diffImages(expected, testScene.captureFrame()).max };
        }, backend);
        expect(Math.max(...maxDifferences)).toBeLessThanOrEqual(1);
        expect(nextFrameDifference).toBeGreaterThan(5);
    });

    test("motion is uniform at the start, after an hour and after 30 days, including where the phase wraps", async () => {
        const offsetsByStartTime = await runInPage(async (backend) => {
            const { testScene } = await createRiverScene({ backend, width: 128, height: 128 });
            await testScene.captureWhenReady();
            // All three are multiples of the pattern's period, 16 cycles.
            return [0, 3600, 30 * 86400].map((start) => {
                const frames = Array.from({ length: 9 }, (_, i) => testHarness.captureFrameAt(testScene, start + (i - 4) / 60));
                return frames.slice(1).map((frame, i) => testHarness.measurePatternOffset(frames[i], frame, { searchRadius: 2 }));
            });
        }, backend);
        for (const offsets of offsetsByStartTime) {
            for (const [i, { x, correlation }] of offsets.entries()) {
                expect(correlation).toBeGreaterThan(0.97);
                expect(Math.abs(x - 40 / 60)).toBeLessThan(0.08);
                expect(x).toBeCloseTo(offsetsByStartTime[0][i].x, 2);
            }
        }
    });

    test("a rotated, scaled parent and instances keep the world speed", async () => {
        const results = await runInPage(async (backend) => {
            const { testScene, scene, ground, flow } = await createRiverScene({ backend });
            const parent = new BABYLON.TransformNode("parent", scene);
            parent.rotation.y = Math.PI / 2;
            parent.scaling.set(1.8, 1, 0.8);
            ground.parent = parent;
            const results = [await measureVelocity(testScene)];
            ground.createInstance("instance").parent = parent;
            ground.position.x = 100;
            scene.getMeshByName("instance").position.x = 0;
            results.push(await measureVelocity(testScene));
            flow.bounds = null;
            return [...results, await measureVelocity(testScene)];
        }, backend);
        expectVelocity(results[0], [1, 0]);
        expectVelocity(results[1], [1, 0]);
        // Without `bounds` the field is in UV space, and rotates with the parent.
        expectVelocity(results[2], [0, -1]);
    });

    test.each([
        [1e5, {}],
        [1e7, { useLargeWorldRendering: true }],
    ])("the field keeps its position and speed %d units from the origin (%j)", async (originOffset, options) => {
        const halves = await runInPage(
            async (options) => {
                const { testScene } = await createRiverScene({ ...options, getVelocity: (u) => [0, u < 0.5 ? 1 : -0.75] });
                const measureHalf = (left) => measureVelocity(testScene, { box: { left, top: 20, width: 70, height: 160 } });
                return [await measureHalf(20), await measureHalf(110)];
            },
            { backend, center: [originOffset, 0, -originOffset], ...options },
        );
        expectVelocity(halves[0], [0, 1]);
        expectVelocity(halves[1], [0, -0.75]);
    });

    test("on a slope and down a wall the pattern moves along the surface at the field's speed", async () => {
        const results = await runInPage(async (backend) => {
            const { testScene, ground, flow } = await createRiverScene({ backend, getVelocity: () => [0.6, -0.8] });
            ground.rotation.x = -0.8;
            flow.surface = ground;
            const queriedVelocity = flow.velocityAt(BABYLON.Vector3.Zero());
            const slope = [await measureVelocity(testScene), [queriedVelocity.x, queriedVelocity.z]];
            const fallFlow = BABYLONDISTORTION.CreateFlowField(testScene.scene, () => [0, -1], { bounds: flow.bounds });
            ground.material.pluginManager.getPlugin("FlowmapPlugin").flow = fallFlow;
            ground.rotation.x = -Math.PI / 2;
            testScene.camera.position.set(0, 0, -10);
            testScene.camera.rotation.x = 0;
            return [slope, [await measureVelocity(testScene), [0, -1]]];
        }, backend);
        for (const [measured, expected] of results) expectVelocity(measured, expected);
    });

    test("two meshes with separate materials have no seam where they join", async () => {
        const { max } = await runInPage(async (backend) => {
            const { testScene, scene, ground, material } = await createRiverScene({ backend, getVelocity: (u, v) => [1 + v, u - 0.5] });
            const singleMeshImage = await testScene.captureWhenReady();
            ground.dispose();
            for (const side of [0, 1]) {
                const half = BABYLON.MeshBuilder.CreateGround("half", { width: 4, height: 8 }, scene);
                half.position.x = 4 * side - 2;
                half.setVerticesData(
                    "uv",
                    half.getVerticesData("uv").map((value, i) => (i % 2 ? value : (value + side) / 2)),
                );
                half.material = material.clone("half");
                half.material.emissiveTexture = material.emissiveTexture;
            }
            return testHarness.diffImages(singleMeshImage, await testScene.captureWhenReady());
        }, backend);
        expect(max).toBeLessThanOrEqual(2);
    });

    test("a frozen material flows, can be disabled and enabled, and survives a context loss", async () => {
        const { frozenVelocity, disabledChangedCount, reenabledVelocity, restoredDifference } = await runInPage(
            async (backend) => {
                const { testScene, material, plugin } = await createRiverScene({ backend });
                await testScene.captureWhenReady();
                material.freeze();
                const frozenVelocity = await measureVelocity(testScene);
                plugin.enabled = false;
                const disabledChangedCount = testHarness.diffImages(
                    await testScene.captureWhenReady(),
                    testHarness.captureFrameAt(testScene, 5),
                ).count;
                plugin.enabled = true;
                const reenabledVelocity = await measureVelocity(testScene);
                material.unfreeze();
                const before = testScene.captureFrame();
                await testScene.loseContext();
                return {
                    frozenVelocity,
                    disabledChangedCount,
                    reenabledVelocity,
                    restoredDifference: testHarness.diffImages(before, await testScene.captureWhenReady()).max,
                };
            },
            backend,
            { expectLogs: CONTEXT_LOSS_LOGS[backend] },
        );
        expectVelocity(frozenVelocity, [1, 0]);
        expectVelocity(reenabledVelocity, [1, 0]);
        expect([disabledChangedCount, restoredDifference]).toEqual([0, 0]);
    });

    testEveryTexture(runInPage, backend);
});

describe("FlowmapPlugin on the oldest supported Babylon", () => {
    const runInPage = useRiverPage({ scripts: ["node_modules/babylonjs-oldest/babylon.js", ".cache/library.js"] });
    describe.each(BACKENDS)("on %s", (backend) => testEveryTexture(runInPage, backend));
});

function testEveryTexture(runInPage, backend) {
    test.each([
        ["StandardMaterial", ["diffuseTexture", "bumpTexture", "emissiveTexture", "opacityTexture"]],
        ["PBRMaterial", ["albedoTexture", "bumpTexture", "emissiveTexture", "opacityTexture"]],
        ["OpenPBRMaterial", ["baseColorTexture", "geometryNormalTexture", "emissionColorTexture", "geometryOpacityTexture"]],
    ])("each texture of a frozen %s flows, unless its option is false", async (type, properties) => {
        const results = await runInPage(
            async ({ backend, type, properties, grayImageUrl }) => {
                // Babylon's OpenPBR downloads a noise texture. Substitute a local image, whose content does not matter.
                BABYLON.Tools.PreprocessUrl = (url) => (url.includes("blue_noise") ? grayImageUrl : url);
                const { testScene, scene, ground, flow } = await createRiverScene({ backend, width: 100, height: 100 });
                new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(1, -0.7, 0), scene);
                const material = (ground.material = new BABYLON[type]("lit", scene));
                const settings = { metallic: 0, roughness: 1, emissiveColor: new BABYLON.Color3(0.4, 0.4, 0.4) };
                if (type === "PBRMaterial") Object.assign(material, settings);
                if (type === "OpenPBRMaterial") Object.assign(material, { emissionLuminance: 1, emissionColor: settings.emissiveColor });
                const plugin = new BABYLONDISTORTION.FlowmapPlugin(material, { flow });
                const results = [];
                // One texture at a time is noise and the others are solid, so that all four cases share one shader.
                for (const [slot, kind] of ["color", "normal", "emissive", "opacity"].entries()) {
                    material.unfreeze();
                    for (const [i, property] of properties.entries()) {
                        const solidColor = [
                            [150, 150, 150],
                            [128, 128, 255],
                            [60, 60, 60],
                            [255, 255, 255],
                        ][i];
                        const texture =
                            i === slot
                                ? testHarness.createNoiseTexture(scene, i === 1 ? { getTexel: (red) => [red, 128, 230] } : {})
                                : testHarness.createRawTexture(scene, 1, () => solidColor);
                        material[property] = Object.assign(texture, { uScale: 0.8, getAlphaFromRGB: i === 3 });
                    }
                    material.freeze();
                    const velocity = await measureVelocity(testScene, { box: { left: 8, top: 8, width: 84, height: 84 }, times: [1, 1.4] });
                    plugin[kind] = false;
                    results.push({
                        velocity,
                        disabledChangedCount: testHarness.diffImages(
                            testHarness.captureFrameAt(testScene, 1),
                            testHarness.captureFrameAt(testScene, 2),
                            {
                                tolerance: 1,
                            },
                        ).count,
                    });
                    plugin[kind] = true;
                }
                return results;
            },
            {
                backend,
                type,
                properties,
                grayImageUrl: `data:image/png;base64,${encodePng(createSolidImage([128, 128, 128, 255])).toString("base64")}`,
            },
        );
        for (const { velocity, disabledChangedCount } of results) {
            expectVelocity(velocity, [1, 0]);
            expect(disabledChangedCount).toBe(0);
        }
    });
}

/* global createEmitterScene, addPassPostProcess, disposeFrameGraph */
import { BACKENDS, usePage } from "../support/page.js";

const runInPage = usePage();

beforeAll(() =>
    runInPage(() => {
        /**
         * Creates a checkerboard, an occluder and an off-center emitter, and captures `baseline` and the camera post-process's
         * `cameraImage`.
         */
        window.createEmitterScene = async (options) => {
            const testScene = await testHarness.createHazeScene({ width: 160, height: 120, ...options });
            testHarness.createOccluder(testScene, { widthInPixels: 8, x: 0.6 });
            testScene.emitter = testScene.masks.addMesh(testHarness.createPlane(testScene.scene, { position: [1.5, 1, 0] }), {
                strength: 0.03,
            });
            await options.configureScene?.(testScene);
            [testScene.baseline, testScene.cameraImage] = await testScene.captureHazePair();
            testScene.haze.enabled = false;
            return testScene;
        };
        /**
         * Makes the camera render to a texture. WebGPU's canvas has the opposite row order to a graph's textures, which slightly changes
         * edges and derivatives.
         */
        window.addPassPostProcess = ({ camera }) => new BABYLON.PassPostProcess("pass", 1, camera);
        window.disposeFrameGraph = ({ scene }) => {
            for (const task of scene.frameGraph.tasks) task.dispose();
            scene.frameGraph.dispose();
            scene.frameGraph = null;
        };
    }),
);

describe.each(BACKENDS)("a frame graph on %s", (backend) => {
    test("the haze task matches the camera post-process in every configuration, and the baseline when disabled", async () => {
        const results = await runInPage(async (backend) => {
            const testScene = await createEmitterScene({ backend });
            const createHazeTask = (graph) => new BABYLONDISTORTION.FrameGraphHeatHazeTask("haze", graph);
            const createCopyTask = (graph) => new BABYLON.FrameGraphPassTask("copy", graph);
            const configurations = {
                "after the renderer": [({ graph, appendTask }) => appendTask(createHazeTask(graph))],
                "on the canvas": [({ graph, appendTask }) => appendTask(createHazeTask(graph)), { useBackBuffer: true }],
                "after a post-process, in HDR": [
                    ({ graph, appendTask }) => (appendTask(createCopyTask(graph)), appendTask(createHazeTask(graph))),
                    { textureType: 2 },
                ],
                "into a target": [
                    ({ graph, appendTask, createTexture }) => appendTask(createHazeTask(graph), { targetTexture: createTexture() }),
                ],
                "into the canvas": [
                    ({ graph, appendTask }) => appendTask(createHazeTask(graph), { targetTexture: BABYLON.backbufferColorTextureHandle }),
                ],
            };
            const results = { displacedCount: testHarness.diffImages(testScene.baseline, testScene.cameraImage, { tolerance: 30 }).count };
            for (const [name, configuration] of Object.entries(configurations)) {
                const task = await testHarness.buildFrameGraph(testScene, ...configuration);
                const mismatchCount = testHarness.diffImages(await testScene.captureWhenReady(), testScene.cameraImage, {
                    tolerance: 1,
                }).count;
                task.disabled = true;
                results[name] = [mismatchCount, testHarness.diffImages(testScene.captureFrame(), testScene.baseline).count];
                disposeFrameGraph(testScene);
            }
            return results;
        }, backend);
        const { displacedCount, ...configurations } = results;
        expect(displacedCount).toBeGreaterThan(300);
        for (const name in configurations) expect([name, ...configurations[name]]).toEqual([name, 0, 0]);
    });

    test("with MSAA inputs the foreground is not distorted, and no pixel outside the haze changes", async () => {
        const results = await runInPage(async (backend) => {
            const testScene = await createEmitterScene({
                backend,
                configureScene: ({ scene }) => (scene.getMeshByName("occluder").rotation.z = 0.2),
            });
            const results = [];
            for (const resolved of [false, true]) {
                const addTasks = ({ graph, appendTask }) => {
                    if (resolved) appendTask(new BABYLON.FrameGraphPassTask("resolve", graph));
                    return appendTask(new BABYLONDISTORTION.FrameGraphHeatHazeTask("haze", graph));
                };
                const task = await testHarness.buildFrameGraph(testScene, addTasks, { samples: 4 });
                const withHaze = await testScene.captureWhenReady();
                task.disabled = true;
                const withoutHaze = testScene.captureFrame();
                results.push({
                    ...testHarness.measureForegroundArtifacts(withoutHaze, withHaze),
                    changedCount: testHarness.diffImages(withoutHaze, withHaze, {
                        includesPixel: (x, y) => testHarness.getPixel(withoutHaze, x, y)[0] === 255,
                    }).count,
                    antialiasedCount: testHarness.countPixels(withHaze, ([red]) => red > 0 && red < 255),
                    outsideCount: testHarness.diffImages(withoutHaze, withHaze, { includesPixel: (x, y) => x < 60 || y > 85 }).count,
                });
                disposeFrameGraph(testScene);
            }
            return results;
        }, backend);
        for (const { displacedCount, antialiasedCount, ...artifacts } of results) {
            expect(artifacts).toEqual({ changedCount: 0, leakedCount: 0, outsideCount: 0 });
            expect(displacedCount).toBeGreaterThan(300);
            expect(antialiasedCount).toBeGreaterThan(60);
        }
    });

    test("an idle task adds no GPU calls, in the renderer's pass or after it", async () => {
        const results = await runInPage(async (backend) => {
            const testScene = await createEmitterScene({ backend });
            testScene.emitter.mesh.position.z = -30;
            const results = [];
            for (const resolved of [false, true]) {
                for (const withTask of [false, true]) {
                    const addTasks = ({ graph, appendTask }) => {
                        if (resolved) appendTask(new BABYLON.FrameGraphPassTask("resolve", graph));
                        if (withTask) appendTask(new BABYLONDISTORTION.FrameGraphHeatHazeTask("haze", graph));
                    };
                    await testHarness.buildFrameGraph(testScene, addTasks, { samples: 4 });
                    await testScene.captureWhenReady();
                    results.push(testScene.countGpuCalls());
                    disposeFrameGraph(testScene);
                }
            }
            return results;
        }, backend);
        expect(results[1]).toEqual(results[0]);
        expect(results[3]).toEqual(results[2]);
    });

    test("a later rendering group is not distorted, particle emitters work, and a rebuild at another size still matches", async () => {
        const { initialMismatchCount, rebuiltMismatchCount, displacedCount } = await runInPage(async (backend) => {
            const configureScene = ({ scene, camera, masks }) => {
                addPassPostProcess({ camera });
                testHarness.createPlane(scene, { width: 1, position: [2.5, 1, 3], emissive: [1, 1, 1] }).renderingGroupId = 1;
                const system = new BABYLON.ParticleSystem("particles", 1, scene);
                Object.assign(system, {
                    emitter: new BABYLON.Vector3(-3, -1, 0),
                    manualEmitCount: 1,
                    updateSpeed: 0,
                    minSize: 3,
                    maxSize: 3,
                });
                system.particleTexture = testHarness.createRawTexture(scene, 1, () => [255, 255, 255]);
                system.start();
                masks.addParticles(system, { strength: 0.03 });
            };
            const testScene = await createEmitterScene({ backend, configureScene });
            await testHarness.buildFrameGraph(testScene, ({ graph, appendTask }) =>
                appendTask(new BABYLONDISTORTION.FrameGraphHeatHazeTask("haze", graph)),
            );
            const initialMismatchCount = testHarness.diffImages(await testScene.captureWhenReady(), testScene.cameraImage).count;
            testScene.resizeCanvas(121, 141);
            await testScene.scene.frameGraph.buildAsync();
            const resized = await testScene.captureWhenReady();
            disposeFrameGraph(testScene);
            testScene.scene.activeCamera = testScene.camera;
            testScene.haze.enabled = true;
            const displacedCount = testHarness.diffImages(testScene.baseline, testScene.cameraImage, {
                includesPixel: (x) => x < 60,
            }).count;
            return {
                initialMismatchCount,
                displacedCount,
                rebuiltMismatchCount: testHarness.diffImages(resized, await testScene.captureWhenReady(testScene.haze)).count,
            };
        }, backend);
        expect(displacedCount).toBeGreaterThan(100);
        expect([initialMismatchCount, rebuiltMismatchCount]).toEqual([0, 0]);
    });

    test("the water task matches the camera post-process, with transparent meshes above and below a level, and without a level", async () => {
        const results = await runInPage(async (backend) => {
            const testScene = await testHarness.createWaterScene({ backend, host: "level", obliqueView: true, width: 120, height: 120 });
            const { scene, flow, water } = testScene;
            addPassPostProcess(testScene);
            for (const [x, y] of [
                [-1, -0.5],
                [1, 0.6],
            ]) {
                testHarness.createPlane(scene, { width: 0.8, position: [x, y, 0], emissive: [1, 0, 0] }).material.alpha = 0.6;
            }
            const cameraImages = [await testScene.captureWaterWhenReady()];
            water.level = null;
            cameraImages.push(await testScene.captureWaterWhenReady());
            water.dispose();
            const task = await testHarness.buildFrameGraph(testScene, ({ graph, appendTask }) =>
                appendTask(new BABYLONDISTORTION.FrameGraphFlowmapWaterTask("water", graph, { flow, level: 0 })),
            );
            const graphImages = [await testScene.captureWhenReady(task)];
            task.level = null;
            graphImages.push(await testScene.captureWhenReady(task));
            task.disabled = true;
            const baseline = testScene.captureFrame();
            return graphImages.map((image, index) => [
                testHarness.diffImages(image, cameraImages[index], { tolerance: 1 }).count,
                testHarness.diffImages(image, baseline).fraction,
            ]);
        }, backend);
        for (const [mismatchCount, coveredFraction] of results) {
            expect(mismatchCount).toBe(0);
            expect(coveredFraction).toBeGreaterThan(0.5);
        }
    });

    test("the water material refracts as it does without a frame graph", async () => {
        const { mismatchCount, refractedFraction } = await runInPage(async (backend) => {
            const testScene = await testHarness.createWaterScene({ backend, obliqueView: true, width: 120, height: 120 });
            addPassPostProcess(testScene);
            const cameraImage = await testScene.captureWaterWhenReady();
            await testHarness.buildFrameGraph(testScene);
            const graphImage = await testScene.captureWhenReady();
            testScene.water.refraction = 0;
            return {
                mismatchCount: testHarness.diffImages(graphImage, cameraImage, { tolerance: 1 }).count,
                refractedFraction: testHarness.diffImages(graphImage, testScene.captureFrame()).fraction,
            };
        }, backend);
        expect(mismatchCount).toBe(0);
        expect(refractedFraction).toBeGreaterThan(0.2);
    });

    test("in a separate pass, the haze task distorts each eye of a stereo rig", async () => {
        const { mismatchCount, displacedCounts } = await runInPage(async (backend) => {
            const testScene = await createEmitterScene({ backend });
            testScene.camera.setCameraRigMode(BABYLON.Camera.RIG_MODE_STEREOSCOPIC_SIDEBYSIDE_PARALLEL, { interaxialDistance: 0.1 });
            testScene.camera.rigCameras.forEach((eye, index) => (eye.viewport = new BABYLON.Viewport(index / 2, 0, 0.5, 1)));
            const images = [];
            for (const separatePass of [false, true]) {
                const task = await testHarness.buildFrameGraph(testScene, ({ graph, appendTask }) => {
                    if (separatePass) appendTask(new BABYLON.FrameGraphPassTask("copy", graph));
                    return appendTask(new BABYLONDISTORTION.FrameGraphHeatHazeTask("haze", graph));
                });
                images.push(await testScene.captureWhenReady());
                task.disabled = true;
                images.push(testScene.captureFrame());
                disposeFrameGraph(testScene);
            }
            const displacedCounts = [(x) => x < 80, (x) => x >= 80].map(
                (includesPixel) => testHarness.diffImages(images[2], images[3], { includesPixel }).count,
            );
            return { mismatchCount: testHarness.diffImages(images[0], images[2], { tolerance: 1 }).count, displacedCounts };
        }, backend);
        expect(Math.min(...displacedCounts)).toBeGreaterThan(100);
        expect(mismatchCount).toBe(0);
    });
});

test("camera post-processes created before or after the graph each log one warning that names the equivalent task", async () => {
    const expectLogs = [/"haze" is not drawn.*FrameGraphHeatHazeTask/, /"water" is not drawn.*FrameGraphFlowmapWaterTask/];
    const renderScene = async () => {
        const testScene = await testHarness.createHazeScene({ backend: "webgl2", width: 16, height: 16, backdrop: null });
        await testHarness.buildFrameGraph(testScene);
        const flow = BABYLONDISTORTION.CreateFlowField(testScene.scene, () => [1, 0]);
        new BABYLONDISTORTION.FlowmapWaterPostProcess("water", testScene.camera, { flow });
        for (let frame = 0; frame < 3; frame++) testScene.renderFrame();
    };
    await runInPage(renderScene, undefined, { expectLogs });
});

test("invalid inputs are rejected with an error that names them, and a disposed task leaks no resource", async () => {
    const { errors, counts } = await runInPage(async () => {
        const testScene = await createEmitterScene({ backend: "webgl2" });
        const { scene, engine } = testScene;
        testScene.haze.dispose();
        const buildWithInputs = (getInputs) =>
            testHarness.buildFrameGraph(testScene, (context) =>
                context.appendTask(new BABYLONDISTORTION.FrameGraphHeatHazeTask("haze", context.graph), getInputs(context)),
            );
        const counts = [];
        for (let iteration = 0; iteration < 3; iteration++) {
            await buildWithInputs(() => ({}));
            await testScene.captureWhenReady();
            disposeFrameGraph(testScene);
            await new Promise((resolve) => setTimeout(resolve, 20));
            const observers = [scene.onBeforeRenderObservable, scene.onBeforeRenderingGroupObservable].map(
                (observable) => observable.observers.length,
            );
            counts.push([engine.getLoadedTexturesCache().filter(({ label }) => label === "distortion mask").length, ...observers]);
        }
        const errors = [];
        for (const getInputs of [
            () => ({ camera: undefined }),
            () => ({ sourceTexture: undefined }),
            () => ({ depthTexture: undefined }),
            ({ createTexture }) => ({ depthTexture: createTexture() }),
            () => ({ sourceTexture: BABYLON.backbufferColorTextureHandle }),
            () => ({ camera: testScene.emitter.mesh }),
            () => {
                const camera = new BABYLON.FreeCamera("disposed", BABYLON.Vector3.Zero(), scene);
                camera.dispose();
                return { camera };
            },
            ({ graph }) => ({ sourceTexture: new BABYLON.FrameGraphPassTask("later", graph).outputTexture }),
            ({ renderer }) => ({ sourceTexture: renderer.outputDepthTexture }),
            ({ renderer }) => ({ targetTexture: renderer.outputDepthTexture }),
            ({ graph }) => ({
                sourceTexture: graph.textureManager.createRenderTargetTexture("small", { size: { width: 8, height: 4 }, options: {} }),
            }),
            ({ createTexture }) => ({
                sourceTexture: BABYLON.backbufferColorTextureHandle,
                depthTexture: BABYLON.backbufferDepthStencilTextureHandle,
                targetTexture: createTexture(),
            }),
        ]) {
            errors.push(await buildWithInputs(getInputs).catch(({ message }) => message));
        }
        return { errors, counts };
    });
    expect(counts[2]).toEqual(counts[0]);
    expect(counts[2][0]).toBe(0);
    const messages = [
        /camera of task "haze" must be a Babylon camera, but is undefined/,
        /sourceTexture of task "haze" must be a frame graph texture handle.* but is undefined/,
        /depthTexture of task "haze" must be a frame graph texture handle.* but is undefined/,
        /depthTexture of task "haze" must be a depth attachment.* but is handle \d+ \(160×120, TEXTUREFORMAT_RGBA\)/,
        /depthTexture of task "haze" must be the back buffer's depth, because sourceTexture is handle 0 \(the back buffer.* but is handle \d+ \(160×120/,
        /camera of task "haze" must be a Babylon camera, but is an? /,
        /in task "haze", camera "disposed" is disposed/,
        /sourceTexture of task "haze" is handle \d+, which has no texture.* a task that has not been added before this one/,
        /sourceTexture of task "haze" must be a color texture, but is handle \d+ \(160×120, TEXTUREFORMAT_DEPTH24_STENCIL8\)/,
        /targetTexture of task "haze" must be a color texture, but is handle \d+ \(160×120, TEXTUREFORMAT_DEPTH24_STENCIL8\)/,
        /depthTexture of task "haze" must be of the same size as sourceTexture, handle \d+ \(8×4, .* but is handle \d+ \(160×120/,
        /targetTexture of task "haze" must be undefined, because sourceTexture is handle 0 \(the back buffer/,
    ];
    expect(errors).toEqual(messages.map((message) => expect.stringMatching(message)));
});

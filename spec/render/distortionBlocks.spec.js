/* global createInput, connectInputs, buildNodeMaterial, waitForBuild */
import { useNodeMaterialPage } from "../support/nodeMaterialPage.js";
import { BACKENDS } from "../support/page.js";

const CONTEXT_LOSS_LOGS = [/context lost/, /successfully restored/];

describe.each(BACKENDS)("distortion blocks on %s", (backend) => {
    const runInPage = useNodeMaterialPage();

    test("a graph displaces by at most the emitter's strength, and follows a rebuild", async () => {
        const result = await runInPage(async (backend) => {
            const testScene = await testHarness.createHazeScene({ backend, backdrop: "coordinates" });
            const push = createInput([0.5, -0.25]);
            const output = connectInputs(new BABYLONDISTORTION.DistortionOutputBlock(), { push });
            const mesh = testHarness.createPlane(testScene.scene, { position: [2, 1, 0] });
            mesh.material = await buildNodeMaterial(testScene.scene, { output });
            let renderCallbackCount = 0;
            mesh.onBeforeRenderObservable.add(() => renderCallbackCount++);
            const emitter = testScene.masks.addMesh(mesh, { strength: 0.02 });
            const isInsideEmitter = (x, y) => Math.abs(x - 217) < 40 && Math.abs(y - 92) < 40;
            const measureEmitter = async () => testHarness.measureDisplacement(...(await testScene.captureHazePair()), isInsideEmitter);

            const halfStrength = await measureEmitter();
            const outsideCount = testHarness.diffImages(...(await testScene.captureHazePair()), {
                includesPixel: (x, y) => x < 145 || y > 165,
            }).count;
            push.ownerBlock.value.set(0, 50);
            emitter.strength = 0.01;
            const clamped = await measureEmitter();
            connectInputs(output, { amount: 0.5 });
            mesh.material.build();
            await waitForBuild(mesh.material);
            return { halfStrength, outsideCount, clamped, rebuilt: await measureEmitter(), renderCallbackCount };
        }, backend);
        const getComponents = ({ x, y }) => [x, y];
        const expectCloseTo = (...pixels) => pixels.map((value) => expect.closeTo(value, 0.5));
        expect(getComponents(result.halfStrength)).toEqual(expectCloseTo(2.4, -1.2));
        expect(getComponents(result.clamped)).toEqual(expectCloseTo(0, 2.4));
        expect(getComponents(result.rebuilt)).toEqual(expectCloseTo(0, 1.2));
        expect(result).toMatchObject({ outsideCount: 0, renderCallbackCount: 0 });
    });

    test("a node-material emitter leaves the foreground unchanged, with a prepass and after a context loss", async () => {
        const { baseline, restoredMismatchCount, prepass } = await runInPage(
            async (backend) => {
                const testScene = await testHarness.createHazeScene({ backend });
                testHarness.createOccluder(testScene);
                const mesh = testHarness.createPlane(testScene.scene, { width: 6 });
                const { push } = new BABYLONDISTORTION.HeatHazeBlock();
                mesh.material = await buildNodeMaterial(testScene.scene, {
                    output: connectInputs(new BABYLONDISTORTION.DistortionOutputBlock(), { push }),
                });
                testScene.masks.addMesh(mesh, { strength: 0.02, blur: 0.004 });
                const [before, after] = await testScene.captureHazePair();
                await testScene.loseContext();
                const restoredMismatchCount = testHarness.diffImages(after, await testScene.captureWhenReady(testScene.haze)).count;
                const prepassConfiguration = {
                    name: "depth",
                    enabled: true,
                    texturesRequired: [BABYLON.Constants.PREPASS_DEPTH_TEXTURE_TYPE],
                };
                const renderer = testScene.scene.enablePrePassRenderer();
                new BABYLON.PassPostProcess("pass", 1, testScene.camera)._prePassEffectConfiguration = prepassConfiguration;
                renderer.markAsDirty();
                const prepass = {
                    ...testHarness.measureForegroundArtifacts(...(await testScene.captureHazePair())),
                    enabled: renderer.enabled,
                };
                return { baseline: testHarness.measureForegroundArtifacts(before, after), restoredMismatchCount, prepass };
            },
            backend,
            { expectLogs: CONTEXT_LOSS_LOGS },
        );
        expect([baseline, prepass]).toMatchObject([
            { changedCount: 0, leakedCount: 0 },
            { changedCount: 0, leakedCount: 0, enabled: true },
        ]);
        expect(Math.min(baseline.displacedCount, prepass.displacedCount)).toBeGreaterThan(2000);
        expect(restoredMismatchCount).toBe(0);
    });

    test("an unconnected output matches the built-in emitter on instances and thin instances, and supports visible: true", async () => {
        const { displacedCount, mismatchCount, visibleCount } = await runInPage(async (backend) => {
            const testScene = await testHarness.createHazeScene({ backend });
            const { scene } = testScene;
            const [source, thinInstanced] = [-3, 3].map((x) => testHarness.createPlane(scene, { width: 2, position: [x, 0, 0] }));
            source.isVisible = false;
            const instance = Object.assign(source.createInstance("instance"), { isVisible: true });
            instance.position.y = 2;
            thinInstanced.thinInstanceAdd([-2, 2].map((y) => BABYLON.Matrix.Translation(0, y, 0)));
            const [, emitter] = [instance, thinInstanced].map((mesh) => testScene.masks.addMesh(mesh, { strength: 0.015, softness: 0 }));
            const [before, builtIn] = await testScene.captureHazePair();
            const output = new BABYLONDISTORTION.DistortionOutputBlock();
            source.material = thinInstanced.material = await buildNodeMaterial(scene, {
                output,
                color: createInput([1, 0, 0]),
                instanced: true,
            });
            const mismatchCount = testHarness.diffImages(builtIn, await testScene.captureWhenReady(testScene.haze), { tolerance: 1 }).count;
            emitter.visible = true;
            const visibleCount = testHarness.countPixels(await testScene.captureWhenReady(testScene.haze), ([red]) => red === 255);
            return { displacedCount: testHarness.diffImages(before, builtIn).count, mismatchCount, visibleCount };
        }, backend);
        expect(displacedCount).toBeGreaterThan(2000);
        expect(mismatchCount).toBe(0);
        expect(visibleCount / (2 * 56.8 ** 2)).toBeCloseTo(1, 1);
    });

    test("a graph with logarithmic depth draws into the mask", async () => {
        const { displacedCount } = await runInPage(async (backend) => {
            const testScene = await testHarness.createHazeScene({ backend });
            testScene.backdrop.material.useLogarithmicDepth = true;
            const mesh = testHarness.createPlane(testScene.scene);
            const output = new BABYLONDISTORTION.DistortionOutputBlock();
            mesh.material = await buildNodeMaterial(testScene.scene, { output, color: createInput([1, 0, 0]), useLogarithmicDepth: true });
            testScene.masks.addMesh(mesh, { strength: 0.015 });
            return testHarness.measureForegroundArtifacts(...(await testScene.captureHazePair()));
        }, backend);
        expect(displacedCount).toBeGreaterThan(1000);
    });

    test("SceneRefractionBlock outputs the scene color at an offset and the thickness, from one scene render", async () => {
        const result = await runInPage(async (backend) => {
            const testScene = await testHarness.createTestScene({ backend });
            const { scene } = testScene;
            testHarness.createCoordinateBackdrop(testScene, 13);
            const before = await testScene.captureWhenReady();
            const offset = createInput([0, 0]);
            const block = connectInputs(new BABYLONDISTORTION.SceneRefractionBlock(), { offset });
            const glass = testHarness.createPlane(scene, { position: [2, 1, 0] });
            glass.material = await buildNodeMaterial(scene, { color: block.rgb });
            const zeroOffsetDifference = testHarness.diffImages(before, await testScene.captureWhenReady()).max;
            const isInsideMesh = (x, y) => Math.abs(x - 217) < 50 && Math.abs(y - 92) < 50;
            const [displaced, clamped] = [
                [0.025, -0.0125],
                [0, 9],
            ].map(
                (value) => (
                    offset.ownerBlock.value.set(...value),
                    testHarness.measureDisplacement(before, testScene.captureFrame(), isInsideMesh)
                ),
            );

            glass.material.dispose();
            const { thickness } = new BABYLONDISTORTION.SceneRefractionBlock();
            glass.material = await buildNodeMaterial(scene, { color: connectInputs("Scale", { input: thickness, factor: 0.2 }).output });
            const [thicknessLevel] = testHarness.getPixel(await testScene.captureWhenReady(), 217, 92);
            const drawCount = testScene.renderFrame();
            glass.material.dispose();
            await new Promise((resolve) => setTimeout(resolve));
            return {
                zeroOffsetDifference,
                displaced,
                clamped,
                thicknessLevel,
                drawCount,
                hasObservers: scene.onBeforeRenderingGroupObservable.hasObservers(),
            };
        }, backend);
        const { displaced, clamped } = result;
        expect([displaced.x, displaced.y, clamped.y]).toEqual([-6, 3, -9.6].map((value) => expect.closeTo(value, 0.5)));
        expect(result).toMatchObject({ zeroOffsetDifference: 0, thicknessLevel: 153, drawCount: 2, hasObservers: false });
    });

    test.each([false, true])("SceneRefractionBlock does not sample the foreground (MSAA: %s)", async (antialias) => {
        const { leakedCount, changedCount, displacedCount } = await runInPage(
            async (options) => {
                const testScene = await testHarness.createTestScene(options);
                testHarness.createCheckerboard(testScene.scene);
                testHarness.createOccluder(testScene, { rollAngle: 0.2 });
                const before = await testScene.captureWhenReady();
                const { offset } = Object.assign(new BABYLONDISTORTION.HeatHazeBlock(), { strength: 0.03 });
                const color = connectInputs(new BABYLONDISTORTION.SceneRefractionBlock(), { offset }).rgb;
                // The graph also has an output block that shares shader functions and textures with the refraction block.
                const output = new BABYLONDISTORTION.DistortionOutputBlock();
                testHarness.createPlane(testScene.scene, { width: 6 }).material = await buildNodeMaterial(testScene.scene, {
                    color,
                    output,
                });
                const after = await testScene.captureWhenReady();
                const changedCount = testHarness.countPixels(
                    after,
                    ([red], x, y) => Math.abs(red - testHarness.getPixel(before, x, y)[0]) > 1,
                );
                return { ...testHarness.measureForegroundArtifacts(before, after), changedCount };
            },
            { backend, antialias },
        );
        expect({ leakedCount, changedCount }).toEqual({ leakedCount: 0, changedCount: 0 });
        expect(displacedCount).toBeGreaterThan(2000);
    });
});

import { BACKENDS, usePage } from "../support/page.js";

const runInPage = usePage();

describe.each(BACKENDS)("%s", (backend) => {
    const sceneOptions = { backend, width: 160, height: 120 };

    test.each(["mesh", "cpu", "gpu"])("a %s emitter has haze only while it is in the scene", async (kind) => {
        const counts = await runInPage(
            async ({ sceneOptions, kind }) => {
                const testScene = await testHarness.createHazeScene(sceneOptions);
                const { scene, masks, haze } = testScene;
                const reference = await testScene.captureWhenReady(haze);
                const isMesh = kind === "mesh";
                const source = isMesh
                    ? BABYLON.CreateBox("plume", { size: 5 }, scene)
                    : testHarness.createStaticParticles(testScene, { gpu: kind === "gpu" });
                // Babylon's containers do not add or remove particle systems.
                const container = Object.assign(new BABYLON.AssetContainer(scene), { meshes: isMesh ? [source] : [] });
                const addSource = () => (isMesh ? container.addAllToScene() : scene.addParticleSystem(source));
                const removeSource = () => (isMesh ? container.removeAllFromScene() : scene.removeParticleSystem(source));
                removeSource();
                masks[isMesh ? "addMesh" : "addParticles"](source, { strength: 0.03 });

                const countChangedPixels = (image) => testHarness.diffImages(reference, image).count;
                addSource();
                const added = countChangedPixels(await testScene.captureWhenReady(haze));
                removeSource();
                const removed = countChangedPixels(testScene.captureFrame());
                addSource();
                return { added, removed, addedAgain: countChangedPixels(testScene.captureFrame()) };
            },
            { sceneOptions, kind },
        );
        expect(counts.added).toBeGreaterThan(500);
        expect(counts.removed).toBe(0);
        expect(counts.addedAgain).toBeGreaterThan(500);
    });

    test("a clone, an instance and a cloned particle system are drawn, and their sources stay hidden", async () => {
        const counts = await runInPage(async (sceneOptions) => {
            const testScene = await testHarness.createHazeScene(sceneOptions);
            const { scene, masks, haze } = testScene;
            const plume = testHarness.createPlane(scene, { emissive: [1, 0, 0] });
            const system = testHarness.createStaticParticles(testScene);
            masks.addMesh(plume);
            masks.addParticles(system);
            const countRedPixels = async () => testHarness.countPixels(await testScene.captureWhenReady(haze), ([red]) => red > 200);
            const cloneSystem = () => {
                // Babylon cannot clone the texels of a raw texture.
                const clone = Object.assign(system.clone("clone", system.emitter), { particleTexture: system.particleTexture });
                clone.manualEmitCount = 1;
                clone.start();
                return clone;
            };
            const counts = [await countRedPixels()];
            for (const createCopy of [() => plume.clone("clone"), () => plume.createInstance("instance"), cloneSystem]) {
                const copy = createCopy();
                counts.push(await countRedPixels());
                copy.dispose();
            }
            return counts;
        }, sceneOptions);
        expect(counts[0]).toBe(0);
        for (const count of counts.slice(1)) expect(count).toBeGreaterThan(2000);
    });

    test("the clock advances by the engine's time with three views, and a screenshot adds nothing", async () => {
        const result = await runInPage(async (sceneOptions) => {
            const { engine, scene, camera, clock } = await testHarness.createTestScene(sceneOptions);
            const canvases = [0, 1, 2].map(() => document.body.appendChild(document.createElement("canvas")));
            for (const canvas of canvases) engine.registerView(canvas, camera.clone("view"));
            Object.assign(clock, { speed: 1, time: 0 });
            const result = { engineTime: 0, frameCount: 0, renderCount: 0 };
            scene.onAfterRenderObservable.add(() => result.renderCount++);
            await new Promise((resolve) => {
                engine.onEndFrameObservable.add(() => {
                    if (result.frameCount === 6) return;
                    result.engineTime += Math.min(engine.getDeltaTime() / 1000, 1);
                    if (++result.frameCount < 6) return;
                    engine.stopRenderLoop();
                    resolve();
                });
                engine.runRenderLoop(() => scene.render());
            });
            result.clockTime = clock.time;
            const screenshotRendered = new Promise((resolve) => scene.onAfterRenderObservable.addOnce(resolve));
            BABYLON.CreateScreenshotUsingRenderTarget(engine, camera, 32, () => {});
            await screenshotRendered;
            for (const canvas of canvases) canvas.remove();
            return { ...result, timeAfterScreenshot: clock.time };
        }, sceneOptions);
        expect(result.renderCount).toBe(3 * result.frameCount + 1);
        expect(result.engineTime).toBeGreaterThan(0);
        expect(result.clockTime).toBeCloseTo(result.engineTime, 9);
        expect(result.timeAfterScreenshot).toBe(result.clockTime);
    });
});

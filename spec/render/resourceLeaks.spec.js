import { BACKENDS, usePage } from "../support/page.js";

const runInPage = usePage();

// Set LONG_PLAY_STEPS (for example to 5000) for a longer run, and LONG_PLAY_SEED for another sequence.
const stepCount = Number(process.env.LONG_PLAY_STEPS ?? 400);
const seed = Number(process.env.LONG_PLAY_SEED ?? 1);
const CONTEXT_LOSS_LOGS = [/context lost|successfully restored|CONTEXT_LOST/i];

async function runRandomOperations({ backend, stepCount, seed, cycleCount }) {
    const library = BABYLONDISTORTION;
    const testScene = await testHarness.createEffectScene({ backend, width: 96, height: 64, antialias: true });
    const { scene, engine } = testScene;
    const waitForTimeout = (delayMs = 0) => new Promise((resolve) => setTimeout(resolve, delayMs));
    let state = seed * 7919 + 13;
    const nextRandom = () => (state = (state * 48271) % 2147483647) / 2147483647;
    const pickRandom = (list) => list[Math.floor(nextRandom() * list.length)];

    const masks = library.MaskRenderTargetManager.For(scene);
    const liveResources = [];
    const trackResources = (...resources) => liveResources.push(...resources);
    const getCameras = () => scene.cameras;
    const getPostProcesses = () => scene.postProcesses.filter((postProcess) => postProcess instanceof library.DistortionPostProcess);
    const createRandomBox = () => BABYLON.MeshBuilder.CreateBox("box", { size: 1 + 5 * nextRandom() }, scene);
    const sprite = testHarness.createRawTexture(scene, 1, () => [255, 255, 255]);
    const factories = [
        () =>
            trackResources(
                new library.HeatHazePostProcess("haze", pickRandom(getCameras()), { mode: pickRandom(["auto", "region", "fullscreen"]) }),
            ),
        () => trackResources(testScene.addEffect("water level", pickRandom(getCameras()))),
        () => trackResources(testScene.addEffect("water material")),
        () => [createRandomBox()].forEach((mesh) => trackResources(mesh, masks.addMesh(mesh, { blur: pickRandom([0, 0.01]) }))),
        () => trackResources(masks.addShockwave(BABYLON.Vector3.Zero(), { startTime: testScene.clock.time - 0.1 })),
        () => trackResources(masks.addGroundHeat({ level: -2, distance: 10 })),
        () => {
            const system = Object.assign(new BABYLON.ParticleSystem("sparks", 5, scene), { particleTexture: sprite, manualEmitCount: 5 });
            system.start();
            trackResources({ dispose: () => scene.particleSystems.includes(system) && system.dispose(false) }, masks.addParticles(system));
        },
        () => trackResources(testScene.camera.clone("other")),
    ];
    const disposeRandomResource = () => {
        const [resource] = liveResources.splice(Math.floor(nextRandom() * liveResources.length), 1);
        resource?.dispose();
        if (!scene.activeCamera || scene.activeCamera.isDisposed()) scene.activeCamera = testScene.camera;
    };
    const operations = [
        ...factories.map((createResource) => () => liveResources.length < 24 && createResource()),
        ...Array(9).fill(disposeRandomResource),
        () => Object.assign(pickRandom([...getPostProcesses(), ...masks.emitters]) ?? {}, { enabled: nextRandom() < 0.7 }),
        () => Object.assign(pickRandom(getPostProcesses()) ?? {}, { mode: pickRandom(["auto", "region", "fullscreen"]) }),
        () => (masks.scale = pickRandom([1, 0.5, 0.25])),
        () => (scene.activeCamera = pickRandom(getCameras())),
        () => testScene.resizeCanvas(1 + Math.floor(120 * nextRandom()), 1 + Math.floor(80 * nextRandom())),
        () => (testScene.clock.time += 0.05),
        // Application code that disposes of an emitter during a frame.
        () =>
            pickRandom([scene.onBeforeRenderObservable, scene.onAfterRenderObservable, scene.onBeforeDrawPhaseObservable]).addOnce(() =>
                masks.emitters[0]?.dispose(),
            ),
    ];

    async function countResources() {
        while (liveResources.length) disposeRandomResource();
        scene.activeCamera = testScene.camera;
        testScene.resizeCanvas(96, 64);
        const image = await testScene.captureWhenReady();
        for (let frame = 0; frame < 3; frame++) await waitForTimeout(5).then(testScene.renderFrame);
        await waitForTimeout(5);
        const observers = [scene, engine, testScene.camera].flatMap((owner) =>
            Object.entries(owner)
                .filter(([, value]) => value instanceof BABYLON.Observable)
                .map(([name, { observers }]) => [name, observers.length]),
        );
        const libraryShaders = Object.keys(engine._compiledEffects).filter((key) => /haze|distortion|water/i.test(key.split("@")[0]));
        const counts = {
            textures: engine._internalTexturesCache.length,
            targets: engine._renderTargetWrapperCache.length,
            shaders: libraryShaders.length,
            chainLength: testScene.camera._postProcesses.filter(Boolean).length,
            ...Object.fromEntries(
                ["textures", "meshes", "materials", "postProcesses"].map((list) => [`scene.${list}`, scene[list].length]),
            ),
            ...Object.fromEntries(observers.filter(([, count]) => count > 0)),
        };
        return { image, counts };
    }

    // Warm up before the first count: Babylon permanently caches some resources after their first use, such as the shader of any material
    // that was in use when the WebGPU device was lost.
    for (const createResource of factories) createResource();
    await testScene.captureWhenReady(...getPostProcesses());
    if (stepCount) await testScene.loseContext();
    const start = await countResources();

    let [drawnFrameCount, contextLossCount] = [0, 0];
    for (let step = 0; step < stepCount; step++) {
        pickRandom(operations)();
        if (step % 190 === 189 && ++contextLossCount) await testScene.loseContext();
        if (step % 4) continue;
        testScene.renderFrame();
        drawnFrameCount += getPostProcesses().some(({ activeMode }) => activeMode !== "idle");
        await waitForTimeout();
    }
    for (let cycle = 0; cycle < cycleCount; cycle++) {
        for (const index of [0, 3, 4, 6, 7]) factories[index]();
        if (cycle % 50 === 0) await testScene.captureWhenReady(...getPostProcesses());
        while (liveResources.length) disposeRandomResource();
        if (cycle % 20 === 0) await waitForTimeout();
    }
    const end = await countResources();
    return { start: start.counts, end: end.counts, drawnFrameCount, changedCount: testHarness.diffImages(start.image, end.image).count };
}

describe.each(BACKENDS)("on %s", (backend) => {
    test(
        "random operations throw no exception, log no GPU error and leak no resource",
        async () => {
            const { start, end, drawnFrameCount, changedCount } = await runInPage(
                runRandomOperations,
                { backend, stepCount, seed, cycleCount: 0 },
                { allowLogs: CONTEXT_LOSS_LOGS },
            );
            expect(end).toEqual(start);
            expect([start.shaders, changedCount]).toEqual([0, 0]);
            expect(drawnFrameCount).toBeGreaterThan(stepCount / 40);
        },
        240_000 + 200 * stepCount,
    );

    test("1,000 cycles of creation and disposal in random order leak no resource", async () => {
        const { start, end } = await runInPage(runRandomOperations, { backend, stepCount: 0, seed, cycleCount: 1000 });
        expect(end).toEqual(start);
    });

    test("an effect survives a context loss after another was disposed of before compiling", async () => {
        const displacedCount = await runInPage(
            async (backend) => {
                const testScene = await testHarness.createEffectScene({ backend });
                const baseline = await testScene.captureWhenReady();
                new BABYLONDISTORTION.HeatHazePostProcess("disposed", testScene.camera).dispose();
                await new Promise((resolve) => setTimeout(resolve, 100));
                const { postProcess } = testHarness.EFFECT_FACTORIES.haze(testScene, testScene.camera);
                postProcess.mode = "fullscreen";
                await testScene.captureWhenReady(postProcess);
                await testScene.loseContext();
                return testHarness.diffImages(baseline, await testScene.captureWhenReady(postProcess)).count;
            },
            backend,
            { allowLogs: CONTEXT_LOSS_LOGS },
        );
        expect(displacedCount).toBeGreaterThan(100);
    });

    test("a disposed scene leaves no resource or observer on its engine", async () => {
        const [before, after] = await runInPage(async (backend) => {
            const { engine } = await testHarness.createTestScene({ backend });
            const countResources = async () => {
                for (let frame = 0; frame < 2; frame++)
                    await new Promise((resolve) => setTimeout(resolve, 5)).then(() => engine.endFrame());
                const observers = Object.values(engine).filter((value) => value instanceof BABYLON.Observable);
                return [
                    engine._internalTexturesCache.length,
                    engine._renderTargetWrapperCache.length,
                    observers.flatMap((observable) => observable.observers).length,
                ];
            };
            const before = await countResources();
            const scene = new BABYLON.Scene(engine);
            const camera = new BABYLON.FreeCamera("camera", new BABYLON.Vector3(0, 0, -10), scene);
            const { postProcess } = testHarness.EFFECT_FACTORIES.haze({ scene }, camera);
            await postProcess.whenReadyAsync();
            engine.beginFrame();
            scene.render();
            engine.endFrame();
            if (postProcess.activeMode !== "region") throw new Error("The haze was not drawn.");
            scene.dispose();
            return [before, await countResources()];
        }, backend);
        expect(after).toEqual(before);
    });
});

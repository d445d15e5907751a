// Saving patches `SceneSerializer` and the scene loader, so these tests run on both ends of the peer range.
import { usePage } from "../support/page.js";

describe.each([
    ["oldest", "webgl2"],
    ["newest", "webgpu"],
])("the %s Babylon on %s", (version, backend) => {
    const runInPage = usePage({ scripts: [`node_modules/babylonjs-${version}/babylon.js`, ".cache/library.js"] });

    test("a frame graph that is built again renders the saved tasks and drifters", async () => {
        const { mismatchCount, componentPixelCounts } = await runInPage(async (backend) => {
            const { CreateFlowField, FlowDrifters, FrameGraphFlowmapWaterTask, FrameGraphHeatHazeTask } = BABYLONDISTORTION;
            const buildGraph = (testScene, waterOptions, hazeOptions) =>
                testHarness.buildFrameGraph(testScene, ({ graph, appendTask }) => [
                    appendTask(new FrameGraphFlowmapWaterTask("water", graph, waterOptions)),
                    appendTask(new FrameGraphHeatHazeTask("haze", graph, hazeOptions)),
                ]);
            const source = await testHarness.createTestScene({ backend, width: 160, height: 120 });
            source.camera.position.y = 6;
            source.camera.setTarget(BABYLON.Vector3.Zero());
            new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up(), source.scene);
            const flow = CreateFlowField(source.scene, (u, v) => [v, 0.5 - u], {
                size: 8,
                bounds: { minX: -5, minZ: -5, maxX: 5, maxZ: 5 },
            });
            const drifters = new FlowDrifters(flow);
            drifters.addThinInstances(BABYLON.CreateBox("crate", { size: 0.8 }, source.scene), 30);
            drifters.advance(0.5);
            const [water, haze] = await buildGraph(source, { flow, level: -0.2, rippleSize: 3 }, { intensity: 2.5 });
            haze.masks.addShockwave(BABYLON.Vector3.Zero(), { radius: 6, duration: 2, strength: 0.03 }).startTime = 0.5;
            await source.captureWhenReady(water, haze);
            const text = JSON.stringify(await BABYLON.SceneSerializer.SerializeAsync(source.scene));

            const loaded = await testHarness.createTestScene({ backend, width: 160, height: 120 });
            await BABYLON.AppendSceneAsync(`data:${text}`, loaded.scene, { pluginExtension: ".babylon" });
            loaded.camera = loaded.scene.cameras.at(-1);
            const [loadedWater, loadedHaze] = await buildGraph(loaded);
            const [loadedDrifters] = FlowDrifters.GetAll(loaded.scene);
            for (const driftersToAdvance of [drifters, loadedDrifters]) driftersToAdvance.advance(0.5);
            let image = await loaded.captureWhenReady(loadedWater, loadedHaze);
            await testHarness.saveImage(`saved-tasks-${backend}`, image);
            const mismatchCount = testHarness.diffImages(source.captureFrame(), image, { tolerance: 1 }).count;

            // Control: each saved value must affect the image.
            const changes = [() => (loadedHaze.intensity = 1), () => (loadedWater.level = -3), () => loadedDrifters.advance(0.5)];
            const componentPixelCounts = changes.map((applyChange) => {
                const previousImage = image;
                applyChange();
                image = loaded.captureFrame();
                return testHarness.diffImages(previousImage, image, { tolerance: 4 }).count;
            });
            return { mismatchCount, componentPixelCounts };
        }, backend);
        expect(Math.min(...componentPixelCounts)).toBeGreaterThan(40);
        expect(mismatchCount).toBe(0);
    });

    test("50 materials on a 2048² field save once and in time slices, and one of their meshes imports whole", async () => {
        const result = await runInPage(async (backend) => {
            const { scene } = await testHarness.createTestScene({ backend, width: 16, height: 16 });
            const flow = new BABYLONDISTORTION.FlowField(scene, 2048, 2048);
            const { data } = flow;
            // Noise in the low bits of each half float keeps the field large under compression.
            for (let i = 0, state = 1; i < data.length; i++) data[i] = 0x3800 + ((state = Math.imul(state, 747796405) + 1) >>> 26);
            for (let i = 0; i < 50; i++) {
                BABYLON.CreateGround(`river${i}`, {}, scene).material = new BABYLONDISTORTION.FlowWaterMaterial(`water${i}`, scene, {
                    flow,
                });
            }
            const tickTimes = [performance.now()];
            const timer = setInterval(() => tickTimes.push(performance.now()));
            const saved = await BABYLON.SceneSerializer.SerializeAsync(scene);
            clearInterval(timer);
            tickTimes.push(performance.now());
            const text = JSON.stringify(saved);

            const { meshes } = await BABYLON.ImportMeshAsync(`data:${text}`, scene, { pluginExtension: ".babylon", meshNames: "river49" });
            const importedFlow = meshes[0].material.flow;
            return {
                sizeRatio: text.length / data.byteLength,
                durationMs: tickTimes.at(-1) - tickTimes[0],
                longestBlockMs: Math.max(...tickTimes.slice(1).map((time, index) => time - tickTimes[index])),
                isImported: importedFlow !== flow && importedFlow.data.every((bits, index) => bits === data[index]),
            };
        }, backend);
        expect(result.isImported).toBe(true);
        expect(result.sizeRatio).toBeLessThan(1);
        expect(result.longestBlockMs).toBeLessThan(result.durationMs / 5);
    });
});

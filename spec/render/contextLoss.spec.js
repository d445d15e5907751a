import { BACKENDS, usePage } from "../support/page.js";

const runInPage = usePage();
const allowLogs = [/context (was )?lost|context successfully restored|CONTEXT_LOST_WEBGL/i];

describe.each(BACKENDS)("after a lost context on %s", (backend) => {
    test.each([
        ["after the renderer, twice", { samples: 1, lossCount: 2 }],
        ["in a separate pass with MSAA", { samples: 4, isSeparatePass: true, lossCount: 1 }],
        ["when the application rebuilds it too", { samples: 1, isRebuiltByApplication: true, lossCount: 1 }],
    ])("a frame graph with both tasks renders the same image %s", async (_, options) => {
        const { effectFraction, ...result } = await runInPage(
            async ({ backend, samples, isSeparatePass, isRebuiltByApplication, lossCount }) => {
                const testScene = await testHarness.createEffectScene({ backend, width: 96, height: 72 });
                const { scene, engine } = testScene;
                const addTasks = ({ graph, appendTask }) => {
                    if (isSeparatePass) appendTask(new BABYLON.FrameGraphPassTask("resolve", graph));
                    const flow = BABYLONDISTORTION.CreateFlowField(scene, () => [1, 0], { size: 2 });
                    return [
                        appendTask(new BABYLONDISTORTION.FrameGraphFlowmapWaterTask("water", graph, { flow, level: -2 })),
                        appendTask(new BABYLONDISTORTION.FrameGraphHeatHazeTask("haze", graph)),
                    ];
                };
                const tasks = await testHarness.buildFrameGraph(testScene, addTasks, { samples });
                tasks[1].masks.addMesh(BABYLON.MeshBuilder.CreateBox("emitter", { size: 4 }, scene), { strength: 0.06 });
                const expected = await testScene.captureWhenReady(...tasks);

                let buildCount = 0;
                scene.frameGraph.onBuildObservable.add(() => buildCount++);
                if (isRebuiltByApplication) engine.onContextRestoredObservable.add(() => scene.frameGraph.buildAsync(false));
                const mismatchCounts = [];
                for (let loss = 0; loss < lossCount; loss++) {
                    await testScene.loseContext();
                    mismatchCounts.push(testHarness.diffImages(expected, await testScene.captureWhenReady(...tasks)).count);
                }
                for (const task of tasks) task.disabled = true;
                return { mismatchCounts, buildCount, effectFraction: testHarness.diffImages(expected, testScene.captureFrame()).fraction };
            },
            { backend, ...options },
            { allowLogs },
        );
        expect(result).toEqual({ mismatchCounts: Array(options.lossCount).fill(0), buildCount: options.lossCount });
        expect(effectFraction).toBeGreaterThan(0.1);
    });
});

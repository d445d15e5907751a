import { BACKENDS, usePage } from "../support/page.js";

const runInPage = usePage();

test.each(BACKENDS)("%s: a baked field, a brush stroke and its undo are rendered on the baked mesh", async (backend) => {
    const result = await runInPage(
        async (backend) => {
            const { BakeFlowFieldAsync, CreateRiver, FlowmapPlugin, FlowStroke } = BABYLONDISTORTION;
            const testScene = await testHarness.createTestScene({ backend, width: 128, height: 128 });
            const { scene, camera } = testScene;
            camera.position.set(0, 12, -0.01);
            camera.setTarget(BABYLON.Vector3.Zero());
            const river = CreateRiver("river", { path: [new BABYLON.Vector3(-6, 0, 0), new BABYLON.Vector3(6, 0, 0)], width: 12 }, scene);
            // The rock is invisible, so that the zero-velocity texels inside it are rendered.
            const rock = BABYLON.MeshBuilder.CreateBox("rock", { size: 3 }, scene);
            rock.position.set(-2.5, 0, 2.5);
            rock.isVisible = false;
            const flow = await BakeFlowFieldAsync(river, { obstacles: rock, size: 96 });
            river.material = testHarness.createUnlitMaterial(
                scene,
                testHarness.createRawTexture(scene, 32, (x, y) => [(x * 97 + y * y * 53) % 256, 0, 0], { bilinear: true }),
            );
            river.material.backFaceCulling = true;
            new FlowmapPlugin(river.material, { flow });
            const baked = await testScene.captureWhenReady();

            const fullStroke = new FlowStroke(flow);
            fullStroke.still({ u: 0.5, v: 0.5, radius: 5 });
            const zeroVelocity = testScene.captureFrame();
            fullStroke.undo();
            const stroke = new FlowStroke(flow);
            stroke.comb({ u: 0.7, v: 0.3, radius: 0.1 }, { x: 0, y: 3 });
            const painted = testScene.captureFrame();
            await testScene.loseContext();
            const restored = await testScene.captureWhenReady();
            stroke.undo();
            const createDiscPredicate = (centerX, centerY) => (x, y) => Math.hypot(x - centerX, y - centerY) < 9;
            return {
                rockFlowFraction: testHarness.diffImages(baked, zeroVelocity, { tolerance: 2, includesPixel: createDiscPredicate(32, 32) })
                    .fraction,
                waterFlowFraction: testHarness.diffImages(baked, zeroVelocity, { tolerance: 2, includesPixel: createDiscPredicate(32, 96) })
                    .fraction,
                strokeDiff: testHarness.diffImages(baked, painted, { tolerance: 2 }),
                restoredMismatchCount: testHarness.diffImages(painted, restored).count,
                undoneMismatchCount: testHarness.diffImages(baked, testScene.captureFrame()).count,
            };
        },
        backend,
        { expectLogs: [/context lost/i, /restored/i] },
    );
    expect(result.rockFlowFraction).toBe(0);
    expect(result.waterFlowFraction).toBeGreaterThan(0.5);
    expect(result.strokeDiff.count).toBeGreaterThan(200);
    expect(Math.hypot(result.strokeDiff.x - 95, result.strokeDiff.y - 95)).toBeLessThan(4);
    expect([result.restoredMismatchCount, result.undoneMismatchCount]).toEqual([0, 0]);
});

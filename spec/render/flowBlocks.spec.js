/* global connectInputs, buildNodeMaterial, waitForBuild, encodeAsColor, createGroundScene, renderInMode */
import { useNodeMaterialPage } from "../support/nodeMaterialPage.js";
import { BACKENDS } from "../support/page.js";

describe.each(BACKENDS)("flow and haze blocks on %s", (backend) => {
    const runInPage = useNodeMaterialPage();
    beforeAll(() =>
        runInPage(() => {
            /** Creates a top-down view, at 20 pixels per unit, of a ground mesh that fills the view. */
            window.createGroundScene = async (backend, center = [0, 0, 0]) => {
                const testScene = await testHarness.createTestScene({ backend, width: 128, height: 128 });
                testHarness.setTopDownCamera(testScene, { center, pixelsPerUnit: 20 });
                const ground = BABYLON.MeshBuilder.CreateGround("ground", { width: 8, height: 8 }, testScene.scene);
                ground.position.set(...center);
                return {
                    testScene,
                    scene: testScene.scene,
                    ground,
                    texture: testHarness.createNoiseTexture(testScene.scene, { cells: 32 }),
                };
            };
            /** Renders `color` in a node-material `mode` over the whole view, which spans 6.4 units and one UV tile. */
            window.renderInMode = async ({ testScene, scene, ground }, mode, color) => {
                const material = await buildNodeMaterial(scene, { mode, color });
                ground.scaling.setAll(0.8);
                if (mode === "Material") return (ground.material = material);
                ground.dispose();
                if (mode === "PostProcess") return material.createPostProcess(testScene.camera);
                const system = new BABYLON.ParticleSystem("sprite", 1, scene);
                const staticSettings = { minSize: 6.4, maxSize: 6.4, minLifeTime: 1e6, maxLifeTime: 1e6, minEmitPower: 0, maxEmitPower: 0 };
                Object.assign(system, staticSettings, {
                    particleTexture: testHarness.createConstantVectorMap(scene, 0, 0),
                    emitter: BABYLON.Vector3.Zero(),
                    manualEmitCount: 1,
                });
                system.createPointEmitter(BABYLON.Vector3.Zero(), BABYLON.Vector3.Zero());
                material.createEffectForParticles(system);
                system.start();
            };
        }),
    );

    test.each([
        ["with bounds, on a slope, with unconnected inputs", { hasBounds: true }],
        ["in UV space, without mipmaps, with all surface inputs connected", { hasBounds: false }],
        ["100 km from the origin", { hasBounds: true, originOffset: 1e5 }],
    ])("FlowTextureBlock renders the same image as FlowmapPlugin: %s", async (_, options) => {
        const { blockDiff, laterDiff, parsedDiff } = await runInPage(
            async ({ backend, hasBounds, originOffset = 0 }) => {
                const { testScene, scene, ground } = await createGroundScene(backend, [originOffset, 0, 0]);
                ground.rotation.x = 0.4;
                const texture = Object.assign(testHarness.createNoiseTexture(scene, { cells: 32, mipmaps: hasBounds }), {
                    uScale: 1.5,
                    wAng: 0.3,
                });
                const bounds = hasBounds ? { minX: originOffset - 4, maxX: originOffset + 4, minZ: -4, maxZ: 4 } : null;
                const flow = BABYLONDISTORTION.CreateFlowField(scene, (u, v) => [2 * v - 1, u < 0.3 ? 0 : 1 - u], { bounds });
                const settings = { flow, speed: 1.3, cycle: 1.1 };
                ground.material = testHarness.createUnlitMaterial(scene, texture);
                new BABYLONDISTORTION.FlowmapPlugin(ground.material, settings);
                const expected = await testScene.captureWhenReady();

                const block = Object.assign(new BABYLONDISTORTION.FlowTextureBlock(), settings, { texture });
                const connectSurfaceInputs = (worldPosition) =>
                    connectInputs(block, { worldPosition, uv: "uv", worldNormal: "normal" }).rgb;
                ground.material = await buildNodeMaterial(scene, { color: hasBounds ? block.rgb : connectSurfaceInputs });
                const blockDiff = testHarness.diffImages(expected, await testScene.captureWhenReady(), { tolerance: 1 });
                const laterDiff = testHarness.diffImages(expected, testHarness.captureFrameAt(testScene, 1.2), { tolerance: 4 });
                testScene.clock.time = 1;

                // A raw texture has no URL, so it is not serialized.
                ground.material = await waitForBuild(
                    BABYLON.NodeMaterial.Parse(JSON.parse(JSON.stringify(ground.material.serialize())), scene),
                );
                ground.material.getBlockByName("FlowTexture").texture = texture;
                return {
                    blockDiff,
                    laterDiff,
                    parsedDiff: testHarness.diffImages(expected, await testScene.captureWhenReady(), { tolerance: 1 }),
                };
            },
            { backend, ...options },
        );
        if (process.env.PAGE_LOG) process.stderr.write(`largest difference ${blockDiff.max}\n`);
        expect([blockDiff.count, parsedDiff.count]).toEqual([0, 0]);
        expect(laterDiff.fraction).toBeGreaterThan(0.5);
    });

    test.each(["Material", "PostProcess", "Particle"])(
        "in %s mode a texture moves at a connected velocity, or along a field",
        async (mode) => {
            const measured = await runInPage(
                async ({ backend, mode }) => {
                    const groundScene = await createGroundScene(backend);
                    const [velocityBlock, fieldBlock] = [0, 1].map(() =>
                        Object.assign(new BABYLONDISTORTION.FlowTextureBlock(), { texture: groundScene.texture }),
                    );
                    connectInputs(velocityBlock, { velocity: [0.25, 0] });
                    // On a mesh a field's speed is in world units.
                    fieldBlock.flow = BABYLONDISTORTION.CreateFlowField(groundScene.scene, () => [mode === "Material" ? -1.6 : -0.25, 0]);
                    const [x, y] = [velocityBlock, fieldBlock].map(({ rgb }) => connectInputs("ColorSplitter", { rgbIn: rgb }).r);
                    await renderInMode(groundScene, mode, connectInputs("VectorMerger", { x, y }).xyzOut);
                    await groundScene.testScene.captureWhenReady();
                    return [0, 1].map((channel) => testHarness.measurePatternVelocity(groundScene.testScene, { searchRadius: 5, channel }));
                },
                { backend, mode },
            );
            expect(Math.hypot(measured[0].x - 32, measured[0].y)).toBeLessThan(1.6);
            expect(Math.hypot(measured[1].x + 32, measured[1].y)).toBeLessThan(1.6);
        },
    );

    test.each(["Material", "PostProcess", "Particle"])(
        "in %s mode HeatHazeBlock's noise rises, and two blocks keep separate settings",
        async (mode) => {
            const { riseVelocity, windVelocity, contrast } = await runInPage(
                async ({ backend, mode }) => {
                    const groundScene = await createGroundScene(backend);
                    const { testScene, ground } = groundScene;
                    testScene.camera.position.set(0, 0, -10);
                    testScene.camera.rotation.setAll(0);
                    ground.rotation.x = -Math.PI / 2;
                    const [first, second] = [{}, { riseSpeed: 0, wind: new BABYLON.Vector3(-1.5, 0, 0) }].map((settings) =>
                        Object.assign(new BABYLONDISTORTION.HeatHazeBlock(), { churn: 0, noiseSize: 0.6, strength: 0.8 }, settings),
                    );
                    const [x, y] = [first.push, second.offset].map((xyIn) => connectInputs("VectorSplitter", { xyIn }).x);
                    await renderInMode(groundScene, mode, encodeAsColor(connectInputs("VectorMerger", { x, y }).xyOut));
                    const contrast = testHarness.measureContrast(await testScene.captureWhenReady());
                    const [riseVelocity, windVelocity] = [0, 1].map((channel) =>
                        testHarness.measurePatternVelocity(testScene, { searchRadius: 5, channel }),
                    );
                    return { riseVelocity, windVelocity, contrast };
                },
                { backend, mode },
            );
            expect(Math.hypot(riseVelocity.x, riseVelocity.y + 30)).toBeLessThan(1.5);
            expect(Math.hypot(windVelocity.x + 30, windVelocity.y)).toBeLessThan(1.5);
            expect(contrast.deviation).toBeGreaterThan(25);
        },
    );

    test("CreateFlowMapFrame's built-in blocks render the same image as the library's blocks", async () => {
        const { customBlocks, maxDifferences, changedFraction } = await runInPage(async (backend) => {
            const { testScene, scene, ground } = await createGroundScene(backend);
            const frame = JSON.parse(JSON.stringify(BABYLONDISTORTION.CreateFlowMapFrame()));
            const customBlocks = frame.blocks.filter(({ customType }) => !(customType.split(".")[1] in BABYLON));
            const parsedMaterial = new BABYLON.NodeMaterial("holder", scene);
            parsedMaterial.parseSerializedObject(frame, "", true);
            const [uvA, uvB, weight, rgba, velocity, time, seconds] = ["uvA", "uvB", "weight", "rgba", "velocity", "time", "seconds"].map(
                (name) => parsedMaterial.getBlockByName(name),
            );
            const texture = (parsedMaterial.getBlockByName("pattern").texture = testHarness.createNoiseTexture(scene, {
                cells: 32,
                mipmaps: false,
            }));
            parsedMaterial.getBlockByName("flowMap").texture = testHarness.createRawTexture(scene, 8, (x, y) => [160 + 10 * y, 20 * x, 0], {
                bilinear: true,
            });
            seconds.animationType = BABYLON.AnimatedInputBlockTypes.None;

            texture.anisotropicFilteringLevel = 1;
            const shaderLanguage = BABYLON.ShaderLanguage[backend === "webgpu" ? "WGSL" : "GLSL"];

            // Red is the pattern. Green and blue are the two layers' coordinates, interpolated by the weight.
            const captureImages = async (color, firstUv, secondUv, gradient) => {
                const x = connectInputs("ColorSplitter", { rgba: color }).r;
                const { xyOut } = connectInputs("VectorSplitter", {
                    xyIn: connectInputs("Lerp", { left: firstUv, right: secondUv, gradient }).output,
                });
                const [y, z] = [
                    [0.4, 0],
                    [0, 0.4],
                ].map((right) => connectInputs("Dot", { left: xyOut, right }).output);
                ground.material = await buildNodeMaterial(scene, {
                    color: connectInputs("VectorMerger", { x, y, z }).xyzOut,
                    shaderLanguage,
                });
                await testScene.captureWhenReady();
                return [0.4, 2.5, 7.3].map((value) => ((seconds.value = value), testScene.captureFrame()));
            };
            const builtInImages = await captureImages(rgba.output, uvA.output, uvB.output, weight.output);
            const inputs = { velocity: velocity.output, time: time.output };
            const uvs = connectInputs(new BABYLONDISTORTION.FlowUvBlock(), inputs);
            const pattern = connectInputs(Object.assign(new BABYLONDISTORTION.FlowTextureBlock(), { texture }), inputs);
            const libraryImages = await captureImages(pattern.rgba, uvs.uvA, uvs.uvB, uvs.weight);
            return {
                customBlocks,
                maxDifferences: libraryImages.map((image, index) => testHarness.diffImages(image, builtInImages[index]).max),
                changedFraction: testHarness.diffImages(builtInImages[0], builtInImages[1]).fraction,
            };
        }, backend);
        expect(customBlocks).toEqual([]);
        expect(Math.max(...maxDifferences)).toBeLessThanOrEqual(1);
        expect(changedFraction).toBeGreaterThan(0.9);
    });
});

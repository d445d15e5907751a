import { BACKENDS, usePage } from "../support/page.js";

const runInPage = usePage();

/** Runs in the page. At two times, compares the pixels that an emitter displaces with those that Babylon draws for its mesh. */
async function measureSilhouettes({ backend, kind, isHalfFloat, ...engineOptions }) {
    const options = { backend, width: 160, height: 120, scale: 1, backdrop: "coordinates", ...engineOptions };
    const testScene = await testHarness.createHazeScene(options);
    const { scene, masks, haze } = testScene;

    // The rest pose is out of view. Frames 0 to 3 move it to the left of the view, and frames 4 to 7 to the right.
    const mesh = BABYLON.CreatePlane("animated", { size: 1.5 }, scene);
    mesh.bakeTransformIntoVertices(BABYLON.Matrix.Translation(0, 30, 0));
    mesh.material = testHarness.createUnlitMaterial(scene, [1, 0, 1]);
    mesh.skeleton = new BABYLON.Skeleton("skeleton", "skeleton", scene);
    new BABYLON.Bone("bone", mesh.skeleton);
    mesh.setVerticesData("matricesIndices", Array(16).fill(0));
    mesh.setVerticesData("matricesWeights", Array(4).fill([1, 0, 0, 0]).flat());
    const texels = [-4, -3.5, -2, -1.5, 1.5, 2, 3.5, 4].flatMap((x, frame) => [
        ...BABYLON.Matrix.Translation(x, (frame % 4) / 2 - 31, 0).m,
        ...BABYLON.Matrix.Identity().m,
    ]);
    const manager = (mesh.bakedVertexAnimationManager = new BABYLON.BakedVertexAnimationManager(scene));
    const data = isHalfFloat ? Uint16Array.from(texels, BABYLON.ToHalfFloat) : Float32Array.from(texels);
    manager.texture = new BABYLON.VertexAnimationBaker(scene, mesh).textureFromBakedVertexData(data);
    manager.setAnimationParameters(0, 3, 0, 1);

    const settingsKind = "bakedVertexAnimationSettingsInstanced";
    const meshes = [mesh];
    if (kind === "instances") {
        mesh.registerInstancedBuffer(settingsKind, 4);
        mesh.instancedBuffers[settingsKind] = new BABYLON.Vector4(0, 3, 1, 1);
        meshes.push(mesh.createInstance("instance"));
        meshes[1].instancedBuffers[settingsKind] = new BABYLON.Vector4(4, 7, 0, 1);
    } else if (kind === "thin instances") {
        testHarness.setThinInstances(mesh, [
            [0, -1, 0],
            [0, 1, 0],
        ]);
        mesh.thinInstanceSetBuffer(settingsKind, Float32Array.of(0, 3, 1, 1, 4, 7, 0, 1), 4);
    }

    const captureFrames = async () => {
        await testScene.captureWhenReady(haze);
        return [0.5, 2.5].map((time) => {
            manager.time = time;
            return testScene.captureFrame();
        });
    };
    // Babylon culls by the rest pose.
    const background = await testScene.captureWhenReady(haze);
    for (const animatedMesh of meshes) animatedMesh.alwaysSelectAsActiveMesh = true;
    const meshFrames = await captureFrames();
    const vectorMap = testHarness.createConstantVectorMap(scene, 1, 0);
    for (const animatedMesh of meshes) {
        animatedMesh.alwaysSelectAsActiveMesh = false;
        masks.addMesh(animatedMesh, { strength: 0.02, softness: 0, vectorMap });
    }
    const hazeFrames = await captureFrames();
    haze.debug = true;
    const debugBounds = testHarness.diffImages(background, await testScene.captureWhenReady(haze));

    const isChanged = (image, x, y) => `${testHarness.getPixel(image, x, y)}` !== `${testHarness.getPixel(background, x, y)}`;
    const frames = meshFrames.map((meshFrame, index) => ({
        meshCount: testHarness.diffImages(background, meshFrame).count,
        mismatchCount: testHarness.countPixels(meshFrame, (_, x, y) => isChanged(meshFrame, x, y) !== isChanged(hazeFrames[index], x, y)),
    }));
    return { frames, movedCount: testHarness.diffImages(...meshFrames).count, rectangleHeight: debugBounds.bottom - debugBounds.top };
}

describe.each(BACKENDS)("%s", (backend) => {
    test.each([
        ["a mesh", { kind: "mesh" }],
        ["a mesh with a half-float texture", { kind: "mesh", isHalfFloat: true }],
        ["a mesh whose texels are only on the GPU", { kind: "mesh", doNotHandleContextLost: true }],
        ["instances", { kind: "instances" }],
        ["thin instances", { kind: "thin instances" }],
    ])("the haze of %s has the silhouette of its baked vertex animation", async (_name, options) => {
        const { frames, movedCount, rectangleHeight } = await runInPage(measureSilhouettes, { backend, ...options });
        expect(movedCount).toBeGreaterThan(400);
        for (const { meshCount, mismatchCount } of frames) {
            expect(meshCount).toBeGreaterThan(400);
            expect(mismatchCount).toBeLessThan(0.1 * meshCount);
        }
        if (!options.doNotHandleContextLost) expect(rectangleHeight).toBeLessThan(100);
    });
});

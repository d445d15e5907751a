/* global buildNodeMaterial */
import { useNodeMaterialPage } from "../support/nodeMaterialPage.js";
import { BACKENDS } from "../support/page.js";

const runInPage = useNodeMaterialPage();

describe.each(BACKENDS)("a field with flipsVOnGltfMeshes, on %s", (backend) => {
    test.each(["water", "plugin", "block"])("moves a %s the same way on a Babylon mesh and a glTF mesh that share it", async (host) => {
        const velocities = await runInPage(
            async ({ backend, host }) => {
                const waterScene = await testHarness.createWaterScene({
                    backend,
                    hasBounds: false,
                    // The top half of the image flows toward its top, and the bottom half to the right.
                    getVelocity: (u, v) => (v > 0.5 ? [0, 1] : [1, 0]),
                    settings: { ...testHarness.getFoamOnlySettings(), cycle: 4 },
                });
                const { scene, flow, mesh } = waterScene;
                flow.flipsVOnGltfMeshes = true;
                const texture = testHarness.createNoiseTexture(scene, { cells: 32 });
                if (host === "plugin") {
                    mesh.material = testHarness.createUnlitMaterial(scene, texture);
                    new BABYLONDISTORTION.FlowmapPlugin(mesh.material, { flow, cycle: 4 });
                } else if (host === "block") {
                    const block = Object.assign(new BABYLONDISTORTION.FlowTextureBlock("flow"), { flow, texture, cycle: 4 });
                    mesh.material = await buildNodeMaterial(scene, { color: block.rgb });
                }
                // What Babylon's glTF loader produces: v increases down the image, and the mesh has the loader's metadata.
                const gltfMesh = testHarness.createGround(scene, { material: mesh.material });
                gltfMesh.setVerticesData(
                    "uv",
                    mesh.getVerticesData("uv").map((value, index) => (index % 2 ? 1 - value : value)),
                );
                gltfMesh._internalMetadata = { gltf: { pointers: ["/nodes/0"] } };
                mesh.scaling.x = gltfMesh.scaling.x = 0.5;
                mesh.position.x = -2;
                gltfMesh.position.x = 2;
                await waterScene.captureWaterWhenReady();
                return [10, 110].flatMap((left) =>
                    [10, 110].map((top) => {
                        const box = { left, top, width: 80, height: 80 };
                        const { x, y } = testHarness.measurePatternVelocity(waterScene, { box, searchRadius: 5, timeStep: 0.12 });
                        return [x, y].map((pixelsPerSecond) => Math.round((5 * pixelsPerSecond) / 25) / 5 + 0);
                    }),
                );
            },
            { backend, host },
        );
        // Pixel rows count downward.
        const expectedHalves = [
            [0, -1],
            [1, 0],
        ];
        expect(velocities).toEqual([...expectedHalves, ...expectedHalves]);
    });
});

// Scenes for water tests.
import { setTopDownCamera, createNoiseTexture } from "./motion.js";
import { createUnlitMaterial } from "./primitives.js";
import { createTestScene } from "./testScene.js";

/** Creates a horizontal rectangle. */
export function createGround(scene, { width = 8, depth = width, position = [0, 0, 0], material } = {}) {
    const mesh = BABYLON.MeshBuilder.CreateGround("ground", { width, height: depth }, scene);
    mesh.position.set(...position);
    mesh.material = material ?? null;
    return mesh;
}

/**
 * Creates water 8 units wide, 1 unit above a bed whose red channel is 0. The camera looks straight down at 25 pixels per unit, unless
 * `obliqueView` is set. `host` is "material" or "level", `settings` go to the water, and other options go to `createTestScene`.
 */
export async function createWaterScene({
    host = "material",
    getVelocity = () => [1, 0],
    hasBounds = true,
    center = [0, 0, 0],
    obliqueView,
    settings,
    ...options
}) {
    const { rightHanded = false, ...sceneOptions } = options;
    const testScene = await createTestScene({ width: 200, height: 200, ...sceneOptions });
    const { scene } = testScene;
    // A camera reads the scene's handedness in its constructor.
    testScene.camera.dispose();
    scene.useRightHandedSystem = rightHanded;
    const camera = (testScene.camera = new BABYLON.FreeCamera("camera", BABYLON.Vector3.Zero(), scene));
    const [x, y, z] = center;
    if (obliqueView) {
        camera.position.set(x, y + 3, z - 4);
        camera.setTarget(new BABYLON.Vector3(x, y, z - 0.5));
    } else setTopDownCamera(testScene, { center, pixelsPerUnit: 25 });
    const light = new BABYLON.HemisphericLight("light", BABYLON.Vector3.Up(), scene);
    light.specular.setAll(0);

    const bed = createGround(scene, { width: 40, position: [x, y - 1, z], material: createUnlitMaterial(scene, [0, 1, 1]) });
    bed.material.diffuseTexture = createNoiseTexture(scene, { mean: 170 });
    const bounds = hasBounds ? { minX: x - 4, maxX: x + 4, minZ: z - 4, maxZ: z + 4 } : null;
    const flow = BABYLONDISTORTION.CreateFlowField(scene, getVelocity, { bounds });
    if (host === "level") {
        const water = new BABYLONDISTORTION.FlowmapWaterPostProcess("water", camera, { flow, level: y, ...settings });
        return {
            ...testScene,
            bed,
            flow,
            water,
            captureWaterWhenReady: () => testScene.captureWhenReady(water),
            setWaterEnabled: (enabled) => (water.enabled = enabled),
        };
    }
    const water = new BABYLONDISTORTION.FlowWaterMaterial("water", scene, { flow, ...settings });
    const mesh = createGround(scene, { position: center, material: water });
    return {
        ...testScene,
        bed,
        flow,
        water,
        mesh,
        captureWaterWhenReady: () => testScene.captureWhenReady(),
        setWaterEnabled: (enabled) => mesh.setEnabled(enabled),
    };
}

/** Returns settings under which the water renders only its foam pattern, in gray levels that do not clip. */
export const getFoamOnlySettings = () => ({
    rippleStrength: 0,
    rippleSize: 8,
    foamCover: 0.75,
    clarity: 0.01,
    caustics: 0,
    deepColor: BABYLON.Color3.Black(),
});

import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector2 } from "@babylonjs/core/Maths/math.vector.js";
import { Viewport } from "@babylonjs/core/Maths/math.viewport.js";
import { Scene } from "@babylonjs/core/scene.js";
import { WaterMaterial } from "@babylonjs/materials/water/waterMaterial.js";
import { FlowWaterMaterial } from "babylon-distortion";
import { addDaylight } from "../art/daylight.js";
import { createRoughMaterial } from "../art/landscape.js";
import { sampleNoise } from "../art/noise.js";
import { addOrbitCamera } from "../art/orbitCamera.js";
import { Valley } from "../art/valley.js";
import type { DemoFactory } from "../demo.js";

const LEFT_LAYER = 0x10000000;
const RIGHT_LAYER = 0x20000000;
/** Babylon's default layer mask, which every mesh but the two water surfaces has. */
const SHARED_LAYERS = 0x0fffffff;

/**
 * The same river in two viewports: Babylon's WaterMaterial on the left, with the whole scene in its render list, and FlowWaterMaterial on
 * the right.
 */
const createDemo: DemoFactory = ({ engine }) => {
    const scene = new Scene(engine);
    const cameras = [LEFT_LAYER, RIGHT_LAYER].map((layer, viewportIndex) => {
        const camera = addOrbitCamera(scene, [-2, 3.2, -9], [0.3, 0, 0]);
        return Object.assign(camera, {
            layerMask: SHARED_LAYERS | layer,
            viewport: new Viewport(0.501 * viewportIndex, 0, 0.499, 1),
            upperBetaLimit: 1.5,
        });
    });
    scene.activeCameras = cameras;
    const { sky, shadows } = addDaylight(scene);
    const valley = new Valley(scene);
    const { terrain, boulders } = valley.createTerrainMeshes();
    const forest = valley.createForest();
    shadows.addShadowCaster(boulders).addShadowCaster(forest);

    const babylonWater = new WaterMaterial("classic", scene, new Vector2(1024, 1024));
    babylonWater.bumpTexture = createRoughMaterial(scene, "waves", (u, v) => sampleNoise(8 * u, 8 * v, 3, 8), 14).bumpTexture!;
    Object.assign(babylonWater.bumpTexture, { uScale: 0.7, vScale: 5 });
    const waterColor = new Color3(0.04, 0.25, 0.29);
    Object.assign(babylonWater, {
        waveHeight: 0,
        waveLength: 0.1,
        bumpHeight: 0.6,
        windForce: 2,
        bumpSuperimpose: true,
        specularPower: 200,
    });
    Object.assign(babylonWater, {
        waterColor,
        colorBlendFactor: 0.3,
        fresnelSeparate: true,
        waterColor2: waterColor,
        colorBlendFactor2: 0.45,
    });
    for (const mesh of [sky, terrain, boulders, forest]) babylonWater.addToRenderList(mesh);
    Object.assign(valley.createSurface(), { material: babylonWater, layerMask: LEFT_LAYER });

    const water = new FlowWaterMaterial("river", scene, { flow: valley.createFlow(1.3), screenReflections: 1 });
    Object.assign(valley.createSurface(), { material: water, layerMask: RIGHT_LAYER, receiveShadows: true });
    return { scene, inspectables: { water } };
};
export default createDemo;

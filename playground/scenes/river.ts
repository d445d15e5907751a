import "@babylonjs/core/Culling/ray.js";
import { Scene } from "@babylonjs/core/scene.js";
import { FlowWaterMaterial, WaterPresets } from "babylon-distortion";
import { addDaylight } from "../art/daylight.js";
import { addOrbitCamera } from "../art/orbitCamera.js";
import { Valley } from "../art/valley.js";
import type { DemoFactory } from "../demo.js";

/** A mountain river with a waterfall. A click on the water adds a ripple. */
const createDemo: DemoFactory = ({ engine, gui }) => {
    const scene = new Scene(engine);
    addOrbitCamera(scene, [-2.5, 3.2, -9], [0.8, 0, 2]).upperBetaLimit = 1.5;
    const { shadows } = addDaylight(scene);
    const valley = new Valley(scene, 1.8);
    shadows.addShadowCaster(valley.createTerrainMeshes().boulders).addShadowCaster(valley.createForest());

    const surface = valley.createSurface();
    const water = new FlowWaterMaterial("river", scene, { flow: valley.createFlow(1.3), screenReflections: 1 });
    surface.material = water;
    surface.receiveShadows = true;

    scene.onPointerPick = (_, { pickedMesh, pickedPoint }) => pickedMesh === surface && water.addRipple(pickedPoint!);
    gui.add({ preset: "river" }, "preset", Object.keys(WaterPresets)).onChange((name: keyof typeof WaterPresets) => {
        Object.assign(water, WaterPresets[name]);
    });
    return { scene, inspectables: { water } };
};
export default createDemo;

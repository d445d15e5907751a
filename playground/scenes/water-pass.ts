import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Scene } from "@babylonjs/core/scene.js";
import { CreateFlowField, FlowmapWaterPostProcess } from "babylon-distortion";
import { addDaylight } from "../art/daylight.js";
import { addOrbitCamera } from "../art/orbitCamera.js";
import { Valley } from "../art/valley.js";
import type { DemoFactory } from "../demo.js";

/** A dry stream bed, seen through a whirlpool that covers the view. */
const createDemo: DemoFactory = ({ engine }) => {
    const scene = new Scene(engine);
    const camera = addOrbitCamera(scene, [0, 8, -2], [0, 0, 1]);
    addDaylight(scene).shadows.addShadowCaster(new Valley(scene).createTerrainMeshes().boulders);

    const flow = CreateFlowField(scene, (u, v) => {
        const x = 1.8 * (u - 0.5);
        const y = v - 0.5;
        const angularSpeed = 0.09 / (0.06 + x * x + y * y);
        return [0.03 - y * angularSpeed, x * angularSpeed];
    });
    const water = new FlowmapWaterPostProcess("water", camera, { flow, tint: new Color3(0.55, 0.88, 0.95) });
    return { scene, inspectables: { water } };
};
export default createDemo;

import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Scene } from "@babylonjs/core/scene.js";
import { CreateFlowField, FlowmapWaterPostProcess, WaterPresets } from "babylon-distortion";
import { addDaylight } from "../art/daylight.js";
import { addOrbitCamera } from "../art/orbitCamera.js";
import { createRuins } from "../art/ruins.js";
import type { DemoFactory } from "../demo.js";

/** The camera starts underwater. Lower the level, or orbit upward, to cross the surface. */
const createDemo: DemoFactory = ({ engine, gui }) => {
    const scene = new Scene(engine);
    const camera = addOrbitCamera(scene, [-1.4, 1.9, -7], [0.5, 2.9, 5]);
    camera.upperBetaLimit = 1.7;
    const { shadows } = addDaylight(scene);
    for (const mesh of createRuins(scene)) shadows.addShadowCaster(mesh);

    const flow = CreateFlowField(scene, () => [0.25, 0.1]);
    const deepColor = new Color3(0.06, 0.38, 0.5);
    const water = new FlowmapWaterPostProcess("sea", camera, { flow, level: 4.2, ...WaterPresets.pool, deepColor, clarity: 7 });
    gui.add(water, "level", 0, 7);
    return { scene, inspectables: { water } };
};
export default createDemo;

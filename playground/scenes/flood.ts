import { Scene } from "@babylonjs/core/scene.js";
import { CreateFlowField, FlowmapWaterPostProcess } from "babylon-distortion";
import { addDaylight } from "../art/daylight.js";
import { addOrbitCamera } from "../art/orbitCamera.js";
import { createRuins } from "../art/ruins.js";
import type { DemoFactory } from "../demo.js";

/** A scene flooded by a post-process alone, with no water mesh or material. */
const createDemo: DemoFactory = ({ engine, gui }) => {
    const scene = new Scene(engine);
    const camera = addOrbitCamera(scene, [7.5, 3.6, -8], [0.5, 1.6, 5]);
    const { shadows } = addDaylight(scene);
    for (const mesh of createRuins(scene)) shadows.addShadowCaster(mesh);

    const bounds = { minX: -40, minZ: -40, maxX: 40, maxZ: 40 };
    const flow = CreateFlowField(scene, (u, v) => [0.3 + 0.1 * Math.sin(25 * v), 0.15 * Math.cos(20 * u)], { bounds });
    const water = new FlowmapWaterPostProcess("flood", camera, { flow, level: 1.2 });
    gui.add(water, "level", -0.5, 7);
    return { scene, inspectables: { water } };
};
export default createDemo;

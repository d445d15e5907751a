import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Scene } from "@babylonjs/core/scene.js";
import { BakeFlowFieldAsync, CreateFlowArrows, CreateRiver, FlowDrifters, FlowWaterMaterial } from "babylon-distortion";
import { addDaylight, CLEAR_DAY } from "../art/daylight.js";
import { createGorge, createGorgeRiverPath } from "../art/gorge.js";
import { addFloatingLeaves } from "../art/leaves.js";
import { addOrbitCamera } from "../art/orbitCamera.js";
import type { DemoFactory } from "../demo.js";

/** A river whose flow, foam and drifting leaves all come from baking a path, a terrain and some rocks. */
const createDemo: DemoFactory = async ({ engine, gui, onProgress }) => {
    const scene = new Scene(engine);
    addOrbitCamera(scene, [-4.5, 6, -14], [0.3, 0, 0.5]).upperBetaLimit = 1.45;
    const { terrain, rocks, forest } = createGorge(scene);
    addDaylight(scene, { ...CLEAR_DAY, directionToSun: new Vector3(0.6, 0.75, -0.25) })
        .shadows.addShadowCaster(rocks)
        .addShadowCaster(forest);

    const river = CreateRiver("river", createGorgeRiverPath(), scene);
    const flow = await BakeFlowFieldAsync(river, { bed: terrain, obstacles: rocks, speed: 1.7, onProgress });
    const water = new FlowWaterMaterial("river", scene, { flow, screenReflections: 1 });
    river.material = water;
    river.receiveShadows = true;

    const leaves = new FlowDrifters(flow, { lift: 0.02 });
    addFloatingLeaves(leaves, 330, 0.24);

    const arrows = CreateFlowArrows(flow, { count: 5000 });
    arrows.isVisible = false;
    gui.add(arrows, "isVisible").name("arrows");
    return { scene, inspectables: { water, leaves } };
};
export default createDemo;

import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Scene } from "@babylonjs/core/scene.js";
import { HazePresets, HeatHazePostProcess } from "babylon-distortion";
import { addCourtyard } from "../art/courtyard.js";
import { addDaylight, DUSK } from "../art/daylight.js";
import { createCampfire } from "../art/fire.js";
import { addOrbitCamera } from "../art/orbitCamera.js";
import type { DemoFactory } from "../demo.js";

/** Hot air over a fire, from one hidden cylinder. */
const createDemo: DemoFactory = ({ engine }) => {
    const scene = new Scene(engine);
    const camera = addOrbitCamera(scene, [-1.2, 1.1, -3.7], [0, 1.15, 0]);
    camera.upperBetaLimit = 1.7;
    const { shadows } = addDaylight(scene, {
        ...DUSK,
        zenithColor: [0.2, 0.28, 0.48],
        horizonColor: [0.72, 0.55, 0.5],
        sunColor: [1, 0.78, 0.6],
        sunIntensity: 2.6,
        directionToSun: new Vector3(-0.8, 0.45, -0.4),
    });
    addCourtyard(scene, shadows, 8);
    const plume = createCampfire(scene, Vector3.Zero());

    const haze = new HeatHazePostProcess("haze", camera);
    const fire = haze.masks.addMesh(plume, HazePresets.campfire);
    return { scene, inspectables: { haze, fire } };
};
export default createDemo;

import "@babylonjs/core/Culling/ray.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Scene } from "@babylonjs/core/scene.js";
import { HazePresets, HeatHazePostProcess } from "babylon-distortion";
import { addCourtyard } from "../art/courtyard.js";
import { addDaylight, CLEAR_DAY } from "../art/daylight.js";
import { createExplosion } from "../art/explosion.js";
import { addOrbitCamera } from "../art/orbitCamera.js";
import type { DemoFactory } from "../demo.js";

const BLAST_INTERVAL_SECONDS = 2;

/** A spherical shockwave and a ring on the ground, at the origin every two seconds and at each clicked point. */
const createDemo: DemoFactory = ({ engine, gui }) => {
    const scene = new Scene(engine);
    const camera = addOrbitCamera(scene, [-3, 3, -11.5], [0, 1.6, 0]);
    camera.upperBetaLimit = 1.6;
    const { shadows } = addDaylight(scene, { ...CLEAR_DAY, directionToSun: new Vector3(-0.5, 0.7, -0.4) });
    addCourtyard(scene, shadows, 14);
    const emitParticles = createExplosion(scene);

    const haze = new HeatHazePostProcess("haze", camera, { chromaticFringe: 0.1 });
    const shockwaveOptions = { ...HazePresets.blast };
    const triggerBlast = (point: Vector3, startTime: number): void => {
        emitParticles(point);
        for (const shape of ["sphere", "ring"] as const) haze.masks.addShockwave(point, { ...shockwaveOptions, shape, startTime });
    };

    const { clock } = haze.masks;
    let lastIntervalIndex = -1;
    scene.onBeforeRenderObservable.add(() => {
        const intervalIndex = Math.floor(clock.time / BLAST_INTERVAL_SECONDS);
        if (intervalIndex !== lastIntervalIndex) triggerBlast(Vector3.Zero(), intervalIndex * BLAST_INTERVAL_SECONDS);
        lastIntervalIndex = intervalIndex;
    });
    scene.onPointerPick = (_, { pickedPoint }) => pickedPoint && triggerBlast(pickedPoint, clock.time);
    gui.add(shockwaveOptions, "strength", 0, 0.06);
    gui.add(shockwaveOptions, "radius", 1, 20);
    gui.add(shockwaveOptions, "duration", 0.2, 2);
    return { scene, inspectables: { haze } };
};
export default createDemo;

import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateCapsule } from "@babylonjs/core/Meshes/Builders/capsuleBuilder.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Scene } from "@babylonjs/core/scene.js";
import { HazePresets, HeatHazePostProcess } from "babylon-distortion";
import { addCourtyard, createSolidMaterial } from "../art/courtyard.js";
import { addDaylight, CLEAR_DAY } from "../art/daylight.js";
import { smoothStep } from "../art/noise.js";
import { addOrbitCamera } from "../art/orbitCamera.js";
import type { DemoFactory } from "../demo.js";

/** Creates a jointed figure. `setPose` takes the phase of its walk cycle, in radians. */
function createWalker(scene: Scene): { root: TransformNode; setPose: (stridePhase: number) => void } {
    const root = new TransformNode("walker", scene);
    const material = createSolidMaterial(scene, [0.25, 0.3, 0.36], 0.8, 0.35);
    /** Adds a capsule that extends downward from a new joint at (`x`, `y`), and returns the joint. */
    const addLimb = (parent: TransformNode, x: number, y: number, radius: number, height: number): TransformNode => {
        const joint = Object.assign(new TransformNode("joint", scene), { parent, position: new Vector3(x, y, 0) });
        const position = new Vector3(0, radius - height / 2, 0);
        Object.assign(CreateCapsule("limb", { radius, height }, scene), { parent: joint, material, position });
        return joint;
    };
    addLimb(root, 0, 1.8, 0.14, 0.33);
    addLimb(root, 0, 1.36, 0.22, 0.72).scaling.set(1.1, 1, 0.75);
    const limbsBySide = [-1, 1].map((side) => {
        const arm = addLimb(root, 0.32 * side, 1.44, 0.08, 0.46);
        const leg = addLimb(root, 0.125 * side, 0.88, 0.105, 0.58);
        return { side, arm, leg, forearm: addLimb(arm, 0, -0.33, 0.068, 0.44), shin: addLimb(leg, 0, -0.4, 0.085, 0.56) };
    });
    const setPose = (stridePhase: number): void => {
        for (const { side, arm, leg, forearm, shin } of limbsBySide) {
            const swing = side * Math.sin(stridePhase);
            leg.rotation.x = 0.5 * swing;
            shin.rotation.x = 0.45 * (1 - side * Math.cos(stridePhase));
            arm.rotation.x = -0.5 * swing;
            forearm.rotation.x = -0.5;
        }
    };
    return { root, setPose };
}

/** A mesh hierarchy that refracts the scene like glass, and periodically becomes visible. */
const createDemo: DemoFactory = ({ engine, gui }) => {
    const scene = new Scene(engine);
    const camera = addOrbitCamera(scene, [-0.6, 0.7, -2.9], [0, 1.1, 0]);
    camera.upperBetaLimit = 1.7;
    const { shadows } = addDaylight(scene, { ...CLEAR_DAY, directionToSun: new Vector3(-0.5, 0.7, -0.6) });
    addCourtyard(scene, shadows, 8);
    const walker = createWalker(scene);

    const haze = new HeatHazePostProcess("haze", camera);
    const cloak = haze.masks.addMesh(walker.root, HazePresets.cloak);

    const settings = { "uncloak now and then": true };
    gui.add(settings, "uncloak now and then");
    scene.onBeforeRenderObservable.add(() => {
        const { time } = haze.masks.clock;
        walker.setPose(4 * time);
        walker.root.position.set(0.6 * Math.sin(time), 0, 0.6 * Math.cos(time) + 0.2);
        walker.root.rotation.y = time + Math.PI / 2;
        if (settings["uncloak now and then"]) cloak.reveal = smoothStep(0.6, 0.9, -Math.cos(time / 2));
    });
    return { scene, inspectables: { haze, cloak } };
};
export default createDemo;

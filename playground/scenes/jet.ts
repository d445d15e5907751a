import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateCylinder } from "@babylonjs/core/Meshes/Builders/cylinderBuilder.js";
import { CreateLathe } from "@babylonjs/core/Meshes/Builders/latheBuilder.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { Scene } from "@babylonjs/core/scene.js";
import { HazePresets, HeatHazePostProcess } from "babylon-distortion";
import { addCourtyard, createSolidMaterial, mergeMeshes } from "../art/courtyard.js";
import { addDaylight, CLEAR_DAY } from "../art/daylight.js";
import { createParticleSystem, type ColorStop } from "../art/fire.js";
import { addOrbitCamera } from "../art/orbitCamera.js";
import type { DemoFactory } from "../demo.js";

const AXIS_HEIGHT = 1.5;

/** `[radius, axial offset from the nozzle]` of each point of the engine's cross-section. */
// prettier-ignore
const LATHE_PROFILE = [[0, -0.5], [0.3, -0.5], [0.33, 0], [0.36, 0], [0.47, -0.6], [0.52, -0.62], [0.52, -0.7], [0.47, -0.72], [0.5, -1.5], [0.56, -1.52], [0.56, -1.62], [0.62, -1.9], [0.64, -2.7], [0.58, -3], [0.52, -2.9], [0.2, -2.6], [0, -3]];

const AFTERBURNER_COLORS: ColorStop[] = [
    [0, 0.3, 0.45, 1, 0.25],
    [0.35, 0.6, 0.4, 0.9, 0.2],
    [0.6, 1, 0.45, 0.2, 0.16],
    [1, 1, 0.3, 0.1, 0],
];

/** Creates a jet engine on a test stand, with its nozzle at x = -2 and its exhaust along +X. Returns the shadow casters. */
function createJetEngine(scene: Scene): Mesh[] {
    const shape = LATHE_PROFILE.map(([radius, axialOffset]) => new Vector3(radius, axialOffset, 0));
    const body = CreateLathe("engine", { shape, tessellation: 32, sideOrientation: Mesh.DOUBLESIDE }, scene).convertToFlatShadedMesh();
    body.material = createSolidMaterial(scene, [0.72, 0.72, 0.75], 1, 0.38);
    body.position.set(-2, AXIS_HEIGHT, 0);
    body.rotation.z = -Math.PI / 2;
    const struts = [-4.3, -3.1].flatMap((x) =>
        [-1, 1].map((side) => {
            const strut = CreateBox("strut", { width: 0.14, height: 1.6, depth: 0.14 }, scene);
            strut.position.set(x, 0.7, 0.65 * side);
            strut.rotation.x = -0.35 * side;
            return strut;
        }),
    );
    const afterburner = createParticleSystem(
        scene,
        new Vector3(-2.2, AXIS_HEIGHT, 0),
        AFTERBURNER_COLORS,
        { emitRate: 500, minLifeTime: 0.15, maxLifeTime: 0.3 },
        0.4,
    );
    afterburner.createBoxEmitter(
        new Vector3(9, -0.1, -0.1),
        new Vector3(10, 0.1, 0.1),
        new Vector3(-0.1, -0.05, -0.05),
        new Vector3(0.1, 0.05, 0.05),
    );
    afterburner.addSizeGradient(0, 0.75).addSizeGradient(1, 0.3).start();
    return [body, mergeMeshes("stand", struts, createSolidMaterial(scene, [0.85, 0.6, 0.1]))];
}

/** Exhaust that streams along a cone's axis, and blurs what is behind it. */
const createDemo: DemoFactory = ({ engine }) => {
    const scene = new Scene(engine);
    const camera = addOrbitCamera(scene, [1.5, 1.9, -6.5], [-0.3, AXIS_HEIGHT, 0]);
    camera.upperBetaLimit = 1.65;
    const { shadows } = addDaylight(scene, { ...CLEAR_DAY, directionToSun: new Vector3(0.3, 0.7, -0.6) });
    addCourtyard(scene, shadows, 9);
    for (const part of createJetEngine(scene)) shadows.addShadowCaster(part);

    const cone = CreateCylinder("cone", { height: 9, diameterBottom: 1, diameterTop: 3.2 }, scene);
    cone.position.set(1.8, AXIS_HEIGHT, 0);
    cone.rotation.z = -Math.PI / 2;
    const haze = new HeatHazePostProcess("haze", camera);
    const exhaust = haze.masks.addMesh(cone, HazePresets.jet);
    return { scene, inspectables: { haze, exhaust } };
};
export default createDemo;

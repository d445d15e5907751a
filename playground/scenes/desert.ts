import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { Scene } from "@babylonjs/core/scene.js";
import { HazePresets, HeatHazePostProcess } from "babylon-distortion";
import { createSolidMaterial, mergeMeshes } from "../art/courtyard.js";
import { addDaylight, CLEAR_DAY } from "../art/daylight.js";
import { createBoulders, createRoughMaterial, createTerrain } from "../art/landscape.js";
import { lerpColor, sampleNoise, smoothStep, type Rgb } from "../art/noise.js";
import { addOrbitCamera } from "../art/orbitCamera.js";
import type { DemoFactory } from "../demo.js";

/** Mesas on both sides of the road, and low hills on the horizon, which separate the sky from its mirage. */
function getHeight(x: number, z: number): number {
    const mesaNoise = sampleNoise(x / 45 + 3, z / 45 + 8) * smoothStep(120, 140, Math.hypot(x, z)) * smoothStep(6, 30, Math.abs(x));
    const hillHeight = smoothStep(170, 190, Math.max(Math.abs(x), Math.abs(z))) * (1.2 + 3 * sampleNoise(x / 9, z / 9));
    return Math.max(6 * smoothStep(0.35, 0.52, mesaNoise) + 9 * smoothStep(0.5, 0.54, mesaNoise), hillHeight);
}

function getTerrainColor(x: number, y: number, z: number): Rgb {
    const sandColor = lerpColor([0.9, 0.76, 0.55], [0.78, 0.6, 0.4], sampleNoise(x / 6, z / 6));
    const rockColor = lerpColor([0.55, 0.3, 0.2], [0.75, 0.48, 0.3], sampleNoise(x / 40, y / 1.5));
    return lerpColor(sandColor, rockColor, smoothStep(0, 2, y));
}

function createBoxAt(scene: Scene, width: number, height: number, depth: number, x: number, y: number, z: number): Mesh {
    const box = CreateBox("slab", { width, height, depth }, scene);
    box.position.set(x, y, z);
    return box;
}

/** Adds an oncoming truck, which the mirage reflects. */
function addTruck(scene: Scene, x: number, z: number): void {
    const createBoxPair = (width: number, height: number, offsetX: number, y: number, offsetZ: number): Mesh[] =>
        [-offsetX, offsetX].map((signedOffsetX) => createBoxAt(scene, width, height, 0.6, x + signedOffsetX, y, z - offsetZ));
    mergeMeshes("cab", [createBoxAt(scene, 2.3, 2.2, 2, x, 1.6, z + 1)], createSolidMaterial(scene, [0.8, 0.12, 0.08]));
    mergeMeshes(
        "trailer",
        [createBoxAt(scene, 2.6, 2.7, 9, x, 2.3, z + 7), ...createBoxPair(0.35, 0.25, 0.85, 0.95, -0.2)],
        createSolidMaterial(scene, [1, 0.98, 0.92]),
    );
    const trimParts = [
        createBoxAt(scene, 2, 0.7, 0.1, x, 2.15, z),
        createBoxAt(scene, 1.1, 0.7, 0.1, x, 1.1, z),
        ...createBoxPair(0.45, 0.9, 0.95, 0.45, -0.8),
    ];
    mergeMeshes("trim", trimParts, createSolidMaterial(scene, [0.08, 0.09, 0.11]));
}

/** A road across a salt flat: shimmer that grows with distance, and a mirage of the sky on the asphalt. */
const createDemo: DemoFactory = ({ engine }) => {
    const scene = new Scene(engine);
    const camera = addOrbitCamera(scene, [1, 1.5, -8], [0.85, 1.5, 0]);
    camera.fov = 0.34;
    camera.upperBetaLimit = 1.65;
    const { shadows, sky } = addDaylight(scene, {
        ...CLEAR_DAY,
        horizonColor: [0.76, 0.86, 0.96],
        directionToSun: new Vector3(0.6, 0.8, -0.3),
        fogDensity: 0.0007,
    });
    sky.scaling.setAll(1.3);

    const sandMaterial = createRoughMaterial(scene, "sand", (u, v) => 0.3 + 0.7 * sampleNoise(32 * u, 32 * v, 3, 32), 3);
    createTerrain(scene, { getHeight, getColor: getTerrainColor }, sandMaterial).scaling.set(2, 1.6, 2);
    const stones = Array.from({ length: 60 }, (_, index) => ({
        x: (6 + index) * (index % 2 ? 1 : -1) * (0.7 + sampleNoise(index, 1)),
        y: 0,
        z: 8 + 190 * sampleNoise(index * 7.3, 5) * sampleNoise(index * 3.1, 9),
        radius: 0.2 + sampleNoise(index * 1.7, 2),
    }));
    shadows.addShadowCaster(createBoulders(scene, stones, () => [0.66, 0.48, 0.36]));

    mergeMeshes("road", [createBoxAt(scene, 7, 0.04, 800, 0, 0, 0)], createSolidMaterial(scene, [0.27, 0.27, 0.28]));
    const dashes = Array.from({ length: 90 }, (_, index) => createBoxAt(scene, 0.14, 0.06, 2, 0, 0, 6 * index - 140));
    mergeMeshes(
        "lines",
        [...dashes, ...[-3.2, 3.2].map((x) => createBoxAt(scene, 0.14, 0.06, 800, x, 0, 0))],
        createSolidMaterial(scene, [0.95, 0.9, 0.75]),
    );
    const poles = Array.from({ length: 14 }, (_, index) => 24 * index + 14).flatMap((z) => [
        createBoxAt(scene, 0.22, 7, 0.22, -6, 3.5, z),
        createBoxAt(scene, 2, 0.14, 0.14, -6, 6.3, z),
    ]);
    shadows.addShadowCaster(mergeMeshes("poles", poles, createSolidMaterial(scene, [0.3, 0.22, 0.16])));
    addTruck(scene, -1.7, 240);

    const haze = new HeatHazePostProcess("haze", camera);
    const heat = haze.masks.addGroundHeat(HazePresets.desert);
    return { scene, inspectables: { haze, heat } };
};
export default createDemo;

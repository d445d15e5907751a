import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateCylinder } from "@babylonjs/core/Meshes/Builders/cylinderBuilder.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { createBoulders, createRoughMaterial, createTerrain, sampleStoneHeight } from "./landscape.js";
import { hashIntegers, lerpColor, sampleNoise, smoothStep, type Rgb } from "./noise.js";

const getHeight = (x: number, z: number): number =>
    0.5 * sampleNoise(0.25 * x, 0.25 * z) -
    0.3 +
    40 * smoothStep(14, 130, Math.hypot(x, z - 6)) * sampleNoise(0.03 * x + 3, 0.03 * z, 5) ** 2;

/** Creates a colonnade and a staircase in a sandy basin, whose floor is at y = 0. Returns the meshes that cast shadows. */
export function createRuins(scene: Scene): Mesh[] {
    const getSandColor = (x: number, z: number): Rgb => lerpColor([0.72, 0.64, 0.5], [0.84, 0.78, 0.64], sampleNoise(0.6 * x, 0.6 * z));
    createTerrain(scene, {
        getHeight,
        getColor: (x, y, z) => lerpColor(getSandColor(x, z), [0.38, 0.47, 0.25], smoothStep(2, 4, y + 2 * sampleNoise(0.1 * x, 0.1 * z))),
    });

    const parts: Mesh[] = [];
    const addPart = (part: Mesh, x: number, y: number, z: number): void => {
        part.position.set(x, y, z);
        parts.push(part);
    };
    const createBlock = (width: number, height: number, depth: number): Mesh => CreateBox("block", { width, height, depth }, scene);
    for (let row = 0; row < 5; row++) {
        for (const x of [-3.2, 3.2]) {
            const z = 3.5 * row - 1;
            const columnHeight = row > 1 ? 5.5 : 2.2 + 2.2 * hashIntegers(row, Math.sign(x) + 3);
            addPart(createBlock(1.3, 0.9, 1.3), x, 0.1, z);
            const shaft = CreateCylinder(
                "shaft",
                { height: columnHeight, diameterBottom: 0.95, diameterTop: 0.8, tessellation: 14 },
                scene,
            );
            addPart(shaft.convertToFlatShadedMesh(), x, columnHeight / 2, z);
            if (row > 1) addPart(createBlock(1.2, 0.3, 1.2), x, columnHeight + 0.15, z);
            if (row > 2) addPart(createBlock(0.9, 0.6, 4.2), x, columnHeight + 0.6, z - 1.75);
        }
    }
    addPart(createBlock(7.6, 0.7, 1), 0, 6.85, 13);
    for (let step = 0; step < 9; step++) addPart(createBlock(5, 0.3, 9 - 0.7 * step), 0, 0.3 * step, 12.5 + 0.35 * step);
    const temple = Mesh.MergeMeshes(parts, true, true)!;
    temple.material = Object.assign(
        createRoughMaterial(scene, "marble", (u, v) => 0.35 + 0.5 * sampleStoneHeight(u, v), 8),
        { albedoColor: new Color3(0.95, 0.78, 0.55) },
    );
    temple.receiveShadows = true;

    const rubble = Array.from({ length: 40 }, (_, index) => {
        const x = 26 * hashIntegers(index, 11) - 13;
        const z = 26 * hashIntegers(index, 12) - 8;
        return { x, y: getHeight(x, z), z, radius: 0.2 + 1.3 * hashIntegers(index, 13) ** 3 };
    });
    return [temple, createBoulders(scene, rubble, (x, y, z) => lerpColor([0.45, 0.47, 0.36], [0.68, 0.63, 0.55], sampleNoise(x + y, z)))];
}

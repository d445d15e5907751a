// The showpiece's terrain: a river that flows toward -Z over a ledge, a meadow on its -X side, and on its +X side a lava stream below a
// volcano.
import { Lerp } from "@babylonjs/core/Maths/math.scalar.functions.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { createBoulders, createTerrain, type Boulder, type VertexColorFunction } from "./landscape.js";
import { hashIntegers, lerpColor, sampleNoise, smoothStep, type Rgb } from "./noise.js";
import {
    createFoliageMaterial,
    createPlantInstances,
    createSpruceVertices,
    FLOWER_VERTICES,
    GRASS_VERTICES,
    type PlantInstance,
} from "./plants.js";

const WATERFALL_Z = 12;
const WATERFALL_HEIGHT = 3.6;
/** The Z coordinate at which the lava reaches the river. */
const LAVA_END_Z = 0.5;

export const CAMP_POSITION = new Vector3(-5.2, 0.45, -4.2);
export const CRATER_POSITION = new Vector3(58, 40, 150);

const getCenterX = (z: number): number => -1.5 * smoothStep(0, WATERFALL_Z, z) - 5 * smoothStep(15, 45, z) + 3 * smoothStep(2, -14, z);
const getHalfWidth = (z: number): number => 2.3 + 2.9 * smoothStep(WATERFALL_Z, 5, z) - 0.8 * smoothStep(2, -8, z);
const getWaterLevel = (z: number): number => WATERFALL_HEIGHT * smoothStep(WATERFALL_Z - 1, WATERFALL_Z + 0.4, z);

const getLavaCenterX = (z: number): number => 5.6 + 0.42 * z + 1.1 * Math.sin(0.42 * z);
const getLavaLevel = (z: number): number => 0.22 + 0.1 * (z - LAVA_END_Z) + 2.8 * smoothStep(7, 14, z) + 0.08 * Math.max(z - 14, 0);
/** The normalized distance from the lava's center line, which is 1 at its edge. */
const getLavaDistance = (x: number, z: number): number =>
    Math.hypot(x - getLavaCenterX(z), Math.min(z - LAVA_END_Z - 1, 0), Math.max(z - 29, 0)) / 1.5;

/** The normalized distance from the river's center line: 0 in the deepest water, and 1 at the waterline. */
const getChannelDistance = (x: number, z: number): number =>
    Math.abs(x - getCenterX(z)) / getHalfWidth(z) + 0.3 * (sampleNoise(0.4 * x, 0.4 * z) - 0.5) + 2 * smoothStep(40, 46, z);
const getBasaltWeight = (x: number, z: number): number =>
    smoothStep(3.4, 2, getLavaDistance(x, z) + 1.5 * (sampleNoise(0.5 * x, 0.5 * z) - 0.5));
const getCampDistance = (x: number, z: number): number => Math.hypot(x - CAMP_POSITION.x, z - CAMP_POSITION.z);
const getCraterDistance = (x: number, z: number): number => Math.hypot(x - CRATER_POSITION.x, z - CRATER_POSITION.z);

function getHeight(x: number, z: number): number {
    const channelDistance = getChannelDistance(x, z);
    const bankDistance = Math.max(Math.abs(x - getCenterX(z)) - getHalfWidth(z), 0);
    // The ledge is upstream of the falling water, and blends into a slope away from the river.
    const ledgeHeight = Lerp(
        getWaterLevel(z - 0.7 + 1.3 * smoothStep(0.8, 1.2, channelDistance)),
        WATERFALL_HEIGHT * smoothStep(4, 17, z),
        smoothStep(2, 8, bankDistance),
    );
    const channelHeight = -1.1 * smoothStep(1.2, 0.2, channelDistance) + 0.14 + 0.35 * smoothStep(1, 1.5, channelDistance);
    const hillHeight = 20 * smoothStep(3, 55, bankDistance) * sampleNoise(0.03 * x + 5, 0.03 * z, 4);
    const ridgeNoise = 1 - Math.abs(2 * sampleNoise(0.018 * x + 3, 0.018 * z + 9, 4) - 1);
    const peakHeight = 34 * smoothStep(70, 180, Math.hypot(x, z)) * ridgeNoise ** 2;
    const volcanoHeight =
        CRATER_POSITION.y * Math.exp(-Math.abs(getCraterDistance(x, z) - 6) / 42) * (0.94 + 0.1 * sampleNoise(0.12 * x, 0.05 * z));
    const groundHeight =
        ledgeHeight +
        channelHeight +
        Math.max(
            hillHeight + peakHeight * smoothStep(25, 80, getCraterDistance(x, z)),
            volcanoHeight * smoothStep(40, 90, z) + 2 * smoothStep(40, 90, z),
        );
    const lavaDistance = getLavaDistance(x, z);
    const heightWithLevees = Lerp(
        groundHeight,
        getLavaLevel(z) + 0.25 - 0.6 * smoothStep(1.2, 0.5, lavaDistance),
        smoothStep(z < 6 ? 2 : 2 + 0.15 * (z - 6), 1.2, lavaDistance),
    );
    return (
        Lerp(heightWithLevees, CAMP_POSITION.y, smoothStep(2.4, 1.2, getCampDistance(x, z))) + 0.14 * (sampleNoise(1.1 * x, 1.1 * z) - 0.5)
    );
}

const getGrassWeight = (x: number, z: number): number =>
    smoothStep(1.08, 1.25, getChannelDistance(x, z) + 0.3 * (sampleNoise(0.5 * x, 0.5 * z) - 0.5)) *
    (1 - getBasaltWeight(x, z)) *
    smoothStep(1.1, 1.9, getCampDistance(x, z));
const getGrassColor = (x: number, z: number): Rgb =>
    lerpColor([0.36, 0.5, 0.2], [0.72, 0.68, 0.3], smoothStep(0.3, 0.75, sampleNoise(0.22 * x, 0.22 * z, 3)));

const BASALT_COLOR: Rgb = [0.27, 0.27, 0.29];

const getTerrainColor: VertexColorFunction = (x, y, z, normalY) => {
    const gravelColor = lerpColor([0.55, 0.49, 0.39], [0.7, 0.66, 0.58], sampleNoise(0.5 * x, 0.5 * z));
    const meadowColor = lerpColor(gravelColor, lerpColor(getGrassColor(x, z), [0.15, 0.25, 0.12], 0.45), getGrassWeight(x, z));
    const rockColor = lerpColor([0.33, 0.32, 0.33], [0.52, 0.49, 0.46], sampleNoise(0.15 * x, 0.4 * y + 0.1 * z));
    const groundColor = lerpColor(meadowColor, rockColor, Math.max(smoothStep(0.8, 0.6, normalY), smoothStep(14, 24, y)));
    const colorWithSnow = lerpColor(groundColor, [1, 1, 1], smoothStep(30, 35, y + 16 * (sampleNoise(0.15 * x, 0.15 * z) - 0.5)));
    return lerpColor(colorWithSnow, BASALT_COLOR, Math.max(getBasaltWeight(x, z), 0.85 * smoothStep(75, 45, getCraterDistance(x, z))));
};

const getRockColor: VertexColorFunction = (x, y, z, normalY) => {
    const stoneColor = lerpColor(
        [0.33, 0.32, 0.29],
        [0.62, 0.62, 0.61],
        smoothStep(0.03, 0.25, y - getWaterLevel(z - 2)) * (0.4 + 0.7 * sampleNoise(2 * x + y, 2 * z)),
    );
    const mossWeight = smoothStep(0.65, 0.95, normalY) * smoothStep(0.42, 0.6, sampleNoise(1.2 * x, 1.2 * z));
    return lerpColor(lerpColor(stoneColor, [0.42, 0.5, 0.22], mossWeight), BASALT_COLOR, getBasaltWeight(x, z));
};

/** `[x, z, radius]` of each rock in the river. */
const STREAM_ROCKS = [
    [-2.4, 3.2, 0.75],
    [1.6, -1.6, 0.85],
    [2.4, -2.3, 0.4],
    [1.2, 5.4, 0.6],
    [-0.3, -5.2, 0.5],
    [4.1, -6, 0.65],
    [-0.9, 12.6, 0.55],
];

/** Returns the `[x, z, radius]` of a rock from its side (-1 or 1) and three random values in [0, 1). */
type RockPlacement = (side: number, randomZ: number, randomOffset: number, randomSize: number) => [x: number, z: number, radius: number];

function scatterRocks(count: number, seed: number, placeRock: RockPlacement): Boulder[] {
    return Array.from({ length: count }, (_, index) => {
        const [x, z, radius] = placeRock(
            index % 2 ? 1 : -1,
            hashIntegers(index, seed),
            hashIntegers(index, seed + 1),
            hashIntegers(index, seed + 2),
        );
        return { x, y: getHeight(x, z) + 0.05 * radius, z, radius };
    });
}

function placeBoulders(): Boulder[] {
    const streamRocks = STREAM_ROCKS.map(([x, z, radius]) => ({ x, y: getWaterLevel(z) - 0.1 * radius, z, radius }));
    const cliffRocks = [0, 1, 2].flatMap((row) =>
        [-7.6, -5.6, -3.7, 3.6, 5.3].map((offsetX, index) => ({
            x: getCenterX(WATERFALL_Z) + offsetX + Math.sign(offsetX) * (0.9 * hashIntegers(index, row) - 0.2),
            y: (0.2 + 1.5 * row + 0.9 * hashIntegers(row, index)) * (1.15 - 0.05 * Math.abs(offsetX)),
            z: WATERFALL_Z - 1.9 + 0.9 * row + 1.4 * hashIntegers(index, row + 4) - 0.5,
            radius: 1.1 + 1.1 * hashIntegers(index, row + 8),
        })),
    );
    const lavaSourceRocks = [-1.5, 0.3, 2].map((offsetX) => ({
        x: getLavaCenterX(30) + offsetX,
        y: getLavaLevel(30) + 0.5,
        z: 30,
        radius: 2.2 - 0.3 * Math.abs(offsetX),
    }));
    const riverBankRocks = scatterRocks(70, 30, (side, randomZ, randomOffset, randomSize) => {
        const z = 22 * randomZ - 12;
        return [getCenterX(z) + side * getHalfWidth(z) * (0.9 + 0.25 * randomOffset), z, 0.12 + 0.5 * randomSize ** 4];
    });
    const lavaBankRocks = scatterRocks(50, 40, (side, randomZ, randomOffset, randomSize) => {
        const z = 1 + 24 * randomZ;
        return [getLavaCenterX(z) + side * (1.7 + 1.6 * randomOffset * randomOffset), z, 0.2 + (0.2 + 0.9 * randomZ) * randomSize ** 3];
    });
    return [...streamRocks, ...cliffRocks, ...lavaSourceRocks, ...riverBankRocks, ...lavaBankRocks];
}

/** Returns the options for `CreateRiver`. Like the lava's, the mesh extends under the banks, so that the terrain defines its edge. */
export function createRiverPath(): { path: Vector3[]; width: number[] } {
    const zCoordinates = [42, 30, 22, 15, WATERFALL_Z + 0.4, WATERFALL_Z - 1, 7, 2, -4, -10, -18, -30];
    return {
        path: zCoordinates.map((z) => new Vector3(getCenterX(z), getWaterLevel(z), z)),
        width: zCoordinates.map((z) => 2.5 * getHalfWidth(z) + 0.6),
    };
}

export function createLavaPath(): { path: Vector3[]; width: number } {
    const zCoordinates = Array.from({ length: 17 }, (_, index) => LAVA_END_Z - 0.8 + 2 * (16 - index));
    return { path: zCoordinates.map((z) => new Vector3(getLavaCenterX(z), getLavaLevel(z), z)), width: 3.2 };
}

export const getLavaPoint = (z: number, heightOffset = 0): Vector3 => new Vector3(getLavaCenterX(z), getLavaLevel(z) + heightOffset, z);

/** Returns up to `candidateCount` instances at random positions within the bounds. `getSize` returns 0 where no plant grows. */
function scatterPlants(
    candidateCount: number,
    [minX, maxX, minZ, maxZ]: number[],
    getSize: (x: number, z: number, randomValue: number) => number,
    getTint = getGrassColor,
): PlantInstance[] {
    return Array.from({ length: candidateCount }, (_, index): PlantInstance => {
        const x = Lerp(minX, maxX, hashIntegers(index, candidateCount));
        const z = Lerp(minZ, maxZ, hashIntegers(index, candidateCount + 1));
        return { position: [x, getHeight(x, z), z], size: getSize(x, z, hashIntegers(index, candidateCount + 2)), tint: getTint(x, z) };
    }).filter((instance) => instance.size > 0.1);
}

/** Creates the terrain, rocks and vegetation. The returned `trees` are those close enough to the camera to need shadows. */
export function createHighland(scene: Scene): { terrain: Mesh; rocks: Mesh; trees: Mesh } {
    const foliageMaterial = createFoliageMaterial(scene);
    const getNeedleTint = (x: number, z: number): Rgb => lerpColor([0.75, 0.88, 0.9], [1.2, 1.1, 0.8], sampleNoise(3 * x, 3 * z, 1));
    const getTreeSize = (x: number, z: number, randomValue: number): number => {
        const canGrow = getChannelDistance(x, z) > 2 && getLavaDistance(x, z) > 4.5 && Math.hypot(x, z + 6) > 13.5 && getHeight(x, z) < 19;
        return canGrow ? 5 + 4.5 * randomValue : 0;
    };
    const getDistantTreeSize = (x: number, z: number, randomValue: number): number =>
        Math.abs(x) > 26 || z > 34 ? 0.8 * getTreeSize(x, z, randomValue) : 0;
    const trees = createPlantInstances(
        "trees",
        createSpruceVertices(110, 4),
        scatterPlants(90, [-26, 26, -2, 34], getTreeSize, getNeedleTint),
        foliageMaterial,
    );
    createPlantInstances(
        "forest",
        createSpruceVertices(36, 1),
        scatterPlants(700, [-90, 80, -40, 110], getDistantTreeSize, getNeedleTint),
        foliageMaterial,
    );

    const getGrassSize = (x: number, z: number, randomValue: number): number =>
        getGrassWeight(x, z) * (0.2 + 0.25 * randomValue + 0.2 * sampleNoise(x, z, 1));
    createPlantInstances("grass", GRASS_VERTICES, scatterPlants(16000, [-17, 19, -12, 14], getGrassSize), foliageMaterial);
    const getFlowerSize = (x: number, z: number, randomValue: number): number =>
        sampleNoise(0.6 * x + 9, 0.6 * z, 2) > 0.55 ? getGrassSize(x, z, randomValue) : 0;
    const getPetalTint = (x: number, z: number): Rgb => (sampleNoise(0.4 * x, 0.4 * z + 7, 1) > 0.5 ? [1, 1, 0.95] : [0.7, 0.55, 0.95]);
    createPlantInstances("flowers", FLOWER_VERTICES, scatterPlants(3000, [-15, 16, -12, 8], getFlowerSize, getPetalTint), foliageMaterial);

    const rocksOutsideCamp = placeBoulders().filter(({ x, z }) => getCampDistance(x, z) > 1.8);
    return {
        terrain: createTerrain(scene, { getHeight, getColor: getTerrainColor }),
        rocks: createBoulders(scene, rocksOutsideCamp, getRockColor),
        trees,
    };
}

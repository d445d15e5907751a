// A stream that flows toward -Z, falls over a ledge into a pool, and forks around an island.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { createBoulders, createFirs, createTerrain, type VertexColorFunction } from "./landscape.js";
import { hashIntegers, lerpColor, sampleNoise, smoothStep, type Point3 } from "./noise.js";

const WATERFALL_Z = 11;
const WATERFALL_HEIGHT = 2.4;

const getCenterX = (z: number): number => 5 * smoothStep(15, 40, z) - 4 * smoothStep(-6, -28, z);
const getHalfWidth = (z: number): number => 2.7 + 3.4 * smoothStep(WATERFALL_Z, 2, z) - 2.4 * smoothStep(-4, -14, z);
const getWaterLevel = (z: number): number => WATERFALL_HEIGHT * smoothStep(WATERFALL_Z - 1, WATERFALL_Z + 0.4, z);
/** The elliptical distance from the island's center, which is 1 on its outline. */
const getIslandDistance = (x: number, z: number): number => Math.hypot((x - 0.5) / 2.5, (z + 1) / 4.8);

/** The normalized distance from the channel's center: 0 in the deepest water, and above 1 on the banks and the island. */
function getChannelDistance(x: number, z: number): number {
    const centerDistance = Math.abs(x - getCenterX(z)) / getHalfWidth(z);
    return Math.max(centerDistance, 2 - 1.7 * getIslandDistance(x, z)) + 0.3 * (sampleNoise(0.4 * x, 0.4 * z) - 0.5);
}

function getHeight(x: number, z: number): number {
    const channelDistance = getChannelDistance(x, z);
    const bankDistance = Math.abs(x - getCenterX(z)) - getHalfWidth(z);
    // The ledge is upstream of the falling water in the channel, and downstream of it on the banks.
    const ledgeHeight = getWaterLevel(
        z - 0.7 + 1.3 * smoothStep(0.8, 1.2, channelDistance) + 0.3 * Math.max(bankDistance, 0) * (sampleNoise(0.2 * x, 3) - 0.4),
    );
    const channelHeight = -1 * smoothStep(1.2, 0.2, channelDistance) + 0.14 + 0.45 * smoothStep(1, 1.7, channelDistance);
    const hillHeight = 30 * smoothStep(1, 70, bankDistance + 1.5 * Math.max(z - 38, 0)) * sampleNoise(0.025 * x + 5, 0.025 * z, 5);
    return ledgeHeight + channelHeight + hillHeight + 0.7 * smoothStep(38, 43, z) + 0.14 * (sampleNoise(1.1 * x, 1.1 * z) - 0.5);
}

const getTerrainColor: VertexColorFunction = (x, y, z, normalY) => {
    const patchNoise = sampleNoise(0.5 * x, 0.5 * z);
    const gravelColor = lerpColor([0.58, 0.52, 0.41], [0.7, 0.66, 0.58], patchNoise);
    const grassColor = lerpColor([0.29, 0.42, 0.2], [0.55, 0.55, 0.26], sampleNoise(0.2 * x, 0.2 * z, 5));
    const groundColor = lerpColor(gravelColor, grassColor, smoothStep(1.1, 1.35, getChannelDistance(x, z) + 0.6 * (patchNoise - 0.5)));
    return lerpColor(groundColor, [0.42, 0.4, 0.37], smoothStep(0.85, 0.65, normalY + 0.002 * y));
};

const getRockColor: VertexColorFunction = (x, y, z, normalY) => {
    const stoneColor = lerpColor(
        [0.33, 0.32, 0.29],
        [0.6, 0.58, 0.55],
        smoothStep(0.03, 0.25, y - getWaterLevel(z)) * (0.5 + 0.6 * sampleNoise(2 * x + y, 2 * z)),
    );
    return lerpColor(stoneColor, [0.36, 0.44, 0.22], smoothStep(0.75, 1, normalY) * smoothStep(0.5, 0.65, sampleNoise(1.5 * x, 1.5 * z)));
};

/** `[x, z, radius]` of each rock in the stream. */
const STREAM_ROCKS = [
    [-3.6, 1.8, 0.7],
    [-2.7, -3.4, 0.5],
    [4, 0.2, 0.6],
    [2.3, 5.4, 0.75],
    [-1.3, 6.2, 0.45],
    [2.3, -6.6, 0.45],
    [-1.4, -8.5, 0.65],
    [0.9, 12.4, 0.55],
    [-0.9, 16, 0.6],
];

/** Returns the options for `CreateRiver`. The mesh extends under the banks, so that the terrain defines the waterline. */
export function createGorgeRiverPath(): { path: Vector3[]; width: number[] } {
    const zCoordinates = [38, 30, 22, 15, WATERFALL_Z + 0.4, WATERFALL_Z - 1, 6, 2, -4, -10, -16, -24];
    return {
        path: zCoordinates.map((z) => new Vector3(getCenterX(z), getWaterLevel(z), z)),
        width: zCoordinates.map((z) => 2.5 * getHalfWidth(z) + 1),
    };
}

export function createGorge(scene: Scene): { terrain: Mesh; rocks: Mesh; forest: Mesh } {
    const bankRocks = Array.from({ length: 120 }, (_, index) => {
        const isAtLedge = index < 18;
        const z = isAtLedge ? WATERFALL_Z - 2.2 + 3.4 * hashIntegers(index, 1) : 44 * hashIntegers(index, 1) - 16;
        const radius = isAtLedge ? 0.8 + 0.7 * hashIntegers(index, 3) : 0.15 + 0.7 * hashIntegers(index, 3) ** 4;
        const bankOffset = isAtLedge ? 0.7 + 4 * hashIntegers(index, 2) ** 2 : 2.2 * hashIntegers(index, 2) - 0.4;
        const x = getCenterX(z) + (index % 2 ? 1 : -1) * (getHalfWidth(z) + bankOffset);
        return { x, y: getHeight(x, z) + 0.1 * radius, z, radius };
    });
    const islandRocks = [
        [0.4, 2, 0.8],
        [1.2, 0.6, 0.5],
        [-0.3, -2.4, 0.35],
    ].map(([x, z, radius]) => ({ x, y: getHeight(x, z), z, radius }));
    const streamRocks = STREAM_ROCKS.map(([x, z, radius]) => ({ x, y: getWaterLevel(z) - 0.1 * radius, z, radius }));
    const treePositions = Array.from({ length: 150 }, (_, index): Point3 => {
        const z = index < 24 ? 42 + 12 * hashIntegers(index, 7) : 62 * hashIntegers(index, 7) - 4;
        const x = getCenterX(z) + (index % 2 ? 1 : -1) * ((index < 24 ? 0 : getHalfWidth(z) + 4) + 24 * hashIntegers(index, 8) ** 2);
        return [x, getHeight(x, z), z];
    });
    return {
        terrain: createTerrain(scene, { getHeight, getColor: getTerrainColor }),
        rocks: createBoulders(scene, [...streamRocks, ...islandRocks, ...bankRocks], getRockColor),
        forest: createFirs(scene, treePositions),
    };
}

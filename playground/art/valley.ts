// A winding channel with boulders, and its flow toward -Z.
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { CreateFlowField, type FlowField } from "babylon-distortion";
import { createBoulders, createFirs, createTerrain, type Boulder, type VertexColorFunction } from "./landscape.js";
import { hashIntegers, lerpColor, sampleNoise, smoothStep, type Point3, type Rgb } from "./noise.js";

const HALF_WIDTH = 5;
const BOUNDS = { minX: -16, minZ: -30, maxX: 16, maxZ: 50 };
/** The Z coordinate of the waterfall, if there is one. */
const WATERFALL_Z = 13;

const getCenterX = (z: number): number => 3 * Math.sin(0.11 * z);
/** The distance from the channel's center line, in half widths. */
const getChannelDistance = (x: number, z: number): number => Math.abs(x - getCenterX(z)) / HALF_WIDTH;

/** `[x, z, radius]` of each rock in the stream. */
const STREAM_ROCKS = [
    [-1.6, -1.5, 1],
    [2.2, 1.5, 0.75],
    [0.4, 6, 1.15],
    [-3, 4, 0.6],
    [1.4, -4.5, 0.5],
    [4.6, 7.5, 0.8],
];

const getMeadowColor: VertexColorFunction = (x, y, z, normalY) => {
    const patchNoise = sampleNoise(0.5 * x, 0.5 * z);
    const gravelColor = lerpColor([0.62, 0.55, 0.43], [0.72, 0.68, 0.6], patchNoise);
    const grassColor = lerpColor([0.3, 0.43, 0.21], [0.53, 0.56, 0.28], sampleNoise(0.2 * x, 0.2 * z, 5));
    const groundColor = lerpColor(gravelColor, grassColor, smoothStep(1.15, 1.45, getChannelDistance(x, z) + 0.6 * (patchNoise - 0.5)));
    return lerpColor(groundColor, [0.46, 0.44, 0.41], smoothStep(0.85, 0.65, normalY + 0.002 * y));
};

export class Valley {
    readonly boulders: Boulder[];

    /** `waterfallHeight` is 0 for a level stream. `foamScale` multiplies the flow field's foam. */
    constructor(
        private readonly scene: Scene,
        private readonly waterfallHeight = 0,
        private readonly foamScale = 1,
    ) {
        const bankRocks = Array.from({ length: 110 }, (_, index) => {
            const z = index < 12 ? WATERFALL_Z + 2 * hashIntegers(index, 1) - 1 : 50 * hashIntegers(index, 1) - 18;
            const radius = index < 12 && waterfallHeight ? 1 + 0.8 * hashIntegers(index, 3) : 0.15 + 0.9 * hashIntegers(index, 3) ** 4;
            return [getCenterX(z) + (index % 2 ? 1 : -1) * HALF_WIDTH * (0.85 + 0.6 * hashIntegers(index, 2)), z, radius];
        });
        this.boulders = [
            ...STREAM_ROCKS.map(([x, z, radius]) => ({ x, y: -0.1 * radius, z, radius })),
            ...bankRocks.map(([x, z, radius]) => ({ x, y: this.getHeight(x, z) + 0.2 * radius, z, radius })),
        ];
    }

    getWaterLevel(z: number): number {
        return this.waterfallHeight * smoothStep(WATERFALL_Z - 1.1, WATERFALL_Z + 0.7, z);
    }

    readonly getHeight = (x: number, z: number): number => {
        const channelDistance = getChannelDistance(x, z) + 0.3 * (sampleNoise(0.3 * x, 0.3 * z) - 0.5);
        const channelHeight = -1.15 * smoothStep(1.25, 0.15, channelDistance) + 0.16 + 0.7 * smoothStep(1.05, 2.2, channelDistance);
        const hillHeight = 34 * smoothStep(1.5, 20, channelDistance + Math.max(z - 60, 0) / 7) * sampleNoise(0.025 * x + 5, 0.025 * z, 5);
        return this.getWaterLevel(z - 0.3) + channelHeight + hillHeight + 0.2 * (sampleNoise(1.1 * x, 1.1 * z) - 0.5);
    };

    createTerrainMeshes(getColor = getMeadowColor, rockColor: Rgb = [0.62, 0.6, 0.57]): { terrain: Mesh; boulders: Mesh } {
        const wetRockColor: Rgb = [0.55 * rockColor[0], 0.55 * rockColor[1], 0.5 * rockColor[2]];
        const getRockColor: VertexColorFunction = (x, y, z) =>
            lerpColor(
                wetRockColor,
                rockColor,
                smoothStep(0.03, 0.25, y - this.getWaterLevel(z)) * (0.5 + 0.6 * sampleNoise(2 * x + y, 2 * z)),
            );
        return {
            terrain: createTerrain(this.scene, { getHeight: this.getHeight, getColor }),
            boulders: createBoulders(this.scene, this.boulders, getRockColor),
        };
    }

    createForest(): Mesh {
        const treePositions = Array.from({ length: 130 }, (_, index): Point3 => {
            const z = 85 * hashIntegers(index, 7) - 15;
            const x = getCenterX(z) + (index % 2 ? 1 : -1) * (9.5 + 26 * hashIntegers(index, 8) ** 2);
            return [x, this.getHeight(x, z), z];
        });
        return createFirs(this.scene, treePositions);
    }

    /** Creates the water mesh, whose vertices are densest at the waterfall. */
    createSurface(): Mesh {
        const mesh = CreateGround(
            "water",
            { width: 22, height: 2, subdivisionsX: 1, subdivisionsY: this.waterfallHeight ? 200 : 1 },
            this.scene,
        );
        const data = VertexData.ExtractFromMesh(mesh);
        const positions = data.positions!;
        for (let offset = 0; offset < positions.length; offset += 3) {
            positions[offset + 2] = WATERFALL_Z + 8 * positions[offset + 2] + 72 * positions[offset + 2] ** 3;
            positions[offset + 1] = this.getWaterLevel(positions[offset + 2]);
        }
        VertexData.ComputeNormals(positions, data.indices, data.normals);
        data.applyToMesh(mesh);
        return mesh;
    }

    /**
     * Creates the flow field. It is fastest on the center line, and is deflected by each boulder like potential flow around a cylinder.
     * Foam lies in the boulders' wakes and below the waterfall.
     */
    createFlow(speed: number): FlowField {
        const sampleFlow = (u: number, v: number): number[] => {
            const x = BOUNDS.minX + u * (BOUNDS.maxX - BOUNDS.minX);
            const z = BOUNDS.minZ + v * (BOUNDS.maxZ - BOUNDS.minZ);
            const waterfallWeight = this.waterfallHeight
                ? smoothStep(WATERFALL_Z - 6, WATERFALL_Z - 0.8, z) * smoothStep(WATERFALL_Z + 1.5, WATERFALL_Z - 0.5, z)
                : 0;
            let directionX = getCenterX(z - 0.5) - getCenterX(z + 0.5);
            let directionZ = -1;
            let foam = 0.8 * waterfallWeight ** 2;
            for (const { x: rockX, z: rockZ, radius } of this.boulders.slice(0, STREAM_ROCKS.length)) {
                const dx = (x - rockX) / radius;
                const dz = (z - rockZ) / radius;
                const distanceToFourthPower = Math.max(dx * dx + dz * dz, 1) ** 2;
                directionX += (1.4 * dx * dz) / distanceToFourthPower;
                directionZ += (0.7 * (dz * dz - dx * dx)) / distanceToFourthPower;
                foam += 0.5 * smoothStep(0.8, -0.6, dz) * smoothStep(-7, -1, dz) * smoothStep(1.4, 0.6, Math.abs(dx));
            }
            const localSpeed = speed * (smoothStep(1.3, 0.3, getChannelDistance(x, z)) + waterfallWeight ** 3);
            return [directionX * localSpeed, directionZ * localSpeed, Math.min(this.foamScale * foam, 1)];
        };
        return CreateFlowField(this.scene, sampleFlow, { size: { width: 128, height: 320 }, bounds: BOUNDS });
    }
}

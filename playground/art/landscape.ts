import { Constants } from "@babylonjs/core/Engines/constants.js";
import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { CreateCylinder } from "@babylonjs/core/Meshes/Builders/cylinderBuilder.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { CreateSphere } from "@babylonjs/core/Meshes/Builders/sphereBuilder.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { hashIntegers, lerpColor, sampleNoise, smoothStep, type Point3, type Rgb } from "./noise.js";

const TEXTURE_SIZE = 256;

/** Returns the sRGB color of a vertex, from its world position and the Y component of its normal. */
export type VertexColorFunction = (x: number, y: number, z: number, normalY: number) => Rgb;

/**
 * Creates a matte material whose albedo and normal maps come from `getHeight`, a tiling function with values from 0 to 1. The albedo
 * multiplies the mesh's vertex colors.
 */
export function createRoughMaterial(
    scene: Scene,
    name: string,
    getHeight: (u: number, v: number) => number,
    bumpStrength = 8,
): PBRMaterial {
    const size = TEXTURE_SIZE;
    const heights = Float32Array.from({ length: size * size }, (_, texelIndex) =>
        getHeight((texelIndex % size) / size, Math.floor(texelIndex / size) / size),
    );
    const getTexelHeight = (texelIndex: number): number => heights[texelIndex % heights.length];
    const createTexture = (getColor: (texelIndex: number) => Rgb): RawTexture => {
        const data = new Uint8ClampedArray(4 * size * size).fill(255);
        for (let texelIndex = 0; texelIndex < size * size; texelIndex++) {
            getColor(texelIndex).forEach((value, channel) => (data[4 * texelIndex + channel] = 255 * value));
        }
        const rawTexture = RawTexture.CreateRGBATexture(new Uint8Array(data.buffer), size, size, scene, true);
        rawTexture.wrapU = rawTexture.wrapV = Constants.TEXTURE_WRAP_ADDRESSMODE;
        return rawTexture;
    };
    const material = new PBRMaterial(name, scene);
    material.albedoTexture = createTexture((texelIndex) => lerpColor([0.62, 0.61, 0.59], [1.1, 1.1, 1.1], getTexelHeight(texelIndex)));
    material.bumpTexture = createTexture((texelIndex) => [
        0.5 + 0.5 * bumpStrength * (getTexelHeight(texelIndex) - getTexelHeight(texelIndex + 1)),
        0.5 + 0.5 * bumpStrength * (getTexelHeight(texelIndex) - getTexelHeight(texelIndex + size)),
        1,
    ]);
    material.metallic = 0;
    material.roughness = 0.9;
    material.metallicF0Factor = 0.3;
    return material;
}

/** A tiling height function of rounded stones, 16 by 16 to a tile. */
export function samplePebbleHeight(u: number, v: number): number {
    let height = 0;
    for (let neighborIndex = 0; neighborIndex < 9; neighborIndex++) {
        const column = Math.floor(16 * u) + (neighborIndex % 3) - 1;
        const row = Math.floor(16 * v) + Math.floor(neighborIndex / 3) - 1;
        const [x, y, size] = [0, 16, 32].map((seedOffset) => hashIntegers(column & 15, (row & 15) + seedOffset));
        const relativeDistance = Math.hypot(column + x - 16 * u, row + y - 16 * v) / (0.25 + 0.45 * size);
        if (relativeDistance < 1) height = Math.max(height, (0.3 + 0.5 * size) * Math.sqrt(1 - relativeDistance * relativeDistance));
    }
    return 0.75 * height + 0.45 * sampleNoise(16 * u, 16 * v, 4, 16);
}

export const sampleStoneHeight = (u: number, v: number): number => 1.6 * sampleNoise(8 * u, 8 * v, 5, 8) - 0.3;

/** Displaces each vertex of `mesh`, recomputes the normals, and then sets the vertex colors. */
function displaceAndColorVertices(
    mesh: Mesh,
    displaceVertex: (x: number, y: number, z: number) => Point3,
    getColor: VertexColorFunction,
): void {
    const data = VertexData.ExtractFromMesh(mesh);
    const positions = Float32Array.from(data.positions!);
    for (let offset = 0; offset < positions.length; offset += 3) {
        positions.set(displaceVertex(positions[offset], positions[offset + 1], positions[offset + 2]), offset);
    }
    VertexData.ComputeNormals(positions, data.indices, data.normals);
    const colors = new Float32Array((positions.length / 3) * 4).fill(1);
    for (let offset = 0; offset < positions.length; offset += 3) {
        const color = new Color3(...getColor(positions[offset], positions[offset + 1], positions[offset + 2], data.normals![offset + 1]));
        color.toLinearSpace().toArray(colors, (offset / 3) * 4);
    }
    data.positions = positions;
    data.colors = colors;
    data.applyToMesh(mesh);
    mesh.receiveShadows = true;
}

export interface TerrainShape {
    readonly getHeight: (x: number, z: number) => number;
    readonly getColor: VertexColorFunction;
}

/** Creates a terrain 400 units wide, whose vertices are densest at the origin. Its UVs repeat every 3 units. */
export function createTerrain(
    scene: Scene,
    { getHeight, getColor }: TerrainShape,
    material = createRoughMaterial(scene, "ground", samplePebbleHeight, 4),
): Mesh {
    const terrain = CreateGround("terrain", { width: 2, height: 2, subdivisions: 200 }, scene);
    const toWorldCoordinate = (value: number): number => 24 * value + 176 * value ** 5;
    displaceAndColorVertices(
        terrain,
        (x, _, z) => [toWorldCoordinate(x), getHeight(toWorldCoordinate(x), toWorldCoordinate(z)), toWorldCoordinate(z)],
        getColor,
    );
    const positions = terrain.getVerticesData("position")!;
    const horizontalCoordinates = Array.from(positions).filter((_, index) => index % 3 !== 1);
    const uvs = horizontalCoordinates.map((coordinate) => coordinate / 3);
    terrain.setVerticesData("uv", uvs);
    terrain.material = material;
    return terrain;
}

export interface Boulder {
    readonly x: number;
    readonly y: number;
    readonly z: number;
    readonly radius: number;
}

/** Creates faceted boulders, merged into one mesh. */
export function createBoulders(scene: Scene, boulders: readonly Boulder[], getColor: VertexColorFunction): Mesh {
    const parts = boulders.map(({ x: centerX, y: centerY, z: centerZ, radius }, index) => {
        const part = CreateSphere("boulder", { diameter: 2, segments: radius > 0.4 ? 20 : 6 }, scene);
        const displaceVertex = (x: number, y: number, z: number): Point3 => {
            let surfaceDistance = 1.15;
            // Clips the sphere against random planes, each of which leaves a facet.
            for (let planeIndex = 0; planeIndex < 18; planeIndex++) {
                const [planeX, planeY, planeZ] = [0, 1, 2].map((axis) => hashIntegers(index, 4 * planeIndex + axis) - 0.5);
                const alignment = (planeX * x + planeY * y + planeZ * z) / Math.hypot(planeX, planeY, planeZ);
                if (alignment > 0) {
                    surfaceDistance = Math.min(surfaceDistance, (0.72 + 0.25 * hashIntegers(index, 4 * planeIndex + 3)) / alignment);
                }
            }
            surfaceDistance *= radius * (0.94 + 0.14 * sampleNoise(3 * x + 2 * y + index, 3 * z - 2 * y, 3));
            return [centerX + x * surfaceDistance, centerY + 0.75 * y * surfaceDistance, centerZ + z * surfaceDistance];
        };
        displaceAndColorVertices(part, displaceVertex, getColor);
        return part;
    });
    const mesh = Mesh.MergeMeshes(parts, true, true)!;
    mesh.name = "boulders";
    mesh.material = createRoughMaterial(scene, "stone", sampleStoneHeight, 6);
    mesh.receiveShadows = true;
    return mesh;
}

/** Creates a fir tree at each of `treePositions`, merged into one mesh. */
export function createFirs(scene: Scene, treePositions: readonly Point3[]): Mesh {
    const parts = treePositions.flatMap(([baseX, baseY, baseZ], treeIndex) => {
        const size = 0.8 + 0.7 * hashIntegers(treeIndex, 1);
        return [0, 1, 2, 3, 4, 5, 6].map((tier) => {
            const isTrunk = tier === 0;
            const width = isTrunk ? 0.35 : 3.3 - 0.42 * tier;
            const part = CreateCylinder(
                "fir",
                { height: isTrunk ? 4 : 1.5, diameterTop: 0.02, diameterBottom: width, tessellation: 14 },
                scene,
            );
            const displaceVertex = (x: number, y: number, z: number): Point3 => {
                const radialScale = size * (0.65 + 0.6 * hashIntegers(Math.round(50 * x) + treeIndex, Math.round(50 * z) + tier));
                return [
                    baseX + x * radialScale,
                    baseY + size * (y + 1.1 + 0.68 * tier) - 0.4 * radialScale * Math.hypot(x, z) ** 0.5,
                    baseZ + z * radialScale,
                ];
            };
            const needleColor = lerpColor([0.2, 0.32, 0.22], [0.32, 0.41, 0.24], hashIntegers(treeIndex, 2));
            displaceAndColorVertices(part, displaceVertex, (x, _y, z) =>
                isTrunk
                    ? [0.3, 0.22, 0.15]
                    : lerpColor([0.05, 0.12, 0.08], needleColor, smoothStep(-0.5, 0.8, Math.hypot(x - baseX, z - baseZ))),
            );
            return part;
        });
    });
    const mesh = Mesh.MergeMeshes(parts, true, true)!;
    mesh.name = "firs";
    mesh.material = Object.assign(new PBRMaterial("fir", scene), { metallic: 0, roughness: 1, metallicF0Factor: 0 });
    mesh.receiveShadows = true;
    return mesh;
}

// Plants made of many small triangles, drawn as thin instances.
import type { Material } from "@babylonjs/core/Materials/material.js";
import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import "@babylonjs/core/Meshes/thinInstanceMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { hashIntegers, lerpColor, type Point3, type Rgb } from "./noise.js";

/**
 * A vertex of a triangle list, in cylindrical coordinates. `normalTilt` (0 to 1) tilts the normal from +Y away from the stem, so that the
 * plant is shaded as one smooth volume.
 */
type PlantVertex = readonly [angle: number, radius: number, height: number, color: Rgb, normalTilt?: number];

export interface PlantInstance {
    readonly position: Point3;
    readonly size: number;
    /** Multiplies the plant's vertex colors. */
    readonly tint: Rgb;
}

const toLinearRgba = (color: Rgb): number[] => [...new Color3(...color).toLinearSpace().asArray(), 1];

export const createFoliageMaterial = (scene: Scene): Material =>
    Object.assign(new PBRMaterial("foliage", scene), { metallic: 0, roughness: 1, metallicF0Factor: 0, backFaceCulling: false });

export function createPlantInstances(
    name: string,
    vertices: readonly PlantVertex[],
    instances: readonly PlantInstance[],
    material: Material,
): Mesh {
    const mesh = new Mesh(name, material.getScene());
    Object.assign(new VertexData(), {
        positions: vertices.flatMap(([angle, radius, height]) => [radius * Math.sin(angle), height, radius * Math.cos(angle)]),
        normals: vertices.flatMap(([angle, , , , normalTilt = 0]) => [
            normalTilt * Math.sin(angle),
            Math.sqrt(1 - normalTilt * normalTilt),
            normalTilt * Math.cos(angle),
        ]),
        colors: vertices.flatMap(([, , , color]) => toLinearRgba(color)),
        indices: vertices.map((_, index) => index),
    }).applyToMesh(mesh);
    const matrices = instances.flatMap(({ position, size }, index) => {
        const rotation = Quaternion.FromEulerAngles(0.1 * hashIntegers(index, 21) - 0.05, 7 * hashIntegers(index, 22), 0);
        return [...Matrix.Compose(new Vector3(size, size, size), rotation, new Vector3(...position)).asArray()];
    });
    mesh.thinInstanceSetBuffer("matrix", new Float32Array(matrices));
    mesh.thinInstanceSetBuffer("color", new Float32Array(instances.flatMap(({ tint }) => toLinearRgba(tint))), 4);
    return Object.assign(mesh, { material, receiveShadows: true, isPickable: false });
}

/** Returns a spruce one unit tall. Each of its drooping branches has `twigPairCount` pairs of twigs. */
export function createSpruceVertices(branchCount: number, twigPairCount: number): PlantVertex[] {
    const barkColor: Rgb = [0.3, 0.23, 0.18];
    const shadowColor: Rgb = [0.1, 0.17, 0.12];
    const trunk = [0, 1, 2, 3, 4].flatMap((side): PlantVertex[] => [
        [1.257 * side, 0.02, -0.1, barkColor, 1],
        [1.257 * (side + 1), 0.02, -0.1, barkColor, 1],
        [1.257 * side, 0, 1.02, shadowColor, 1],
    ]);
    const crown = Array.from({ length: branchCount }, (_, branchIndex): PlantVertex[] => {
        const fractionFromTop = ((branchIndex + 1) / branchCount) ** 0.75;
        const angle = 2.4 * branchIndex;
        const length = (0.02 + 0.23 * fractionFromTop) * (0.7 + 0.45 * hashIntegers(branchIndex, 1));
        const baseHeight = 1 - 0.8 * fractionFromTop;
        const needleColor = lerpColor([0.24, 0.38, 0.2], [0.43, 0.53, 0.25], hashIntegers(branchIndex, 2));
        const createBranchVertex = (axialOffset: number, lateralOffset: number): PlantVertex => [
            angle + Math.atan2(lateralOffset, axialOffset),
            length * Math.hypot(axialOffset, lateralOffset),
            baseHeight - length * (0.75 * axialOffset - 0.2 * axialOffset ** 3 + 0.9 * Math.abs(lateralOffset)),
            lerpColor(shadowColor, needleColor, Math.min(axialOffset + Math.abs(lateralOffset), 1)),
            0.75,
        ];
        const twigs = Array.from({ length: 2 * twigPairCount }, (_, twigIndex) => {
            const twigStart = (0.85 * Math.floor(twigIndex / 2)) / twigPairCount;
            return [
                createBranchVertex(twigStart, 0),
                createBranchVertex(twigStart + 1.1 / twigPairCount, 0),
                createBranchVertex(twigStart + 0.32, (twigIndex % 2 ? 0.42 : -0.42) * (1 - twigStart)),
            ];
        });
        return [createBranchVertex(0.2, -0.12), createBranchVertex(0.2, 0.12), createBranchVertex(1.15, 0), ...twigs.flat()];
    });
    return [...trunk, ...crown.flat()];
}

const BLADE_BASE_COLOR: Rgb = [0.55, 0.62, 0.5];
const WHITE: Rgb = [1, 1, 1];

/** A tuft of grass one unit tall, which is colored by the instance's `tint`. */
export const GRASS_VERTICES = Array.from({ length: 8 }, (_, bladeIndex): PlantVertex[] => {
    const angle = 2.4 * bladeIndex;
    const radius = 0.15 + 0.5 * hashIntegers(bladeIndex, 1);
    return [
        [angle - 0.05 / radius, radius, -0.1, BLADE_BASE_COLOR],
        [angle + 0.05 / radius, radius + 0.06, -0.1, BLADE_BASE_COLOR],
        [angle + 0.3, radius + 0.4 * hashIntegers(bladeIndex, 2), 0.5 + 0.5 * hashIntegers(bladeIndex, 3), WHITE, 0.4],
    ];
}).flat();

/** Five petals, at the height of the tips of the grass. */
export const FLOWER_VERTICES = [0, 1, 2, 3, 4].flatMap((petalIndex): PlantVertex[] => [
    [0, 0, 0.85, WHITE],
    [1.257 * petalIndex, 0.11, 0.95, WHITE],
    [1.257 * petalIndex + 1, 0.11, 0.95, WHITE],
]);

import type { ShadowGenerator } from "@babylonjs/core/Lights/Shadows/shadowGenerator.js";
import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { createFirs, createRoughMaterial, createTerrain, sampleStoneHeight } from "./landscape.js";
import { hashIntegers, lerpColor, sampleNoise, smoothStep, type Point3, type Rgb } from "./noise.js";

/** Creates an untextured PBR material. `color` is in sRGB. */
export function createSolidMaterial(scene: Scene, color: Rgb, metallic = 0, roughness = 0.8): PBRMaterial {
    return Object.assign(new PBRMaterial("paint", scene), { albedoColor: new Color3(...color).toLinearSpace(), metallic, roughness });
}

/** Merges `parts` into one mesh that receives shadows, and disposes of them. */
export function mergeMeshes(name: string, parts: Mesh[], material: PBRMaterial): Mesh {
    return Object.assign(Mesh.MergeMeshes(parts, true, true)!, { name, material, receiveShadows: true });
}

/** Creates a ruined circular wall with arched openings. It is built from blocks, because straight joints show distortion best. */
function createWall(scene: Scene, radius: number): Mesh {
    const blocksPerRow = Math.round(8.4 * radius);
    const blocks: Mesh[] = [];
    for (let row = 0; row < 18; row++) {
        for (let column = 0; column < blocksPerRow; column++) {
            const columnOffset = column + (row % 2) / 2;
            const distanceToArch = Math.abs(((columnOffset + 10) % 15) - 7.5);
            const isAboveTop = row > 8 + 11 * sampleNoise(columnOffset / 7, 3, 2);
            const isInArch = row > 2 && Math.hypot(1.7 * distanceToArch, Math.max(row - 6, 0)) < 2.4;
            if (isAboveTop || isInArch) continue;
            const angle = (2 * Math.PI * columnOffset) / blocksPerRow;
            const addBlock = (size: { width: number; height: number; depth: number }, srgbColor: Rgb): void => {
                const block = CreateBox("block", size, scene);
                block.position.set(radius * Math.sin(angle), 0.1 + 0.3 * row, radius * Math.cos(angle));
                block.rotation.y = angle;
                const color = new Color3(...srgbColor).toLinearSpace().asArray();
                block.setVerticesData("color", Array.from({ length: 24 }, () => [...color, 1]).flat());
                blocks.push(block);
            };
            // A stone, then the thinner block of mortar around it.
            addBlock(
                { width: 0.7, height: 0.26, depth: 0.5 + 0.08 * hashIntegers(column, row) },
                lerpColor([0.62, 0.58, 0.53], [0.8, 0.74, 0.64], hashIntegers(row, column)),
            );
            addBlock({ width: 0.77, height: 0.3, depth: 0.46 }, [0.25, 0.23, 0.21]);
        }
    }
    const material = createRoughMaterial(scene, "masonry", (u, v) => 0.25 + 0.6 * sampleStoneHeight(u, v), 4);
    return mergeMeshes("wall", blocks, material);
}

/** Adds a ruined, cobbled courtyard in a forest. Inside the wall, the ground is flat at y = 0. */
export function addCourtyard(scene: Scene, shadows: ShadowGenerator, radius = 8): void {
    const getHeight = (x: number, z: number): number =>
        smoothStep(radius + 3, 120, Math.hypot(x, z)) * 46 * sampleNoise(x / 50 + 9, z / 50 + 4);
    createTerrain(scene, {
        getHeight,
        getColor(x, _y, z) {
            const grassWeight = smoothStep(0.5, 0.9, sampleNoise(x / 2, z / 2) + (0.55 * Math.hypot(x, z)) / radius - 0.35);
            return lerpColor([0.62, 0.56, 0.48], [0.3, 0.42, 0.2], grassWeight);
        },
    });
    const treePositions = Array.from({ length: 70 }, (_, treeIndex): Point3 => {
        const distance = radius + 5 + 26 * hashIntegers(treeIndex, 7);
        const x = distance * Math.sin(2.4 * treeIndex);
        const z = distance * Math.cos(2.4 * treeIndex);
        return [x, getHeight(x, z), z];
    });
    createFirs(scene, treePositions);
    shadows.addShadowCaster(createWall(scene, radius));
}

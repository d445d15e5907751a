import { PointLight } from "@babylonjs/core/Lights/pointLight.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { Color3, Color4 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateCylinder } from "@babylonjs/core/Meshes/Builders/cylinderBuilder.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import "@babylonjs/core/Particles/particleSystemComponent.js";
import { ParticleSystem } from "@babylonjs/core/Particles/particleSystem.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { createSolidMaterial, mergeMeshes } from "./courtyard.js";
import { createBoulders } from "./landscape.js";
import { hashIntegers, lerpColor, sampleNoise, smoothStep } from "./noise.js";

/** Creates a white sprite whose alpha fades toward its edge. `edgeNoise` ranges from 0, a smooth disc, to 1, an irregular outline. */
function createParticleTexture(scene: Scene, edgeNoise: number): RawTexture {
    const size = 64;
    const data = new Uint8Array(4 * size * size).fill(255);
    for (let texelIndex = 0; texelIndex < size * size; texelIndex++) {
        const u = (texelIndex % size) / size;
        const v = Math.floor(texelIndex / size) / size;
        const radialFalloff = 1 - 2 * Math.hypot(u - 0.5, v - 0.5);
        data[4 * texelIndex + 3] =
            255 *
            smoothStep(0, 0.25, radialFalloff) *
            smoothStep(0, 0.9, radialFalloff + edgeNoise * 1.7 * (sampleNoise(6 * u, 6 * v, 3) - 0.62));
    }
    return RawTexture.CreateRGBATexture(data, size, size, scene, true);
}

export type ColorStop = readonly [age: number, red: number, green: number, blue: number, alpha: number];

/** Creates an additive particle system that emits upward from `emitter`, with lifetimes in seconds. The caller starts it. */
export function createParticleSystem(
    scene: Scene,
    emitter: Vector3,
    colors: readonly ColorStop[],
    settings: Partial<ParticleSystem>,
    edgeNoise = 1,
): ParticleSystem {
    const system = new ParticleSystem("wisps", 600, scene);
    system.particleTexture = createParticleTexture(scene, edgeNoise);
    system.emitter = emitter;
    system.blendMode = ParticleSystem.BLENDMODE_ADD;
    system.updateSpeed = 1 / 60;
    system.preWarmCycles = 90;
    system.maxInitialRotation = 2 * Math.PI;
    system.createBoxEmitter(new Vector3(-0.15, 1, -0.15), new Vector3(0.15, 1, 0.15), new Vector3(-0.2, 0, -0.2), new Vector3(0.2, 0, 0.2));
    for (const [age, ...color] of colors) system.addColorGradient(age, new Color4(...color));
    return Object.assign(system, settings);
}

export const FLAME_COLORS: ColorStop[] = [
    [0, 1, 0.75, 0.35, 0],
    [0.15, 1, 0.55, 0.16, 0.4],
    [0.55, 0.95, 0.3, 0.05, 0.38],
    [1, 0.5, 0.07, 0.01, 0],
];

export const SPARK_COLORS: ColorStop[] = [
    [0, 1, 0.85, 0.5, 1],
    [0.7, 1, 0.4, 0.08, 1],
    [1, 0.6, 0.1, 0, 0],
];

/** Creates stones, logs, flames, sparks and a flickering light. Returns the cylinder of hot air, to pass to `addMesh`. */
export function createCampfire(scene: Scene, { x, y, z }: Vector3): Mesh {
    const stones = Array.from({ length: 13 }, (_, stoneIndex) => {
        const angle = (2 * Math.PI * stoneIndex) / 13;
        return {
            x: x + 0.78 * Math.sin(angle),
            y: y + 0.06,
            z: z + 0.78 * Math.cos(angle),
            radius: 0.17 + 0.07 * hashIntegers(stoneIndex, 3),
        };
    });
    // Soot darkens the side of each stone that faces the fire.
    createBoulders(scene, stones, (vertexX, _vertexY, vertexZ) =>
        lerpColor([0.16, 0.15, 0.14], [0.5, 0.48, 0.45], smoothStep(0.55, 0.9, Math.hypot(vertexX - x, vertexZ - z))),
    );
    const logs = [0, 1, 2, 3, 4, 5].map((index) => {
        const log = CreateCylinder("log", { height: 0.9, diameter: 0.12, tessellation: 7 }, scene);
        const angle = 1.05 * index + 0.4 * hashIntegers(index, 5);
        log.position.set(x - 0.26 * Math.sin(angle), y + 0.25, z - 0.26 * Math.cos(angle));
        log.rotation.set(0.8, angle, 0);
        return log;
    });
    mergeMeshes("logs", logs, createSolidMaterial(scene, [0.13, 0.09, 0.07]));

    const emitterPosition = new Vector3(x, y + 0.2, z);
    const flames = createParticleSystem(scene, emitterPosition, FLAME_COLORS, {
        emitRate: 90,
        minLifeTime: 0.5,
        maxLifeTime: 1,
        minEmitPower: 0.5,
        maxEmitPower: 1,
    });
    flames.addSizeGradient(0, 0.5, 0.7).addSizeGradient(0.5, 0.4, 0.6).addSizeGradient(1, 0.08, 0.16);
    flames.gravity.y = 1.6;
    flames.start();
    const sparkSettings = {
        emitRate: 14,
        minLifeTime: 1,
        maxLifeTime: 2.2,
        minEmitPower: 0.9,
        maxEmitPower: 1.8,
        minSize: 0.02,
        maxSize: 0.04,
    };
    createParticleSystem(scene, emitterPosition, SPARK_COLORS, sparkSettings, 0).start();

    const light = new PointLight("fire", new Vector3(x, y + 0.8, z), scene);
    light.diffuse = new Color3(1, 0.5, 0.2);
    scene.onBeforeRenderObservable.add(() => (light.intensity = 9 + 6 * sampleNoise(performance.now() / 130, 0, 2)));

    const plume = CreateCylinder("plume", { height: 3.8, diameterBottom: 1.5, diameterTop: 2 }, scene);
    plume.position.set(x, y + 1.8, z);
    return plume;
}

import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { ParticleSystem } from "@babylonjs/core/Particles/particleSystem.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { createParticleSystem } from "./fire.js";
import type { Point3, Rgb } from "./noise.js";

export interface VaporSettings {
    readonly color: Rgb;
    readonly opacity: number;
    /** The width of the emitter along X. */
    readonly width: number;
    /** The size of a particle at the end of its life. */
    readonly size: number;
    /** The maximum lifetime of a particle, in seconds. */
    readonly lifetime: number;
    readonly velocity: Point3;
}

/** Adds a particle system of mist, steam or smoke at `source`. */
export function addVapor(scene: Scene, source: Vector3, { color, opacity, width, size, lifetime, velocity }: VaporSettings): void {
    const settings = { emitRate: 36 / lifetime, minLifeTime: 0.7 * lifetime, maxLifeTime: lifetime, preWarmStepOffset: lifetime };
    const colorStops = [
        [0, ...color, 0],
        [0.15, ...color, opacity],
        [1, ...color, 0],
    ] as const;
    const system = createParticleSystem(scene, source, colorStops, { ...settings, blendMode: ParticleSystem.BLENDMODE_STANDARD }, 0.6);
    const direction = new Vector3(...velocity);
    system.createBoxEmitter(direction.scale(0.7), direction, new Vector3(-width / 2, 0, 0), new Vector3(width / 2, 0, 0));
    system
        .addSizeGradient(0, 0.35 * size)
        .addSizeGradient(1, size)
        .start();
}

import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { createParticleSystem, FLAME_COLORS, SPARK_COLORS } from "./fire.js";

/** Creates the particle systems of an explosion, and returns a function that emits a fireball and sparks at `point`. */
export function createExplosion(scene: Scene): (point: Vector3) => void {
    const center = new Vector3();
    const manualEmission = { emitRate: 0, preWarmCycles: 0, manualEmitCount: 0 };
    const fireball = createParticleSystem(scene, center, FLAME_COLORS, {
        ...manualEmission,
        minLifeTime: 0.3,
        maxLifeTime: 0.7,
        minEmitPower: 1,
        maxEmitPower: 3.5,
    });
    fireball.addSizeGradient(0, 0.7).addSizeGradient(1, 1.8);
    const sparkSettings = { minLifeTime: 0.4, maxLifeTime: 1.1, minEmitPower: 4, maxEmitPower: 11, minSize: 0.04, maxSize: 0.09 };
    const sparks = createParticleSystem(scene, center, SPARK_COLORS, { ...manualEmission, ...sparkSettings }, 0);
    sparks.gravity.y = -9;
    for (const system of [fireball, sparks]) {
        system.createHemisphericEmitter(0.3);
        system.start();
    }
    return (point) => {
        center.copyFrom(point);
        fireball.manualEmitCount = 50;
        sparks.manualEmitCount = 120;
    };
}

import type { Particle } from "@babylonjs/core/Particles/particle.js";
import type { ParticleSystem } from "@babylonjs/core/Particles/particleSystem.js";

/**
 * Patches a CPU particle system's `updateFunction` so that `afterUpdate` runs after each simulation step. Babylon has no observable
 * for that.
 * @returns A function that removes the hook.
 */
export function addParticleUpdateHook(system: ParticleSystem, afterUpdate: (particles: Particle[]) => void): () => void {
    const originalUpdate = system.updateFunction;
    let isActive = true;
    const updateWithHook = (particles: Particle[]): void => {
        originalUpdate.call(system, particles);
        if (isActive) afterUpdate(particles);
    };
    system.updateFunction = updateWithHook;
    return () => {
        isActive = false;
        // If other code has wrapped the function since, the inactive hook stays in that chain.
        if (system.updateFunction === updateWithHook) system.updateFunction = originalUpdate;
    };
}

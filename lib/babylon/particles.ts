import type { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import type { IParticleSystem } from "@babylonjs/core/Particles/IParticleSystem.js";
import type { ParticleSystem } from "@babylonjs/core/Particles/particleSystem.js";
import { GPU_PARTICLE_MEMBERS, hasPrivateMembers } from "./privateMembers.js";

interface GpuParticleSystemInternals {
    readonly _renderVertexBuffers: Record<string, VertexBuffer>[];
    readonly _targetIndex: number;
    readonly _colorGradientsTexture: BaseTexture | null;
    readonly _currentActiveCount: number;
    readonly _randomTexture: BaseTexture | null;
    render(preWarm?: boolean, updateOnly?: boolean): number;
}

function asGpuSystem(system: IParticleSystem): GpuParticleSystemInternals {
    return system as unknown as GpuParticleSystemInternals;
}

export function isGpuSystem(system: IParticleSystem): boolean {
    return system.getClassName() === "GPUParticleSystem";
}

/** A GPU system has no `isDisposed`. It creates its random texture in its constructor, and clears it when it is disposed of. */
export function isSystemDisposed(system: IParticleSystem): boolean {
    if (!isGpuSystem(system)) return (system as ParticleSystem).isDisposed;
    return hasPrivateMembers(system, GPU_PARTICLE_MEMBERS) && !asGpuSystem(system)._randomTexture;
}

export function getColorGradientTexture(system: IParticleSystem): BaseTexture | null {
    return asGpuSystem(system)._colorGradientsTexture;
}

export function getParticleCount(system: IParticleSystem): number {
    if (!isGpuSystem(system)) return system.getActiveCount();
    return hasPrivateMembers(system, GPU_PARTICLE_MEMBERS) ? asGpuSystem(system)._currentActiveCount : 0;
}

/** Returns the buffers that the system itself would draw now. A GPU system's public `vertexBuffers` are those of the previous step. */
export function getParticleBuffers(system: IParticleSystem): Record<string, VertexBuffer> | undefined {
    if (!isGpuSystem(system)) return system.vertexBuffers as Record<string, VertexBuffer>;
    const gpuSystem = asGpuSystem(system);
    return gpuSystem._renderVertexBuffers[gpuSystem._targetIndex];
}

/** For each system, the owners that hide it. */
const hidingOwners = new WeakMap<IParticleSystem, Set<object>>();

/**
 * Stops `system` from drawing, in every pass, while `isHidden` is true for any `owner`. A GPU system's `render` is also its simulation step,
 * so it is still called whenever Babylon would call it: hiding by layer mask would freeze the system.
 */
export function setParticlesHidden(system: IParticleSystem, owner: object, isHidden: boolean): void {
    const owners = hidingOwners.get(system) ?? new Set();
    hidingOwners.set(system, owners);
    if (isHidden) owners.add(owner);
    else if (!owners.delete(owner)) return;

    Reflect.deleteProperty(system, "render");
    if (owners.size === 0) return;
    const renderSystem = asGpuSystem(system).render.bind(system);
    asGpuSystem(system).render = isGpuSystem(system) ? (preWarm) => renderSystem(preWarm, true) : () => 0;
}

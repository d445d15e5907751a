// The queues that a rendering group draws after its opaque meshes. Babylon's order is sprites, particles, then transparent meshes.
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { SmartArray } from "@babylonjs/core/Misc/smartArray.js";
import type { IParticleSystem } from "@babylonjs/core/Particles/IParticleSystem.js";
import type { RenderingGroup } from "@babylonjs/core/Rendering/renderingGroup.js";
import type { ISpriteManager } from "@babylonjs/core/Sprites/spriteManager.js";

interface RenderingGroupInternals {
    readonly _transparentSubMeshes: SmartArray<SubMesh>;
    readonly _particleSystems: SmartArray<IParticleSystem>;
    readonly _spriteManagers: SmartArray<ISpriteManager>;
    _renderTransparent(subMeshes: SmartArray<SubMesh>): void;
}

function getInternals(group: RenderingGroup): RenderingGroupInternals {
    return group as unknown as RenderingGroupInternals;
}

export function getTransparentQueue(group: RenderingGroup): SmartArray<SubMesh> {
    return getInternals(group)._transparentSubMeshes;
}

export function getParticleQueue(group: RenderingGroup): SmartArray<IParticleSystem> {
    return getInternals(group)._particleSystems;
}

export function getSpriteQueue(group: RenderingGroup): SmartArray<ISpriteManager> {
    return getInternals(group)._spriteManagers;
}

/** Draws `subMeshes` now, sorted as `group` sorts its transparent meshes. */
export function drawTransparentSubMeshes(group: RenderingGroup, subMeshes: SmartArray<SubMesh>): void {
    if (subMeshes.length > 0) getInternals(group)._renderTransparent(subMeshes);
}

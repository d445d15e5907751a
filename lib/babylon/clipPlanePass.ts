import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Plane } from "@babylonjs/core/Maths/math.plane.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { canSwitchRenderPass, switchRenderPass, usesInstancing } from "./meshes.js";

const clipPlaneSupport = new WeakMap<Effect, boolean>();

function supportsClipPlane(effect: Effect): boolean {
    if (!clipPlaneSupport.has(effect)) clipPlaneSupport.set(effect, effect.fragmentSourceCode.includes("fClipDistance6"));
    return clipPlaneSupport.get(effect)!;
}

/** Draws submeshes clipped by the scene's sixth clip plane. Separate render passes keep those shader variants apart from the usual ones. */
export class ClipPlanePass {
    /** The clipping render pass for each enclosing one. They cannot be shared, because on WebGPU a pass owns its instance buffers. */
    readonly #renderPassIds = new Map<number, number>();

    constructor(private readonly scene: Scene) {}

    /** Whether the submesh's material supports clip planes, and has compiled with one. */
    canDrawSubMesh(subMesh: SubMesh, plane: Plane): boolean {
        const material = subMesh.getMaterial()!;
        if (material.clipPlane6 || this.scene.clipPlane6 || !canSwitchRenderPass(subMesh)) return false;
        const useInstances = usesInstancing(subMesh);
        const previousPassId = this.#beginPass(subMesh, plane);
        const effect = material.isReadyForSubMesh(subMesh.getRenderingMesh(), subMesh, useInstances) ? subMesh.effect : null;
        this.#endPass(previousPassId);
        return !!effect && supportsClipPlane(effect);
    }

    /** Draws the part of `subMesh` on the negative side of `plane`. */
    drawSubMesh(subMesh: SubMesh, plane: Plane, enableAlphaMode: boolean): void {
        const previousPassId = this.#beginPass(subMesh, plane);
        subMesh.render(enableAlphaMode);
        this.#endPass(previousPassId);
    }

    /** Returns the id of the enclosing render pass. */
    #beginPass(subMesh: SubMesh, plane: Plane): number {
        const engine = this.scene.getEngine();
        const previousPassId = engine.currentRenderPassId;
        if (!this.#renderPassIds.has(previousPassId)) {
            this.#renderPassIds.set(previousPassId, engine.createRenderPassId("distortion clip plane"));
        }
        switchRenderPass(subMesh.getRenderingMesh(), this.#renderPassIds.get(previousPassId)!);
        this.scene.clipPlane6 = plane;
        this.scene.resetCachedMaterial();
        return previousPassId;
    }

    #endPass(previousPassId: number): void {
        this.scene.getEngine().currentRenderPassId = previousPassId;
        this.scene.clipPlane6 = null;
        this.scene.resetCachedMaterial();
    }

    dispose(): void {
        for (const passId of this.#renderPassIds.values()) this.scene.getEngine().releaseRenderPassId(passId);
        this.#renderPassIds.clear();
    }
}

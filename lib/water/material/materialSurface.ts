import type { Material } from "@babylonjs/core/Materials/material.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { hasTriangles } from "../../flow/meshGeometry.js";
import { SurfaceIndex } from "../../flow/surfaceIndex.js";

/** The meshes that one material is drawn on. They map its field, whichever other meshes share that field. */
export class MaterialSurface {
    #meshes: AbstractMesh[] = [];
    #index: SurfaceIndex | null = null;
    #isStale = true;

    constructor(private readonly material: Material) {}

    /** Makes the next {@link getIndex} search the scene for the material's meshes again. */
    invalidateMeshes(): void {
        this.#isStale = true;
    }

    /** Returns null if no mesh with UVs has the material. The index is rebuilt only if the meshes have changed. */
    getIndex(): SurfaceIndex | null {
        if (!this.#isStale) return this.#index;
        const meshes = this.material.getScene().meshes.filter((mesh) => this.#isMappedMesh(mesh));
        if (meshes.length !== this.#meshes.length || meshes.some((mesh, index) => mesh !== this.#meshes[index])) {
            this.#meshes = meshes;
            this.#index = meshes.length > 0 ? new SurfaceIndex(meshes) : null;
        }
        this.#isStale = false;
        return this.#index;
    }

    #isMappedMesh(mesh: AbstractMesh): boolean {
        const hasMaterial = mesh.subMeshes?.some((subMesh) => subMesh.getMaterial(false) === this.material);
        return hasMaterial && mesh.isVisible && mesh.isEnabled() && hasTriangles(mesh) && mesh.isVerticesDataPresent("uv");
    }
}

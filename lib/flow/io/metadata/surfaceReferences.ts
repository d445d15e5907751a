// Finds an exported field's surface in the scene that loads it. Names are neither unique nor stable across tools, so the geometry decides.
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { FlowField } from "../../flowField.js";
import { getCurrentWorldMatrix, readGeometry, transformPositions, type FlowSurface } from "../../meshGeometry.js";

export interface SurfaceReference {
    /** It decides between meshes of equal geometry. */
    readonly name: string;
    readonly indexCount: number;
    /** The minimum x, y and z of the vertices, then their maximum, in world space. */
    readonly box: readonly number[];
}

/** How far two boxes may differ, as a fraction of the diagonal. */
const BOX_TOLERANCE = 1e-4;

function computeWorldBox(mesh: AbstractMesh): number[] {
    const { positions } = readGeometry(mesh);
    const worldPositions = new Float64Array(positions.length);
    transformPositions(positions, getCurrentWorldMatrix(mesh).m, worldPositions);
    const box = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
    for (let i = 0; i < worldPositions.length; i++) {
        const axis = i % 3;
        box[axis] = Math.min(box[axis], worldPositions[i]);
        box[3 + axis] = Math.max(box[3 + axis], worldPositions[i]);
    }
    return box;
}

function countIndices(mesh: AbstractMesh): number {
    return mesh.getTotalIndices() || mesh.getTotalVertices();
}

function findMesh({ name, indexCount, box }: SurfaceReference, scene: Scene): AbstractMesh | undefined {
    const tolerance = BOX_TOLERANCE * Math.hypot(box[3] - box[0], box[4] - box[1], box[5] - box[2]);
    const matches = scene.meshes.filter(
        (mesh) => countIndices(mesh) === indexCount && computeWorldBox(mesh).every((value, i) => Math.abs(value - box[i]) <= tolerance),
    );
    return matches.find((mesh) => mesh.name === name) ?? matches.at(0);
}

/** A field without bounds is not tied to one position in the world, so it has no references. */
export function saveSurfaceReferences({ bounds, surface }: FlowField): SurfaceReference[] {
    const meshes = bounds && surface ? [surface].flat().filter((mesh) => !mesh.isDisposed()) : [];
    return meshes.map((mesh) => ({ name: mesh.name, indexCount: countIndices(mesh), box: computeWorldBox(mesh) }));
}

/** Returns the referenced meshes, or null unless `scene` has all of them. */
export function findSurface(references: readonly SurfaceReference[], scene: Scene): FlowSurface | null {
    const meshes = references.flatMap((reference) => findMesh(reference, scene) ?? []);
    if (meshes.length === 0 || meshes.length < references.length) return null;
    return meshes.length > 1 ? meshes : meshes[0];
}

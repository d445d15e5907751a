// Hides the meshes of emitters. It uses `isVisible`, which shadows, glow and reflections all respect, and a layer mask would not.
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { IObserver } from "@babylonjs/core/Misc/observable.js";
import { setExcludedFromGltf } from "../../babylon/gltfExport.js";
import { checkBoolean, checkNumber } from "../../core/validation.js";

export interface VisibilityState {
    readonly isVisible: boolean;
    readonly isPickable: boolean;
    readonly visibility: number;
}

interface HiddenMesh {
    readonly originalState: VisibilityState;
    /** The reveal fraction of each emitter that hides the mesh. */
    readonly fractions: Map<object, number>;
    /** Gives each clone the original state, where Babylon would copy the hidden one. */
    readonly cloneObserver: IObserver;
}

/** An instance cannot be faded on its own, so it appears at this reveal fraction. */
const INSTANCE_REVEAL_THRESHOLD = 0.5;

const hiddenMeshes = new WeakMap<AbstractMesh, HiddenMesh>();

/** Returns the state that `mesh` has when no emitter hides it. */
export function getOriginalVisibility(mesh: AbstractMesh): VisibilityState {
    const { isVisible, isPickable, visibility } = mesh;
    return hiddenMeshes.get(mesh)?.originalState ?? { isVisible, isPickable, visibility };
}

function setVisibility(mesh: AbstractMesh, { isVisible, isPickable, visibility }: VisibilityState): void {
    mesh.isVisible = isVisible;
    mesh.isPickable = isPickable;
    if (!mesh.isAnInstance) mesh.visibility = visibility;
}

function createHiddenMesh(mesh: AbstractMesh): HiddenMesh {
    const originalState = getOriginalVisibility(mesh);
    const cloneObserver = mesh.onClonedObservable.add((clone) => setVisibility(clone as AbstractMesh, originalState));
    return { originalState, fractions: new Map(), cloneObserver };
}

/** Shows `fraction` of `mesh`, from 0 to 1, for `owner`. The smallest fraction of all owners applies. At 1 the original state returns. */
export function setRevealFraction(mesh: AbstractMesh, owner: object, fraction: number): void {
    if (fraction < 1 && !hiddenMeshes.has(mesh)) hiddenMeshes.set(mesh, createHiddenMesh(mesh));
    const hiddenMesh = hiddenMeshes.get(mesh);
    if (!hiddenMesh) return;
    const { originalState, fractions, cloneObserver } = hiddenMesh;
    if (fraction < 1) fractions.set(owner, fraction);
    else if (!fractions.delete(owner)) return;

    if (fractions.size === 0) {
        hiddenMeshes.delete(mesh);
        cloneObserver.remove(true);
    }
    const minFraction = Math.min(1, ...fractions.values());
    const isRevealed = minFraction > 0;
    const isDrawn = mesh.isAnInstance ? minFraction >= INSTANCE_REVEAL_THRESHOLD : isRevealed;
    setVisibility(mesh, {
        isVisible: originalState.isVisible && isDrawn,
        isPickable: originalState.isPickable && isRevealed,
        visibility: originalState.visibility * (isRevealed ? minFraction : 1),
    });
    setExcludedFromGltf(mesh, !isDrawn);
    // The exporter writes each level of detail as a mesh of its own.
    for (const level of mesh.isAnInstance ? [] : (mesh as Mesh).getLODLevels()) {
        if (level.mesh) setExcludedFromGltf(level.mesh, !isDrawn);
    }
}

/** Validates a state from a saved scene. */
export function checkVisibilityState(state: VisibilityState): VisibilityState {
    return {
        isVisible: checkBoolean("isVisible", state?.isVisible),
        isPickable: checkBoolean("isPickable", state.isPickable),
        visibility: checkNumber("visibility", state.visibility),
    };
}

/** Gives a loaded mesh its saved original state, unless another emitter has already done so and hidden it. */
export function restoreVisibility(mesh: AbstractMesh, state: VisibilityState): void {
    if (!hiddenMeshes.has(mesh)) setVisibility(mesh, state);
}

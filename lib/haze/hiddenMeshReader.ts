import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { SavedNode } from "../babylon/savedNodes.js";
import { checkArray } from "../core/validation.js";
import type { EmitterLoadContext } from "./emitters/emitterSerializer.js";
import { checkVisibilityState, restoreVisibility, type VisibilityState } from "./emitters/meshVisibility.js";

interface SavedHiddenMeshes {
    emitters: { hidden?: (SavedNode & VisibilityState)[] }[];
}

/**
 * Gives the meshes that a file holds as hidden their original visibility. An asset container has no emitters until it is added to the
 * scene, so the copies that `instantiateModelsToScene` makes of those meshes would otherwise stay invisible.
 */
export function restoreHiddenMeshes(savedManagers: object[], findNode: EmitterLoadContext["findNode"]): void {
    try {
        for (const { emitters } of checkArray("masks", savedManagers as SavedHiddenMeshes[])) {
            for (const entry of emitters.flatMap(({ hidden }) => hidden ?? [])) {
                const mesh = findNode(entry);
                if (mesh) restoreVisibility(mesh as AbstractMesh, checkVisibilityState(entry));
            }
        }
    } catch {
        // An invalid entry is logged when the container is added, and its emitters are loaded.
    }
}

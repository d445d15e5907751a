// Loads the mask managers of a saved scene, with their emitters.
import type { Scene } from "@babylonjs/core/scene.js";
import { memoizeByOwner } from "../core/memoizeByOwner.js";
import { applyOptions } from "../core/parameters.js";
import { parseAnimations, type SavedAnimations } from "../core/savedAnimations.js";
import { loadOrLogError } from "../core/savedFormat.js";
import { checkArray, checkInteger, checkObject } from "../core/validation.js";
import { parseEmitter, type EmitterLoadContext } from "./emitters/emitterSerializer.js";
import type { HazeEmitter } from "./emitters/hazeEmitter.js";
import { MaskRenderTargetManager, SHARED_MANAGER_ID, type SavedMaskManager } from "./maskRenderTargetManager.js";

/** The managers of one file, by their saved ids. */
export type LoadedMaskManagers = Map<number, MaskRenderTargetManager>;

/** Babylon parses a file's post-processes before the library's section. The managers that those refer to are kept here until then. */
const getPendingManagers = memoizeByOwner<Scene, LoadedMaskManagers>(() => new Map());

/** Returns the manager with the saved `id`, which is created on first use. */
export function getLoadedMaskManager(scene: Scene, id: number, managers = getPendingManagers(scene)): MaskRenderTargetManager {
    if (checkInteger("masks", id, 0, Infinity) === SHARED_MANAGER_ID) return MaskRenderTargetManager.For(scene);
    if (!managers.has(id)) managers.set(id, new MaskRenderTargetManager(scene));
    return managers.get(id)!;
}

/** Returns the managers that the post-processes of the current file refer to, and resets that state for the next file. */
export function takePendingMaskManagers(scene: Scene): LoadedMaskManagers {
    const managers = new Map(getPendingManagers(scene));
    getPendingManagers(scene).clear();
    return managers;
}

export interface MaskManagerLoadContext extends EmitterLoadContext {
    readonly scene: Scene;
    readonly managers: LoadedMaskManagers;
    /** Whether the file's settings replace those of the scene's shared manager. */
    readonly overwritesSharedSettings: boolean;
}

function loadMaskManager(savedManager: SavedMaskManager & SavedAnimations, context: MaskManagerLoadContext): HazeEmitter[] {
    const { id, settings, emitters } = checkObject("the entry", savedManager);
    const masks = getLoadedMaskManager(context.scene, id, context.managers);
    if (id !== SHARED_MANAGER_ID || context.overwritesSharedSettings) {
        loadOrLogError("a mask manager's settings", () => {
            applyOptions(masks, context.readSettings(settings));
            if (savedManager.animations?.length) masks.animations = parseAnimations(savedManager);
        });
    }
    return checkArray("emitters", emitters).flatMap(
        (savedEmitter, index) =>
            loadOrLogError(`emitter ${index}`, () => masks.registerEmitter(() => parseEmitter(savedEmitter, masks, context))) ?? [],
    );
}

/** Loads the `masks` of a saved section, and returns their emitters. An invalid manager or emitter is logged and skipped. */
export function loadMaskManagers(savedManagers: object[], context: MaskManagerLoadContext): HazeEmitter[] {
    const entries = loadOrLogError("the emitters", () => checkArray("masks", savedManagers as SavedMaskManager[])) ?? [];
    return entries.flatMap((savedManager) => loadOrLogError("a mask manager", () => loadMaskManager(savedManager, context)) ?? []);
}

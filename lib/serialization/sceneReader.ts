// Loads the library's section of a saved scene: the clock, the mask managers and their emitters, drifters, currents and tasks.
import type { AssetContainer } from "@babylonjs/core/assetContainer.js";
import type { IDisposable, Scene } from "@babylonjs/core/scene.js";
import { createNodeResolver } from "../babylon/savedNodes.js";
import { addSceneHooks } from "../babylon/sceneHooks.js";
import { DistortionClock } from "../core/distortionClock.js";
import { createSettingsReader } from "../core/loadSettings.js";
import { memoizeByOwner } from "../core/memoizeByOwner.js";
import { applyOptions } from "../core/parameters.js";
import { loadOrLogError, type SavedSection } from "../core/savedFormat.js";
import { checkNumber, checkObject } from "../core/validation.js";
import { restoreHiddenMeshes } from "../haze/hiddenMeshReader.js";
import { loadMaskManagers, takePendingMaskManagers } from "../haze/maskManagerReader.js";
import { readAdvection } from "./advectionReader.js";
import { readTasks } from "./taskReader.js";

/** For each loaded container, the function that is called when it is added to the scene or removed from it. */
const getContainerCallbacks = memoizeByOwner((scene: Scene) => {
    const callbacks = new WeakMap<AssetContainer, (isInScene: boolean) => void>();
    addSceneHooks(scene, "distortion loader", {
        addFromContainer: (container) => callbacks.get(container)?.(true),
        removeFromContainer: (container) => callbacks.get(container)?.(false),
    });
    return callbacks;
});

/** Babylon passes a `container` of the loaded objects for every file, whether or not the application asked for an asset container. */
export function loadSceneSection(section: SavedSection | undefined, scene: Scene, container: AssetContainer, rootUrl: string): void {
    const managers = takePendingMaskManagers(scene);
    if (section === undefined) return;
    const readSettings = loadOrLogError("the clock and the emitters", () => createSettingsReader(section, scene, rootUrl));
    if (!readSettings) return;
    const clock = DistortionClock.For(scene);
    const savedTime = loadOrLogError("the clock", () => checkNumber("time", checkObject("clock", section.clock).time as number));
    const addTasks = readTasks(section.tasks, scene, rootUrl);
    const addAdvection = readAdvection(section, scene);

    // An asset container is added to a running scene, so it does not change the clock, the shared manager's settings or existing tasks.
    const addToScene = (isAssetContainer: boolean): IDisposable[] => {
        if (!isAssetContainer && savedTime !== null) {
            clock.time = savedTime;
            loadOrLogError("the clock", () => applyOptions(clock, readSettings(section.clock)));
        }
        const context = {
            scene,
            managers,
            readSettings,
            findNode: createNodeResolver(container),
            particleSystems: container.particleSystems,
            timeOffset: clock.time - (savedTime ?? clock.time),
            overwritesSharedSettings: !isAssetContainer,
        };
        return [...addTasks(context), ...loadMaskManagers(section.masks, context), ...addAdvection(context)];
    };

    // The emitters, drifters and currents of an asset container exist while it is in the scene.
    let isAssetContainer = false;
    let addedObjects: IDisposable[] | null = null;
    getContainerCallbacks(scene).set(container, (isInScene) => {
        if (!isAssetContainer) restoreHiddenMeshes(section.masks, createNodeResolver(container));
        isAssetContainer = true;
        if (isInScene) {
            addedObjects ??= addToScene(true);
            return;
        }
        for (const addedObject of addedObjects ?? []) addedObject.dispose();
        addedObjects = null;
    });
    // By the next microtask Babylon has also loaded the particle systems, and has removed an asset container from the scene.
    queueMicrotask(() => {
        if (!isAssetContainer && !scene.isDisposed) addToScene(false);
    });
}

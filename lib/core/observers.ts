import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { IObserver } from "@babylonjs/core/Misc/observable.js";

/** Removes `observers` and empties the array. Removal is deferred, because during a notification it would skip the next observer. */
export function removeObservers(observers: IObserver[]): void {
    for (const observer of observers.splice(0)) observer.remove(true);
}

/** Calls `releaseResources` when the GPU context is lost, and again when it is restored, for resources that were created in between. */
export function observeContextLoss(engine: AbstractEngine, releaseResources: () => void): IObserver[] {
    return [engine.onContextLostObservable.add(releaseResources), engine.onContextRestoredObservable.add(releaseResources)];
}

import type { IObserver } from "@babylonjs/core/Misc/observable.js";
import type { RenderingGroup } from "@babylonjs/core/Rendering/renderingGroup.js";
import type { RenderingGroupInfo } from "@babylonjs/core/Rendering/renderingManager.js";
import type { Scene } from "@babylonjs/core/scene.js";

/**
 * Calls `callback` when a rendering group, of a camera or of a render target, has drawn its opaque meshes and nothing else. Babylon has no
 * event for that, so this uses whichever comes first of the events before sprites, particles and transparent meshes. With
 * `insertFirst`, it is called before the callbacks that were added earlier.
 */
export function observeOpaqueStageEnd(scene: Scene, callback: (info: RenderingGroupInfo) => void, insertFirst = false): IObserver[] {
    let pendingInfo: RenderingGroupInfo | null = null;
    let hookedGroup: RenderingGroup | null = null;
    let previousHook: (() => void) | undefined;
    let spriteObserver: IObserver | undefined;

    const notifyOnce = (): void => {
        const info = pendingInfo;
        pendingInfo = null;
        if (info) callback(info);
    };
    // `onBeforeTransparentRendering` holds a single function. It is replaced for one render, and the previous one is still called.
    const onBeforeTransparentRendering = (): void => {
        previousHook?.();
        notifyOnce();
    };
    const removeHook = (): void => {
        if (hookedGroup?.onBeforeTransparentRendering === onBeforeTransparentRendering) {
            hookedGroup.onBeforeTransparentRendering = previousHook!;
        }
        hookedGroup = null;
        pendingInfo = null;
    };
    const installHook = (info: RenderingGroupInfo): void => {
        removeHook();
        // The scene gets this observable with its first sprite manager.
        spriteObserver ??= scene.onBeforeSpritesRenderingObservable?.add(notifyOnce, undefined, insertFirst);
        pendingInfo = info;
        hookedGroup = info.renderingManager.getRenderingGroup(info.renderingGroupId);
        previousHook = hookedGroup.onBeforeTransparentRendering;
        hookedGroup.onBeforeTransparentRendering = onBeforeTransparentRendering;
    };

    return [
        scene.onBeforeRenderingGroupObservable.add(installHook, undefined, insertFirst),
        { remove: (defer) => spriteObserver?.remove(defer) },
        scene.onBeforeParticlesRenderingObservable.add(notifyOnce, undefined, insertFirst),
        // Hooks are removed in the reverse order of their installation.
        scene.onAfterRenderingGroupObservable.add(removeHook, undefined, !insertFirst),
    ];
}

// The hooks for saving and loading that Babylon reserves for its own components.
import type { AssetContainer } from "@babylonjs/core/assetContainer.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { RegisterClass } from "@babylonjs/core/Misc/typeStore.js";
import { PostProcess } from "@babylonjs/core/PostProcesses/postProcess.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { hasPrivateMembers, POST_PROCESS_STATIC_MEMBERS, SCENE_COMPONENT_MEMBERS } from "./privateMembers.js";

interface SceneHooks {
    /** Called by `SceneSerializer`, after it has written materials, meshes, particle systems and post-processes. */
    serialize?(savedScene: Record<string, unknown>): void;
    addFromContainer?(container: AssetContainer): void;
    /** Also called when a container has loaded, and when it is disposed of. */
    removeFromContainer?(container: AssetContainer): void;
}

const noop = (): void => {};

export function addSceneHooks(scene: Scene, name: string, hooks: SceneHooks): void {
    const defaults = { register: noop, rebuild: noop, dispose: noop, serialize: noop, addFromContainer: noop, removeFromContainer: noop };
    if (hasPrivateMembers(scene, SCENE_COMPONENT_MEMBERS)) scene._addComponent({ name, scene, ...defaults, ...hooks });
}

/** Makes Babylon's loader call `parse` for each saved post-process whose `customType` is `BABYLON.<className>`. */
export function registerPostProcessClass<Saved>(
    className: string,
    postProcessClass: object,
    parse: (saved: Saved, scene: Scene, rootUrl: string) => PostProcess | null,
): void {
    if (!hasPrivateMembers(PostProcess, POST_PROCESS_STATIC_MEMBERS)) return;
    const _Parse = (saved: Saved, _camera: unknown, scene: Scene, rootUrl: string): PostProcess | null => parse(saved, scene, rootUrl);
    RegisterClass(`BABYLON.${className}`, Object.assign(postProcessClass, { _Parse }));
}

/** Returns the texels that a 2D `RawTexture` was given. Babylon keeps them to restore a lost context, and does not save them. */
export function getRawTexels(texture: BaseTexture): ArrayBufferView | null | undefined {
    return texture.is3D || texture.is2DArray ? null : texture.getInternalTexture()?._bufferView;
}

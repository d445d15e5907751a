import { SceneLoader, type ISceneLoaderPlugin } from "@babylonjs/core/Loading/sceneLoader.js";
import type { Scene } from "@babylonjs/core/scene.js";

/** The name of the loader plugin for `.babylon` files. */
const PLUGIN_NAME = "babylon.js";

/**
 * Patches the `.babylon` loader plugin so that `onImported` receives the text of a file as soon as `ImportMeshAsync` has parsed its
 * meshes and their materials. Unlike the other loading functions, that one runs no parser that was registered with `AddParser`.
 */
export function observeMeshImports(onImported: (scene: Scene, fileText: string) => void): void {
    const patchedPlugins = new WeakSet<object>();
    SceneLoader.OnPluginActivatedObservable.add((activatedPlugin) => {
        if (activatedPlugin.name !== PLUGIN_NAME || patchedPlugins.has(activatedPlugin)) return;
        patchedPlugins.add(activatedPlugin);
        const plugin = activatedPlugin as ISceneLoaderPlugin;
        const importMesh = plugin.importMesh.bind(plugin);
        plugin.importMesh = (meshNames, scene, data, ...otherArguments) => {
            const hasSucceeded = importMesh(meshNames, scene, data, ...otherArguments);
            if (hasSucceeded) onImported(scene, data as string);
            return hasSucceeded;
        };
    });
}

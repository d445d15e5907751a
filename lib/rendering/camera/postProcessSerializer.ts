import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { SerializationHelper } from "@babylonjs/core/Misc/decorators.serialization.js";
import type { PostProcess } from "@babylonjs/core/PostProcesses/postProcess.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { registerPostProcessClass } from "../../babylon/sceneHooks.js";
import { loadEntrySettings } from "../../core/loadSettings.js";
import { parseAnimations, type SavedAnimations } from "../../core/savedAnimations.js";
import { loadOrLogError, type SavedEntry, type SavedSettings } from "../../core/savedFormat.js";
import { saveEntry } from "../../core/saveSettings.js";
import { checkArray } from "../../core/validation.js";

/** Identifies a camera in a saved scene. */
interface SavedCamera {
    cameraId: string;
    /** The number of saved cameras with the same id that follow this one. */
    laterCameras: number;
}

/** A post-process in a saved scene, with the camera to construct it on. A subclass adds the data that it holds besides its parameters. */
export interface SavedPostProcess extends SavedEntry, SavedCamera, SavedAnimations, Record<string, unknown> {
    name: string;
    /** The cameras that it is attached to. Format 1 has only the constructor's. */
    cameras?: SavedCamera[];
}

function saveCameraReference(camera: Camera): SavedCamera {
    const { cameras } = camera.getScene();
    const laterCameras = cameras.slice(cameras.indexOf(camera) + 1).filter(({ id, doNotSerialize }) => id === camera.id && !doNotSerialize);
    return { cameraId: camera.id, laterCameras: laterCameras.length };
}

export function serializePostProcess(postProcess: PostProcess & { readonly cameras: readonly Camera[] }): SavedPostProcess {
    const cameras = postProcess.cameras.filter(({ doNotSerialize }) => !doNotSerialize);
    const saved = {
        customType: `BABYLON.${postProcess.getClassName()}`,
        name: postProcess.name,
        ...saveCameraReference(cameras[0] ?? postProcess.getCamera()),
        cameras: cameras.map(saveCameraReference),
        ...saveEntry(postProcess),
    };
    SerializationHelper.AppendSerializedAnimations(postProcess, saved);
    return saved;
}

/** Babylon offers the first camera with the saved id, which may be another camera of the file, or one that was in the scene before. */
function findCamera({ cameraId, laterCameras }: SavedCamera, scene: Scene): Camera {
    const cameras = scene.cameras.filter(({ id }) => id === cameraId);
    const camera = cameras.at(-1 - laterCameras) ?? cameras[0];
    if (!camera) throw new Error(`its camera ${JSON.stringify(cameraId)} is not in the scene.`);
    return camera;
}

/** Makes Babylon's loader create saved post-processes of one class with `createPostProcess`. `options` holds their parameters. */
export function registerPostProcessParser(
    className: string,
    postProcessClass: object,
    createPostProcess: (saved: SavedPostProcess, camera: Camera, options: SavedSettings) => PostProcess,
): void {
    registerPostProcessClass<SavedPostProcess>(className, postProcessClass, (saved, scene, rootUrl) =>
        loadOrLogError(`effect "${saved.name}"`, () => {
            const options = loadEntrySettings(saved, scene, rootUrl);
            const animations = parseAnimations(saved);
            const camera = findCamera(saved, scene);
            const cameras = checkArray("cameras", saved.cameras ?? [saved]).map((savedCamera) => findCamera(savedCamera, scene));
            const postProcess = createPostProcess(saved, camera, options);
            postProcess.animations = animations;
            if (cameras.length === 0) camera.detachPostProcess(postProcess);
            for (const otherCamera of cameras.slice(1)) otherCamera.attachPostProcess(postProcess);
            return postProcess;
        }),
    );
}

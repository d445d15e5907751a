import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { IObserver } from "@babylonjs/core/Misc/observable.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { shareByOwner } from "../../core/referenceCounting.js";

/** The name of the camera that `enableSpectatorMode` creates to show the headset's view on the canvas. */
const SPECTATOR_CAMERA_NAME = "webxr-spectator";

/** Whether `camera` belongs to a WebXR session: the headset's camera, one of its eyes, or the spectator. */
export function isXRCamera(camera: Camera): boolean {
    return (camera.rigParent ?? camera).getClassName() === "WebXRCamera" || camera.name === SPECTATOR_CAMERA_NAME;
}

/** Tracks which camera a WebXR session has replaced. Babylon records that in its experience helper, which a scene has no reference to. */
export class XRCameraTracker {
    readonly #observer: IObserver;
    #desktopCamera: Camera | null = null;

    constructor(private readonly scene: Scene) {
        this.#recordDesktopCamera();
        this.#observer = scene.onBeforeRenderObservable.add(() => this.#recordDesktopCamera());
    }

    #recordDesktopCamera(): void {
        const { activeCameras, activeCamera } = this.scene;
        const camera = activeCameras?.[0] ?? activeCamera;
        if (camera && !isXRCamera(camera) && !activeCameras?.some(isXRCamera)) this.#desktopCamera = camera;
    }

    /** Whether the session has replaced one of `cameras`. If the scene's first effect was created during the session, its camera counts. */
    includesDesktopCamera(cameras: readonly Camera[]): boolean {
        if (cameras.length > 0 && !this.#desktopCamera && !isXRCamera(cameras[0])) this.#desktopCamera = cameras[0];
        return cameras.includes(this.#desktopCamera!);
    }

    dispose(): void {
        this.#observer.remove(true);
    }
}

export const acquireXRCameraTracker = shareByOwner((scene: Scene) => new XRCameraTracker(scene));

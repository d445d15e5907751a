import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { Scene } from "@babylonjs/core/scene.js";

/**
 * Makes `camera` the active one without notifying observers, as a frame graph's renderers do. It keeps the projection that it was last
 * drawn with: `getProjectionMatrix` would fit the aspect ratio to whichever target is bound now.
 */
export function setActiveCameraSilently(scene: Scene, camera: Camera | null): void {
    scene._activeCamera = camera;
    if (camera) scene.setTransformMatrix(camera.getViewMatrix(), camera._projectionMatrix);
}

import { ArcRotateCamera } from "@babylonjs/core/Cameras/arcRotateCamera.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Point3 } from "./noise.js";

/** Adds a camera at `position` that orbits `target` under pointer control. */
export function addOrbitCamera(scene: Scene, position: Point3, target: Point3): ArcRotateCamera {
    const camera = new ArcRotateCamera("camera", 0, 0, 1, new Vector3(...target), scene);
    camera.setPosition(new Vector3(...position));
    camera.minZ = 0.2;
    camera.maxZ = 1200;
    camera.lowerRadiusLimit = 2;
    camera.upperRadiusLimit = 60;
    camera.wheelDeltaPercentage = 0.01;
    camera.attachControl();
    return camera;
}

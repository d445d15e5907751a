import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { Scene } from "@babylonjs/core/scene.js";
import * as fc from "fast-check";

Logger.LogLevels = Logger.WarningLogLevel | Logger.ErrorLogLevel;

const engines = [];
afterEach(() => engines.splice(0).forEach((engine) => engine.dispose()));

/** Creates a scene on NullEngine that is disposed after the test. The camera is at (0, 0, -10) and looks at the origin. */
export function createNullScene({ rightHanded = false } = {}) {
    const engine = new NullEngine();
    engines.push(engine);
    const scene = new Scene(engine);
    scene.useRightHandedSystem = rightHanded;
    return { engine, scene, camera: new FreeCamera("camera", new Vector3(0, 0, -10), scene) };
}

/** Runs a seeded property test: `checkProperty(...arbitraries, predicate)`. */
export function checkProperty(...property) {
    fc.assert(fc.property(...property), { seed: 1, numRuns: 100 });
}

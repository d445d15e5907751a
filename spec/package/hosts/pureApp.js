// An app on `@babylonjs/core/pure`. It registers only what Babylon needs to draw its own scene, which has no texture or transparency.
// Through the `pure.js` barrel, esbuild leaves this class uninitialized, because Babylon also imports its module dynamically.
import { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.pure.js";
import { SetMissingSideEffectWarningsEnabled } from "@babylonjs/core/Misc/devTools.js";
import * as Babylon from "@babylonjs/core/pure.js";
import { DistortionClock } from "babylon-distortion";
import { countAnimatedPixels, createEngine, disposeEngine } from "./renderLoop.js";

/** Creates a floor at y = -1 whose vertex colors alternate between green and blue. */
function createFloor(scene) {
    const floor = Babylon.CreateGround("floor", { width: 30, height: 30, subdivisions: 40 }, scene);
    const colors = Array.from({ length: floor.getTotalVertices() }, (_, index) => [0, index % 2, 1 - (index % 2), 1]);
    floor.setVerticesData("color", colors.flat());
    floor.position.y = -1;
    floor.material = new Babylon.StandardMaterial("floor", scene);
}

/** Returns the number of animated pixels before and after `addFeature({ scene, camera })`, which may return another scene to render. */
export async function runFeature(addFeature, backend) {
    Babylon.RegisterCoreEngineExtensions();
    Babylon.RegisterEngineUniformBuffer();
    Babylon.RegisterBufferAlign();
    Babylon.RegisterStandardMaterial();
    const engine = await createEngine(backend, { Engine: Babylon.Engine, WebGPUEngine });
    const scene = new Babylon.Scene(engine);
    const camera = new Babylon.TargetCamera("camera", new Babylon.Vector3(0, 4, -6), scene);
    camera.setTarget(Babylon.Vector3.Zero());
    new Babylon.HemisphericLight("sky", Babylon.Vector3.Up(), scene);
    createFloor(scene);
    const withoutFeature = await countAnimatedPixels(scene, DistortionClock.For(scene));

    // An unregistered method of a mesh or a scene is a stub that does nothing. This makes it log a warning.
    SetMissingSideEffectWarningsEnabled(true);
    const featureScene = (await addFeature({ scene, camera })) ?? scene;
    const withFeature = await countAnimatedPixels(featureScene, DistortionClock.For(featureScene));
    await disposeEngine(engine);
    SetMissingSideEffectWarningsEnabled(false);
    return { withoutFeature, withFeature };
}

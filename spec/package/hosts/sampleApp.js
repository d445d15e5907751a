// The app in which a code sample runs. It imports little of Babylon, so that a sample fails if it lacks a side-effect import.
import { TargetCamera } from "@babylonjs/core/Cameras/targetCamera.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";
import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Texture } from "@babylonjs/core/Materials/Textures/texture.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { Scene } from "@babylonjs/core/scene.js";
import { DistortionClock } from "babylon-distortion";
import { countAnimatedPixels, createEngine, disposeEngine, renderFrame } from "./renderLoop.js";

const RUNNING_FRAME_COUNT = 5;

function createScene(engine) {
    const scene = new Scene(engine);
    const camera = new TargetCamera("camera", new Vector3(0, 4, -6), scene);
    camera.setTarget(Vector3.Zero());
    new HemisphericLight("sky", Vector3.Up(), scene);
    const floor = CreateGround("floor", { width: 60, height: 60 }, scene);
    floor.position.y = -1;
    floor.material = new StandardMaterial("floor", scene);
    floor.material.diffuseTexture = Object.assign(new Texture("/floor.png", scene), { uScale: 8, vScale: 8 });
    return { engine, scene, camera };
}

/** Gives a mesh to each material that the sample left without one, so that its shader is compiled and drawn. */
function showUnusedMaterials(scene) {
    for (const material of scene.materials.filter((material) => !scene.meshes.some((mesh) => mesh.material === material))) {
        if (material.name !== "default material") CreateGround(material.name, { width: 6, height: 6 }, scene).material = material;
    }
}

/**
 * Calls `runSample` with the globals and a value from each of `fixtureFactories`, and renders every scene that then exists. Returns the
 * number of pixels that the clock animates in the last scene.
 */
export async function runSampleApp(runSample, fixtureFactories, backend) {
    const context = createScene(await createEngine(backend, { Engine, WebGPUEngine }));
    for (const [name, createFixture] of Object.entries(fixtureFactories)) context[name] = await createFixture(context, name);
    await runSample(context);

    let animatedPixelCount;
    for (const scene of context.engine.scenes) {
        showUnusedMaterials(scene);
        scene.useConstantAnimationDeltaTime = true;
        for (let frameIndex = 0; frameIndex < RUNNING_FRAME_COUNT; frameIndex++) renderFrame(scene);
        animatedPixelCount = await countAnimatedPixels(scene, DistortionClock.For(scene));
    }
    await disposeEngine(context.engine);
    return animatedPixelCount;
}

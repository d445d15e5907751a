// An app that uses the package. It imports as little of Babylon as possible, and each feature is a separate chunk, so that no import of the
// app can supply a side effect that the library needs but does not import.
import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { Scene } from "@babylonjs/core/scene.js";
import { DistortionClock, MaskRenderTargetManager } from "babylon-distortion";

/** spec/support/renderUntilReady.js, which the test defines as a global. */
declare function renderUntilReady(engine: AbstractEngine, renderFrame: () => Promise<void>): Promise<void>;

const canvas = document.body.appendChild(Object.assign(document.createElement("canvas"), { width: 320, height: 240 }));
const engine = location.hash === "#webgpu" ? new WebGPUEngine(canvas) : new Engine(canvas);
if (engine instanceof WebGPUEngine) await engine.initAsync();
const scene = new Scene(engine);
const camera = new FreeCamera("camera", new Vector3(0, 3, -6), scene);
camera.setTarget(Vector3.Up());

const checkerboard = Uint8Array.from({ length: 4 * 64 * 64 }, (_, byteIndex) => {
    const [column, row, isAlpha] = [(byteIndex >> 2) % 64, byteIndex >> 8, byteIndex % 4 === 3];
    return isAlpha || (column + row) % 2 ? 255 : 0;
});
const backdrop = new StandardMaterial("backdrop", scene);
backdrop.emissiveTexture = RawTexture.CreateRGBATexture(checkerboard, 64, 64, scene);
backdrop.emissiveTexture.wrapU = backdrop.emissiveTexture.wrapV = RawTexture.WRAP_ADDRESSMODE;
backdrop.backFaceCulling = false;
CreateBox("room", { size: 30 }, scene).material = backdrop;

const clock = DistortionClock.For(scene);
clock.speed = 0;

async function renderFrame(): Promise<void> {
    await new Promise(requestAnimationFrame);
    engine.beginFrame();
    scene.render();
    engine.endFrame();
}

async function captureFrame(time: number): Promise<Uint8ClampedArray> {
    clock.time = time;
    await scene.whenReadyAsync();
    await renderUntilReady(engine, renderFrame);
    // The canvas is readable only in the task that rendered to it.
    await renderFrame();
    const context = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d")!;
    context.drawImage(canvas, 0, 0);
    return context.getImageData(0, 0, canvas.width, canvas.height).data;
}

/** Counts the pixels whose green channel differs by more than 8 between the clock times 0.2 s and 0.5 s. */
async function countAnimatedPixels(): Promise<number> {
    const [earlierFrame, laterFrame] = [await captureFrame(0.2), await captureFrame(0.5)];
    return earlierFrame.filter((value, byteIndex) => byteIndex % 4 === 1 && Math.abs(value - laterFrame[byteIndex]) > 8).length;
}

const loadFeature = (name: string): Promise<unknown> => import(`./features/${name}.ts`);

const plume = CreateBox("plume", { width: 2, height: 4, depth: 2 }, scene);
const masks = MaskRenderTargetManager.For(scene);
Object.assign(globalThis, { engine, scene, camera, plume, backdrop, masks, countAnimatedPixels, loadFeature });

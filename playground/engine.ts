import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";
// Registers the default material, for meshes that have none, such as hidden emitters.
import "@babylonjs/core/Materials/standardMaterial.js";

export async function createEngine(canvas: HTMLCanvasElement, backend: string): Promise<AbstractEngine> {
    const options = { antialias: true, adaptToDeviceRatio: true, limitDeviceRatio: 2, canvasTabIndex: 0 };
    if (backend !== "webgpu") return new Engine(canvas, true, options);
    const engine = new WebGPUEngine(canvas, options);
    await engine.initAsync();
    return engine;
}

// Runs the benchmark on Babylon's WebGPU engine in Node, through Dawn, for a GPU host with no browser. The arguments are suite names.
import { WebGPUEngine } from "@babylonjs/core";
import { create as createGpu, globals } from "webgpu";
import { runSuites } from "./suites.js";
import { measureByTimestamps } from "./timing.js";

// The browser globals that Babylon requires. WaterMaterial reads `window.name`.
Object.assign(globalThis, globals, { name: "" });
globals.GPUSupportedFeatures.prototype.forEach ??= function (callback) {
    [...this].forEach(callback);
};
const gpu = createGpu(["disable-dawn-features=timestamp_quantization"]);
Object.defineProperty(globalThis, "navigator", { value: { gpu, userAgent: "node" }, configurable: true });

/** A canvas whose swap chain is one texture. */
class HeadlessCanvas extends EventTarget {
    style = {};
    constructor(width, height) {
        super();
        Object.assign(this, { width, height, clientWidth: width, clientHeight: height });
    }
    setAttribute() {}
    getContext() {
        return this;
    }
    configure({ device, format, usage }) {
        this.texture = device.createTexture({ size: [this.width, this.height], format, usage });
    }
    unconfigure() {}
    getCurrentTexture() {
        return this.texture;
    }
}

async function createEngine({ width, height, antialias = false }) {
    const engine = new WebGPUEngine(new HeadlessCanvas(width, height), { antialias, enableAllFeatures: true });
    await engine.initAsync();
    return engine;
}

const { info } = await gpu.requestAdapter();
console.log(`## WebGPU on ${info.device} (${info.description})`);
const isHardware = info.architecture !== "swiftshader";
const context = {
    createEngine,
    isHardware,
    measureFrames: measureByTimestamps,
    canvasSize: { width: 1920, height: 1080 },
    warmUpRoundCount: isHardware ? 15 : 1,
    roundCount: isHardware ? 21 : 3,
};
await runSuites(context, process.argv.slice(2));
process.exit(0);

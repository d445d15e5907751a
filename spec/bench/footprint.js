// Measures the library's costs other than steady frame time: the CPU time before an effect's first frame, and GPU memory.
import { generateNoiseTexels } from "../../lib/haze/noiseVolume.js";
import { FlowWaterMaterial, HeatHazePostProcess } from "../../lib/index.js";
import { renderUntilReady } from "../support/renderUntilReady.js";
import { createBaseScene, createPlume } from "./baseScene.js";
import { SMALL_COVERAGE } from "./haze.js";
import { formatMs } from "./report.js";
import { measureCpuMs, warmUpScene } from "./timing.js";
import { createSwirlFlow, createWaterPlanes } from "./water.js";

const CANVAS_SIZE = { width: 1920, height: 1080 };
const BYTES_PER_TEXEL = { rgba16float: 8, rg16float: 4, r8unorm: 1 };
const DEFAULT_BYTES_PER_TEXEL = 4;

/** Returns an object whose `megabytes` accumulates the size of every texture that the WebGPU `device` creates from now on. */
function trackTextureMemory(device) {
    const memory = { megabytes: 0 };
    const originalCreateTexture = device.createTexture.bind(device);
    device.createTexture = (descriptor) => {
        const texture = originalCreateTexture(descriptor);
        const { width, height, depthOrArrayLayers, sampleCount, mipLevelCount, format } = texture;
        const mipChainFactor = mipLevelCount > 1 ? 4 / 3 : 1;
        const texelCount = width * height * depthOrArrayLayers * sampleCount * mipChainFactor;
        memory.megabytes += (texelCount * (BYTES_PER_TEXEL[format] ?? DEFAULT_BYTES_PER_TEXEL)) / 1e6;
        return texture;
    };
    return memory;
}

/** Functions that add a feature to the base scene, and return the mesh that makes it visible. They are keyed by row label. */
const FEATURES = {
    Haze(baseScene) {
        const plume = createPlume(baseScene, SMALL_COVERAGE);
        new HeatHazePostProcess("haze", baseScene.camera).masks.addMesh(plume);
        return plume;
    },
    "Water material"(baseScene) {
        const material = new FlowWaterMaterial("water", baseScene.scene, { flow: createSwirlFlow(baseScene.scene) });
        return createWaterPlanes(baseScene, material)[0];
    },
};

export async function runFootprintSuite(context) {
    const rows = [{ workload: "Generating the haze's noise", measured: formatMs(measureCpuMs(generateNoiseTexels)) }];
    for (const [name, addFeature] of Object.entries(FEATURES)) {
        const engine = await context.createEngine(CANVAS_SIZE);
        const baseScene = createBaseScene(engine, { meshCount: 10 });
        const renderFrame = await warmUpScene(baseScene.scene);
        const memory = engine.isWebGPU ? trackTextureMemory(engine._device) : null;
        // The library replaces the canvas's depth texture with a readable one of the same size, which adds no memory.
        if (memory) memory.megabytes -= (CANVAS_SIZE.width * CANVAS_SIZE.height * DEFAULT_BYTES_PER_TEXEL) / 1e6;

        const creationStartTime = performance.now();
        const mesh = addFeature(baseScene);
        const creationMs = performance.now() - creationStartTime;
        mesh.setEnabled(false);
        renderFrame();
        const megabytesWhileHidden = memory?.megabytes;

        mesh.setEnabled(true);
        const enableTime = performance.now();
        let longestFrameMs = 0;
        await renderUntilReady(engine, () => {
            longestFrameMs = Math.max(longestFrameMs, measureCpuMs(renderFrame));
        });
        const untilReadyMs = performance.now() - enableTime;
        rows.push({
            workload: `${name}: first use, CPU`,
            measured: `${formatMs(creationMs)} to create, ${formatMs(untilReadyMs)} until it shows, ${formatMs(longestFrameMs)} in its longest frame`,
        });
        if (memory) {
            rows.push({
                workload: `${name}: GPU memory at 1080p`,
                measured: `${Math.abs(megabytesWhileHidden).toFixed(1)} MB unseen, ${memory.megabytes.toFixed(1)} MB in view`,
            });
        }
        engine.dispose();
    }
    return rows;
}

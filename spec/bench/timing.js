// Times the frames of several variants of a scene. Their frames are interleaved, so that drift in the machine's speed affects all equally.
// A variant is a function that takes an engine, and returns a scene or a promise of one.
import { createSeededRandom } from "../../lib/math/random.js";
import { renderUntilReady } from "../support/renderUntilReady.js";

const computeMedian = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export function measureCpuMs(callback) {
    const startTime = performance.now();
    callback();
    return performance.now() - startTime;
}

/**
 * Returns `{ cpuMs, gpuMs }` for each of `renderFunctions`. `gpuMs` is the wall-clock time until the GPU has finished the frame, which
 * suits a software rasterizer, where the GPU's work runs on the CPU.
 */
export async function measureByWallClock(engine, renderFunctions) {
    const pixel = new Uint8Array(4);
    const samples = [];
    for (const renderFrame of renderFunctions) {
        const startTime = performance.now();
        const cpuMs = measureCpuMs(renderFrame);
        if (engine.isWebGPU) await engine._device.queue.onSubmittedWorkDone();
        else engine._gl.readPixels(0, 0, 1, 1, engine._gl.RGBA, engine._gl.UNSIGNED_BYTE, pixel);
        samples.push({ cpuMs, gpuMs: performance.now() - startTime });
    }
    return samples;
}

/**
 * Returns `{ cpuMs, gpuMs }` for each of `renderFunctions`, with `gpuMs` from WebGPU timestamp queries. All frames are recorded first and
 * then submitted back to back, each after its buffer writes. A GPU that idles between frames lowers its clock rate, and then measures
 * several times slower.
 */
export async function measureByTimestamps({ _device: device }, renderFunctions) {
    const { queue } = device;
    const queryCount = 2 * renderFunctions.length;
    const querySet = device.createQuerySet({ type: "timestamp", count: queryCount });
    const encodeCommands = (recordCommands) => {
        const encoder = device.createCommandEncoder();
        recordCommands(encoder);
        return encoder.finish();
    };
    const encodeTimestamp = (queryIndex) =>
        encodeCommands((encoder) =>
            encoder.beginComputePass({ timestampWrites: { querySet, beginningOfPassWriteIndex: queryIndex } }).end(),
        );

    const queuePrototype = Object.getPrototypeOf(queue);
    const { submit, writeBuffer } = queuePrototype;
    const recordedFrames = renderFunctions.map((renderFrame, frameIndex) => {
        const bufferWrites = [];
        const commandBuffers = [encodeTimestamp(2 * frameIndex)];
        queuePrototype.submit = (submittedBuffers) => commandBuffers.push(...submittedBuffers);
        queuePrototype.writeBuffer = (buffer, bufferOffset, data, dataOffset = 0, size) => {
            bufferWrites.push([buffer, bufferOffset, data.slice(dataOffset, size === undefined ? undefined : dataOffset + size)]);
        };
        const cpuMs = measureCpuMs(renderFrame);
        Object.assign(queuePrototype, { submit, writeBuffer });
        commandBuffers.push(encodeTimestamp(2 * frameIndex + 1));
        return { bufferWrites, commandBuffers, cpuMs };
    });
    for (const { bufferWrites, commandBuffers } of recordedFrames) {
        for (const writeArguments of bufferWrites) queue.writeBuffer(...writeArguments);
        queue.submit(commandBuffers);
    }

    const size = BigUint64Array.BYTES_PER_ELEMENT * queryCount;
    const resolveBuffer = device.createBuffer({ size, usage: GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC });
    const readbackBuffer = device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    const readbackCommands = encodeCommands((encoder) => {
        encoder.resolveQuerySet(querySet, 0, queryCount, resolveBuffer, 0);
        encoder.copyBufferToBuffer(resolveBuffer, 0, readbackBuffer, 0, size);
    });
    queue.submit([readbackCommands]);
    await readbackBuffer.mapAsync(GPUMapMode.READ);
    const timestampsNs = new BigUint64Array(readbackBuffer.getMappedRange());
    return recordedFrames.map(({ cpuMs }, frameIndex) => ({
        cpuMs,
        gpuMs: Number(timestampsNs[2 * frameIndex + 1] - timestampsNs[2 * frameIndex]) / 1e6,
    }));
}

/**
 * Renders `scene` until its shaders have compiled, then calls `scene.metadata.assertWorkload`, if there is one, which throws if the scene
 * does not do the work that is to be measured. Returns a function that renders one frame.
 */
export async function warmUpScene(scene) {
    const engine = scene.getEngine();
    const renderFrame = () => {
        engine.beginFrame();
        scene.render();
        engine.endFrame();
    };
    await scene.whenReadyAsync(true);
    await renderUntilReady(engine, renderFrame);
    scene.metadata?.assertWorkload?.();
    return renderFrame;
}

/**
 * Times each function of `renderFunctionsByName`, whose first entry is the reference, and disposes of `engine`. `roundMultiplier` scales
 * the context's round counts. Returns, by name, the median frame time (`frameGpuMs`, `frameCpuMs`) and the median of each round's
 * difference from the reference (`addedGpuMs`, `addedCpuMs`).
 */
async function measureInterleaved({ measureFrames, warmUpRoundCount, roundCount }, engine, renderFunctionsByName, roundMultiplier = 1) {
    const names = Object.keys(renderFunctionsByName);
    // A frame that follows an expensive one starts with cold caches, so each round is shuffled.
    const random = createSeededRandom(1);
    const shuffleNames = () =>
        names
            .map((name) => ({ name, sortKey: random() }))
            .sort((a, b) => a.sortKey - b.sortKey)
            .map(({ name }) => name);
    const frameOrder = Array.from({ length: (warmUpRoundCount + roundCount) * roundMultiplier }, shuffleNames).flat();
    const renderFunctions = frameOrder.map((name) => renderFunctionsByName[name]);
    const allSamples = await measureFrames(engine, renderFunctions);
    engine.dispose();

    const getSamples = (name) => allSamples.filter((_, index) => frameOrder[index] === name).slice(warmUpRoundCount * roundMultiplier);
    const referenceSamples = getSamples(names[0]);
    const summarizeSamples = (samples) => ({
        addedGpuMs: computeMedian(samples.map(({ gpuMs }, round) => gpuMs - referenceSamples[round].gpuMs)),
        addedCpuMs: computeMedian(samples.map(({ cpuMs }, round) => cpuMs - referenceSamples[round].cpuMs)),
        frameGpuMs: computeMedian(samples.map(({ gpuMs }) => gpuMs)),
        frameCpuMs: computeMedian(samples.map(({ cpuMs }) => cpuMs)),
    });
    return Object.fromEntries(names.map((name) => [name, summarizeSamples(getSamples(name))]));
}

/** Creates the scene of each of `variantsByName` on one engine, and returns their timings from `measureInterleaved`. */
export async function compareVariants(context, { roundMultiplier, ...canvasOptions }, variantsByName) {
    const engine = await context.createEngine(canvasOptions);
    const renderFunctionsByName = {};
    for (const [name, createScene] of Object.entries(variantsByName)) {
        renderFunctionsByName[name] = await warmUpScene(await createScene(engine));
    }
    return measureInterleaved(context, engine, renderFunctionsByName, roundMultiplier);
}

/**
 * Like `compareVariants`, but times several states of one scene. `createScene` must enable everything, so that all shaders compile. Each of
 * `statesByName` is a function that takes the scene and switches it to that state. Use this for small CPU costs, because two identically
 * built scenes can differ by more than such a cost.
 */
export async function compareStates(context, { roundMultiplier, ...canvasOptions }, createScene, statesByName) {
    const engine = await context.createEngine(canvasOptions);
    const scene = await createScene(engine);
    const renderFrame = await warmUpScene(scene);
    const renderFunctionsByName = {};
    for (const [name, applyState] of Object.entries(statesByName)) {
        renderFunctionsByName[name] = () => {
            applyState(scene);
            renderFrame();
        };
    }
    return measureInterleaved(context, engine, renderFunctionsByName, roundMultiplier);
}

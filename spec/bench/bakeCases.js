// Bundled and run by bake.js. Prints its rows as JSON.
import { getHeapStatistics } from "node:v8";
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { Scene } from "@babylonjs/core/scene.js";
import { runCoroutineSync } from "../../lib/babylon/coroutines.js";
import { readBakeInput } from "../../lib/river/bake/bakeInput.js";
import { createFittedGrid } from "../../lib/river/bake/gridFitting.js";
import { solvePoissonSystem } from "../../lib/river/bake/multigrid.js";
import { buildPressureSystem } from "../../lib/river/bake/pipeline.js";
import { BakeFlowFieldAsync, FlowDrifters } from "../../lib/index.js";
import { createSBend, createTerrain } from "../support/rivers.js";
import { solveByJacobi } from "./jacobi.js";

const TOLERANCE = 1e-5;
const ROUND_COUNT = 7;
const WARMUP_ROUND_COUNT = 4;
const { gc } = globalThis;

Logger.LogLevels = Logger.ErrorLogLevel;
const scene = new Scene(new NullEngine());
// A wide S-bend with 20 rocks, over an uneven bed of 100,352 triangles.
const { river, obstacles } = createSBend(scene, 1, 20);
const bed = createTerrain(scene, 56, 224, (x, z) => 0.3 * Math.sin(x) * Math.sin(0.7 * z) - 1);
const createBakeOptions = (sideLength) => ({ obstacles, bed, size: { width: sideLength, height: sideLength } });

const computeMedian = (values) => [...values].sort((a, b) => a - b)[Math.floor(values.length / 2)];

/** Milliseconds of CPU time, which other processes disturb less than the wall clock. */
async function measureCpuTime(runWorkload) {
    gc();
    const start = process.cpuUsage();
    await runWorkload();
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000;
}

/** Recomputes the norm of a solution's residual, relative to that of the right-hand side. */
function computeRelativeResidual({ width, weightX, weightZ, boundaryWeight, rightHandSide }, pressure) {
    let residualNormSquared = 0;
    let initialNormSquared = 0;
    for (let i = width + 1; i < pressure.length - width - 1; i++) {
        const sumX = weightX[i] * (pressure[i] - pressure[i + 1]) + weightX[i - 1] * (pressure[i] - pressure[i - 1]);
        residualNormSquared +=
            (rightHandSide[i] -
                boundaryWeight[i] * pressure[i] -
                sumX -
                weightZ[i] * (pressure[i] - pressure[i + width]) -
                weightZ[i - width] * (pressure[i] - pressure[i - width])) **
            2;
        initialNormSquared += rightHandSide[i] ** 2;
    }
    return Math.sqrt(residualNormSquared / initialNormSquared);
}

/** Returns the maximum memory that a bake retains between time slices, in bytes. */
async function measurePeakMemory(sideLength) {
    const measureRetainedBytes = () => {
        // Collect twice: an ArrayBuffer is freed only after the collection that finds it unreachable.
        gc();
        gc();
        const { heapUsed, arrayBuffers } = process.memoryUsage();
        return heapUsed + arrayBuffers;
    };
    const initialBytes = measureRetainedBytes();
    let peakBytes = 0;
    await BakeFlowFieldAsync(river, {
        ...createBakeOptions(sideLength),
        onProgress: () => (peakBytes = Math.max(peakBytes, measureRetainedBytes() - initialBytes)),
    });
    return peakBytes;
}

/** Returns the heap bytes per warm `runFrame` call. A batch with a garbage collection counts as Infinity, and the median drops it. */
function measureAllocation(runFrame, frameCount) {
    const measureHeapGrowth = (count) => {
        const initialBytes = getHeapStatistics().used_heap_size;
        for (let i = 0; i < count; i++) runFrame();
        const growthBytes = getHeapStatistics().used_heap_size - initialBytes;
        return growthBytes < 0 ? Infinity : growthBytes;
    };
    const measureMedianGrowth = (count) => computeMedian(Array.from({ length: 41 }, () => measureHeapGrowth(count)));
    for (let round = 0; round < WARMUP_ROUND_COUNT; round++) measureMedianGrowth(frameCount);
    return (measureMedianGrowth(frameCount) - measureMedianGrowth(0)) / frameCount;
}

const solverOptions = createBakeOptions(512);
const input = readBakeInput([river], solverOptions);
const { system } = runCoroutineSync(buildPressureSystem(createFittedGrid(input.surfaces, solverOptions.size), input));
const solutions = {};
const createSolverCase = (name, solver) => () => {
    solutions[name] = solver({ ...system, rightHandSide: system.rightHandSide.slice() }, TOLERANCE);
};
const cases = {
    multigrid: createSolverCase("multigrid", (systemCopy, tolerance) =>
        runCoroutineSync(solvePoissonSystem(systemCopy, undefined, tolerance)),
    ),
    jacobi: createSolverCase("jacobi", solveByJacobi),
    bake: () => BakeFlowFieldAsync(river, createBakeOptions(512)),
    largeBake: () => BakeFlowFieldAsync(river, createBakeOptions(1024)),
};
const samples = { multigrid: [], jacobi: [], bake: [], largeBake: [] };
for (let round = -WARMUP_ROUND_COUNT; round < ROUND_COUNT; round++) {
    for (const [name, runWorkload] of Object.entries(cases)) {
        if (name === "jacobi" && (round < 0 || round % 3 !== 0)) continue;
        const elapsedMs = await measureCpuTime(runWorkload);
        if (round >= 0) samples[name].push(elapsedMs);
    }
}
const medianMs = Object.fromEntries(Object.entries(samples).map(([name, values]) => [name, computeMedian(values)]));
const residuals = Object.values(solutions).map(({ pressure }) => computeRelativeResidual(system, pressure));
const [bytesAt512, bytesAt1024] = [await measurePeakMemory(512), await measurePeakMemory(1024)];

const flow = await cases.bake();
const [position, velocity] = [new Vector3(0.3, 0.1, 0.7), new Vector3()];
const bytesPerQuery = measureAllocation(() => flow.velocityAtToRef(position, velocity), 1000);
const drifters = new FlowDrifters(flow);
drifters.addThinInstances(CreateBox("leaf", {}, scene), 2000);
for (let i = 0; i < 50; i++) drifters.addMesh(CreateBox("log", {}, scene));
const bytesPerFrame = measureAllocation(() => drifters.advance(0.016), 10);
const driftMs = (await measureCpuTime(() => Array.from({ length: 200 }, () => drifters.advance(0.016)))) / 200;

const formatRatio = (a, b, unit) => `${(a / b).toFixed(1)}× (${a.toFixed(0)} and ${b.toFixed(0)} ${unit})`;
const rows = [
    {
        workload: "Solve at 512²",
        baseline: "Jacobi-preconditioned conjugate gradient, to the same residual",
        target: "at least 20× faster",
        measured: `${formatRatio(medianMs.jacobi, medianMs.multigrid, `ms; ${solutions.jacobi.iterationCount} and ${solutions.multigrid.iterationCount} iterations`)}`,
        isTargetMet: medianMs.jacobi >= 20 * medianMs.multigrid && residuals.every((residual) => residual < 2 * TOLERANCE),
    },
    {
        workload: "Whole bake at 512², with a 100,000-triangle bed",
        baseline: "Its solve",
        target: "at most 3× the time",
        measured: formatRatio(medianMs.bake, medianMs.multigrid, "ms"),
        isTargetMet: medianMs.bake <= 3 * medianMs.multigrid,
    },
    {
        workload: "Bake at 1024²",
        baseline: "Bake at 512²",
        target: "at most 5.5× the time",
        measured: formatRatio(medianMs.largeBake, medianMs.bake, "ms"),
        isTargetMet: medianMs.largeBake <= 5.5 * medianMs.bake,
    },
    {
        workload: "Bake at 1024²",
        baseline: "Bake at 512²",
        target: "at most 4.5× the memory",
        measured: formatRatio(bytesAt1024 / 1e6, bytesAt512 / 1e6, "MB"),
        isTargetMet: bytesAt1024 <= 4.5 * bytesAt512,
    },
    {
        workload: "velocityAtToRef",
        baseline: "An empty loop",
        target: "no allocation",
        measured: `${bytesPerQuery.toFixed(0)} bytes a call`,
        isTargetMet: bytesPerQuery < 1,
    },
    {
        workload: "Drifting 2,000 thin instances and 50 meshes",
        baseline: "An empty loop",
        target: "no allocation",
        measured: `${bytesPerFrame.toFixed(0)} bytes a frame (${driftMs.toFixed(2)} ms)`,
        isTargetMet: bytesPerFrame < 1,
    },
];
console.log(JSON.stringify(rows));

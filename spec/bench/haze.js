import { CreatePlane, Matrix, Vector3 } from "@babylonjs/core";
import { createSeededRandom } from "../../lib/math/random.js";
import { HazePresets, HeatHazePostProcess } from "../../lib/index.js";
import { createBaseScene, createBaseVariant, createPlume } from "./baseScene.js";
import { addClassicHaze } from "./classicHaze.js";
import { createCostRatioRow, createSpeedupRow } from "./report.js";
import { compareStates, compareVariants } from "./timing.js";

/** The fraction of the view that a typical emitter covers. */
export const SMALL_COVERAGE = 0.08;
/** Four times the view's area, so that the emitter's soft edge lies outside the view. */
const FULL_COVERAGE = 4;

/** `minSpeedups` holds the target of each of the three rows. A row without one is only reported. */
const RENDER_CONFIGURATIONS = [
    { name: "canvas", minSpeedups: { overClassic: 10, overClassicWithDepth: 20, atFullCoverage: 2 } },
    { name: "canvas with MSAA", antialias: true, minSpeedups: { overClassic: 10, overClassicWithDepth: 12, atFullCoverage: 2 } },
    { name: "HDR pipeline", hdrSamples: 1, minSpeedups: { overClassic: 7, atFullCoverage: 1 } },
    { name: "HDR pipeline with MSAA", hdrSamples: 4, minSpeedups: { overClassic: 7, atFullCoverage: 1 } },
];

/** Throws if `haze` is in another mode, because its timing would then measure the wrong work. */
export function assertActiveMode(haze, expectedMode) {
    if (haze.activeMode !== expectedMode) throw new Error(`Expected activeMode "${expectedMode}", but it is "${haze.activeMode}".`);
}

/** Returns a variant with a `HeatHazePostProcess`, to which `addEmitters(masks, baseScene)` adds the emitters. */
export function createHazeVariant(sceneOptions, addEmitters, { expectedMode = "region", ...hazeOptions } = {}) {
    return async (engine) => {
        const baseScene = createBaseScene(engine, sceneOptions);
        const haze = new HeatHazePostProcess("haze", baseScene.camera, hazeOptions);
        await addEmitters(haze.masks, baseScene);
        await haze.whenReadyAsync();
        baseScene.scene.metadata = { assertWorkload: () => assertActiveMode(haze, expectedMode), haze };
        return baseScene.scene;
    };
}

export function addPlumeEmitter(masks, baseScene, coverage, emitterOptions) {
    masks.addMesh(createPlume(baseScene, coverage), emitterOptions);
}

/** Returns a haze variant with one plume, which covers the fraction `coverage` of the view. */
function createPlumeVariant(sceneOptions, coverage, { emitterOptions, maskScale, ...hazeOptions } = {}) {
    const addEmitters = (masks, baseScene) => {
        if (maskScale) masks.scale = maskScale;
        addPlumeEmitter(masks, baseScene, coverage, emitterOptions);
    };
    return createHazeVariant(sceneOptions, addEmitters, hazeOptions);
}

export function createClassicVariant(sceneOptions, coverage, { hasDepthTest = false } = {}) {
    return (engine) => {
        const baseScene = createBaseScene(engine, sceneOptions);
        addClassicHaze(baseScene, [createPlume(baseScene, coverage)], { hasDepthTest, samples: sceneOptions.antialias ? 4 : 1 });
        return baseScene.scene;
    };
}

/** Compares the haze with the classic haze in each of `RENDER_CONFIGURATIONS`. */
export async function runHazeSuite(context) {
    const rows = [];
    for (const { name, antialias, hdrSamples, minSpeedups } of RENDER_CONFIGURATIONS) {
        // A `DepthRenderer` redraws the scene, so a GPU gets a game's triangle count. A software rasterizer gets low-polygon meshes.
        const sceneOptions = { antialias, hdrSamples, segments: context.isHardware ? 16 : 4 };
        const runOptions = { ...context.canvasSize, antialias, roundMultiplier: context.isHardware ? 1 : 3 };
        const timings = await compareVariants(context, runOptions, {
            base: createBaseVariant(sceneOptions),
            small: createPlumeVariant(sceneOptions, SMALL_COVERAGE),
            full: createPlumeVariant(sceneOptions, FULL_COVERAGE),
            classic: createClassicVariant(sceneOptions, SMALL_COVERAGE),
            classicWithDepth: createClassicVariant(sceneOptions, SMALL_COVERAGE, { hasDepthTest: true }),
            fullClassicWithDepth: createClassicVariant(sceneOptions, FULL_COVERAGE, { hasDepthTest: true }),
        });
        const addRow = (coverageLabel, baselineLabel, timing, baselineTiming, minSpeedup) => {
            const workload = `Haze on ${coverageLabel}: ${name}`;
            rows.push(createSpeedupRow(workload, baselineLabel, timing.addedGpuMs, baselineTiming.addedGpuMs, minSpeedup));
        };
        addRow("8%", "Classic recipe", timings.small, timings.classic, minSpeedups.overClassic);
        addRow("8%", "Classic + DepthRenderer", timings.small, timings.classicWithDepth, minSpeedups.overClassicWithDepth);
        addRow("100%", "Classic + DepthRenderer", timings.full, timings.fullClassicWithDepth, minSpeedups.atFullCoverage);
    }
    return rows;
}

/** Measures cost against covered area in both modes. The `"auto"` mode assumes that the region mode is cheaper at every coverage. */
export async function runCoverageSuite(context) {
    const coverages = [0.01, 0.08, 0.25, 0.5, 1];
    const regionOptions = { emitterOptions: { softness: 0 } };
    const fullscreenOptions = { ...regionOptions, mode: "fullscreen", expectedMode: "fullscreen" };

    const variants = { base: createBaseVariant({}), classic: createClassicVariant({}, SMALL_COVERAGE) };
    for (const coverage of coverages) {
        variants[`region ${coverage}`] = createPlumeVariant({}, coverage, regionOptions);
        variants[`fullscreen ${coverage}`] = createPlumeVariant({}, coverage, fullscreenOptions);
    }
    const timings = await compareVariants(context, context.canvasSize, variants);
    const rows = [];
    for (const mode of ["region", "fullscreen"]) {
        for (const coverage of coverages) {
            const { addedGpuMs } = timings[`${mode} ${coverage}`];
            rows.push(
                createSpeedupRow(`Haze on ${100 * coverage}%, ${mode} mode`, "Classic recipe", addedGpuMs, timings.classic.addedGpuMs),
            );
        }
    }

    const hdrSceneOptions = { hdrSamples: 1 };
    const { region, fullscreen } = await compareVariants(context, context.canvasSize, {
        base: createBaseVariant(hdrSceneOptions),
        region: createPlumeVariant(hdrSceneOptions, 1, regionOptions),
        fullscreen: createPlumeVariant(hdrSceneOptions, 1, fullscreenOptions),
    });
    rows.push(createCostRatioRow("Haze on 100%, region mode, HDR pipeline", "Full-screen mode", region.addedGpuMs, fullscreen.addedGpuMs));
    return rows;
}

/** Measures the cost of each appearance setting, and checks that separate emitters cost by their area, not by their bounding rectangle. */
export async function runAppearanceSuite(context) {
    // On a software rasterizer, the timing noise of 300 meshes exceeds the cost of a small emitter.
    const sceneOptions = context.isHardware ? {} : { meshCount: 10 };
    const runOptions = { ...context.canvasSize, roundMultiplier: context.isHardware ? 1 : 5 };
    const createCornerVariant = (ndcCoordinates) =>
        createHazeVariant(sceneOptions, (masks, baseScene) => {
            for (const coordinate of ndcCoordinates) masks.addMesh(createPlume(baseScene, 0.02, coordinate, coordinate));
        });
    const appearanceVariants = {
        "Mask scale 1/2": createPlumeVariant(sceneOptions, SMALL_COVERAGE, { maskScale: 0.5 }),
        "Mask scale 1": createPlumeVariant(sceneOptions, SMALL_COVERAGE, { maskScale: 1 }),
        "Campfire preset": createPlumeVariant(sceneOptions, SMALL_COVERAGE, { emitterOptions: HazePresets.campfire }),
        Blur: createPlumeVariant(sceneOptions, SMALL_COVERAGE, { emitterOptions: { blur: 0.003 } }),
        "Chromatic fringe": createPlumeVariant(sceneOptions, SMALL_COVERAGE, { chromaticFringe: 0.3 }),
    };
    const timings = await compareVariants(context, runOptions, {
        base: createBaseVariant(sceneOptions),
        defaultHaze: createPlumeVariant(sceneOptions, SMALL_COVERAGE),
        oneCorner: createCornerVariant([-0.8]),
        twoCorners: createCornerVariant([-0.8, 0.8]),
        ...appearanceVariants,
    });
    return [
        createCostRatioRow("Two small fires in opposite corners", "One", timings.twoCorners.addedGpuMs, timings.oneCorner.addedGpuMs, 2.5),
        ...Object.keys(appearanceVariants).map((name) =>
            createCostRatioRow(`${name}, on 8%`, "Default haze", timings[name].addedGpuMs, timings.defaultHaze.addedGpuMs),
        ),
    ];
}

/** Compares the haze with the classic haze at other resolutions and mesh counts. */
export async function runResolutionSuite(context) {
    const rows = [];
    for (const { meshCount, ...canvasSize } of [
        { width: 1280, height: 720, meshCount: 10 },
        { width: 2560, height: 1440, meshCount: 3000 },
        { width: 3840, height: 2160, meshCount: 300 },
    ]) {
        const { haze, classic } = await compareVariants(context, canvasSize, {
            base: createBaseVariant({ meshCount }),
            haze: createPlumeVariant({ meshCount }, SMALL_COVERAGE),
            classic: createClassicVariant({ meshCount }, SMALL_COVERAGE),
        });
        const workload = `Haze on 8%: ${canvasSize.height}p, ${meshCount} meshes`;
        rows.push(createSpeedupRow(workload, "Classic recipe", haze.addedGpuMs, classic.addedGpuMs));
    }
    return rows;
}

/** Returns `count` seeded random positions on a plane at `z`. They are in view at the default `z`, and behind the camera if it is negative. */
function generatePositions(count, z = 15) {
    const random = createSeededRandom(5);
    return Array.from({ length: count }, () => new Vector3(16 * random() - 8, 8 * random() - 1, z));
}

const createQuads = ({ scene }, positions) =>
    positions.map((position) => Object.assign(CreatePlane("quad", { size: 0.3 }, scene), { position }));

/** Adds shockwaves that are halfway through a very long lifetime, so that their size is constant during the measurement. */
export function addShockwaves(masks, count) {
    const duration = 1e5;
    for (const position of generatePositions(count)) {
        const shockwave = masks.addShockwave(position, { radius: 0.2, duration });
        shockwave.startTime -= duration / 2;
    }
}

export function addThinInstanceEmitters(masks, baseScene, count) {
    const [mesh] = createQuads(baseScene, [Vector3.Zero()]);
    const matrices = generatePositions(count).flatMap(({ x, y, z }) => [...Matrix.Translation(x, y, z).m]);
    mesh.thinInstanceSetBuffer("matrix", Float32Array.from(matrices));
    masks.addMesh(mesh);
}

function addMeshEmitters(masks, baseScene, positions) {
    for (const mesh of createQuads(baseScene, positions)) masks.addMesh(mesh);
}

/** Times 1,000 emitters behind the camera. Their meshes are in the scene in both states, which excludes Babylon's cost for them. */
function compareIdleStates(context, runOptions) {
    const addEmitters = (masks, baseScene) => addMeshEmitters(masks, baseScene, generatePositions(1000, -15));
    return compareStates(context, runOptions, createHazeVariant({}, addEmitters, { expectedMode: "idle" }), {
        disabled: (scene) => (scene.metadata.haze.enabled = false),
        enabled: (scene) => (scene.metadata.haze.enabled = true),
    });
}

/** Measures the CPU time of many emitters. The canvas is small, so that the CPU never waits for the GPU. */
export async function runEmitterCountSuite(context) {
    const runOptions = { width: 320, height: 180, roundMultiplier: 4 };
    const sceneOptions = { meshCount: 10 };
    const { classic, shockwaves, thinInstances, meshes, manyShockwaves, manyThinInstances } = await compareVariants(context, runOptions, {
        base: createBaseVariant(sceneOptions),
        classic(engine) {
            const baseScene = createBaseScene(engine, sceneOptions);
            addClassicHaze(baseScene, createQuads(baseScene, generatePositions(1000)));
            return baseScene.scene;
        },
        shockwaves: createHazeVariant(sceneOptions, (masks) => addShockwaves(masks, 1000)),
        thinInstances: createHazeVariant(sceneOptions, (masks, baseScene) => addThinInstanceEmitters(masks, baseScene, 1000)),
        meshes: createHazeVariant(sceneOptions, (masks, baseScene) => addMeshEmitters(masks, baseScene, generatePositions(1000))),
        manyShockwaves: createHazeVariant(sceneOptions, (masks) => addShockwaves(masks, 10000)),
        manyThinInstances: createHazeVariant(sceneOptions, (masks, baseScene) => addThinInstanceEmitters(masks, baseScene, 10000)),
    });
    const { disabled, enabled } = await compareIdleStates(context, { ...runOptions, roundMultiplier: 10 });
    const idleFrameMs = disabled.frameCpuMs + enabled.addedCpuMs;
    const classicLabel = "One mesh each in a render target";
    return [
        createCostRatioRow("1,000 emitters off screen: CPU frame", "The haze switched off", idleFrameMs, disabled.frameCpuMs, 1.02),
        createSpeedupRow("1,000 shockwaves: CPU", classicLabel, shockwaves.addedCpuMs, classic.addedCpuMs, 10),
        createSpeedupRow("1,000 thin instances: CPU", classicLabel, thinInstances.addedCpuMs, classic.addedCpuMs, 10),
        createSpeedupRow("1,000 separate meshes: CPU", classicLabel, meshes.addedCpuMs, classic.addedCpuMs),
        createCostRatioRow("10,000 shockwaves: CPU", "1,000", manyShockwaves.addedCpuMs, shockwaves.addedCpuMs, 10),
        createCostRatioRow("10,000 thin instances: CPU", "1,000", manyThinInstances.addedCpuMs, thinInstances.addedCpuMs, 10),
    ];
}

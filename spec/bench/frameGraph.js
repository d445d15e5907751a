import { Constants, FrameGraph, FrameGraphClearTextureTask, FrameGraphCopyToBackbufferColorTask } from "@babylonjs/core";
import { FrameGraphObjectRendererTask } from "@babylonjs/core";
import { FrameGraphHeatHazeTask } from "../../lib/index.js";
import { createBaseScene, createBaseVariant, createPlume } from "./baseScene.js";
import { assertActiveMode, createClassicVariant, SMALL_COVERAGE } from "./haze.js";
import { createCostRatioRow, createSpeedupRow } from "./report.js";
import { compareVariants } from "./timing.js";

/** An X coordinate in NDC that is far outside the view. */
const OFF_SCREEN_X = 9;

/**
 * Returns a variant that renders the base scene through a frame graph, which clears, draws and copies to the canvas. `hazeMode` adds a haze
 * task, with its plume in view ("region") or off screen ("idle").
 */
function createFrameGraphVariant(samples, hazeMode) {
    return async (engine) => {
        const baseScene = createBaseScene(engine);
        const { scene, camera } = baseScene;
        const graph = new FrameGraph(scene);
        const addTask = (task, inputs) => {
            graph.addTask(Object.assign(task, inputs));
            return task;
        };
        const createTarget = (format) =>
            graph.textureManager.createRenderTargetTexture("frame", {
                size: { width: 100, height: 100 },
                sizeIsPercentage: true,
                options: { formats: [format], samples },
            });
        const targetTexture = createTarget(Constants.TEXTUREFORMAT_RGBA);
        const depthTexture = createTarget(Constants.TEXTUREFORMAT_DEPTH24_STENCIL8);
        addTask(new FrameGraphClearTextureTask("clear", graph), { targetTexture, depthTexture, clearDepth: true });
        const objectList = { meshes: null, particleSystems: null };
        let lastTask = addTask(new FrameGraphObjectRendererTask("scene", graph, scene), {
            targetTexture,
            depthTexture,
            camera,
            objectList,
        });
        if (hazeMode) {
            const haze = addTask(new FrameGraphHeatHazeTask("haze", graph), {
                sourceTexture: lastTask.outputTexture,
                depthTexture,
                camera,
            });
            haze.masks.addMesh(createPlume(baseScene, SMALL_COVERAGE, hazeMode === "idle" ? OFF_SCREEN_X : 0));
            scene.metadata = { assertWorkload: () => assertActiveMode(haze, hazeMode) };
            lastTask = haze;
        }
        addTask(new FrameGraphCopyToBackbufferColorTask("present", graph), { sourceTexture: lastTask.outputTexture });
        scene.frameGraph = graph;
        await graph.buildAsync();
        return scene;
    };
}

/** Measures the time that the haze task adds to a frame graph, against the time that the classic haze adds to a camera's frame. */
export async function runFrameGraphSuite(context) {
    const rows = [];
    for (const samples of [1, 4]) {
        const graphTimings = await compareVariants(context, context.canvasSize, {
            base: createFrameGraphVariant(samples),
            haze: createFrameGraphVariant(samples, "region"),
            idleHaze: createFrameGraphVariant(samples, "idle"),
        });
        const sceneOptions = { antialias: samples > 1 };
        const canvasOptions = { ...context.canvasSize, ...sceneOptions };
        const cameraTimings = await compareVariants(context, canvasOptions, {
            base: createBaseVariant(sceneOptions),
            classic: createClassicVariant(sceneOptions, SMALL_COVERAGE),
            classicWithDepth: createClassicVariant(sceneOptions, SMALL_COVERAGE, { hasDepthTest: true }),
        });
        const name = samples > 1 ? "frame graph with MSAA" : "frame graph";
        const baseMs = graphTimings.base.frameGpuMs;
        const hazeMs = graphTimings.haze.addedGpuMs;
        rows.push(
            createCostRatioRow(`Haze on 8%: ${name}, whole frame`, "The graph without it", baseMs + hazeMs, baseMs),
            createCostRatioRow(
                `Idle haze: ${name}, whole frame`,
                "The graph without it",
                baseMs + graphTimings.idleHaze.addedGpuMs,
                baseMs,
            ),
            createSpeedupRow(`Haze on 8%: ${name}`, "Classic recipe", hazeMs, cameraTimings.classic.addedGpuMs),
            createSpeedupRow(`Haze on 8%: ${name}`, "Classic + DepthRenderer", hazeMs, cameraTimings.classicWithDepth.addedGpuMs),
        );
    }
    return rows;
}

import { Logger } from "@babylonjs/core";
import { runFootprintSuite } from "./footprint.js";
import { runFrameGraphSuite } from "./frameGraph.js";
import { runAppearanceSuite, runCoverageSuite, runEmitterCountSuite, runHazeSuite, runResolutionSuite } from "./haze.js";
import { runNodeBlockSuite } from "./nodeBlocks.js";
import { printSuite } from "./report.js";
import { runPluginSuite, runWaterSuite } from "./water.js";

Logger.LogLevels = Logger.WarningLogLevel | Logger.ErrorLogLevel;

/**
 * @typedef {object} BenchmarkContext What an entry point passes to each suite.
 * @property {Function} createEngine Takes `{ width, height, antialias }`, and resolves with a new engine.
 * @property {boolean} isHardware False on a software rasterizer.
 * @property {Function} measureFrames `measureByWallClock` or `measureByTimestamps`.
 * @property {{ width: number, height: number }} canvasSize The default size, in pixels.
 * @property {number} warmUpRoundCount The number of initial rounds whose timings are discarded.
 * @property {number} roundCount The number of measured rounds. A round renders one frame of each variant.
 */

/** The suites, by their name on the command line. Each takes a `BenchmarkContext`, and resolves with result rows. */
const SUITES = {
    footprint: runFootprintSuite,
    haze: runHazeSuite,
    frameGraph: runFrameGraphSuite,
    water: runWaterSuite,
    plugin: runPluginSuite,
    blocks: runNodeBlockSuite,
    emitters: runEmitterCountSuite,
    looks: runAppearanceSuite,
    area: runCoverageSuite,
    sizes: runResolutionSuite,
};

/** Runs the suites in `suiteNames`, or all of them if it is empty, and prints a table for each. */
export async function runSuites(context, suiteNames) {
    for (const name of suiteNames.length > 0 ? suiteNames : Object.keys(SUITES)) {
        if (!SUITES[name]) throw new Error(`Unknown suite "${name}". Expected one of: ${Object.keys(SUITES).join(", ")}.`);
        printSuite(name, await SUITES[name](context));
    }
}

// Measures the bytes that the library's functions allocate per frame once V8 has optimized them, with the sampling heap profiler. The
// total for the frame, which includes what Babylon and the browser allocate for the library's draw calls, is reported separately.
import { readFileSync } from "node:fs";

const WARM_UP_FRAME_COUNT = 1500;
const PROFILED_FRAME_COUNT = 500;
/** With `BENCH_DETAIL` set, each library function that allocates more than this per frame is printed. */
const DETAIL_THRESHOLD_BYTES = 8;

/** Returns, for each line of the bundle, whether it comes from lib/. esbuild starts each module with a comment that holds its path. */
function findLibraryLines(bundlePath) {
    let isInLibrary = false;
    return readFileSync(bundlePath, "utf8")
        .split("\n")
        .map((line) => {
            const isModuleHeader = /^ {2}\/\/ \S+\.[jt]s$/.test(line);
            if (isModuleHeader) isInLibrary = line.startsWith("  // lib/");
            return isInLibrary;
        });
}

/** Sums the allocations in a sampling profile's call tree, in bytes per frame. */
function sumAllocations(profile, libraryLines) {
    let libraryBytes = 0;
    let totalBytes = 0;
    const visitNode = ({ callFrame, selfSize, children }) => {
        const bytesPerFrame = selfSize / PROFILED_FRAME_COUNT;
        totalBytes += bytesPerFrame;
        if (callFrame.url.endsWith("bench.js") && libraryLines[callFrame.lineNumber]) {
            libraryBytes += bytesPerFrame;
            if (process.env.BENCH_DETAIL && bytesPerFrame > DETAIL_THRESHOLD_BYTES) {
                console.log(callFrame.functionName, Math.round(bytesPerFrame));
            }
        }
        children.forEach(visitNode);
    };
    visitNode(profile.head);
    return { libraryBytes, totalBytes };
}

/** `page` must have loaded the bundle of browserEntry.js, from `bundlePath`. */
export async function runAllocationSuite(page, bundlePath, backend) {
    const libraryLines = findLibraryLines(bundlePath);
    const cdpSession = await page.context().newCDPSession(page);
    const renderFrames = (frameCount) => page.evaluate((frameCount) => globalThis.renderAllocationScene(frameCount), frameCount);
    const rows = [];
    for (const sceneName of await page.evaluate(() => Object.keys(globalThis.allocationScenes))) {
        await page.evaluate(([backend, sceneName]) => globalThis.loadAllocationScene(backend, sceneName), [backend, sceneName]);
        await renderFrames(WARM_UP_FRAME_COUNT);
        await cdpSession.send("HeapProfiler.startSampling", {
            samplingInterval: 64,
            includeObjectsCollectedByMajorGC: true,
            includeObjectsCollectedByMinorGC: true,
        });
        await renderFrames(PROFILED_FRAME_COUNT);
        const { profile } = await cdpSession.send("HeapProfiler.stopSampling");

        const { libraryBytes, totalBytes } = sumAllocations(profile, libraryLines);
        rows.push({
            workload: `${sceneName}: bytes per frame`,
            baseline: "The whole frame",
            measured: `${Math.round(libraryBytes)} of ${Math.round(totalBytes)}`,
        });
    }
    return rows;
}

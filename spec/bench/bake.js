// Measures the bake's time and memory, and the allocations of advection. To run only this benchmark: node spec/bench/bake.js
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { bundleBenchmark } from "./bundle.js";

const resolvePath = (relativePath) => fileURLToPath(new URL(relativePath, import.meta.url));

/** Returns the rows that report.js describes. They are measured in a child process, which can force garbage collection. */
export async function benchmarkBake() {
    const outfile = resolvePath("../../.cache/bakeCases.mjs");
    await bundleBenchmark(resolvePath("bakeCases.js"), outfile, { platform: "node", format: "esm" });
    const { stdout } = await promisify(execFile)(process.execPath, ["--expose-gc", outfile]);
    return JSON.parse(stdout);
}

if (process.argv[1] === resolvePath("bake.js")) console.table(await benchmarkBake());

// npm run bench -- [SUITE...] [--backend webgl2|webgpu] [--hardware] [--dawn] [--bundle]
//
// By default every suite runs in Chromium on SwiftShader, on both back ends. --hardware lets Chromium use the machine's GPU. --dawn uses
// the GPU from Node, with no browser. --bundle only writes that Node program, to .cache/bench.mjs, for a host that has nothing but Node
// and the webgpu package.
import { execFileSync } from "node:child_process";
import { parseArgs } from "node:util";
import { launchBrowser } from "../../scripts/browser.js";
import { startStaticServer } from "../../scripts/staticServer.js";
import { runAllocationSuite } from "./allocation.js";
import { benchmarkBake } from "./bake.js";
import { bundleBenchmark } from "./bundle.js";
import { printSuite } from "./report.js";

const BROWSER_BUNDLE = ".cache/bench.js";
const DAWN_BUNDLE = ".cache/bench.mjs";

const booleanOption = { type: "boolean", default: false };
const { values: options, positionals: requestedSuites } = parseArgs({
    allowPositionals: true,
    options: {
        backend: { type: "string", multiple: true, default: ["webgl2", "webgpu"] },
        hardware: booleanOption,
        dawn: booleanOption,
        bundle: booleanOption,
    },
});

const runsAllSuites = requestedSuites.length === 0;
const isSuiteSelected = (name) => runsAllSuites || requestedSuites.includes(name);
// This process drives "allocation" and "bake". The other suites run in the engine's page or process.
const engineSuites = requestedSuites.filter((name) => name !== "allocation" && name !== "bake");

async function runOnDawn() {
    await bundleBenchmark("spec/bench/dawnEntry.js", DAWN_BUNDLE, { format: "esm", platform: "node", external: ["webgpu"] });
    if (options.dawn) execFileSync(process.execPath, [DAWN_BUNDLE, ...engineSuites], { stdio: "inherit" });
}

async function runInBrowser() {
    await bundleBenchmark("spec/bench/browserEntry.js", BROWSER_BUNDLE);
    using server = await startStaticServer(process.cwd());
    await using browser = await launchBrowser({ software: !options.hardware, args: ["--enable-webgpu-developer-features"] });
    for (const backend of options.backend) {
        console.log(`\n## ${backend} in Chromium ${browser.version()}, on ${options.hardware ? "this machine's GPU" : "SwiftShader"}`);
        await using page = await browser.newPage();
        page.on("console", (message) => {
            const isDriverPerformanceWarning = message.text().includes("Performance, GL_");
            if (!isDriverPerformanceWarning) console.log(message.text());
        });
        await page.goto(`${server.origin}/blank`);
        await page.addScriptTag({ url: `/${BROWSER_BUNDLE}` });
        if (runsAllSuites || engineSuites.length > 0) {
            const settings = { backend, isHardware: options.hardware, suiteNames: engineSuites };
            await page.evaluate((settings) => globalThis.runBenchmark(settings), settings);
        }
        if (isSuiteSelected("allocation")) printSuite("allocation", await runAllocationSuite(page, BROWSER_BUNDLE, backend));
    }
}

if (isSuiteSelected("bake") && !options.bundle) printSuite("bake", await benchmarkBake());
if (options.dawn || options.bundle) await runOnDawn();
else if (isSuiteSelected("allocation") || engineSuites.length > 0) await runInBrowser();

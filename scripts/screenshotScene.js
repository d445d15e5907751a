// Writes screenshots of a playground scene to .cache/shots/.
//
//   node scripts/screenshotScene.js SCENE [--backend webgpu] [--size 960x540] [--time 2 --time 2.1] [--out FILE_PREFIX]
//                                         [--run "demo.scene.activeCamera.alpha += 1"]
import { parseArgs } from "node:util";
import { captureScreenshots } from "./captureScreenshots.js";

const { values: options, positionals } = parseArgs({
    allowPositionals: true,
    options: {
        backend: { type: "string", default: "webgl2" },
        size: { type: "string", default: "960x540" },
        time: { type: "string", multiple: true, default: ["2"] },
        run: { type: "string", default: "" },
        out: { type: "string" },
    },
});
const [sceneName] = positionals;
const filePrefix = options.out ?? `${sceneName}-${options.backend}`;
const timesByFile = Object.fromEntries(options.time.map((time) => [`.cache/shots/${filePrefix}-${time}.png`, Number(time)]));
await captureScreenshots(sceneName, timesByFile, { backend: options.backend, size: options.size, setupCode: options.run });

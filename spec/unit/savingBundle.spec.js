import { execFileSync } from "node:child_process";
import { build } from "esbuild";
import { esbuildShaderPlugin } from "../../scripts/shaderModule.js";

const APP = `
import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { Parse } from "@babylonjs/core/Loading/Plugins/babylonFileParser.function.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { SceneSerializer } from "@babylonjs/core/Misc/sceneSerializer.js";
import { Scene } from "@babylonjs/core/scene.js";
import { HeatHazePostProcess } from "./lib/index.ts";

Logger.LogLevels = Logger.NoneLogLevel;
const scene = new Scene(new NullEngine());
new HeatHazePostProcess("haze", new FreeCamera("camera", Vector3.Zero(), scene), { intensity: 2 }).masks.addGroundHeat({ height: 7 });
const saved = SceneSerializer.Serialize(scene);
Logger.Error = (error) => process.stdout.write(JSON.stringify({ saved, error }), () => process.exit());
Parse(saved, scene);`;

test("a haze-only bundle saves without registration, contains no loader or water, and names the function that loading requires", async () => {
    const options = {
        bundle: true,
        plugins: [esbuildShaderPlugin],
        minify: true,
        platform: "node",
        target: "es2022",
        write: false,
        metafile: true,
        logLevel: "error",
    };
    const { outputFiles, metafile } = await build({ ...options, stdin: { contents: APP, resolveDir: "." } });
    const inputs = Object.entries(Object.values(metafile.outputs)[0].inputs).filter(([, { bytesInOutput }]) => bytesInOutput);
    expect(inputs.map(([path]) => path).filter((path) => /^lib\/(serialization|water|river|flow)\/|fflate|pbrMaterial/.test(path))).toEqual(
        [],
    );

    const { saved, error } = JSON.parse(execFileSync(process.execPath, { input: outputFiles[0].text }));
    expect([saved.postProcesses[0].settings.intensity, saved.distortion.masks[0].emitters[0].settings.height]).toEqual([2, 7]);
    expect(error).toMatch(/RegisterDistortionLoader\(\)/);
});

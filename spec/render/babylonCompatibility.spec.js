/* global buildNodeMaterial, exerciseAllFeatures */
// The table of private members, against every Babylon release in the suite and against releases that have renamed a member.
import { globSync, readFileSync } from "node:fs";
import * as table from "../../lib/babylon/privateMembers.js";
import { useNodeMaterialPage } from "../support/nodeMaterialPage.js";
import { BACKENDS } from "../support/page.js";

const RELEASE_BUNDLES = {
    oldest: "node_modules/babylonjs-oldest/babylon.js",
    newest: "node_modules/babylonjs-newest/babylon.js",
    installed: process.env.BABYLON_BUNDLE,
};
const CHECKED_ROWS = Object.values(table).filter((row) => Array.isArray(row) && row !== table.UNCHECKED_MEMBERS);
const ALL_MEMBERS = [...CHECKED_ROWS.flat(), ...table.UNCHECKED_MEMBERS];

test("the table lists exactly the private members that lib/babylon uses, each once", () => {
    const paths = globSync("lib/babylon/*.ts").filter((path) => !path.endsWith("privateMembers.ts"));
    const memberPattern = /(?<=\.|\["|^\s+(?:readonly |protected override |override )?|\{ )_[a-zA-Z]\w*/gm;
    const usedMembers = new Set(paths.flatMap((path) => readFileSync(path, "utf8").match(memberPattern) ?? []));
    expect(ALL_MEMBERS.toSorted()).toEqual([...usedMembers].sort());
});

test.each(Object.keys(RELEASE_BUNDLES))("the %s Babylon has every member of the table", (release) => {
    const identifiers = new Set(readFileSync(RELEASE_BUNDLES[release], "utf8").match(/\b_\w+/g));
    expect(ALL_MEMBERS.filter((name) => !identifiers.has(name))).toEqual([]);
});

/** Defines `exerciseAllFeatures` in the page. */
function defineExercise() {
    /** Uses each feature in one scene, and returns whether it changed the image, or whether its data was loaded again. */
    window.exerciseAllFeatures = async (backend) => {
        const library = BABYLONDISTORTION;
        const testScene = await testHarness.createEffectScene({ backend, width: 96, height: 72 });
        const { scene, camera, engine, backdrop } = testScene;
        const results = {};
        const measureChange = async (name, setEnabled, ...effects) => {
            const enabledImage = await testScene.captureWhenReady(...effects);
            setEnabled(false);
            results[name] = testHarness.diffImages(enabledImage, await testScene.captureWhenReady(), { tolerance: 8 }).count > 20;
        };

        const glass = testHarness.createPlane(scene, { width: 2, height: 2, position: [-2, -2, 0], emissive: [0, 1, 0] });
        glass.material.alpha = 0.6;
        for (const name of ["haze", "water level", "water material"]) {
            const { postProcess, setDistortionEnabled, setEnabled } = testScene.addEffect(name);
            await measureChange(name, setDistortionEnabled, ...(postProcess ? [postProcess] : []));
            setEnabled(false);
        }
        scene.getMaterialByName("water").clone("clone").dispose();

        const haze = new library.HeatHazePostProcess("emitters", camera, { mode: "fullscreen" });
        for (const kind of ["skinned and morphing", "thin instances", "GPU particles"]) {
            const emitter = testHarness.EMITTER_FACTORIES[kind]({ ...testScene, masks: haze.masks });
            await measureChange(kind, (enabled) => (emitter.enabled = enabled), haze);
        }
        haze.dispose();

        const flow = library.CreateFlowField(scene, () => [1, 0], { size: 2 });
        const plugin = new library.FlowmapPlugin(backdrop.material, { flow });
        await measureChange("plugin", (enabled) => (plugin.enabled = enabled));

        const panel = testHarness.createPlane(scene, { width: 3, height: 3, position: [2, 1, -2] });
        const block = Object.assign(new library.FlowTextureBlock("flow"), {
            flow,
            texture: testHarness.createNoiseTexture(scene, { cells: 8 }),
        });
        panel.material = await buildNodeMaterial(scene, { color: block.rgb });
        await measureChange("block", () => (block.speed = 3));

        library.RegisterDistortionLoader();
        const savedScene = JSON.stringify(BABYLON.SceneSerializer.Serialize(scene));
        const loadedScene = await BABYLON.LoadSceneAsync(`data:${savedScene}`, new BABYLON.NullEngine(), { pluginExtension: ".babylon" });
        results.saving =
            loadedScene.getPostProcessByName("haze")?.masks.emitters.length === 1 &&
            loadedScene.getMaterialByName("water").clarity === 30 &&
            loadedScene.getMaterialByName("graph").getBlockByName("flow").speed === 3;
        loadedScene.getEngine().dispose();

        for (const postProcess of [...scene.postProcesses]) postProcess.dispose();
        const task = await testHarness.buildFrameGraph(testScene, ({ graph, appendTask }) =>
            appendTask(new library.FrameGraphFlowmapWaterTask("task", graph, { flow, level: -2 })),
        );
        await measureChange("task", () => (task.disabled = true), task);
        results.scene = testHarness.countPixels(testScene.captureFrame(), ([red]) => red > 200) > 10 && !engine.isDisposed;
        return results;
    };
}

const listFailures = (results) => Object.keys(results).filter((name) => !results[name]);

describe.each(["oldest", "newest"])("the %s Babylon", (release) => {
    const runInPage = useNodeMaterialPage({ scripts: [RELEASE_BUNDLES[release], ".cache/library.js"] });
    beforeAll(() => runInPage(defineExercise));

    test.each(BACKENDS)("runs every feature on %s, with no warning", async (backend) => {
        const results = await runInPage((backend) => exerciseAllFeatures(backend), backend);
        expect([Object.keys(results).length, listFailures(results)]).toEqual([11, []]);
    });
});

describe("a Babylon release that has renamed", () => {
    const runInPage = useNodeMaterialPage();
    beforeAll(() => runInPage(defineExercise));

    const EMITTERS = ["skinned and morphing", "thin instances", "GPU particles"];
    const SCREEN_FEATURES = ["haze", "water level", "water material", ...EMITTERS];
    const CASES = [
        [
            ["_endCurrentRenderPass", "_addPlugin", "_declareOutput", "_addComponent"],
            "webgpu",
            [...SCREEN_FEATURES, "plugin", "block", "saving", "task"],
        ],
        [["_gl", "_buildBlock", "_Parse"], "webgl2", [...SCREEN_FEATURES, "block", "saving", "task"]],
        [["_postProcesses", "_clonePlugins", "_ParsePlugins"], "webgl2", ["haze", "water level", ...EMITTERS, "task"]],
        [["_thinInstanceDataStorage", "_targetIndex", "_getInstanceDataStorage"], "webgl2", ["thin instances", "GPU particles"]],
    ];
    test.each(CASES)(
        "%j logs one warning for each on %s, and renders the scene without only the features that use them",
        async (names, backend, disabledFeatures) => {
            const results = await runInPage(
                async ({ names, backend, bundlePath }) => {
                    const readScript = async (path) => (await fetch(`/${path}`)).text();
                    const pattern = new RegExp(`\\b(${names.join("|")})\\b`, "g");
                    (0, eval)((await readScript(bundlePath)).replace(pattern, "$1Renamed"));
                    (0, eval)(`${await readScript(".cache/library.js")}; globalThis.BABYLONDISTORTION = BABYLONDISTORTION;`);
                    return exerciseAllFeatures(backend);
                },
                { names, backend, bundlePath: RELEASE_BUNDLES.newest },
                { expectLogs: names.map((name) => new RegExp(`this Babylon release has no ${name},`)) },
            );
            expect(listFailures(results)).toEqual(disabledFeatures);
        },
    );
});

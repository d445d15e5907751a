/* global buildNodeMaterial, playground */
import { buildSync } from "esbuild";
import { useNodeMaterialPage } from "../support/nodeMaterialPage.js";

const BUNDLE = ".cache/nodeEditor.js";

// Bundles the playground's `openNodeEditor`, resolving Babylon and the library to the page's globals.
buildSync({
    entryPoints: ["playground/nodeEditor.ts"],
    bundle: true,
    globalName: "playground",
    external: ["@babylonjs/core", "babylon-distortion"],
    banner: { js: 'var require = (name) => (name === "babylon-distortion" ? BABYLONDISTORTION : BABYLON);' },
    tsconfigRaw: {},
    outfile: BUNDLE,
});

const run = useNodeMaterialPage({ scripts: [process.env.BABYLON_BUNDLE, ".cache/library.js", BUNDLE] });

test("the Node Material Editor displays and previews a graph, and adds each block and the flow-map frame from its node list", async () => {
    const result = await run(async () => {
        const { scene } = await testHarness.createTestScene({ backend: "webgl2" });
        const material = await buildNodeMaterial(scene, { color: new BABYLONDISTORTION.FlowUvBlock("first").weight });
        localStorage.setItem("Custom-Frame-List", JSON.stringify({ FlowMapCustom: "A custom frame" }));
        localStorage.setItem("FlowMapCustom", await (await fetch("/docs/flow-map-frame.json")).text());
        await playground.openNodeEditor(material);

        const waitUntil = async (predicate, timeoutMs = 30_000) => {
            const deadline = Date.now() + timeoutMs;
            while (!predicate()) {
                if (Date.now() > deadline) throw new Error(`Timed out after ${timeoutMs} ms waiting for: ${predicate}`);
                await new Promise((resolve) => setTimeout(resolve, 20));
            }
        };
        const isPreviewShown = () => BABYLON.EngineStore.LastCreatedScene.getMeshByName("preview")?.material?.getBlockByName?.("first");
        await waitUntil(isPreviewShown);
        for (const name of ["FlowUv", "FlowTexture", "HeatHaze", "SceneRefraction", "DistortionOutput", "FlowMap"]) {
            const listItem = [...document.querySelectorAll("#nmeNodeList [draggable]")].find((item) => item.textContent.trim() === name);
            const eventInit = { bubbles: true, dataTransfer: new DataTransfer(), clientX: 500, clientY: 200 };
            listItem.dispatchEvent(new DragEvent("dragstart", eventInit));
            document.querySelector("#graph-canvas").dispatchEvent(new DragEvent("drop", eventInit));
            await new Promise((resolve) => setTimeout(resolve));
        }
        await waitUntil(() => !material.buildIsInProgress);
        const libraryBlocks = material.attachedBlocks.filter((block) => block.getClassName() in BABYLONDISTORTION);
        const canvasText = document.querySelector("#graph-canvas").textContent;
        const result = {
            blockClassNames: libraryBlocks.map((block) => block.getClassName()).sort(),
            undisplayedBlockNames: libraryBlocks.map(({ name }) => name).filter((name) => !canvasText.includes(name)),
            isFrameConnected: material.getBlockByName("rgba").input.isConnected,
            isEmitter: material._fragmentOutputNodes.includes(material.getBlockByName("DistortionOutput")),
            editableProperties: BABYLON.GetEditableProperties(material.getBlockByName("FlowTexture")).map(
                ({ propertyName }) => propertyName,
            ),
        };
        for (const engine of BABYLON.EngineStore.Instances) engine.stopRenderLoop();
        return result;
    });
    expect(result).toEqual({
        blockClassNames: [
            "DistortionOutputBlock",
            "FlowTextureBlock",
            "FlowUvBlock",
            "FlowUvBlock",
            "HeatHazeBlock",
            "SceneRefractionBlock",
        ],
        undisplayedBlockNames: [],
        isFrameConnected: true,
        isEmitter: true,
        editableProperties: ["stillSpeed", "speed", "cycle"],
    });
});

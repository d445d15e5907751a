import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import "@babylonjs/core/Materials/colorCurves.js";
import { GetEditableProperties } from "@babylonjs/core/Decorators/nodeDecorator.js";
import * as Nodes from "@babylonjs/core/Materials/Node/index.js";
import * as Vectors from "@babylonjs/core/Maths/math.vector.js";
import { Color4 } from "@babylonjs/core/Maths/math.color.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { jest } from "@jest/globals";
import { build } from "esbuild";
import { esbuildShaderPlugin } from "../../scripts/shaderModule.js";
import { CreateFlowField } from "../../lib/index.js";
import * as library from "../../lib/index.js";
import { createNullScene } from "../support/unit.js";

const Blocks = Object.fromEntries(Object.entries(library).filter(([name]) => /Block|Frame$/.test(name)));

const { DistortionOutputBlock, FlowTextureBlock, FlowUvBlock, HeatHazeBlock, SceneRefractionBlock } = Blocks;
const { NodeMaterial } = Nodes;

async function waitForBuild(material) {
    while (material.buildIsInProgress) await new Promise((resolve) => setTimeout(resolve));
    return material;
}

/** Creates a graph of all five blocks, in which none of their inputs is connected to an `InputBlock`. */
async function createFullGraph() {
    const { scene } = createNullScene();
    const flow = CreateFlowField(scene, (u, v) => [u, -v], { size: 4, bounds: { minX: 0, minZ: 0, maxX: 2, maxZ: 3 } });
    const uvs = Object.assign(new FlowUvBlock(), { flow, speed: 2, cycle: 0.7 });
    const pattern = Object.assign(new FlowTextureBlock(), { flow, stillSpeed: 0.3 });
    const haze = Object.assign(new HeatHazeBlock(), { strength: 0.01, noiseSize: 2, churn: 3, wind: new Vectors.Vector3(1, 2, 3) });
    const [refraction, output] = [new SceneRefractionBlock(), new DistortionOutputBlock()];
    uvs.uvA.connectTo(pattern.uv);
    pattern.a.connectTo(haze.amount);
    haze.offset.connectTo(refraction.offset);
    haze.push.connectTo(output.push);
    refraction.thickness.connectTo(output.amount);
    const material = new NodeMaterial("all", scene);
    material.setToDefault();
    material.addOutputNode(output).build();
    return { scene, flow, material: await waitForBuild(material) };
}

/** Returns the settings and the connections of the library's blocks. */
function summarizeBlocks(material) {
    const names = ["FlowUv", "FlowTexture", "HeatHaze", "SceneRefraction", "DistortionOutput"];
    return names.map((name) => {
        const block = material.getBlockByName(name);
        const { speed, cycle, stillSpeed, strength, noiseSize, churn, wind, flow } = block;
        const connections = block.inputs.map(({ connectedPoint: source }) => source && `${source.ownerBlock.name}.${source.name}`);
        const field = flow && [flow.bounds, ...flow.data];
        return {
            type: block.getClassName(),
            speed,
            cycle,
            stillSpeed,
            strength,
            noiseSize,
            churn,
            wind: wind?.asArray(),
            field,
            connections,
        };
    });
}

const serializeToJson = (material) => JSON.parse(JSON.stringify(material.serialize()));

afterEach(() => jest.restoreAllMocks());

test("a saved graph loads into another engine, and its blocks still share one field", async () => {
    const { material } = await createFullGraph();
    const loaded = await waitForBuild(NodeMaterial.Parse(serializeToJson(material), createNullScene().scene));
    expect(summarizeBlocks(loaded)).toEqual(summarizeBlocks(material));
    expect(loaded.compiledShaders).toBe(material.compiledShaders);
    expect(loaded.getBlockByName("FlowUv").flow).toBe(loaded.getBlockByName("FlowTexture").flow);
});

test("a clone of a material or of a block shares the field, and has settings of its own", async () => {
    const { material, flow, scene } = await createFullGraph();
    const clone = await waitForBuild(material.clone("clone"));
    expect(summarizeBlocks(clone)).toEqual(summarizeBlocks(material));
    expect(clone.getBlockByName("FlowUv").flow).toBe(flow);
    const block = material.getBlockByName("FlowUv").clone(scene);
    expect([block.speed, block.cycle, block.inputs.length]).toEqual([2, 0.7, 6]);
    clone.getBlockByName("HeatHaze").wind.x = 9;
    expect(material.getBlockByName("HeatHaze").wind.x).toBe(1);
});

test("the editor gets the sliders of each block's own class and of its base class", () => {
    const listSliders = (block) => GetEditableProperties(block).flatMap(({ propertyName, options }) => (options.max ? propertyName : []));
    expect([new FlowUvBlock(), new FlowTextureBlock(), new HeatHazeBlock(), new Nodes.AddBlock("add")].map(listSliders)).toEqual([
        ["speed", "cycle"],
        ["stillSpeed", "speed", "cycle"],
        ["strength", "noiseSize", "riseSpeed", "churn"],
        [],
    ]);
});

test("generated code builds the same graph, every time", async () => {
    const { material } = await createFullGraph();
    for (const code of [material.generateCode(), material.generateCode()]) {
        createNullScene();
        const runGeneratedCode = new Function("BABYLON", "BABYLONDISTORTION", `${code}; return nodeMaterial;`);
        const rebuilt = await waitForBuild(runGeneratedCode({ ...Nodes, ...Vectors, Color4 }, Blocks));
        expect(summarizeBlocks(rebuilt)).toEqual(summarizeBlocks(material));
        expect(rebuilt.compiledShaders).toBe(material.compiledShaders);
    }
});

test.each([
    ["a newer format", { version: 99 }, /HeatHazeBlock "HeatHaze".*format 99.*Update the package/],
    ["an invalid value", { churn: "fast" }, /HeatHazeBlock "HeatHaze".*churn must be a finite number/],
])("%s gives a clear error, and the rest of the graph loads", async (_, change, message) => {
    const { material, scene } = await createFullGraph();
    const saved = serializeToJson(material);
    Object.assign(saved.blocks.find(({ name }) => name === "HeatHaze").settings, change);
    const error = jest.spyOn(Logger, "Error").mockImplementation(() => {});
    const loaded = await waitForBuild(NodeMaterial.Parse(saved, scene));
    expect(error.mock.calls).toEqual([[expect.stringMatching(message)]]);
    expect([loaded.getBlockByName("HeatHaze").churn, loaded.getBlockByName("FlowUv").speed]).toEqual([1, 2]);
});

test("invalid settings and an unsupported material mode give errors that name them", async () => {
    const { material } = await createFullGraph();
    const block = material.getBlockByName("FlowTexture");
    expect(() => (block.cycle = 0)).toThrow(/cycle must be/);
    expect(() => (block.flow = {})).toThrow(/flow must be a FlowField/);
    expect(() => (block.texture = "river.png")).toThrow(/texture must be/);
    expect(() => (block.flow = CreateFlowField(createNullScene().scene, () => [0, 0], { size: 1 }))).toThrow(/another scene/);
    const error = jest.spyOn(Logger, "Error").mockImplementation(() => {});
    material.mode = Nodes.NodeMaterialModes.PostProcess;
    material.build();
    await waitForBuild(material);
    expect(error.mock.calls[0][0]).toMatch(/SceneRefractionBlock works only in a mesh's material/);
});

test("a minified, tree-shaken bundle parses the blocks only after RegisterDistortionBlocks", async () => {
    const saved = serializeToJson((await createFullGraph()).material);
    const listLoadedBlocks = async (register) => {
        const contents = `
            import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
            import { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
            import { Scene } from "@babylonjs/core/scene.js";
            import { RegisterDistortionBlocks } from "./lib/index.js";
            ${register}
            const material = new NodeMaterial("loaded", new Scene(new NullEngine()));
            material.parseSerializedObject(${JSON.stringify({ blocks: saved.blocks })});
            console.log(material.attachedBlocks.map((block) => block.getClassName()).join());`;
        const external = ["@babylonjs/*"];
        const options = {
            stdin: { contents, resolveDir: "." },
            bundle: true,
            plugins: [esbuildShaderPlugin],
            minify: true,
            format: "esm",
            target: "es2022",
            external,
        };
        const { outputFiles } = await build({ ...options, write: false });
        const stdout = execFileSync(process.execPath, ["--input-type=module"], { input: outputFiles[0].text, encoding: "utf8" });
        return Object.keys(Blocks).filter((name) => stdout.includes(name));
    };
    expect(await listLoadedBlocks("")).toEqual([]);
    expect(await listLoadedBlocks("RegisterDistortionBlocks();")).toHaveLength(5);
});

// UPDATE_FRAME=1 regenerates the file.
test("the frame in the docs is the one that the library generates", () => {
    const summarizeGraph = ({ blocks }) => {
        const findBlockIndex = (id) => blocks.findIndex((block) => block.id === id);
        const listConnections = ({ inputs }) =>
            inputs.filter((input) => "targetBlockId" in input).map((input) => findBlockIndex(input.targetBlockId));
        return blocks.map((block) => [block.customType, block.name, block.value, block.operation, listConnections(block)]);
    };
    const file = "docs/flow-map-frame.json";
    if (process.env.UPDATE_FRAME) writeFileSync(file, `${JSON.stringify(Blocks.CreateFlowMapFrame())}\n`);
    expect(summarizeGraph(JSON.parse(readFileSync(file, "utf8")))).toEqual(summarizeGraph(Blocks.CreateFlowMapFrame()));
});

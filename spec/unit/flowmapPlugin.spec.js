import { readFileSync } from "node:fs";
import { ShaderStore } from "@babylonjs/core/Engines/shaderStore.js";
import "@babylonjs/core/Materials/colorCurves.js";
import { Material } from "@babylonjs/core/Materials/material.js";
import { OpenPBRMaterial } from "@babylonjs/core/Materials/PBR/openpbrMaterial.js";
import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import { ShaderMaterial } from "@babylonjs/core/Materials/shaderMaterial.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { CreateFlowField, FlowWaterMaterial, FlowmapPlugin } from "../../lib/index.js";
import { getFlowmapPluginCode } from "../../lib/flow/shaders/flowmapPlugin.js";
import { createNullScene } from "../support/unit.js";

const getPlugin = (material) => material.pluginManager?.getPlugin("FlowmapPlugin") ?? null;

function createMaterialScene(MaterialClass = StandardMaterial) {
    const { engine, scene } = createNullScene();
    // OpenPBR requires WebGL2.
    engine._webGLVersion = 2;
    return { scene, material: new MaterialClass("lava", scene), flow: CreateFlowField(scene, () => [1, 0], { size: 2 }) };
}

// Babylon reports no error if a plugin's pattern or injection point is missing from a shader.
describe.each(["glsl", "wgsl"])("the plugin's injection points in Babylon's %s", (language) => {
    const getInjectionKeys = (stage) => Object.keys(getFlowmapPluginCode(stage, language));
    const countSamples = (code) =>
        getInjectionKeys("fragment").flatMap((key) => (key[0] === "!" ? [code.match(new RegExp(key.slice(1), "g"))?.length ?? 0] : []));

    async function loadShaderSource(name, stage) {
        const shaderLanguage = language === "wgsl" ? ShaderLanguage.WGSL : ShaderLanguage.GLSL;
        await import(`@babylonjs/core/Shaders${language === "wgsl" ? "WGSL" : ""}/${name}.${stage}.js`);
        const expandIncludes = (code) =>
            code.replace(/#include<(\w+)>/g, (_, include) =>
                expandIncludes(ShaderStore.GetIncludesShadersStore(shaderLanguage)[include] ?? ""),
            );
        return expandIncludes(ShaderStore.GetShadersStore(shaderLanguage)[`${name}${stage === "vertex" ? "Vertex" : "Pixel"}Shader`]);
    }

    test.each([
        ["default", [1, 3, 1, 2]],
        ["pbr", [1, 3, 1, 1]],
        ["openpbr", [1, 3, 1, 1]],
    ])("%s has every injection point, and %j samples of the color, normal, emissive and opacity textures", async (name, samples) => {
        for (const stage of ["vertex", "fragment"]) {
            const code = await loadShaderSource(name, stage);
            for (const key of getInjectionKeys(stage).filter((key) => key[0] !== "!")) expect(code).toContain(`#define ${key}`);
            if (stage === "fragment") expect(countSamples(code)).toEqual(samples);
        }
    });
});

test.each(["oldest", "newest"])("the %s Babylon has the same texture samples, over three materials and two languages", (version) => {
    const bundle = readFileSync(`node_modules/babylonjs-${version}/babylon.js`, "utf8");
    const patterns = Object.keys(getFlowmapPluginCode("fragment", "glsl")).filter((key) => key[0] === "!");
    const samples = patterns.map((key) => bundle.match(new RegExp(key.slice(1), "g")));
    // Standard and PBR share their normal-map code.
    expect(samples.map((list) => list.length)).toEqual([6, 12, 6, 6]);
});

test.each([StandardMaterial, PBRMaterial, OpenPBRMaterial])(
    "a clone of a %p shares the field and has its own settings",
    (MaterialClass) => {
        const { material, flow } = createMaterialScene(MaterialClass);
        const plugin = new FlowmapPlugin(material, { flow, speed: 2, opacity: false, enabled: false });
        const copy = getPlugin(material.clone("copy"));
        expect(copy).toMatchObject({ speed: 2, opacity: false, color: true });
        expect([copy.flow === flow, copy.enabled]).toEqual([true, false]);
        copy.speed = 3;
        expect(plugin.speed).toBe(2);
    },
);

test("the settings and the field are restored by Material.Parse", () => {
    const { scene, material, flow } = createMaterialScene();
    new FlowmapPlugin(material, { flow, cycle: 3 });
    const parsed = getPlugin(Material.Parse(JSON.parse(JSON.stringify(material.serialize())), scene, ""));
    expect([parsed.cycle, parsed.flow.data]).toEqual([3, flow.data]);
});

test("invalid arguments throw an error that names them, and leave the material unchanged", () => {
    const { scene, material, flow } = createMaterialScene();
    expect(() => new FlowmapPlugin(material, { flow: Promise.resolve(flow) })).toThrow(/flow must be a FlowField/);
    expect(() => new FlowmapPlugin(material, { flow: createMaterialScene().flow })).toThrow(/another scene/);
    expect(() => new FlowmapPlugin(material, { flow, cycle: 0 })).toThrow(/cycle must be/);
    expect(getPlugin(material)).toBeNull();
    expect(() => new FlowmapPlugin(new ShaderMaterial("own", scene, "color"), { flow })).toThrow(/material must be a Standard/);
    new FlowmapPlugin(material, { flow });
    expect(() => new FlowmapPlugin(material, { flow })).toThrow(/"lava" already has a FlowmapPlugin/);
    expect(() => new FlowmapPlugin(new FlowWaterMaterial("pond", scene, { flow }), { flow })).toThrow(/"pond" is water/);
});

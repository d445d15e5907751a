// The shader code of `FlowmapPlugin`, which replaces Babylon's samples of four textures with flowing ones.
import { assembleShader, splitInjectionPoints, type LanguageName, type ShaderChunk } from "../../rendering/shaderChunk.js";
import { flowParametersStruct, flowTextureChunk } from "./flowField.js";
import { createFlowingTextureSampler } from "./flowingTextureSampler.js";
import glsl from "./flowmapPlugin.fragment.glsl";
import wgsl from "./flowmapPlugin.fragment.wgsl";
import { flowVaryingsChunk, getFlowVertexCode } from "./flowMaterial.js";

/** For each kind of texture that flows, the names of its samplers in the Standard, PBR and OpenPBR shaders. */
const SAMPLER_NAMES = {
    color: "diffuse|albedo|baseColor",
    normal: "bump|geometryNormal",
    emissive: "emissive|emissionColor",
    opacity: "opacity|geometryOpacity",
};

const fragmentDefinitionsChunk: ShaderChunk = {
    dependencies: [
        flowVaryingsChunk,
        flowTextureChunk,
        flowParametersStruct.accessorChunk,
        ...Object.keys(SAMPLER_NAMES).map((kind) => createFlowingTextureSampler(kind).chunk),
    ],
};

/** Returns the name of the `flowTextureModeStruct` uniform for one kind of texture. */
export function getModeUniformName(textureKind: string): string {
    return `flowTextureMode_${textureKind}`;
}

/**
 * Returns the pattern and the replacement for each kind of texture. The pattern captures a sample, its arguments and a semicolon. It does
 * not match the samples for parallax heights or debug views.
 */
function getSampleReplacements(language: LanguageName): Record<string, string> {
    const replacements = Object.entries(SAMPLER_NAMES).map(([kind, names]): [string, string] => {
        const pattern = `((?:TEXRD|textureSample(?=[^)]*uvOffset))\\(((?:${names})Sampler,[\\w.,]+UV(?:\\+uvOffset)?)\\))(;?)`;
        const mode = `unpackFlowTextureMode(${language === "wgsl" ? "uniforms." : ""}${getModeUniformName(kind)})`;
        const { functionName } = createFlowingTextureSampler(kind);
        // Babylon ends the line after a replacement, and drops a semicolon that is alone on a line, so it stays next to the parenthesis.
        return [`!${pattern}`, `(\n#ifdef FLOWMAP\n${functionName}($2, flowSample, ${mode})\n#else\n$1\n#endif\n)$3`];
    });
    return Object.fromEntries(replacements);
}

/** Returns the result of `getCustomCode`. All of it depends on the `FLOWMAP` define, so a disabled plugin leaves Babylon's own shader. */
export function getFlowmapPluginCode(stage: string, language: LanguageName): Record<string, string> {
    const isVertex = stage === "vertex";
    const injections = isVertex
        ? getFlowVertexCode(language)
        : {
              CUSTOM_FRAGMENT_DEFINITIONS: assembleShader(fragmentDefinitionsChunk, language),
              ...splitInjectionPoints({ glsl, wgsl }[language]),
          };
    const guardedInjections = Object.entries(injections).map(([point, code]): [string, string] => [
        point,
        `#ifdef FLOWMAP\n${code}\n#endif`,
    ]);
    return { ...Object.fromEntries(guardedInjections), ...(isVertex ? {} : getSampleReplacements(language)) };
}

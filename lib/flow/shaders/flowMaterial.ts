// The vertex code that lets a plugin of Babylon's Standard, PBR or OpenPBR material sample a flow field.
import { assembleShader, splitInjectionPoints, type LanguageName, type ShaderChunk } from "../../rendering/shaderChunk.js";
import { flowFieldChunk, flowParametersStruct } from "./flowField.js";
import glsl from "./flowMaterial.vertex.glsl";
import wgsl from "./flowMaterial.vertex.wgsl";

/** The position relative to the anchor, and the UVs of the field. */
export const flowVaryingsChunk: ShaderChunk = { varyings: { vFlowPosition: "vec3", vFlowFieldUv: "vec2" } };

/** Returns the code by injection point. `declarations` must declare `flowParametersStruct`'s uniform, unless the material's buffer has it. */
export function getFlowVertexCode(language: LanguageName, declarations: ShaderChunk = {}): Record<string, string> {
    const definitions = { dependencies: [declarations, flowParametersStruct.accessorChunk, flowVaryingsChunk, flowFieldChunk] };
    return { CUSTOM_VERTEX_DEFINITIONS: assembleShader(definitions, language), ...splitInjectionPoints({ glsl, wgsl }[language]) };
}

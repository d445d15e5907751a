// The code that `FlowWaterMaterial` injects into Babylon's PBR shader. Its defines are:
// - `WATER_FRAMEBUFFER`: the engine can read a framebuffer copy, which WebGL1 cannot;
// - `WATER_BOUNDS`: the field has bounds;
// - `WATER_PLAIN`: crust, glow and screen reflections are all 0.
import { flowParametersStruct } from "../../flow/shaders/flowField.js";
import { flowVaryingsChunk, getFlowVertexCode } from "../../flow/shaders/flowMaterial.js";
import { assembleShader, splitInjectionPoints, type LanguageName, type ShaderChunk } from "../../rendering/shaderChunk.js";
import mainGlsl from "./material.fragment.glsl";
import mainWgsl from "./material.fragment.wgsl";
import glsl from "./material.glsl";
import wgsl from "./material.wgsl";
import { waterScreenSpaceChunk } from "./screenSpace.js";
import { waterShadingChunk } from "./shading.js";

export const waterMaterialChunk: ShaderChunk = {
    dependencies: [
        flowVaryingsChunk,
        waterShadingChunk,
        { condition: "defined(WATER_FRAMEBUFFER)", dependencies: [waterScreenSpaceChunk] },
    ],
    /** 0 if the bound target could not be copied, otherwise 1. */
    uniforms: { waterHasFramebufferCopy: "float" },
    glsl,
    wgsl,
};

/** Matches the last line of Babylon's lookup in a 2D reflection texture, which has no injection point. */
const REFLECTION_COORDINATES_PATTERN = "!(reflectionCoords\\.y=1\\.0-reflectionCoords\\.y;)";

/** Returns the result of `getCustomCode`. */
export function getWaterMaterialCode(stage: string, language: LanguageName): Record<string, string> {
    if (stage === "vertex") return getFlowVertexCode(language, flowParametersStruct.uniformChunk);
    const { AFTER_REFLECTION_COORDINATES, ...injections } = splitInjectionPoints(language === "glsl" ? mainGlsl : mainWgsl);
    return {
        // For WebGL1.
        CUSTOM_FRAGMENT_EXTENSION: language === "glsl" ? "#extension GL_OES_standard_derivatives : enable" : "",
        CUSTOM_FRAGMENT_DEFINITIONS: assembleShader(waterMaterialChunk, language),
        ...injections,
        [REFLECTION_COORDINATES_PATTERN]: `$1\n${AFTER_REFLECTION_COORDINATES}\n`,
    };
}

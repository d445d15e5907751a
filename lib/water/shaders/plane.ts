import type { ShaderChunk } from "../../rendering/shaderChunk.js";
import { registerScreenEffectProgram } from "../../rendering/shaders/screenEffect.js";
import { UniformStruct } from "../../rendering/uniformStruct.js";
import planeGlsl from "./plane.glsl";
import planeWgsl from "./plane.wgsl";
import lightingGlsl from "./planeLighting.glsl";
import lightingWgsl from "./planeLighting.wgsl";
import { waterScreenSpaceChunk } from "./screenSpace.js";
import underwaterGlsl from "./underwater.glsl";
import underwaterWgsl from "./underwater.wgsl";

/** `WaterPlaneEffect` sets it. */
export const waterPlaneStruct = new UniformStruct("WaterPlane", {
    /** The height of the surface above the eye, in world units. */
    height: "float",
    strength: "float",
    /** The view depth at which the plane ends. */
    farDepth: "float",
    /** Whether the hardware depth test is on, and rejects the samples of a pixel that are in front of the water. */
    isDepthTested: "bool",
});

/** `bindSceneLighting` sets it. Colors are linear. */
export const sceneLightingStruct = new UniformStruct("SceneLighting", {
    /** A unit vector toward the sun. */
    toSun: "vec3",
    sunColor: "vec3",
    ambientColor: "vec3",
    exposure: "float",
    isToneMapped: "bool",
});

/** At the distance d, the fog transmits `saturate(linearOffset - linearSlope·d) × exp(-density·d - densitySquared·d²)`. */
export const sceneFogStruct = new UniformStruct("SceneFog", {
    color: "vec3",
    linearOffset: "float",
    linearSlope: "float",
    density: "float",
    densitySquared: "float",
});

const lightingChunk: ShaderChunk = {
    dependencies: [waterScreenSpaceChunk, waterPlaneStruct.chunk, sceneLightingStruct.chunk, sceneFogStruct.chunk],
    glsl: lightingGlsl,
    wgsl: lightingWgsl,
};

const underwaterChunk: ShaderChunk = { dependencies: [lightingChunk], glsl: underwaterGlsl, wgsl: underwaterWgsl };

export const waterPlaneProgram = registerScreenEffectProgram("flowmapWater", {
    dependencies: [lightingChunk, underwaterChunk],
    glsl: planeGlsl,
    wgsl: planeWgsl,
});

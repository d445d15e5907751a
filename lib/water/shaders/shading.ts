import type { ShaderChunk } from "../../rendering/shaderChunk.js";
import { cameraChunk } from "../../rendering/shaders/camera.js";
import { UniformStruct } from "../../rendering/uniformStruct.js";
import { waterRipplesChunk } from "./ripples.js";
import glsl from "./shading.glsl";
import wgsl from "./shading.wgsl";

/** The exponent of the display's transfer function. */
export const WATER_DISPLAY_GAMMA = 2.2;

/** `WaterBody` sets it. Colors are linear. The last two fields are the parameters of the same names. */
export const waterOpticsStruct = new UniformStruct("WaterOptics", {
    /** Log2 of the transmittance per world unit of optical path, for the refracted color. */
    logTransmittance: "vec3",
    deepColor: "vec3",
    skyColor: "vec3",
    /** The same for the depth over which in-scattering builds up to `deepColor`. */
    logScatteringTransmittance: "float",
    /** 1 divided by `shoreFade`. */
    inverseShoreFade: "float",
    /** Whether the target holds colors that have been through image processing. */
    isGammaSpace: "bool",
    caustics: "float",
    screenReflections: "float",
});

/** The shading that needs no framebuffer copy, and so also runs on WebGL1. */
export const waterShadingChunk: ShaderChunk = {
    dependencies: [cameraChunk, waterRipplesChunk, waterOpticsStruct.chunk],
    constants: { WATER_DISPLAY_GAMMA },
    glsl,
    wgsl,
};

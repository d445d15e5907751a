import type { ShaderChunk } from "../shaderChunk.js";
import { UniformStruct } from "../uniformStruct.js";
import glsl from "./camera.glsl";
import wgsl from "./camera.wgsl";

/** The view rays of a camera, in world space. `CameraState` sets it. */
export const cameraStruct = new UniformStruct("Camera", {
    /** The change of a ray per unit of normalized device x and y, at view depth 1. */
    rayStepRight: "vec3",
    rayStepUp: "vec3",
    /** The offset of the center ray from the view axis, at view depth 1. It is zero unless the projection is asymmetric or jittered. */
    projectionOffset: "vec3",
    /** The view axis, with unit length. */
    forward: "vec3",
    isPerspective: "bool",
    /** The view heights that one world unit covers at view depth 1. */
    viewHeightsPerUnit: "float",
    /** Width divided by height. */
    aspectRatio: "float",
    /** The view depth of the near plane, in world units. */
    nearDepth: "float",
});

export const cameraChunk: ShaderChunk = { dependencies: [cameraStruct.chunk], glsl, wgsl };

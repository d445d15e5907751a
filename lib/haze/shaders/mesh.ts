import "@babylonjs/core/Shaders/ShadersInclude/bakedVertexAnimation.js";
import "@babylonjs/core/Shaders/ShadersInclude/bakedVertexAnimationDeclaration.js";
import "@babylonjs/core/Shaders/ShadersInclude/bonesDeclaration.js";
import "@babylonjs/core/Shaders/ShadersInclude/bonesVertex.js";
import "@babylonjs/core/Shaders/ShadersInclude/morphTargetsVertex.js";
import "@babylonjs/core/Shaders/ShadersInclude/morphTargetsVertexDeclaration.js";
import "@babylonjs/core/Shaders/ShadersInclude/morphTargetsVertexGlobal.js";
import "@babylonjs/core/Shaders/ShadersInclude/morphTargetsVertexGlobalDeclaration.js";
import "@babylonjs/core/ShadersWGSL/ShadersInclude/bakedVertexAnimation.js";
import "@babylonjs/core/ShadersWGSL/ShadersInclude/bakedVertexAnimationDeclaration.js";
import "@babylonjs/core/ShadersWGSL/ShadersInclude/bonesDeclaration.js";
import "@babylonjs/core/ShadersWGSL/ShadersInclude/bonesVertex.js";
import "@babylonjs/core/ShadersWGSL/ShadersInclude/morphTargetsVertex.js";
import "@babylonjs/core/ShadersWGSL/ShadersInclude/morphTargetsVertexDeclaration.js";
import "@babylonjs/core/ShadersWGSL/ShadersInclude/morphTargetsVertexGlobal.js";
import "@babylonjs/core/ShadersWGSL/ShadersInclude/morphTargetsVertexGlobalDeclaration.js";
import { registerShaderProgram, type ShaderChunk } from "../../rendering/shaderChunk.js";
import { cameraStruct } from "../../rendering/shaders/camera.js";
import { UniformStruct } from "../../rendering/uniformStruct.js";
import fragmentGlsl from "./mesh.fragment.glsl";
import fragmentWgsl from "./mesh.fragment.wgsl";
import vertexGlsl from "./mesh.vertex.glsl";
import vertexWgsl from "./mesh.vertex.wgsl";
import { texturedEmitterChunk } from "./texturedEmitter.js";

/** The radius below which a cone's cross-section is not narrowed, in the unit cube. */
export const MIN_TAPER_RADIUS = 1e-3;

/** The optional attributes of a mesh, by the define that enables each. */
export const OPTIONAL_MESH_ATTRIBUTES = {
    NORMAL: { normal: "vec3" },
    UV1: { uv: "vec2" },
    VERTEX_COLOR: { color: "vec4" },
    THIN_INSTANCES: { world0: "vec4", world1: "vec4", world2: "vec4", world3: "vec4" },
    INSTANCE_COLOR: { instanceColor: "vec4" },
} as const;

/** The emitter's `softness` and `refraction`, and the fields of `MeshShape`. `MeshEmitter` sets it. */
export const meshShapeStruct = new UniformStruct("MeshShape", {
    boundsCenter: "vec3",
    boundsScale: "vec3",
    roundness: "vec3",
    bottomRadius: "float",
    topRadius: "float",
    softness: "float",
    refraction: "float",
});

/** With `VOLUME` defined, the varyings are the position and the view ray in the unit cube. Without it, they hold the world normal. */
const varyingsChunk: ShaderChunk = {
    dependencies: [
        { condition: "defined(VOLUME)", varyings: { vCubePosition: "vec3", vCubeRay: "vec3" } },
        { condition: "!defined(VOLUME)", varyings: { vNormal: "vec3" } },
    ],
    varyings: { vUV: "vec2", vIntensity: "float" },
};

const attributeChunks = Object.entries(OPTIONAL_MESH_ATTRIBUTES).map(([define, attributes]) => ({
    condition: `defined(${define})`,
    attributes,
}));

export const meshProgram = registerShaderProgram("hazeMesh", {
    vertex: {
        dependencies: [{ attributes: { position: "vec3" } }, ...attributeChunks, varyingsChunk, cameraStruct.chunk, meshShapeStruct.chunk],
        /** `eyeRelativeWorld` leads to positions relative to the eye, and `eyeRelativeViewProjection` from those to clip space. */
        uniforms: { eyeRelativeWorld: "mat4", eyeRelativeViewProjection: "mat4" },
        glsl: vertexGlsl,
        wgsl: vertexWgsl,
    },
    fragment: {
        dependencies: [varyingsChunk, meshShapeStruct.chunk, texturedEmitterChunk],
        constants: { MIN_TAPER_RADIUS },
        glsl: fragmentGlsl,
        wgsl: fragmentWgsl,
    },
});

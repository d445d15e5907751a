import type { ShaderChunk } from "../../rendering/shaderChunk.js";
import { emitterNoiseChunk } from "./noise.js";
import glsl from "./texturedEmitter.glsl";
import wgsl from "./texturedEmitter.wgsl";

/** The last step of the mesh's and the particle's fragment shader. `TexturedEmitter.bindTextures` sets its inputs. */
export const texturedEmitterChunk: ShaderChunk = {
    dependencies: [
        emitterNoiseChunk,
        { condition: "defined(MASK_TEXTURE)", uniforms: { maskTextureMatrix: "mat4" }, textures: { maskTexture: "2d" } },
        { condition: "defined(VECTOR_MAP)", uniforms: { vectorMapMatrix: "mat4" }, textures: { vectorMap: "2d" } },
    ],
    glsl,
    wgsl,
};

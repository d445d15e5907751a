import { registerShaderProgram } from "../../rendering/shaderChunk.js";
import glsl from "./particle.fragment.glsl";
import wgsl from "./particle.fragment.wgsl";
import { texturedEmitterChunk } from "./texturedEmitter.js";

/** It is paired with Babylon's particle vertex shaders, which implement every billboard mode and sprite sheets, and write the varyings. */
export const particleProgram = registerShaderProgram("hazeParticle", {
    fragment: {
        dependencies: [texturedEmitterChunk],
        varyings: { vUV: "vec2", vColor: "vec4" },
        textures: { diffuseSampler: "2d" },
        glsl,
        wgsl,
    },
});

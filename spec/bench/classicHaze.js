// The baseline for the haze, which the docs call the classic recipe. Emitters are blended additively into a low-resolution mask, and a
// full-screen pass offsets the frame by two scrolling noise samples.
import { Color4, Constants, PostProcess, RenderTargetTexture, ShaderLanguage, ShaderMaterial, ShaderStore } from "@babylonjs/core";
import { createWaveTexture } from "./baseScene.js";

Object.assign(ShaderStore.ShadersStore, {
    classicMaskVertexShader: /* glsl */ `
attribute vec3 position; attribute vec2 uv; uniform mat4 worldViewProjection; varying vec2 vUV;
void main() { vUV = uv; gl_Position = worldViewProjection * vec4(position, 1.0); }`,
    classicMaskFragmentShader: /* glsl */ `
varying vec2 vUV;
// Red is the strength, which fades with the distance from the UV center. Green is the view depth, in hundreds of units.
void main() { gl_FragColor = vec4(clamp(2.0 - 4.0 * length(vUV - 0.5), 0.0, 1.0), 1.0 / (gl_FragCoord.w * 100.0), 0.0, 1.0); }`,
    classicHazeFragmentShader: /* glsl */ `
varying vec2 vUV; uniform float time;
uniform sampler2D textureSampler; uniform sampler2D noise; uniform sampler2D mask;
#ifdef DEPTH
uniform sampler2D depth;
#endif
void main() {
    vec2 maskSample = texture2D(mask, vUV).rg;
#ifdef DEPTH
    maskSample.x *= step(maskSample.y, texture2D(depth, vUV).r * 100.0);
#endif
    vec2 offset = texture2D(noise, vUV + time * 0.1).rg + texture2D(noise, vUV - time * 0.07).rg - 1.0;
    gl_FragColor = texture2D(textureSampler, vUV + offset * 0.004 * maskSample.x);
}`,
});

Object.assign(ShaderStore.ShadersStoreWGSL, {
    classicMaskVertexShader: /* wgsl */ `
attribute position: vec3f; attribute uv: vec2f; uniform worldViewProjection: mat4x4f; varying vUV: vec2f;
@vertex fn main(input: VertexInputs) -> FragmentInputs {
    vertexOutputs.vUV = vertexInputs.uv;
    vertexOutputs.position = uniforms.worldViewProjection * vec4f(vertexInputs.position, 1.0);
}`,
    classicMaskFragmentShader: /* wgsl */ `
varying vUV: vec2f;
// Red is the strength, which fades with the distance from the UV center. Green is the view depth, in hundreds of units.
@fragment fn main(input: FragmentInputs) -> FragmentOutputs {
    fragmentOutputs.color = vec4f(saturate(2.0 - 4.0 * length(input.vUV - 0.5)), 1.0 / (input.position.w * 100.0), 0.0, 1.0);
}`,
    classicHazeFragmentShader: /* wgsl */ `
varying vUV: vec2f; uniform time: f32;
var textureSampler: texture_2d<f32>; var textureSamplerSampler: sampler;
var noise: texture_2d<f32>; var noiseSampler: sampler;
var mask: texture_2d<f32>; var maskSampler: sampler;
#ifdef DEPTH
var depth: texture_2d<f32>; var depthSampler: sampler;
#endif
@fragment fn main(input: FragmentInputs) -> FragmentOutputs {
    let uv = input.vUV;
    var maskSample = textureSample(mask, maskSampler, uv).rg;
#ifdef DEPTH
    maskSample.x *= step(maskSample.y, textureSample(depth, depthSampler, uv).r * 100.0);
#endif
    let offset = textureSample(noise, noiseSampler, uv + uniforms.time * 0.1).rg + textureSample(noise, noiseSampler, uv - uniforms.time * 0.07).rg - 1.0;
    fragmentOutputs.color = textureSample(textureSampler, textureSamplerSampler, uv + offset * 0.004 * maskSample.x);
}`,
});

/**
 * `samples` is the post-process's MSAA sample count, which it needs to preserve the canvas's antialiasing. `hasDepthTest` adds a
 * `DepthRenderer` for occlusion.
 */
export function addClassicHaze({ scene, camera }, emitters, { samples = 1, hasDepthTest = false } = {}) {
    const engine = scene.getEngine();
    const shaderLanguage = engine.isWebGPU ? ShaderLanguage.WGSL : ShaderLanguage.GLSL;
    const options = { attributes: ["position", "uv"], uniforms: ["worldViewProjection"], needAlphaBlending: true, shaderLanguage };
    const material = new ShaderMaterial("mask", scene, "classicMask", options);
    material.alphaMode = Constants.ALPHA_ONEONE;
    for (const mesh of emitters) Object.assign(mesh, { material, layerMask: 0x10000000 });

    const size = { width: engine.getRenderWidth() / 4, height: engine.getRenderHeight() / 4 };
    const mask = new RenderTargetTexture("mask", size, scene, {
        generateDepthBuffer: false,
        samplingMode: Constants.TEXTURE_BILINEAR_SAMPLINGMODE,
    });
    Object.assign(mask, { renderList: emitters, renderParticles: false, clearColor: new Color4(0, 0, 0, 0) });
    camera.customRenderTargets.push(mask);

    const depthMap = hasDepthTest && scene.enableDepthRenderer(camera).getDepthMap();
    const noise = createWaveTexture(scene);
    // These textures are sampled at about their native resolution, so anisotropic filtering would only add cost.
    for (const texture of [mask, noise, depthMap]) if (texture) texture.anisotropicFilteringLevel = 1;
    const postProcess = new PostProcess("classic", "classicHaze", {
        camera,
        shaderLanguage,
        uniforms: ["time"],
        samplers: ["noise", "mask", "depth"],
        defines: hasDepthTest ? "#define DEPTH" : "",
        samplingMode: Constants.TEXTURE_BILINEAR_SAMPLINGMODE,
    });
    postProcess.samples = samples;
    postProcess.onApplyObservable.add((effect) => {
        effect.setFloat("time", scene.getFrameId() / 60);
        effect.setTexture("noise", noise);
        effect.setTexture("mask", mask);
        if (depthMap) effect.setTexture("depth", depthMap);
    });
}

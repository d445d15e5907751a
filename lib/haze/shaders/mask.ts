import type { ShaderChunk } from "../../rendering/shaderChunk.js";
import { cameraChunk } from "../../rendering/shaders/camera.js";
import { framebufferDepthChunk } from "../../rendering/shaders/framebuffer.js";
import encodingGlsl from "./maskEncoding.glsl";
import encodingWgsl from "./maskEncoding.wgsl";
import fragmentGlsl from "./maskFragment.glsl";
import fragmentWgsl from "./maskFragment.wgsl";

export const maskEncodingChunk: ShaderChunk = {
    /** `CameraState.clipRangeScale`. */
    uniforms: { maskDepthScale: "float" },
    glsl: encodingGlsl,
    wgsl: encodingWgsl,
};

/** What every fragment shader that draws into the mask starts from. `MaskPass.bindInputs` sets its inputs. */
export const maskFragmentChunk: ShaderChunk = {
    dependencies: [framebufferDepthChunk, cameraChunk, maskEncodingChunk],
    /** The size of one texel of the mask, in UV units. */
    uniforms: { maskTexelSize: "vec2" },
    glsl: fragmentGlsl,
    wgsl: fragmentWgsl,
};

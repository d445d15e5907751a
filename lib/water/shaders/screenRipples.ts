import { refractionChunk } from "../../rendering/shaders/refraction.js";
import { registerScreenEffectProgram } from "../../rendering/shaders/screenEffect.js";
import { waterRipplesChunk } from "./ripples.js";
import glsl from "./screenRipples.glsl";
import wgsl from "./screenRipples.wgsl";

/** `ScreenRipplesEffect` sets its uniforms from the parameters `tint`, `highlights` and `strength`. */
export const screenRipplesProgram = registerScreenEffectProgram("flowmapScreenRipples", {
    dependencies: [waterRipplesChunk, refractionChunk],
    uniforms: { rippleTint: "vec3", rippleHighlights: "float", effectStrength: "float" },
    glsl,
    wgsl,
});

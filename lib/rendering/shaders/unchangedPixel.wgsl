// The result for a pixel that the effect does not change. A full-screen pass must copy it, and a redraw in place discards it.
fn keepPixelUnchanged() -> vec4f {
#ifdef FULL_SCREEN
    return textureSampleLevel(framebufferColorTexture, framebufferColorTextureSampler, getChainInputUv(), 0.0);
#else
    discard;
    return vec4f(0.0);
#endif
}

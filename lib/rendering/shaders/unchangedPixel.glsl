// The result for a pixel that the effect does not change. A full-screen pass must copy it, and a redraw in place discards it.
vec4 keepPixelUnchanged() {
#ifdef FULL_SCREEN
    return texture2D(framebufferColorTexture, getChainInputUv());
#else
    // The condition is always true. Without one, Firefox removes the return after the discard, and Mesa then rejects the function.
    if (getFramebuffer().texelSize.x > 0.0) discard;
    return vec4(0.0);
#endif
}

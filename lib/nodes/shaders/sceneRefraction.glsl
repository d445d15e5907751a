struct SceneRefraction {
    // In the framebuffer's color space.
    vec3 color;
    // The view depth from this fragment to the surface directly behind it, in world units.
    float thickness;
};

// Samples the scene `offset` view heights away, up to MAX_REFRACTION_SHIFT. An offset that lands on something nearer is dropped.
// `hasCopy` is 0 if the framebuffer could not be copied, and otherwise 1.
SceneRefraction sampleSceneRefraction(vec2 offset, float hasCopy) {
    if (hasCopy == 0.0) return SceneRefraction(vec3(0.0), 0.0);
    vec2 pixel = gl_FragCoord.xy;
    float depth = unprojectDepth(gl_FragCoord.z);
    BackgroundPixel background = findBackgroundPixel(pixel, depth);
    float pixelsPerOffset = getFramebuffer().viewportSize.y * MAX_REFRACTION_SHIFT / max(length(offset), MAX_REFRACTION_SHIFT);
    vec2 samplePixel = pixel + limitShiftToViewport(pixel, offset * pixelsPerOffset);
    if (loadNearestFootprintDepth(samplePixel) < depth) samplePixel = background.pixel;
    return SceneRefraction(sampleSceneColor(samplePixel).rgb, background.depth - depth);
}

struct SceneRefraction {
    // In the framebuffer's color space.
    color: vec3f,
    // The view depth from this fragment to the surface directly behind it, in world units.
    thickness: f32,
}

// Samples the scene `offset` view heights away, up to MAX_REFRACTION_SHIFT. An offset that lands on something nearer is dropped.
// `hasCopy` is 0 if the framebuffer could not be copied, and otherwise 1.
fn sampleSceneRefraction(offset: vec2f, hasCopy: f32) -> SceneRefraction {
    if (hasCopy == 0.0) {
        return SceneRefraction(vec3f(0.0), 0.0);
    }
    let pixel = fragmentInputs.position.xy;
    let depth = unprojectDepth(fragmentInputs.position.z);
    let background = findBackgroundPixel(pixel, depth);
    let pixelsPerOffset = getFramebuffer().viewportSize.y * MAX_REFRACTION_SHIFT / max(length(offset), MAX_REFRACTION_SHIFT);
    var samplePixel = pixel + limitShiftToViewport(pixel, offset * pixelsPerOffset);
    if (loadNearestFootprintDepth(samplePixel) < depth) {
        samplePixel = background.pixel;
    }
    return SceneRefraction(sampleSceneColor(samplePixel).rgb, background.depth - depth);
}

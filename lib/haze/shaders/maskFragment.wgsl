// Where a fragment of the mask is, and what the scene has there.

fn getMaskNdc() -> vec2f {
    return fragmentInputs.position.xy * uniforms.maskTexelSize * 2.0 - 1.0;
}

fn getMaskFragmentDepth() -> f32 {
    return select(unprojectDepth(fragmentInputs.position.z), 1.0 / fragmentInputs.position.w, getCamera().isPerspective);
}

// Compares the scene's depths at the corners of the area that this texel is filtered over.
fn loadMaskCornerDepth(depthSign: f32) -> f32 {
    let framebuffer = getFramebuffer();
    let pixelsPerTexel = uniforms.maskTexelSize * framebuffer.viewportSize;
    let center = framebuffer.viewportOrigin + fragmentInputs.position.xy * pixelsPerTexel;
    return decodeOrderedDepth(loadMinCornerDepth(center, pixelsPerTexel - 0.5, depthSign));
}

// An emitter is tested against the nearest depth, so that one behind a wall does not extend onto the wall's edge.
fn loadNearestMaskSceneDepth() -> f32 {
    return loadMaskCornerDepth(getFramebuffer().depthSign);
}

fn loadFarthestMaskSceneDepth() -> f32 {
    return loadMaskCornerDepth(-getFramebuffer().depthSign);
}

// The fraction of a deflected ray's shift that is visible: 0 where the emitter touches a surface, and 1 in front of the sky.
fn getContactAttenuation(sceneDepth: f32, emitterDepth: f32) -> f32 {
    return max(1.0 - emitterDepth / sceneDepth, 0.0);
}

// Fades a surface out before the near plane clips it.
fn getNearPlaneFade(depth: f32) -> f32 {
    let nearDepth = getCamera().nearDepth;
    return smoothstep(nearDepth, 2.0 * nearDepth, depth);
}

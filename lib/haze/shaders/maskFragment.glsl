// Where a fragment of the mask is, and what the scene has there.

vec2 getMaskNdc() {
    return gl_FragCoord.xy * maskTexelSize * 2.0 - 1.0;
}

float getMaskFragmentDepth() {
    return getCamera().isPerspective ? 1.0 / gl_FragCoord.w : unprojectDepth(gl_FragCoord.z);
}

// Compares the scene's depths at the corners of the area that this texel is filtered over.
float loadMaskCornerDepth(float depthSign) {
    Framebuffer framebuffer = getFramebuffer();
    vec2 pixelsPerTexel = maskTexelSize * framebuffer.viewportSize;
    vec2 center = framebuffer.viewportOrigin + gl_FragCoord.xy * pixelsPerTexel;
    return decodeOrderedDepth(loadMinCornerDepth(center, pixelsPerTexel - 0.5, depthSign));
}

// An emitter is tested against the nearest depth, so that one behind a wall does not extend onto the wall's edge.
float loadNearestMaskSceneDepth() {
    return loadMaskCornerDepth(getFramebuffer().depthSign);
}

float loadFarthestMaskSceneDepth() {
    return loadMaskCornerDepth(-getFramebuffer().depthSign);
}

// The fraction of a deflected ray's shift that is visible: 0 where the emitter touches a surface, and 1 in front of the sky.
float getContactAttenuation(float sceneDepth, float emitterDepth) {
    return max(1.0 - emitterDepth / sceneDepth, 0.0);
}

// Fades a surface out before the near plane clips it.
float getNearPlaneFade(float depth) {
    float nearDepth = getCamera().nearDepth;
    return smoothstep(nearDepth, 2.0 * nearDepth, depth);
}

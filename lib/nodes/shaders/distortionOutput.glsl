// A graph's contribution to the mask. Its values are clamped to the emitter's strength and blur, which determine the area that is copied.
vec4 shadeGraphMask(vec2 direction, float blurFraction, float amount) {
    Emitter emitter = getEmitter();
    float depth = getMaskFragmentDepth();
    float intensity = clamp(amount, 0.0, 1.0) * getNearPlaneFade(depth) * getContactAttenuation(loadNearestMaskSceneDepth(), depth);
    vec2 shift = direction / max(length(direction), 1.0) * emitter.maxShift * intensity;
    return encodeMask(shift, clamp(blurFraction, 0.0, 1.0) * emitter.blurRadius * intensity, depth);
}

// A graph's contribution to the mask. Its values are clamped to the emitter's strength and blur, which determine the area that is copied.
fn shadeGraphMask(direction: vec2f, blurFraction: f32, amount: f32) -> vec4f {
    let emitter = getEmitter();
    let depth = getMaskFragmentDepth();
    let intensity = saturate(amount) * getNearPlaneFade(depth) * getContactAttenuation(loadNearestMaskSceneDepth(), depth);
    let shift = direction / max(length(direction), 1.0) * emitter.maxShift * intensity;
    return encodeMask(shift, saturate(blurFraction) * emitter.blurRadius * intensity, depth);
}

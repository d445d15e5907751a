// Applies the inputs of a flow block.

FlowParameters overrideFlowTime(FlowParameters parameters, float seconds) {
    FlowParameters result = parameters;
    result.phase = seconds / parameters.cycle;
    return result;
}

FlowTexel addFlowPhaseOffset(FlowTexel texel, float cycles) {
    return FlowTexel(texel.velocity, texel.foam, texel.phaseOffset + cycles);
}

// evaluateSurfaceFlow for a graph with no surface: the velocity of `texel` is in the units of `uv` per second.
FlowSample evaluatePlanarFlow(FlowTexel texel, vec2 uv, FlowParameters parameters) {
    vec3 velocity = vec3(texel.velocity * parameters.speed, 0.0);
    vec2 pixelDisplacement = projectVectorToPixels(velocity, vec3(dFdx(uv), 0.0), vec3(dFdy(uv), 0.0)) * parameters.cycle;
    float phase = parameters.phase + texel.phaseOffset;
    return FlowSample(velocity, pixelDisplacement, texel.foam, phase, texel.phaseOffset, computeFlowWeight(phase));
}

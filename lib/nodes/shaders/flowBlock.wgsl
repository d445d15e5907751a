// Applies the inputs of a flow block.

fn overrideFlowTime(parameters: FlowParameters, seconds: f32) -> FlowParameters {
    var result = parameters;
    result.phase = seconds / parameters.cycle;
    return result;
}

fn addFlowPhaseOffset(texel: FlowTexel, cycles: f32) -> FlowTexel {
    return FlowTexel(texel.velocity, texel.foam, texel.phaseOffset + cycles);
}

// evaluateSurfaceFlow for a graph with no surface: the velocity of `texel` is in the units of `uv` per second.
fn evaluatePlanarFlow(texel: FlowTexel, uv: vec2f, parameters: FlowParameters) -> FlowSample {
    let velocity = vec3f(texel.velocity * parameters.speed, 0.0);
    let pixelDisplacement = projectVectorToPixels(velocity, vec3f(dpdx(uv), 0.0), vec3f(dpdy(uv), 0.0)) * parameters.cycle;
    let phase = parameters.phase + texel.phaseOffset;
    return FlowSample(velocity, pixelDisplacement, texel.foam, phase, texel.phaseOffset, computeFlowWeight(phase));
}

// The flow at one fragment. It is expressed in pixels, so that it applies to a texture of any tiling and rotation.

struct FlowSample {
    // In world units per second.
    vec3 velocity;
    // The distance that the flow covers in one cycle, in pixels.
    vec2 pixelDisplacement;
    float foam;
    // In cycles. `phase` includes `phaseOffset`.
    float phase;
    float phaseOffset;
    // The weight of the first layer.
    float weight;
};

// Expresses the part of `vector` that lies in the surface in pixels. The last two parameters are screen derivatives.
vec2 projectVectorToPixels(vec3 vector, vec3 positionPerX, vec3 positionPerY) {
    vec3 areaNormal = cross(positionPerX, positionPerY);
    vec3 perpendicular = cross(areaNormal, vector);
    return vec2(dot(perpendicular, positionPerY), -dot(perpendicular, positionPerX)) / max(dot(areaNormal, areaNormal), FLOW_MIN_LENGTH_SQUARED);
}

// `texel` is the field at `fieldUv`. This takes derivatives, so call it in uniform control flow.
FlowSample evaluateSurfaceFlow(FlowTexel texel, vec3 position, vec2 fieldUv, vec3 normal, FlowParameters parameters) {
    vec3 positionPerX = dFdx(position);
    vec3 positionPerY = dFdy(position);
    vec3 uvVelocity = orientFlowVelocityByUvs(texel.velocity, positionPerX, positionPerY, dFdx(fieldUv), dFdy(fieldUv));
    vec3 velocity = parameters.speed * (parameters.hasBounds ? tiltFlowVelocity(texel.velocity, normal) : uvVelocity);
    vec2 pixelDisplacement = projectVectorToPixels(velocity, positionPerX, positionPerY) * parameters.cycle;
    float phaseOffset = texel.phaseOffset + computeFlowPhaseNoise(position * parameters.metersPerUnit + parameters.wrappedAnchor);
    float phase = parameters.phase + phaseOffset;
    return FlowSample(velocity, pixelDisplacement, texel.foam, phase, phaseOffset, computeFlowWeight(phase));
}

// The two layers of any `uv`. The phase offset is compensated, so it changes only the time of the cross-fade: it neither distorts the
// pattern nor changes its speed. This takes derivatives.
FlowLayers computeFlowSampleLayers(FlowSample flow, vec2 uv) {
    vec2 displacement = dFdx(uv) * flow.pixelDisplacement.x + dFdy(uv) * flow.pixelDisplacement.y;
    return computeFlowLayers(uv + displacement * flow.phaseOffset, displacement, flow.phase);
}

// The flow at one fragment. It is expressed in pixels, so that it applies to a texture of any tiling and rotation.

struct FlowSample {
    // In world units per second.
    velocity: vec3f,
    // The distance that the flow covers in one cycle, in pixels.
    pixelDisplacement: vec2f,
    foam: f32,
    // In cycles. `phase` includes `phaseOffset`.
    phase: f32,
    phaseOffset: f32,
    // The weight of the first layer.
    weight: f32,
}

// Expresses the part of `vector` that lies in the surface in pixels. The last two parameters are screen derivatives.
fn projectVectorToPixels(vector: vec3f, positionPerX: vec3f, positionPerY: vec3f) -> vec2f {
    let areaNormal = cross(positionPerX, positionPerY);
    let perpendicular = cross(areaNormal, vector);
    return vec2f(dot(perpendicular, positionPerY), -dot(perpendicular, positionPerX)) / max(dot(areaNormal, areaNormal), FLOW_MIN_LENGTH_SQUARED);
}

// `texel` is the field at `fieldUv`. This takes derivatives, so call it in uniform control flow.
fn evaluateSurfaceFlow(texel: FlowTexel, position: vec3f, fieldUv: vec2f, normal: vec3f, parameters: FlowParameters) -> FlowSample {
    let positionPerX = dpdx(position);
    let positionPerY = dpdy(position);
    let uvVelocity = orientFlowVelocityByUvs(texel.velocity, positionPerX, positionPerY, dpdx(fieldUv), dpdy(fieldUv));
    let velocity = parameters.speed * select(uvVelocity, tiltFlowVelocity(texel.velocity, normal), parameters.hasBounds);
    let pixelDisplacement = projectVectorToPixels(velocity, positionPerX, positionPerY) * parameters.cycle;
    let phaseOffset = texel.phaseOffset + computeFlowPhaseNoise(position * parameters.metersPerUnit + parameters.wrappedAnchor);
    let phase = parameters.phase + phaseOffset;
    return FlowSample(velocity, pixelDisplacement, texel.foam, phase, phaseOffset, computeFlowWeight(phase));
}

// The two layers of any `uv`. The phase offset is compensated, so it changes only the time of the cross-fade: it neither distorts the
// pattern nor changes its speed. This takes derivatives.
fn computeFlowSampleLayers(flow: FlowSample, uv: vec2f) -> FlowLayers {
    let displacement = dpdx(uv) * flow.pixelDisplacement.x + dpdy(uv) * flow.pixelDisplacement.y;
    return computeFlowLayers(uv + displacement * flow.phaseOffset, displacement, flow.phase);
}

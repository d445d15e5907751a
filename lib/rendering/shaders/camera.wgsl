// Conversions between the screen and positions relative to the eye. A depth is a distance along the view axis, in world units.

// The factor by which the view's cross-section at `depth` is larger than at depth 1.
fn getPerspectiveScale(depth: f32) -> f32 {
    return select(1.0, depth, getCamera().isPerspective);
}

// The position, relative to the eye, at the normalized device coordinates `ndc` and at `depth`.
fn getPositionAtNdc(ndc: vec2f, depth: f32) -> vec3f {
    let camera = getCamera();
    let lateral = camera.rayStepRight * ndc.x + camera.rayStepUp * ndc.y + camera.projectionOffset;
    return lateral * getPerspectiveScale(depth) + camera.forward * depth;
}

// The view heights that one world unit covers at `depth`.
fn getViewHeightsPerUnit(depth: f32) -> f32 {
    return getCamera().viewHeightsPerUnit / getPerspectiveScale(depth);
}

// The components of a world vector along the screen's right and up.
fn projectOntoScreenAxes(vector: vec3f) -> vec2f {
    let camera = getCamera();
    return vec2f(dot(vector, normalize(camera.rayStepRight)), dot(vector, normalize(camera.rayStepUp)));
}

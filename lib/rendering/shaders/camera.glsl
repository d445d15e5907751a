// Conversions between the screen and positions relative to the eye. A depth is a distance along the view axis, in world units.

// The factor by which the view's cross-section at `depth` is larger than at depth 1.
float getPerspectiveScale(float depth) {
    return getCamera().isPerspective ? depth : 1.0;
}

// The position, relative to the eye, at the normalized device coordinates `ndc` and at `depth`.
vec3 getPositionAtNdc(vec2 ndc, float depth) {
    Camera camera = getCamera();
    vec3 lateral = camera.rayStepRight * ndc.x + camera.rayStepUp * ndc.y + camera.projectionOffset;
    return lateral * getPerspectiveScale(depth) + camera.forward * depth;
}

// The view heights that one world unit covers at `depth`.
float getViewHeightsPerUnit(float depth) {
    return getCamera().viewHeightsPerUnit / getPerspectiveScale(depth);
}

// The components of a world vector along the screen's right and up.
vec2 projectOntoScreenAxes(vec3 vector) {
    Camera camera = getCamera();
    return vec2(dot(vector, normalize(camera.rayStepRight)), dot(vector, normalize(camera.rayStepUp)));
}

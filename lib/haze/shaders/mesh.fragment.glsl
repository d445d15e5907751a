#ifdef VOLUME

// A norm of a point in the unit cube that is 1 on a rounded shape inside the mesh. getShapeRadius in meshShape.ts is the same function.
float getShapeRadius(vec3 point) {
    MeshShape shape = getMeshShape();
    float taper = max(mix(shape.bottomRadius, shape.topRadius, point.y * 0.5 + 0.5), MIN_TAPER_RADIUS);
    vec3 tapered = point / vec3(taper, 1.0, taper);
    vec3 squares = tapered * tapered;
    return sqrt(sqrt(dot(squares, squares + 2.0 * shape.roundness * squares.yzx)));
}

// A volume is drawn by its back faces, so the camera can be inside it. It fades with the ray's distance from the center, which gives a
// soft edge from every direction. A fade by normals would fail when a cylinder is seen along its axis.
EmitterFragment evaluateMeshFragment(float depth) {
    float nearDepth = getCamera().nearDepth;
    vec3 rayPerDepth = vCubeRay / depth;
    float rayLengthSquared = dot(rayPerDepth, rayPerDepth);
    float closestDepth = max(depth - dot(vCubePosition, rayPerDepth) / rayLengthSquared, nearDepth);
    float radius = getShapeRadius(vCubePosition + rayPerDepth * (closestDepth - depth));

    // The noise is sampled at the middle of the visible part of the chord.
    float halfChord = sqrt(max(1.0 - radius * radius, 0.0) / rayLengthSquared);
    float entryDepth = max(closestDepth - halfChord, nearDepth);
    float noiseDepth = 0.5 * (entryDepth + closestDepth + halfChord);
    float fade = smoothstep(0.0, getMeshShape().softness, 1.0 - radius);
    return EmitterFragment(vUV, entryDepth, noiseDepth, vIntensity * fade, vec2(0.0), 0.0);
}

#else

// A surface fades where it turns away from the eye. With refraction, it shifts the image along the part of its normal across the ray.
EmitterFragment evaluateMeshFragment(float depth) {
    EmitterFragment fragment = EmitterFragment(vUV, depth, depth, vIntensity * getNearPlaneFade(depth), vec2(0.0), 0.0);
#ifdef NORMAL
    MeshShape shape = getMeshShape();
    vec3 normal = normalize(vNormal);
    vec3 ray = normalize(getPositionAtNdc(getMaskNdc(), 1.0) - getPositionAtNdc(getMaskNdc(), 0.0));
    float cosine = dot(normal, ray);
    if (shape.softness > 0.0) fragment.intensity *= smoothstep(0.0, shape.softness, cosine * cosine);
    fragment.direction = projectOntoScreenAxes(ray * cosine - normal) * sign(cosine);
    fragment.directionWeight = shape.refraction;
#endif
    return fragment;
}

#endif

void main() {
    gl_FragColor = shadeEmitterFragment(evaluateMeshFragment(getMaskFragmentDepth()));
}

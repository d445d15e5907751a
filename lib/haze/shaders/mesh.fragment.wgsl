#ifdef VOLUME

// A norm of a point in the unit cube that is 1 on a rounded shape inside the mesh. getShapeRadius in meshShape.ts is the same function.
fn getShapeRadius(point: vec3f) -> f32 {
    let shape = getMeshShape();
    let taper = max(mix(shape.bottomRadius, shape.topRadius, point.y * 0.5 + 0.5), MIN_TAPER_RADIUS);
    let tapered = point / vec3f(taper, 1.0, taper);
    let squares = tapered * tapered;
    return sqrt(sqrt(dot(squares, squares + 2.0 * shape.roundness * squares.yzx)));
}

// A volume is drawn by its back faces, so the camera can be inside it. It fades with the ray's distance from the center, which gives a
// soft edge from every direction. A fade by normals would fail when a cylinder is seen along its axis.
fn evaluateMeshFragment(depth: f32) -> EmitterFragment {
    let nearDepth = getCamera().nearDepth;
    let rayPerDepth = fragmentInputs.vCubeRay / depth;
    let rayLengthSquared = dot(rayPerDepth, rayPerDepth);
    let closestDepth = max(depth - dot(fragmentInputs.vCubePosition, rayPerDepth) / rayLengthSquared, nearDepth);
    let radius = getShapeRadius(fragmentInputs.vCubePosition + rayPerDepth * (closestDepth - depth));

    // The noise is sampled at the middle of the visible part of the chord.
    let halfChord = sqrt(max(1.0 - radius * radius, 0.0) / rayLengthSquared);
    let entryDepth = max(closestDepth - halfChord, nearDepth);
    let noiseDepth = 0.5 * (entryDepth + closestDepth + halfChord);
    let fade = smoothstep(0.0, getMeshShape().softness, 1.0 - radius);
    return EmitterFragment(fragmentInputs.vUV, entryDepth, noiseDepth, fragmentInputs.vIntensity * fade, vec2f(0.0), 0.0);
}

#else

// A surface fades where it turns away from the eye. With refraction, it shifts the image along the part of its normal across the ray.
fn evaluateMeshFragment(depth: f32) -> EmitterFragment {
    var fragment = EmitterFragment(fragmentInputs.vUV, depth, depth, fragmentInputs.vIntensity * getNearPlaneFade(depth), vec2f(0.0), 0.0);
#ifdef NORMAL
    let shape = getMeshShape();
    let normal = normalize(fragmentInputs.vNormal);
    let ray = normalize(getPositionAtNdc(getMaskNdc(), 1.0) - getPositionAtNdc(getMaskNdc(), 0.0));
    let cosine = dot(normal, ray);
    if (shape.softness > 0.0) {
        fragment.intensity *= smoothstep(0.0, shape.softness, cosine * cosine);
    }
    fragment.direction = projectOntoScreenAxes(ray * cosine - normal) * sign(cosine);
    fragment.directionWeight = shape.refraction;
#endif
    return fragment;
}

#endif

@fragment fn main(input: FragmentInputs) -> FragmentOutputs {
    fragmentOutputs.color = shadeEmitterFragment(evaluateMeshFragment(getMaskFragmentDepth()));
}

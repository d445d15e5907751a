// The front is found along each fragment's ray, so a center behind the camera needs no special case. Across the front, x runs from -1
// to 1, and the shift has the profile x(1 - x^2)^2: outward ahead of the front, and inward behind it.

// Scales that profile to a peak of 1. It is then also its steepest slope.
const PROFILE_SCALE = 3.49;
// With that slope, a shift of more half widths than this would fold the image.
const MAX_SHIFT_PER_HALF_WIDTH = 0.26;

@fragment fn main(input: FragmentInputs) -> FragmentOutputs {
    let camera = getCamera();
    let isRing = fragmentInputs.vIsRing > 0.5;
    let halfWidth = fragmentInputs.vHalfWidth;
    let rayOrigin = getPositionAtNdc(getMaskNdc(), 0.0) - fragmentInputs.vCenter;
    let ray = getPositionAtNdc(getMaskNdc(), 1.0) - getPositionAtNdc(getMaskNdc(), 0.0);

    // A ring is evaluated where the ray meets the ground, and a sphere where the ray is closest to the center.
    let depth = select(max(-dot(rayOrigin, ray) / dot(ray, ray), camera.nearDepth), -rayOrigin.y / ray.y, isRing);
    let radial = rayOrigin + ray * depth;
    let x = (length(radial) - fragmentInputs.vRadius) / halfWidth;
    // The negated form also discards NaN.
    if (!(abs(x) < 1.0 && depth >= camera.nearDepth)) {
        discard;
    }

    // The depth range from the ray's entry to that point. A ring is a tube as thick as its front.
    let outerRadius = fragmentInputs.vRadius + halfWidth;
    let sphereRange = sqrt(max(outerRadius * outerRadius - dot(radial, radial), 0.0) / dot(ray, ray));
    let entryRange = select(sphereRange, min(halfWidth / length(ray), 0.5 * depth), isRing);
    let entryDepth = max(depth - entryRange, camera.nearDepth);

    // A ring has its full strength on the ground under it.
    let sceneDepth = loadNearestMaskSceneDepth();
    let attenuation = select(getContactAttenuation(sceneDepth, entryDepth), clamp((sceneDepth - entryDepth) / entryRange, 0.0, 1.0), isRing);
    let intensity = (1.0 - x * x) * (1.0 - x * x) * attenuation;

    // On the ground, the outward direction is foreshortened by the perspective.
    let outward = normalize(radial);
    let direction = projectOntoScreenAxes(outward - ray * dot(outward, camera.forward) * fragmentInputs.vIsRing);
    let maxShift = min(fragmentInputs.vMaxShift, MAX_SHIFT_PER_HALF_WIDTH * halfWidth * getViewHeightsPerUnit(depth));
    let shift = direction / max(length(direction), 1.0) * PROFILE_SCALE * x * intensity * maxShift;
    fragmentOutputs.color = encodeMask(shift, fragmentInputs.vBlurRadius * intensity, entryDepth);
}

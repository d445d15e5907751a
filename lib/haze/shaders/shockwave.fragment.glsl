// The front is found along each fragment's ray, so a center behind the camera needs no special case. Across the front, x runs from -1
// to 1, and the shift has the profile x(1 - x^2)^2: outward ahead of the front, and inward behind it.

// Scales that profile to a peak of 1. It is then also its steepest slope.
const float PROFILE_SCALE = 3.49;
// With that slope, a shift of more half widths than this would fold the image.
const float MAX_SHIFT_PER_HALF_WIDTH = 0.26;

void main() {
    Camera camera = getCamera();
    bool isRing = vIsRing > 0.5;
    vec3 rayOrigin = getPositionAtNdc(getMaskNdc(), 0.0) - vCenter;
    vec3 ray = getPositionAtNdc(getMaskNdc(), 1.0) - getPositionAtNdc(getMaskNdc(), 0.0);

    // A ring is evaluated where the ray meets the ground, and a sphere where the ray is closest to the center.
    float depth = isRing ? -rayOrigin.y / ray.y : max(-dot(rayOrigin, ray) / dot(ray, ray), camera.nearDepth);
    vec3 radial = rayOrigin + ray * depth;
    float x = (length(radial) - vRadius) / vHalfWidth;
    // The negated form also discards NaN.
    if (!(abs(x) < 1.0 && depth >= camera.nearDepth)) discard;

    // The depth range from the ray's entry to that point. A ring is a tube as thick as its front.
    float outerRadius = vRadius + vHalfWidth;
    float sphereRange = sqrt(max(outerRadius * outerRadius - dot(radial, radial), 0.0) / dot(ray, ray));
    float entryRange = isRing ? min(vHalfWidth / length(ray), 0.5 * depth) : sphereRange;
    float entryDepth = max(depth - entryRange, camera.nearDepth);

    // A ring has its full strength on the ground under it.
    float sceneDepth = loadNearestMaskSceneDepth();
    float attenuation = isRing ? clamp((sceneDepth - entryDepth) / entryRange, 0.0, 1.0) : getContactAttenuation(sceneDepth, entryDepth);
    float intensity = (1.0 - x * x) * (1.0 - x * x) * attenuation;

    // On the ground, the outward direction is foreshortened by the perspective.
    vec3 outward = normalize(radial);
    vec2 direction = projectOntoScreenAxes(outward - ray * dot(outward, camera.forward) * vIsRing);
    float maxShift = min(vMaxShift, MAX_SHIFT_PER_HALF_WIDTH * vHalfWidth * getViewHeightsPerUnit(depth));
    vec2 shift = direction / max(length(direction), 1.0) * PROFILE_SCALE * x * intensity * maxShift;
    gl_FragColor = encodeMask(shift, vBlurRadius * intensity, entryDepth);
}

// A layer of hot air over level ground. The distortion grows with the length of the ray inside the layer, whose density falls linearly
// with height. A ray that reaches the ground below the mirage angle is reflected upward.

// The optical depth of the densest air over the saturation distance.
const float SATURATION_OPTICAL_DEPTH = 4.0;
// Keeps a horizontal ray, a mirage angle of zero and a point at the eye's depth from dividing by zero.
const float MIN_RAY_SLOPE = 1e-6;
const float MIN_MIRAGE_ANGLE = 1e-9;
const float MIN_CLIP_W = 1e-6;
// Tiles of noise per mirage angle, for the mirage's edge. At a grazing angle, patches are far wider than they are high.
const vec3 MIRAGE_NOISE_SCALE = vec3(0.035, 0.45, 0.035);
// The fraction of the mirage angle at which the reflection starts to fade out.
const float MIRAGE_FADE_START = 0.8;
// A mirage is placed at this fraction of the ground's depth, so that the warp excludes objects that stand in it at full resolution.
const float MIRAGE_DEPTH_FRACTION = 0.8;
// The horizontal shift fades in over this range of mirage angles from the mirage's middle. Otherwise upright objects would bend at its edge.
const float HORIZONTAL_FADE_START = 0.6;
const float HORIZONTAL_FADE_END = 1.6;

// The shift, in view heights, that moves to this fragment what its ray sees after a reflection off the ground.
vec2 getMirageShift(vec3 ray, vec2 ndc) {
    vec4 reflected = eyeRelativeViewProjection * vec4(ray.x, -ray.y, ray.z, 0.0);
    return (ndc - reflected.xy / max(reflected.w, MIN_CLIP_W)) * vec2(getCamera().aspectRatio, 1.0) * 0.5;
}

void main() {
    GroundLayer layer = getGroundLayer();
    Emitter emitter = getEmitter();
    vec2 ndc = getMaskNdc();
    vec3 rayOrigin = getPositionAtNdc(ndc, 0.0);
    vec3 ray = getPositionAtNdc(ndc, 1.0) - rayOrigin;

    // Intersect the ray with the layer, beyond the undistorted range and in front of the scene.
    float originHeight = layer.eyeHeight + rayOrigin.y;
    float slope = abs(ray.y) < MIN_RAY_SLOPE ? MIN_RAY_SLOPE : ray.y;
    float groundDepth = -originHeight / slope;
    float topDepth = (layer.thickness - originHeight) / slope;
    float sceneDepth = loadNearestMaskSceneDepth();
    float minDepth = UNDISTORTED_FRACTION * layer.saturationDistance;
    float entryDepth = max(min(groundDepth, topDepth), minDepth);
    float exitDepth = min(max(groundDepth, topDepth), sceneDepth);
    float relativeAngle = -slope / (length(ray) * max(layer.mirageAngle, MIN_MIRAGE_ANGLE));
    bool isGrazing = groundDepth > minDepth && relativeAngle > 0.0 && relativeAngle < 1.0 + MIRAGE_EDGE_NOISE;
    if (exitDepth <= entryDepth && !isGrazing) discard;

    // Integrate the density, which is linear along the ray, by its value at the middle.
    float density = 1.0 - (originHeight + slope * 0.5 * (entryDepth + exitDepth)) / layer.thickness;
    float intensity = 1.0 - exp(-SATURATION_OPTICAL_DEPTH * max(exitDepth - entryDepth, 0.0) * density / layer.saturationDistance);
    float depth = clamp(0.5 * sceneDepth, minDepth, 2.0 * layer.saturationDistance);
    vec2 shift = sampleEmitterNoise(0.5 * layer.saturationDistance) * emitter.maxShift * intensity;
    shift.x *= smoothstep(HORIZONTAL_FADE_START, HORIZONTAL_FADE_END, abs(relativeAngle - 0.5));

    if (isGrazing) {
        // A texel that includes any ground is entirely mirage.
        vec3 noisePoint = normalize(ray) * MIRAGE_NOISE_SCALE / layer.mirageAngle;
        float edgeNoise = sampleHazeNoise(noisePoint, getTurbulence().churnRotation, 0.0).y;
        float mirageDepth = MIRAGE_DEPTH_FRACTION * groundDepth;
        float reflectance = 1.0 - smoothstep(MIRAGE_FADE_START, 1.0, relativeAngle + MIRAGE_EDGE_NOISE * edgeNoise);
        reflectance *= step(mirageDepth, loadFarthestMaskSceneDepth());
        if (reflectance > 0.0) depth = mirageDepth;
        shift += getMirageShift(ray, ndc) * reflectance;
    }
    gl_FragColor = encodeMask(shift, emitter.blurRadius * intensity, depth);
}

// A layer of hot air over level ground. The distortion grows with the length of the ray inside the layer, whose density falls linearly
// with height. A ray that reaches the ground below the mirage angle is reflected upward.

// The optical depth of the densest air over the saturation distance.
const SATURATION_OPTICAL_DEPTH = 4.0;
// Keeps a horizontal ray, a mirage angle of zero and a point at the eye's depth from dividing by zero.
const MIN_RAY_SLOPE = 1e-6;
const MIN_MIRAGE_ANGLE = 1e-9;
const MIN_CLIP_W = 1e-6;
// Tiles of noise per mirage angle, for the mirage's edge. At a grazing angle, patches are far wider than they are high.
const MIRAGE_NOISE_SCALE = vec3f(0.035, 0.45, 0.035);
// The fraction of the mirage angle at which the reflection starts to fade out.
const MIRAGE_FADE_START = 0.8;
// A mirage is placed at this fraction of the ground's depth, so that the warp excludes objects that stand in it at full resolution.
const MIRAGE_DEPTH_FRACTION = 0.8;
// The horizontal shift fades in over this range of mirage angles from the mirage's middle. Otherwise upright objects would bend at its edge.
const HORIZONTAL_FADE_START = 0.6;
const HORIZONTAL_FADE_END = 1.6;

// The shift, in view heights, that moves to this fragment what its ray sees after a reflection off the ground.
fn getMirageShift(ray: vec3f, ndc: vec2f) -> vec2f {
    let reflected = uniforms.eyeRelativeViewProjection * vec4f(ray.x, -ray.y, ray.z, 0.0);
    return (ndc - reflected.xy / max(reflected.w, MIN_CLIP_W)) * vec2f(getCamera().aspectRatio, 1.0) * 0.5;
}

@fragment fn main(input: FragmentInputs) -> FragmentOutputs {
    let layer = getGroundLayer();
    let emitter = getEmitter();
    let ndc = getMaskNdc();
    let rayOrigin = getPositionAtNdc(ndc, 0.0);
    let ray = getPositionAtNdc(ndc, 1.0) - rayOrigin;

    // Intersect the ray with the layer, beyond the undistorted range and in front of the scene.
    let originHeight = layer.eyeHeight + rayOrigin.y;
    let slope = select(ray.y, MIN_RAY_SLOPE, abs(ray.y) < MIN_RAY_SLOPE);
    let groundDepth = -originHeight / slope;
    let topDepth = (layer.thickness - originHeight) / slope;
    let sceneDepth = loadNearestMaskSceneDepth();
    let minDepth = UNDISTORTED_FRACTION * layer.saturationDistance;
    let entryDepth = max(min(groundDepth, topDepth), minDepth);
    let exitDepth = min(max(groundDepth, topDepth), sceneDepth);
    let relativeAngle = -slope / (length(ray) * max(layer.mirageAngle, MIN_MIRAGE_ANGLE));
    let isGrazing = groundDepth > minDepth && relativeAngle > 0.0 && relativeAngle < 1.0 + MIRAGE_EDGE_NOISE;
    if (exitDepth <= entryDepth && !isGrazing) {
        discard;
    }

    // Integrate the density, which is linear along the ray, by its value at the middle.
    let density = 1.0 - (originHeight + slope * 0.5 * (entryDepth + exitDepth)) / layer.thickness;
    let intensity = 1.0 - exp(-SATURATION_OPTICAL_DEPTH * max(exitDepth - entryDepth, 0.0) * density / layer.saturationDistance);
    var depth = clamp(0.5 * sceneDepth, minDepth, 2.0 * layer.saturationDistance);
    var shift = sampleEmitterNoise(0.5 * layer.saturationDistance) * emitter.maxShift * intensity;
    shift.x *= smoothstep(HORIZONTAL_FADE_START, HORIZONTAL_FADE_END, abs(relativeAngle - 0.5));

    if (isGrazing) {
        // A texel that includes any ground is entirely mirage.
        let noisePoint = normalize(ray) * MIRAGE_NOISE_SCALE / layer.mirageAngle;
        let edgeNoise = sampleHazeNoise(noisePoint, getTurbulence().churnRotation, 0.0).y;
        let mirageDepth = MIRAGE_DEPTH_FRACTION * groundDepth;
        var reflectance = 1.0 - smoothstep(MIRAGE_FADE_START, 1.0, relativeAngle + MIRAGE_EDGE_NOISE * edgeNoise);
        reflectance *= step(mirageDepth, loadFarthestMaskSceneDepth());
        if (reflectance > 0.0) {
            depth = mirageDepth;
        }
        shift += getMirageShift(ray, ndc) * reflectance;
    }
    fragmentOutputs.color = encodeMask(shift, emitter.blurRadius * intensity, depth);
}

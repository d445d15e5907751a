// Screen-space reflections. The ray is marched in the space of pixel x, pixel y and inverse view depth, in which it is a straight line
// from the surface to its vanishing point.

const REFLECTION_MARCH_STEPS = 10;
const REFLECTION_BISECTION_STEPS = 4;
// A ray whose direction has a smaller component along the view axis leaves the screen at once.
const REFLECTION_MIN_FORWARD = 0.05;
// The reflection has faded out at these normalized device coordinates, over the last 1 / REFLECTION_EDGE_SHARPNESS of them.
const REFLECTION_FADE_EXTENT = vec2f(1.2, 1.0);
const REFLECTION_EDGE_SHARPNESS = 6.0;
// A hit has no weight if the ray is this many march steps behind the scene, because it has passed behind an object.
const REFLECTION_MAX_THICKNESS_STEPS = 2.0;

// The inverse depth of the scene minus that of `rayPoint`. It is positive if the scene hides the point.
fn getInverseDepthDelta(rayPoint: vec3f) -> f32 {
    let view = getWaterView();
    let bufferDepth = abs(loadOrderedDepth(rayPoint.xy));
    if (getFramebuffer().logDepthScale > 0.0) {
        return 1.0 / decodeOrderedDepth(bufferDepth) - rayPoint.z;
    }
    return bufferDepth * view.inverseDepthScale + view.inverseDepthBias - rayPoint.z;
}

// Returns the linear color that the ray from `position` along `direction` meets, with a confidence from 0 to 1 in alpha.
fn traceScreenSpaceReflection(position: vec3f, direction: vec3f) -> vec4f {
    let camera = getCamera();
    let view = getWaterView();
    let forward = dot(direction, camera.forward);
    if (forward < REFLECTION_MIN_FORWARD || !camera.isPerspective) {
        return vec4f(0.0);
    }

    let inverseDepth = 1.0 / dot(position, camera.forward);
    let startRay = position * inverseDepth;
    let start = vec3f(projectOntoPixelSteps(startRay - view.originOffset) * view.inverseStepLengthsSquared, inverseDepth);
    let toVanishingPoint = vec3f(projectOntoPixelSteps(direction / forward - startRay) * view.inverseStepLengthsSquared, -inverseDepth);
    let marchStep = (1.0 / f32(REFLECTION_MARCH_STEPS)) * toVanishingPoint;

    // Find the first hidden step, or else take the last. Marching backward needs no early exit.
    var hitStep = f32(REFLECTION_MARCH_STEPS);
    var hitDelta = 0.0;
    for (var i = REFLECTION_MARCH_STEPS; i > 0; i--) {
        let delta = getInverseDepthDelta(start + marchStep * f32(i));
        if (delta > 0.0 || i == REFLECTION_MARCH_STEPS) {
            hitStep = f32(i);
            hitDelta = delta;
        }
    }

    // Refine it by bisection.
    var hit = start + marchStep * hitStep;
    var interval = marchStep;
    for (var i = 0; i < REFLECTION_BISECTION_STEPS; i++) {
        interval *= 0.5;
        let delta = getInverseDepthDelta(hit - interval);
        if (delta > 0.0) {
            hit -= interval;
            hitDelta = delta;
        }
    }

    // In a material, Babylon's scalar `saturate` hides the built-in function.
    let edgeDistance = REFLECTION_FADE_EXTENT - abs(2.0 * getViewportUv(hit.xy) - 1.0);
    let edgeFade = clamp(edgeDistance * REFLECTION_EDGE_SHARPNESS, vec2f(0.0), vec2f(1.0));
    let thicknessFade = saturate(REFLECTION_MAX_THICKNESS_STEPS + hitDelta / marchStep.z);
    return vec4f(decodeFramebufferColor(sampleSceneColor(hit.xy).rgb), edgeFade.x * edgeFade.y * thicknessFade);
}

// The same, with the parameter screenReflections applied to the confidence.
fn sampleScreenReflection(position: vec3f, direction: vec3f) -> vec4f {
    let strength = getWaterOptics().screenReflections;
    var reflection = vec4f(0.0);
    if (strength > 0.0) {
        reflection = traceScreenSpaceReflection(position, direction);
    }
    return vec4f(reflection.rgb, reflection.a * strength);
}

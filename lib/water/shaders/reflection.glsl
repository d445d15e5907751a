// Screen-space reflections. The ray is marched in the space of pixel x, pixel y and inverse view depth, in which it is a straight line
// from the surface to its vanishing point.

const int REFLECTION_MARCH_STEPS = 10;
const int REFLECTION_BISECTION_STEPS = 4;
// A ray whose direction has a smaller component along the view axis leaves the screen at once.
const float REFLECTION_MIN_FORWARD = 0.05;
// The reflection has faded out at these normalized device coordinates, over the last 1 / REFLECTION_EDGE_SHARPNESS of them.
const vec2 REFLECTION_FADE_EXTENT = vec2(1.2, 1.0);
const float REFLECTION_EDGE_SHARPNESS = 6.0;
// A hit has no weight if the ray is this many march steps behind the scene, because it has passed behind an object.
const float REFLECTION_MAX_THICKNESS_STEPS = 2.0;

// The inverse depth of the scene minus that of `rayPoint`. It is positive if the scene hides the point.
float getInverseDepthDelta(vec3 rayPoint) {
    WaterView view = getWaterView();
    float bufferDepth = abs(loadOrderedDepth(rayPoint.xy));
    bool isLogarithmic = getFramebuffer().logDepthScale > 0.0;
    float inverseDepth = isLogarithmic ? 1.0 / decodeOrderedDepth(bufferDepth) : bufferDepth * view.inverseDepthScale + view.inverseDepthBias;
    return inverseDepth - rayPoint.z;
}

// Returns the linear color that the ray from `position` along `direction` meets, with a confidence from 0 to 1 in alpha.
vec4 traceScreenSpaceReflection(vec3 position, vec3 direction) {
    Camera camera = getCamera();
    WaterView view = getWaterView();
    float forward = dot(direction, camera.forward);
    if (forward < REFLECTION_MIN_FORWARD || !camera.isPerspective) return vec4(0.0);

    float inverseDepth = 1.0 / dot(position, camera.forward);
    vec3 startRay = position * inverseDepth;
    vec3 start = vec3(projectOntoPixelSteps(startRay - view.originOffset) * view.inverseStepLengthsSquared, inverseDepth);
    vec3 toVanishingPoint = vec3(projectOntoPixelSteps(direction / forward - startRay) * view.inverseStepLengthsSquared, -inverseDepth);
    vec3 marchStep = (1.0 / float(REFLECTION_MARCH_STEPS)) * toVanishingPoint;

    // Find the first hidden step, or else take the last. Marching backward needs no early exit.
    float hitStep = float(REFLECTION_MARCH_STEPS);
    float hitDelta = 0.0;
    for (int i = REFLECTION_MARCH_STEPS; i > 0; i--) {
        float delta = getInverseDepthDelta(start + marchStep * float(i));
        if (delta > 0.0 || i == REFLECTION_MARCH_STEPS) {
            hitStep = float(i);
            hitDelta = delta;
        }
    }

    // Refine it by bisection.
    vec3 hit = start + marchStep * hitStep;
    vec3 interval = marchStep;
    for (int i = 0; i < REFLECTION_BISECTION_STEPS; i++) {
        interval *= 0.5;
        float delta = getInverseDepthDelta(hit - interval);
        if (delta > 0.0) {
            hit -= interval;
            hitDelta = delta;
        }
    }

    vec2 edgeDistance = REFLECTION_FADE_EXTENT - abs(2.0 * getViewportUv(hit.xy) - 1.0);
    vec2 edgeFade = clamp(edgeDistance * REFLECTION_EDGE_SHARPNESS, 0.0, 1.0);
    float thicknessFade = clamp(REFLECTION_MAX_THICKNESS_STEPS + hitDelta / marchStep.z, 0.0, 1.0);
    return vec4(decodeFramebufferColor(sampleSceneColor(hit.xy).rgb), edgeFade.x * edgeFade.y * thicknessFade);
}

// The same, with the parameter screenReflections applied to the confidence.
vec4 sampleScreenReflection(vec3 position, vec3 direction) {
    float strength = getWaterOptics().screenReflections;
    vec4 reflection = vec4(0.0);
    if (strength > 0.0) reflection = traceScreenSpaceReflection(position, direction);
    return vec4(reflection.rgb, reflection.a * strength);
}

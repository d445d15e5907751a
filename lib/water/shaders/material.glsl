// The water of FlowWaterMaterial. material.fragment.glsl connects it to Babylon's PBR shader.

// A ray that meets the surface's plane at a larger view depth than this is taken to miss it. In meters.
const float WATER_MAX_VIEW_DEPTH = 1e7;
// Without a framebuffer copy the water has this depth everywhere, and no shore, in meters.
const float WATER_FALLBACK_DEPTH = 0.6;
const float WATER_FALLBACK_SHORE_DEPTH = 1e3;
const float WATER_FALLBACK_MIN_ALPHA = 0.05;

// Seen from behind, or where it falls, the water is a sheet with air beyond it. These are its thickness in each case, in meters.
const float WATER_BACK_FACE_THICKNESS = 0.3;
const float WATER_FALL_THICKNESS = 0.2;
const float WATER_MIN_STEEPNESS_SQUARED = 1e-6;
// The foam coverage of a fall, which is reached at a steepness of 1 / WATER_FALL_FOAM_STEEPNESS_GAIN and 1 meter per second.
const float WATER_FALL_FOAM_COVERAGE = 0.5;
const float WATER_FALL_FOAM_STEEPNESS_GAIN = 3.0;

// The roughness that ripples too small to resolve add, per unit of rippleStrength, and the roughness of foam.
const float WATER_UNRESOLVED_ROUGHNESS = 0.4;
const float WATER_FOAM_ROUGHNESS = 0.8;
// The shift of a mirror texture's UVs per unit of the normal's x and z.
const float WATER_MIRROR_DISTORTION = 0.15;

struct WaterFragment {
    WaterSurface surface;
    vec3 toEye;
    // The linear light from the framebuffer, refracted and reflected, and the sum of its weights.
    vec3 sceneLight;
    vec3 sceneWeight;
    // The fraction of the sky's reflection that a screen-space reflection replaces.
    float screenReflectionWeight;
    float addedRoughness;
};

// Babylon computes the roughness in a function of its own, to which the injected code cannot add parameters.
float waterAddedRoughness;
float waterFoamWeight;

WaterFragment evaluateWaterFragment(vec3 meshNormal) {
    Camera camera = getCamera();
    float unitsPerMeter = getWaterRipples().unitsPerMeter;
    bool hasCopy = waterHasFramebufferCopy > 0.5;
    vec3 position = vFlowPosition;
    vec3 ray = camera.isPerspective ? position : camera.forward;
#ifdef WATER_FRAMEBUFFER
    // The position is recomputed on the pixel's ray. Across a very large triangle at a grazing angle, only its plane is interpolated precisely.
    vec3 rayOrigin = getPositionAtPixel(gl_FragCoord.xy, 0.0);
    if (hasCopy) ray = getRayAtPixel(gl_FragCoord.xy);
    float depth = dot(position - rayOrigin, meshNormal) / dot(ray, meshNormal);
    if (hasCopy && depth > 0.0 && depth < WATER_MAX_VIEW_DEPTH * unitsPerMeter) position = rayOrigin + ray * depth;
#endif
    vec3 toEye = -normalize(ray);

#ifdef WATER_BOUNDS
    FlowTexel flow = decodeFlowTexel(texture2D(flowFieldTexture, getFlowBoundsUv(position, getFlowParameters())));
    vec3 velocity = tiltFlowVelocity(flow.velocity, meshNormal);
#else
    FlowTexel flow = decodeFlowTexel(texture2D(flowFieldTexture, vFlowFieldUv));
    vec3 velocity = orientFlowVelocityByUvs(flow.velocity, dFdx(vFlowPosition), dFdy(vFlowPosition), dFdx(vFlowFieldUv), dFdy(vFlowFieldUv));
#endif
    bool isBackFace = dot(meshNormal, toEye) < 0.0;
    vec3 normal = isBackFace ? -meshNormal : meshNormal;
    float steepness = 1.0 - abs(normal.y);
    RippleSample ripples = sampleRipples(position, normal, velocity, flow.phaseOffset);

    WaterBed bed = WaterBed(vec3(0.0), WATER_FALLBACK_DEPTH * unitsPerMeter, WATER_FALLBACK_SHORE_DEPTH * unitsPerMeter);
#ifdef WATER_FRAMEBUFFER
    if (hasCopy) bed = sampleWaterBed(gl_FragCoord.xy, position, ray, normal, ripples.slope);
#endif
    float fallThickness = WATER_FALL_THICKNESS / (steepness * steepness + WATER_MIN_STEEPNESS_SQUARED);
    bed.depth = min(bed.depth, unitsPerMeter * (isBackFace ? WATER_BACK_FACE_THICKNESS : fallThickness));
    float fallFoam = WATER_FALL_FOAM_COVERAGE * min(WATER_FALL_FOAM_STEEPNESS_GAIN * steepness, 1.0) * min(length(velocity) / unitsPerMeter, 1.0);
    WaterSurface surface = evaluateWaterSurface(ripples, bed, normal, toEye, flow.foam + fallFoam);

    vec4 reflection = vec4(0.0);
#if defined(WATER_FRAMEBUFFER) && !defined(WATER_PLAIN)
    if (hasCopy) reflection = sampleScreenReflection(position, reflect(-toEye, surface.normal));
#endif
    float reflectionWeight = reflection.a * surface.reflectance;
    vec3 sceneLight = surface.transmittance * bed.color + reflection.rgb * reflectionWeight;
    float addedRoughness = WATER_UNRESOLVED_ROUGHNESS * ripples.blur * getWaterRipples().rippleStrength;
    return WaterFragment(surface, toEye, sceneLight, surface.transmittance + reflectionWeight, reflection.a, addedRoughness);
}

// Combines Babylon's finished `color` with the light from the framebuffer. Without a copy, alpha blending lets the bed show instead.
vec4 finishWaterFragment(WaterFragment water, vec4 color, float fog) {
    float alpha = waterHasFramebufferCopy > 0.5 ? 1.0 : max(1.0 - water.surface.transmittance.g, WATER_FALLBACK_MIN_ALPHA);
    vec3 composite = compositeWater(color.rgb, water.sceneLight, water.sceneWeight, fog);
    return vec4(composite / encodeFramebufferColor(vec3(alpha)), color.a * water.surface.opacity * alpha);
}

// The water of FlowWaterMaterial. material.fragment.wgsl connects it to Babylon's PBR shader. WATER_FRAMEBUFFER is always defined here.

// A ray that meets the surface's plane at a larger view depth than this is taken to miss it. In meters.
const WATER_MAX_VIEW_DEPTH = 1e7;
// Without a framebuffer copy the water has this depth everywhere, and no shore, in meters.
const WATER_FALLBACK_DEPTH = 0.6;
const WATER_FALLBACK_SHORE_DEPTH = 1e3;
const WATER_FALLBACK_MIN_ALPHA = 0.05;

// Seen from behind, or where it falls, the water is a sheet with air beyond it. These are its thickness in each case, in meters.
const WATER_BACK_FACE_THICKNESS = 0.3;
const WATER_FALL_THICKNESS = 0.2;
const WATER_MIN_STEEPNESS_SQUARED = 1e-6;
// The foam coverage of a fall, which is reached at a steepness of 1 / WATER_FALL_FOAM_STEEPNESS_GAIN and 1 meter per second.
const WATER_FALL_FOAM_COVERAGE = 0.5;
const WATER_FALL_FOAM_STEEPNESS_GAIN = 3.0;

// The roughness that ripples too small to resolve add, per unit of rippleStrength, and the roughness of foam.
const WATER_UNRESOLVED_ROUGHNESS = 0.4;
const WATER_FOAM_ROUGHNESS = 0.8;
// The shift of a mirror texture's UVs per unit of the normal's x and z.
const WATER_MIRROR_DISTORTION = 0.15;

struct WaterFragment {
    surface: WaterSurface,
    toEye: vec3f,
    // The linear light from the framebuffer, refracted and reflected, and the sum of its weights.
    sceneLight: vec3f,
    sceneWeight: vec3f,
    // The fraction of the sky's reflection that a screen-space reflection replaces.
    screenReflectionWeight: f32,
    addedRoughness: f32,
}

// Babylon computes the roughness in a function of its own, to which the injected code cannot add parameters.
var<private> waterAddedRoughness: f32;
var<private> waterFoamWeight: f32;

fn evaluateWaterFragment(meshNormal: vec3f) -> WaterFragment {
    let camera = getCamera();
    let unitsPerMeter = getWaterRipples().unitsPerMeter;
    let hasCopy = uniforms.waterHasFramebufferCopy > 0.5;
    let pixel = fragmentInputs.position.xy;
    let meshPosition = fragmentInputs.vFlowPosition;
    // The position is recomputed on the pixel's ray. Across a very large triangle at a grazing angle, only its plane is interpolated precisely.
    let rayOrigin = getPositionAtPixel(pixel, 0.0);
    let ray = select(select(camera.forward, meshPosition, camera.isPerspective), getRayAtPixel(pixel), hasCopy);
    let depth = dot(meshPosition - rayOrigin, meshNormal) / dot(ray, meshNormal);
    let position = select(meshPosition, rayOrigin + ray * depth, hasCopy & (depth > 0.0) & (depth < WATER_MAX_VIEW_DEPTH * unitsPerMeter));
    let toEye = -normalize(ray);

#ifdef WATER_BOUNDS
    let flow = decodeFlowTexel(textureSampleLevel(flowFieldTexture, flowFieldTextureSampler, getFlowBoundsUv(position, getFlowParameters()), 0.0));
    let velocity = tiltFlowVelocity(flow.velocity, meshNormal);
#else
    let fieldUv = fragmentInputs.vFlowFieldUv;
    let flow = decodeFlowTexel(textureSampleLevel(flowFieldTexture, flowFieldTextureSampler, fieldUv, 0.0));
    let velocity = orientFlowVelocityByUvs(flow.velocity, dpdx(meshPosition), dpdy(meshPosition), dpdx(fieldUv), dpdy(fieldUv));
#endif
    let isBackFace = dot(meshNormal, toEye) < 0.0;
    let normal = select(meshNormal, -meshNormal, isBackFace);
    let steepness = 1.0 - abs(normal.y);
    let ripples = sampleRipples(position, normal, velocity, flow.phaseOffset);

    var bed = WaterBed(vec3f(0.0), WATER_FALLBACK_DEPTH * unitsPerMeter, WATER_FALLBACK_SHORE_DEPTH * unitsPerMeter);
    if (hasCopy) {
        bed = sampleWaterBed(pixel, position, ray, normal, ripples.slope);
    }
    let fallThickness = WATER_FALL_THICKNESS / (steepness * steepness + WATER_MIN_STEEPNESS_SQUARED);
    bed.depth = min(bed.depth, unitsPerMeter * select(fallThickness, WATER_BACK_FACE_THICKNESS, isBackFace));
    let fallFoam = WATER_FALL_FOAM_COVERAGE * min(WATER_FALL_FOAM_STEEPNESS_GAIN * steepness, 1.0) * min(length(velocity) / unitsPerMeter, 1.0);
    let surface = evaluateWaterSurface(ripples, bed, normal, toEye, flow.foam + fallFoam);

    var reflection = vec4f(0.0);
#ifndef WATER_PLAIN
    if (hasCopy) {
        reflection = sampleScreenReflection(position, reflect(-toEye, surface.normal));
    }
#endif
    let reflectionWeight = reflection.a * surface.reflectance;
    let sceneLight = surface.transmittance * bed.color + reflection.rgb * reflectionWeight;
    let addedRoughness = WATER_UNRESOLVED_ROUGHNESS * ripples.blur * getWaterRipples().rippleStrength;
    return WaterFragment(surface, toEye, sceneLight, surface.transmittance + reflectionWeight, reflection.a, addedRoughness);
}

// Combines Babylon's finished `color` with the light from the framebuffer. Without a copy, alpha blending lets the bed show instead.
fn finishWaterFragment(water: WaterFragment, color: vec4f, fog: f32) -> vec4f {
    let alpha = select(max(1.0 - water.surface.transmittance.g, WATER_FALLBACK_MIN_ALPHA), 1.0, uniforms.waterHasFramebufferCopy > 0.5);
    let composite = compositeWater(color.rgb, water.sceneLight, water.sceneWeight, fog);
    return vec4f(composite / encodeFramebufferColor(vec3f(alpha)), color.a * water.surface.opacity * alpha);
}

// Each section runs at one point of Babylon's PBR fragment shader, and uses its variables.

#pragma inject CUSTOM_FRAGMENT_BEFORE_LIGHTS
let water = evaluateWaterFragment(normalW);
viewDirectionW = water.toEye;
normalW = water.surface.normal;
surfaceAlbedo *= water.surface.albedo;
waterAddedRoughness = water.addedRoughness;
waterFoamWeight = water.surface.foam;

#pragma inject CUSTOM_FRAGMENT_UPDATE_METALLICROUGHNESS
// Ripples that are too small to resolve widen the highlights instead.
metallicRoughness.g = mix(min(metallicRoughness.g + waterAddedRoughness, 1.0), WATER_FOAM_ROUGHNESS, waterFoamWeight);

#pragma inject AFTER_REFLECTION_COORDINATES
// Babylon samples a mirror texture without regard to the normal.
#ifdef REFLECTIONMAP_PROJECTION
reflectionCoords += WATER_MIRROR_DISTORTION * normalW.xz;
#endif

#pragma inject CUSTOM_FRAGMENT_BEFORE_FOG
// The sky is reflected only where no screen-space reflection replaces it.
#if !defined(REFLECTION) || defined(UNLIT)
let waterSkyWeight = water.surface.reflectance * (1.0 - water.screenReflectionWeight);
var waterLight = finalColor.rgb + sampleSkyGradient(reflect(viewDirectionW, normalW)) * min(diffuseBase, vec3f(1.0)) * waterSkyWeight;
#else
var waterLight = finalColor.rgb - finalRadianceScaled * water.screenReflectionWeight;
#endif
waterLight += water.surface.emission;
var waterFog = 0.0;
#ifdef FOG
waterFog = 1.0 - toLinearSpace(CalcFogFactor());
waterLight = compensateSceneFog(waterLight, water.sceneWeight, waterFog);
#endif
finalColor = vec4f(waterLight, finalColor.a);

#pragma inject CUSTOM_FRAGMENT_BEFORE_FRAGCOLOR
// The framebuffer has already been through image processing, so its light is added only now.
finalColor = finishWaterFragment(water, finalColor, waterFog);

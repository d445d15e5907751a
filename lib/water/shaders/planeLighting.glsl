// The plane has no material, so it is lit here: by one sun and an ambient term, with Babylon's fog and exposure.

const vec3 PLANE_NORMAL = vec3(0.0, 1.0, 0.0);
// The factor on the exposed light in Babylon's standard tone mapping.
const float TONE_MAPPING_SCALE = 1.59;
const float INVERSE_DISPLAY_GAMMA = 0.4545;
// The Phong exponent of the sun's highlight, its reduction by unresolved ripples, and the highlight's brightness per unit of exponent.
const float SPECULAR_EXPONENT = 2500.0;
const float SPECULAR_BLUR_GAIN = 60.0;
const float SPECULAR_NORMALIZATION = 0.1;

// Converts linear light to the framebuffer's color space.
vec3 applyImageProcessing(vec3 light) {
    SceneLighting lighting = getSceneLighting();
    vec3 exposed = light * lighting.exposure;
    vec3 toneMapped = lighting.isToneMapped ? 1.0 - exp2(-TONE_MAPPING_SCALE * exposed) : min(exposed, 1.0);
    return getWaterOptics().isGammaSpace ? pow(toneMapped, vec3(INVERSE_DISPLAY_GAMMA)) : light;
}

vec3 computeDiffuseLight(vec3 normal) {
    SceneLighting lighting = getSceneLighting();
    return lighting.ambientColor + lighting.sunColor * max(dot(normal, lighting.toSun), 0.0);
}

// The fog's opacity in linear space, as Babylon's PBR material computes it.
float computeFog(float eyeDistance) {
    SceneFog fog = getSceneFog();
    float linearFactor = clamp(fog.linearOffset - fog.linearSlope * eyeDistance, 0.0, 1.0);
    return 1.0 - pow(linearFactor * exp(-eyeDistance * (fog.density + fog.densitySquared * eyeDistance)), WATER_DISPLAY_GAMMA);
}

// Returns the color of the surface at `position`, with its opacity in alpha.
vec4 shadeWaterFromAbove(vec2 pixel, vec3 position, vec3 ray, RippleSample ripples, float flowFoam) {
    SceneLighting lighting = getSceneLighting();
    vec3 toEye = -normalize(ray);
    WaterBed bed = sampleWaterBed(pixel, position, ray, PLANE_NORMAL, ripples.slope);
    WaterSurface surface = evaluateWaterSurface(ripples, bed, PLANE_NORMAL, toEye, flowFoam);
    vec3 reflected = reflect(-toEye, surface.normal);
    vec4 reflection = sampleScreenReflection(position, reflected);
    float reflectionWeight = reflection.a * surface.reflectance;

    vec3 diffuseLight = computeDiffuseLight(surface.normal);
    float exponent = SPECULAR_EXPONENT / (1.0 + SPECULAR_BLUR_GAIN * ripples.blur * getWaterRipples().rippleStrength);
    vec3 specular = lighting.sunColor * (SPECULAR_NORMALIZATION * exponent * pow(max(dot(reflected, lighting.toSun), 0.0), exponent));
    vec3 sky = sampleSkyGradient(reflected) * min(diffuseLight, 1.0) * (surface.reflectance - reflectionWeight);
    vec3 light = surface.albedo * diffuseLight + surface.emission + specular * surface.reflectance + sky;

    vec3 sceneLight = surface.transmittance * bed.color + reflection.rgb * reflectionWeight;
    vec3 sceneWeight = surface.transmittance + reflectionWeight;
    float fog = computeFog(length(position));
    light = mix(compensateSceneFog(light, sceneWeight, fog), getSceneFog().color, fog);
    return vec4(compositeWater(applyImageProcessing(light), sceneLight, sceneWeight, fog), surface.opacity);
}

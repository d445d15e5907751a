// The plane has no material, so it is lit here: by one sun and an ambient term, with Babylon's fog and exposure.

const PLANE_NORMAL = vec3f(0.0, 1.0, 0.0);
// The factor on the exposed light in Babylon's standard tone mapping.
const TONE_MAPPING_SCALE = 1.59;
const INVERSE_DISPLAY_GAMMA = 0.4545;
// The Phong exponent of the sun's highlight, its reduction by unresolved ripples, and the highlight's brightness per unit of exponent.
const SPECULAR_EXPONENT = 2500.0;
const SPECULAR_BLUR_GAIN = 60.0;
const SPECULAR_NORMALIZATION = 0.1;

// Converts linear light to the framebuffer's color space.
fn applyImageProcessing(light: vec3f) -> vec3f {
    let lighting = getSceneLighting();
    let exposed = light * lighting.exposure;
    let toneMapped = select(min(exposed, vec3f(1.0)), 1.0 - exp2(-TONE_MAPPING_SCALE * exposed), lighting.isToneMapped);
    return select(light, pow(toneMapped, vec3f(INVERSE_DISPLAY_GAMMA)), getWaterOptics().isGammaSpace);
}

fn computeDiffuseLight(normal: vec3f) -> vec3f {
    let lighting = getSceneLighting();
    return lighting.ambientColor + lighting.sunColor * max(dot(normal, lighting.toSun), 0.0);
}

// The fog's opacity in linear space, as Babylon's PBR material computes it.
fn computeFog(eyeDistance: f32) -> f32 {
    let fog = getSceneFog();
    let linearFactor = saturate(fog.linearOffset - fog.linearSlope * eyeDistance);
    return 1.0 - pow(linearFactor * exp(-eyeDistance * (fog.density + fog.densitySquared * eyeDistance)), WATER_DISPLAY_GAMMA);
}

// Returns the color of the surface at `position`, with its opacity in alpha.
fn shadeWaterFromAbove(pixel: vec2f, position: vec3f, ray: vec3f, ripples: RippleSample, flowFoam: f32) -> vec4f {
    let lighting = getSceneLighting();
    let toEye = -normalize(ray);
    let bed = sampleWaterBed(pixel, position, ray, PLANE_NORMAL, ripples.slope);
    let surface = evaluateWaterSurface(ripples, bed, PLANE_NORMAL, toEye, flowFoam);
    let reflected = reflect(-toEye, surface.normal);
    let reflection = sampleScreenReflection(position, reflected);
    let reflectionWeight = reflection.a * surface.reflectance;

    let diffuseLight = computeDiffuseLight(surface.normal);
    let exponent = SPECULAR_EXPONENT / (1.0 + SPECULAR_BLUR_GAIN * ripples.blur * getWaterRipples().rippleStrength);
    let specular = lighting.sunColor * (SPECULAR_NORMALIZATION * exponent * pow(max(dot(reflected, lighting.toSun), 0.0), exponent));
    let sky = sampleSkyGradient(reflected) * min(diffuseLight, vec3f(1.0)) * (surface.reflectance - reflectionWeight);
    var light = surface.albedo * diffuseLight + surface.emission + specular * surface.reflectance + sky;

    let sceneLight = surface.transmittance * bed.color + reflection.rgb * reflectionWeight;
    let sceneWeight = surface.transmittance + reflectionWeight;
    let fog = computeFog(length(position));
    light = mix(compensateSceneFog(light, sceneWeight, fog), getSceneFog().color, fog);
    return vec4f(compositeWater(applyImageProcessing(light), sceneLight, sceneWeight, fog), surface.opacity);
}

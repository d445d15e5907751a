// The material properties of the water at one fragment, which the material and the plane then light. Colors are linear.

// The reflectance of water at normal incidence.
const float WATER_FRESNEL_F0 = 0.02;
// Ripples flatten at grazing angles, where only their near faces would be visible and their reflections would fall below the horizon.
// The factor on their slope is this minimum plus this multiple of the view angle's cosine.
const float WATER_GRAZING_MIN_SLOPE = 0.15;
const float WATER_GRAZING_SLOPE_GAIN = 2.5;
// The view ray's path is at most this multiple of the vertical depth, because refraction steepens it.
const float WATER_MAX_PATH_PER_DEPTH = 2.5;

// The foam coverage at the waterline.
const float WATER_SHORE_FOAM_COVERAGE = 0.7;
// Above 1, so that full coverage also fills the lowest values of the pattern.
const float WATER_FOAM_COVERAGE_GAIN = 1.15;
// The range of the pattern over which foam, and crust, become opaque.
const float WATER_FOAM_EDGE_WIDTH = 0.75;
const float WATER_CRUST_EDGE_WIDTH = 0.12;
// The fraction of the foam's color that fully aerated water has between the patches.
const float WATER_AERATION = 0.15;

// The temperature, from 0 to 1, at the edge of the crust; its rise per unit of the pattern below that; and its rise with distance.
const float WATER_EDGE_TEMPERATURE = 0.3;
const float WATER_TEMPERATURE_GRADIENT = 1.6;
const float WATER_DISTANT_TEMPERATURE = 0.5;

// The sky gradient reaches skyColor where the direction's y is 1 / this.
const float WATER_SKY_GRADIENT_SCALE = 2.5;
// Keeps dense fog from dividing by zero.
const float WATER_MIN_FOG_DIVISOR = 0.02;

// What lies under the surface. Depths are measured along the surface's normal, in world units.
struct WaterBed {
    // The refracted color, and the depth of the point that it comes from.
    vec3 color;
    float depth;
    // The depth along the unrefracted ray, which gives a steady shoreline.
    float shoreDepth;
};

struct WaterSurface {
    vec3 normal;
    // The diffuse color of the foam and of the in-scattered light.
    vec3 albedo;
    vec3 emission;
    // The fraction of the bed's color that reaches the eye.
    vec3 transmittance;
    float foam;
    // The fraction of the sky's color that reaches the eye.
    float reflectance;
    // Fades the water in at the shore.
    float opacity;
};

// Convert from the framebuffer's color space and back. A gamma of 2 approximates the display's, and the CPU compensates the absorption.
vec3 decodeFramebufferColor(vec3 color) {
    return getWaterOptics().isGammaSpace ? color * color : color;
}

vec3 encodeFramebufferColor(vec3 color) {
    return getWaterOptics().isGammaSpace ? sqrt(color) : color;
}

// The fraction of the surface that foam covers. `localFoam` is the foam from the field, the slope and the shore.
float computeFoamCoverage(float localFoam) {
    WaterFoam foam = getWaterFoam();
    return min(foam.baseCoverage + foam.gain * localFoam, 1.0);
}

// Positive where there is foam.
float computeFoamLevel(RippleSample ripples, float coverage) {
    return ripples.foamPattern + WATER_FOAM_COVERAGE_GAIN * coverage - 1.0;
}

// `geometricNormal` faces the eye. `flowFoam` is the foam from the field and the slope.
WaterSurface evaluateWaterSurface(RippleSample ripples, WaterBed bed, vec3 geometricNormal, vec3 toEye, float flowFoam) {
    WaterOptics optics = getWaterOptics();
    WaterFoam foamParameters = getWaterFoam();
    float viewCosine = dot(geometricNormal, toEye);
    vec3 normal = normalize(geometricNormal - ripples.slope * min(WATER_GRAZING_MIN_SLOPE + WATER_GRAZING_SLOPE_GAIN * viewCosine, 1.0));

    // Schlick's approximation.
    float grazing = 1.0 - clamp(dot(normal, toEye), 0.0, 1.0);
    float grazingSquared = grazing * grazing;
    float fresnel = WATER_FRESNEL_F0 + (1.0 - WATER_FRESNEL_F0) * grazingSquared * grazingSquared * grazing;

    // The Beer-Lambert law, for light that goes straight down and returns along the view ray.
    float pathLength = bed.depth * (1.0 + min(1.0 / viewCosine, WATER_MAX_PATH_PER_DEPTH));
    vec3 transmittance = exp2(optics.logTransmittance * pathLength);
    vec3 inScattering = optics.deepColor * (1.0 - exp2(optics.logScatteringTransmittance * pathLength));

    float shoreProximity = max(1.0 - bed.shoreDepth * foamParameters.inverseDepth, 0.0);
    float coverage = computeFoamCoverage(flowFoam + WATER_SHORE_FOAM_COVERAGE * shoreProximity * shoreProximity);
    float foamLevel = computeFoamLevel(ripples, coverage);
#ifdef WATER_PLAIN
    float foam = smoothstep(0.0, WATER_FOAM_EDGE_WIDTH, foamLevel);
    vec3 emission = vec3(0.0);
#else
    // Green and blue fall off faster than red, so the glow reddens as it cools.
    float foam = smoothstep(0.0, mix(WATER_FOAM_EDGE_WIDTH, WATER_CRUST_EDGE_WIDTH, foamParameters.crust), foamLevel);
    float temperature = clamp(WATER_EDGE_TEMPERATURE - WATER_TEMPERATURE_GRADIENT * foamLevel + WATER_DISTANT_TEMPERATURE * ripples.blur, 0.0, 1.0);
    float brightness = temperature * temperature;
    vec3 emission = foamParameters.emission * (brightness * vec3(1.0, brightness, brightness));
#endif

    vec3 albedo = mix(inScattering * (1.0 - fresnel), foamParameters.color, foam + WATER_AERATION * coverage * coverage * (1.0 - foam));
    float opacity = clamp(bed.shoreDepth * optics.inverseShoreFade, 0.0, 1.0);
    return WaterSurface(normal, albedo, emission, transmittance * ((1.0 - foam) * (1.0 - fresnel)), foam, fresnel * (1.0 - foam), opacity);
}

// Replaces an environment texture: skyColor, brighter toward the horizon.
vec3 sampleSkyGradient(vec3 direction) {
    vec3 skyColor = getWaterOptics().skyColor;
    return mix(sqrt(skyColor), skyColor, min(WATER_SKY_GRADIENT_SCALE * abs(direction.y), 1.0));
}

// Colors from the framebuffer are already fogged, so compositeWater scales the surface down by the fog that they contribute. This scales
// the surface's own light up by the same factor beforehand. `sceneWeight` is the total weight of those colors, and `fog` is from 0 to 1.
vec3 compensateSceneFog(vec3 light, vec3 sceneWeight, float fog) {
    return light / max(1.0 - sceneWeight * fog, WATER_MIN_FOG_DIVISOR);
}

// Adds the linear `sceneLight`, which is refracted or reflected from the framebuffer, to a `surfaceColor` in the framebuffer's color space.
vec3 compositeWater(vec3 surfaceColor, vec3 sceneLight, vec3 sceneWeight, float fog) {
    return encodeFramebufferColor(max(decodeFramebufferColor(surfaceColor) * (1.0 - sceneWeight * fog) + sceneLight, 0.0));
}

// The material properties of the water at one fragment, which the material and the plane then light. Colors are linear.

// The reflectance of water at normal incidence.
const WATER_FRESNEL_F0 = 0.02;
// Ripples flatten at grazing angles, where only their near faces would be visible and their reflections would fall below the horizon.
// The factor on their slope is this minimum plus this multiple of the view angle's cosine.
const WATER_GRAZING_MIN_SLOPE = 0.15;
const WATER_GRAZING_SLOPE_GAIN = 2.5;
// The view ray's path is at most this multiple of the vertical depth, because refraction steepens it.
const WATER_MAX_PATH_PER_DEPTH = 2.5;

// The foam coverage at the waterline.
const WATER_SHORE_FOAM_COVERAGE = 0.7;
// Above 1, so that full coverage also fills the lowest values of the pattern.
const WATER_FOAM_COVERAGE_GAIN = 1.15;
// The range of the pattern over which foam, and crust, become opaque.
const WATER_FOAM_EDGE_WIDTH = 0.75;
const WATER_CRUST_EDGE_WIDTH = 0.12;
// The fraction of the foam's color that fully aerated water has between the patches.
const WATER_AERATION = 0.15;

// The temperature, from 0 to 1, at the edge of the crust; its rise per unit of the pattern below that; and its rise with distance.
const WATER_EDGE_TEMPERATURE = 0.3;
const WATER_TEMPERATURE_GRADIENT = 1.6;
const WATER_DISTANT_TEMPERATURE = 0.5;

// The sky gradient reaches skyColor where the direction's y is 1 / this.
const WATER_SKY_GRADIENT_SCALE = 2.5;
// Keeps dense fog from dividing by zero.
const WATER_MIN_FOG_DIVISOR = 0.02;

// What lies under the surface. Depths are measured along the surface's normal, in world units.
struct WaterBed {
    // The refracted color, and the depth of the point that it comes from.
    color: vec3f,
    depth: f32,
    // The depth along the unrefracted ray, which gives a steady shoreline.
    shoreDepth: f32,
}

struct WaterSurface {
    normal: vec3f,
    // The diffuse color of the foam and of the in-scattered light.
    albedo: vec3f,
    emission: vec3f,
    // The fraction of the bed's color that reaches the eye.
    transmittance: vec3f,
    foam: f32,
    // The fraction of the sky's color that reaches the eye.
    reflectance: f32,
    // Fades the water in at the shore.
    opacity: f32,
}

// Convert from the framebuffer's color space and back. A gamma of 2 approximates the display's, and the CPU compensates the absorption.
fn decodeFramebufferColor(color: vec3f) -> vec3f {
    return select(color, color * color, getWaterOptics().isGammaSpace);
}

fn encodeFramebufferColor(color: vec3f) -> vec3f {
    return select(color, sqrt(color), getWaterOptics().isGammaSpace);
}

// The fraction of the surface that foam covers. `localFoam` is the foam from the field, the slope and the shore.
fn computeFoamCoverage(localFoam: f32) -> f32 {
    let foam = getWaterFoam();
    return min(foam.baseCoverage + foam.gain * localFoam, 1.0);
}

// Positive where there is foam.
fn computeFoamLevel(ripples: RippleSample, coverage: f32) -> f32 {
    return ripples.foamPattern + WATER_FOAM_COVERAGE_GAIN * coverage - 1.0;
}

// `geometricNormal` faces the eye. `flowFoam` is the foam from the field and the slope.
fn evaluateWaterSurface(ripples: RippleSample, bed: WaterBed, geometricNormal: vec3f, toEye: vec3f, flowFoam: f32) -> WaterSurface {
    let optics = getWaterOptics();
    let foamParameters = getWaterFoam();
    let viewCosine = dot(geometricNormal, toEye);
    let normal = normalize(geometricNormal - ripples.slope * min(WATER_GRAZING_MIN_SLOPE + WATER_GRAZING_SLOPE_GAIN * viewCosine, 1.0));

    // Schlick's approximation.
    let grazing = 1.0 - saturate(dot(normal, toEye));
    let grazingSquared = grazing * grazing;
    let fresnel = WATER_FRESNEL_F0 + (1.0 - WATER_FRESNEL_F0) * grazingSquared * grazingSquared * grazing;

    // The Beer-Lambert law, for light that goes straight down and returns along the view ray.
    let pathLength = bed.depth * (1.0 + min(1.0 / viewCosine, WATER_MAX_PATH_PER_DEPTH));
    let transmittance = exp2(optics.logTransmittance * pathLength);
    let inScattering = optics.deepColor * (1.0 - exp2(optics.logScatteringTransmittance * pathLength));

    let shoreProximity = max(1.0 - bed.shoreDepth * foamParameters.inverseDepth, 0.0);
    let coverage = computeFoamCoverage(flowFoam + WATER_SHORE_FOAM_COVERAGE * shoreProximity * shoreProximity);
    let foamLevel = computeFoamLevel(ripples, coverage);
#ifdef WATER_PLAIN
    let foam = smoothstep(0.0, WATER_FOAM_EDGE_WIDTH, foamLevel);
    let emission = vec3f(0.0);
#else
    // Green and blue fall off faster than red, so the glow reddens as it cools.
    let foam = smoothstep(0.0, mix(WATER_FOAM_EDGE_WIDTH, WATER_CRUST_EDGE_WIDTH, foamParameters.crust), foamLevel);
    let temperature = saturate(WATER_EDGE_TEMPERATURE - WATER_TEMPERATURE_GRADIENT * foamLevel + WATER_DISTANT_TEMPERATURE * ripples.blur);
    let brightness = temperature * temperature;
    let emission = foamParameters.emission * (brightness * vec3f(1.0, brightness, brightness));
#endif

    let albedo = mix(inScattering * (1.0 - fresnel), foamParameters.color, foam + WATER_AERATION * coverage * coverage * (1.0 - foam));
    let opacity = saturate(bed.shoreDepth * optics.inverseShoreFade);
    return WaterSurface(normal, albedo, emission, transmittance * ((1.0 - foam) * (1.0 - fresnel)), foam, fresnel * (1.0 - foam), opacity);
}

// Replaces an environment texture: skyColor, brighter toward the horizon.
fn sampleSkyGradient(direction: vec3f) -> vec3f {
    let skyColor = getWaterOptics().skyColor;
    return mix(sqrt(skyColor), skyColor, min(WATER_SKY_GRADIENT_SCALE * abs(direction.y), 1.0));
}

// Colors from the framebuffer are already fogged, so compositeWater scales the surface down by the fog that they contribute. This scales
// the surface's own light up by the same factor beforehand. `sceneWeight` is the total weight of those colors, and `fog` is from 0 to 1.
fn compensateSceneFog(light: vec3f, sceneWeight: vec3f, fog: f32) -> vec3f {
    return light / max(1.0 - sceneWeight * fog, vec3f(WATER_MIN_FOG_DIVISOR));
}

// Adds the linear `sceneLight`, which is refracted or reflected from the framebuffer, to a `surfaceColor` in the framebuffer's color space.
fn compositeWater(surfaceColor: vec3f, sceneLight: vec3f, sceneWeight: vec3f, fog: f32) -> vec3f {
    return encodeFramebufferColor(max(decodeFramebufferColor(surfaceColor) * (1.0 - sceneWeight * fog) + sceneLight, vec3f(0.0)));
}

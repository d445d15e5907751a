// The view from under a water plane: the scene sways and fades into the in-scattered light.

// The sway's radians per unit of normalized device y and x, its radians per cycle, and its amplitude in view heights at a refraction of 1.
// Both rates are multiples of 2 pi / FLOW_PERIOD, so the sway is continuous where the phase wraps.
const SWAY_SPATIAL_FREQUENCY = vec2f(7.0, 11.0);
const SWAY_TEMPORAL_FREQUENCY = vec2f(1.5708, 1.9635);
const SWAY_AMPLITUDE = 0.003;
const SWAY_MAX_REFRACTION = 4.0;

// In-scattering, in stops: its gain toward the zenith, its base level, and the optical path per unit of the eye's depth.
const SCATTERING_ZENITH_STOPS = 1.5;
const SCATTERING_BASE_STOPS = 1.0;
const SCATTERING_PATH_PER_DEPTH = 0.25;
// The optical path per world unit. Seen from above, light crosses the water twice, and here only once.
const UNDERWATER_PATH_PER_UNIT = 0.5;

// Snell's window opens over this range of the cosine between the ray and the normal.
const WINDOW_START_COSINE = 0.35;
const WINDOW_FULL_COSINE = 0.62;
// The shift of the sky in the window, in view heights: per unit of slope at a refraction of 1, and at most.
const WINDOW_SHIFT_PER_SLOPE = 0.1;
const WINDOW_MAX_SHIFT = 0.03;
// Outside the window the surface reflects the depths. Their brightness falls by this per unit of slope along the ray, to this minimum.
const INTERNAL_REFLECTION_CONTRAST = 6.0;
const INTERNAL_REFLECTION_MIN = 0.3;
// Foam seen from below: the range of the pattern over which it becomes opaque, and the fraction of the light that it transmits.
const UNDERSIDE_FOAM_EDGE_WIDTH = 0.6;
const UNDERSIDE_FOAM_TRANSMITTANCE = 0.5;

// Brings light into the space of decoded framebuffer colors.
fn exposeLight(light: vec3f) -> vec3f {
    return decodeFramebufferColor(applyImageProcessing(light));
}

// The underside of the surface, at the view depth `surfaceDepth` along the unit vector `direction`.
fn shadeSurfaceUnderside(pixel: vec2f, direction: vec3f, surfaceDepth: f32, ripples: RippleSample, flowFoam: f32, inScattering: vec3f) -> vec3f {
    let window = smoothstep(WINDOW_START_COSINE, WINDOW_FULL_COSINE, dot(direction, normalize(PLANE_NORMAL - ripples.slope)));
    let maxShift = vec2f(WINDOW_MAX_SHIFT);
    let shift = clamp(WINDOW_SHIFT_PER_SLOPE * getWaterRipples().refraction * ripples.slope.xz, -maxShift, maxShift);
    let skyPixel = pixel + limitShiftToViewport(pixel, shift * getFramebuffer().viewportSize.y);
    let sky = decodeFramebufferColor(sampleSceneColor(findBackgroundPixel(skyPixel, surfaceDepth).pixel).rgb);
    let reflection = inScattering * max(1.0 - INTERNAL_REFLECTION_CONTRAST * dot(ripples.slope, direction), INTERNAL_REFLECTION_MIN);

    let foam = smoothstep(0.0, UNDERSIDE_FOAM_EDGE_WIDTH, computeFoamLevel(ripples, computeFoamCoverage(flowFoam)));
    let foamLight = UNDERSIDE_FOAM_TRANSMITTANCE * getWaterFoam().color * computeDiffuseLight(PLANE_NORMAL);
    return mix(mix(exposeLight(reflection), sky, window), exposeLight(foamLight), foam);
}

// `surfaceDepth` is the view depth at which `ray` leaves the water.
fn shadeWaterFromBelow(pixel: vec2f, ray: vec3f, surfaceDepth: f32, ripples: RippleSample, flowFoam: f32) -> vec3f {
    let optics = getWaterOptics();
    let surfaceHeight = getWaterPlane().height;
    let ndc = 2.0 * getViewportUv(pixel) - 1.0;
    let sway = sin(ndc.yx * SWAY_SPATIAL_FREQUENCY + getFlowParameters().phase * SWAY_TEMPORAL_FREQUENCY);
    let swayPixels = SWAY_AMPLITUDE * min(getWaterRipples().refraction, SWAY_MAX_REFRACTION) * getFramebuffer().viewportSize.y;
    let scenePixel = pixel + limitShiftToViewport(pixel, sway * swayPixels);
    let sceneDepth = loadSceneDepth(scenePixel);

    let direction = normalize(ray);
    let depthStops = SCATTERING_PATH_PER_DEPTH * optics.logScatteringTransmittance * max(surfaceHeight, 0.0);
    let scatteringStops = SCATTERING_ZENITH_STOPS * direction.y + SCATTERING_BASE_STOPS + depthStops;
    let inScattering = optics.deepColor * computeDiffuseLight(PLANE_NORMAL) * exp2(scatteringStops);

    var sceneLight: vec3f;
    if (surfaceDepth < sceneDepth) {
        sceneLight = shadeSurfaceUnderside(pixel, direction, surfaceDepth, ripples, flowFoam, inScattering);
    } else {
        // The light on a submerged object has been absorbed on its way down.
        let position = getPositionAtPixel(pixel, sceneDepth);
        let waterDepth = max(surfaceHeight - position.y, 0.0);
        let absorption = exp2(UNDERWATER_PATH_PER_UNIT * optics.logTransmittance * waterDepth);
        sceneLight = decodeFramebufferColor(sampleSceneColor(scenePixel).rgb) * computeCaustics(position, sceneDepth, waterDepth) * absorption;
    }

    let pathLength = UNDERWATER_PATH_PER_UNIT * length(ray) * max(min(surfaceDepth, sceneDepth) - getCamera().nearDepth, 0.0);
    let scatteredLight = exposeLight(inScattering + getWaterFoam().emission) * (1.0 - exp2(optics.logScatteringTransmittance * pathLength));
    return encodeFramebufferColor(max(sceneLight * exp2(optics.logTransmittance * pathLength) + scatteredLight, vec3f(0.0)));
}

// The view from under a water plane: the scene sways and fades into the in-scattered light.

// The sway's radians per unit of normalized device y and x, its radians per cycle, and its amplitude in view heights at a refraction of 1.
// Both rates are multiples of 2 pi / FLOW_PERIOD, so the sway is continuous where the phase wraps.
const vec2 SWAY_SPATIAL_FREQUENCY = vec2(7.0, 11.0);
const vec2 SWAY_TEMPORAL_FREQUENCY = vec2(1.5708, 1.9635);
const float SWAY_AMPLITUDE = 0.003;
const float SWAY_MAX_REFRACTION = 4.0;

// In-scattering, in stops: its gain toward the zenith, its base level, and the optical path per unit of the eye's depth.
const float SCATTERING_ZENITH_STOPS = 1.5;
const float SCATTERING_BASE_STOPS = 1.0;
const float SCATTERING_PATH_PER_DEPTH = 0.25;
// The optical path per world unit. Seen from above, light crosses the water twice, and here only once.
const float UNDERWATER_PATH_PER_UNIT = 0.5;

// Snell's window opens over this range of the cosine between the ray and the normal.
const float WINDOW_START_COSINE = 0.35;
const float WINDOW_FULL_COSINE = 0.62;
// The shift of the sky in the window, in view heights: per unit of slope at a refraction of 1, and at most.
const float WINDOW_SHIFT_PER_SLOPE = 0.1;
const float WINDOW_MAX_SHIFT = 0.03;
// Outside the window the surface reflects the depths. Their brightness falls by this per unit of slope along the ray, to this minimum.
const float INTERNAL_REFLECTION_CONTRAST = 6.0;
const float INTERNAL_REFLECTION_MIN = 0.3;
// Foam seen from below: the range of the pattern over which it becomes opaque, and the fraction of the light that it transmits.
const float UNDERSIDE_FOAM_EDGE_WIDTH = 0.6;
const float UNDERSIDE_FOAM_TRANSMITTANCE = 0.5;

// Brings light into the space of decoded framebuffer colors.
vec3 exposeLight(vec3 light) {
    return decodeFramebufferColor(applyImageProcessing(light));
}

// The underside of the surface, at the view depth `surfaceDepth` along the unit vector `direction`.
vec3 shadeSurfaceUnderside(vec2 pixel, vec3 direction, float surfaceDepth, RippleSample ripples, float flowFoam, vec3 inScattering) {
    float window = smoothstep(WINDOW_START_COSINE, WINDOW_FULL_COSINE, dot(direction, normalize(PLANE_NORMAL - ripples.slope)));
    vec2 shift = clamp(WINDOW_SHIFT_PER_SLOPE * getWaterRipples().refraction * ripples.slope.xz, -WINDOW_MAX_SHIFT, WINDOW_MAX_SHIFT);
    vec2 skyPixel = pixel + limitShiftToViewport(pixel, shift * getFramebuffer().viewportSize.y);
    vec3 sky = decodeFramebufferColor(sampleSceneColor(findBackgroundPixel(skyPixel, surfaceDepth).pixel).rgb);
    vec3 reflection = inScattering * max(1.0 - INTERNAL_REFLECTION_CONTRAST * dot(ripples.slope, direction), INTERNAL_REFLECTION_MIN);

    float foam = smoothstep(0.0, UNDERSIDE_FOAM_EDGE_WIDTH, computeFoamLevel(ripples, computeFoamCoverage(flowFoam)));
    vec3 foamLight = UNDERSIDE_FOAM_TRANSMITTANCE * getWaterFoam().color * computeDiffuseLight(PLANE_NORMAL);
    return mix(mix(exposeLight(reflection), sky, window), exposeLight(foamLight), foam);
}

// `surfaceDepth` is the view depth at which `ray` leaves the water.
vec3 shadeWaterFromBelow(vec2 pixel, vec3 ray, float surfaceDepth, RippleSample ripples, float flowFoam) {
    WaterOptics optics = getWaterOptics();
    float surfaceHeight = getWaterPlane().height;
    vec2 ndc = 2.0 * getViewportUv(pixel) - 1.0;
    vec2 sway = sin(ndc.yx * SWAY_SPATIAL_FREQUENCY + getFlowParameters().phase * SWAY_TEMPORAL_FREQUENCY);
    float swayPixels = SWAY_AMPLITUDE * min(getWaterRipples().refraction, SWAY_MAX_REFRACTION) * getFramebuffer().viewportSize.y;
    vec2 scenePixel = pixel + limitShiftToViewport(pixel, sway * swayPixels);
    float sceneDepth = loadSceneDepth(scenePixel);

    vec3 direction = normalize(ray);
    float depthStops = SCATTERING_PATH_PER_DEPTH * optics.logScatteringTransmittance * max(surfaceHeight, 0.0);
    float scatteringStops = SCATTERING_ZENITH_STOPS * direction.y + SCATTERING_BASE_STOPS + depthStops;
    vec3 inScattering = optics.deepColor * computeDiffuseLight(PLANE_NORMAL) * exp2(scatteringStops);

    vec3 sceneLight;
    if (surfaceDepth < sceneDepth) {
        sceneLight = shadeSurfaceUnderside(pixel, direction, surfaceDepth, ripples, flowFoam, inScattering);
    } else {
        // The light on a submerged object has been absorbed on its way down.
        vec3 position = getPositionAtPixel(pixel, sceneDepth);
        float waterDepth = max(surfaceHeight - position.y, 0.0);
        vec3 absorption = exp2(UNDERWATER_PATH_PER_UNIT * optics.logTransmittance * waterDepth);
        sceneLight = decodeFramebufferColor(sampleSceneColor(scenePixel).rgb) * computeCaustics(position, sceneDepth, waterDepth) * absorption;
    }

    float pathLength = UNDERWATER_PATH_PER_UNIT * length(ray) * max(min(surfaceDepth, sceneDepth) - getCamera().nearDepth, 0.0);
    vec3 scatteredLight = exposeLight(inScattering + getWaterFoam().emission) * (1.0 - exp2(optics.logScatteringTransmittance * pathLength));
    return encodeFramebufferColor(max(sceneLight * exp2(optics.logTransmittance * pathLength) + scatteredLight, 0.0));
}

// The scene under the water, from the framebuffer copy. Positions are relative to the eye. A `ray` is the change of position along the
// line of sight per unit of view depth.

// Tiles of the caustics per tile of the ripples, for the first layer, and the second layer's scale relative to that.
const float CAUSTICS_TILING = 2.0;
const float CAUSTICS_SECOND_LAYER_SCALE = 0.75;
// The horizontal offset of the caustics per unit of depth, as from a sun that is not overhead.
const float CAUSTICS_SLANT = 0.5;
// They fade in over the first 1 / this meters of depth, and have faded out at this mip level.
const float CAUSTICS_INVERSE_FADE_DEPTH = 3.0;
const float CAUSTICS_MAX_MIP_LEVEL = 4.5;
// The light that the brightest line adds, and the light that is removed everywhere to keep the mean.
const float CAUSTICS_PEAK_GAIN = 4.0;
const float CAUSTICS_MEAN_GAIN = 0.4;

// Under level water, a bed with a lower log2 transmittance than this is invisible and is not sampled.
const float BED_MIN_LOG_TRANSMITTANCE = -8.0;
const float BED_LEVEL_NORMAL_Y = 0.99;
// The refraction grows with the water's thickness up to this many meters.
const float BED_MAX_REFRACTION_THICKNESS = 1.5;

// The offset of the ray of `pixel` from the view axis, at view depth 1.
vec3 getPixelRayOffset(vec2 pixel) {
    WaterView view = getWaterView();
    return view.originOffset + view.pixelStepRight * pixel.x + view.pixelStepUp * pixel.y;
}

vec3 getPositionAtPixel(vec2 pixel, float depth) {
    return getPixelRayOffset(pixel) * getPerspectiveScale(depth) + getCamera().forward * depth;
}

vec3 getRayAtPixel(vec2 pixel) {
    Camera camera = getCamera();
    return camera.isPerspective ? getPixelRayOffset(pixel) + camera.forward : camera.forward;
}

// The dot products of `vector` with the steps of one pixel to the right and one pixel up.
vec2 projectOntoPixelSteps(vec3 vector) {
    WaterView view = getWaterView();
    return vec2(dot(vector, view.pixelStepRight), dot(vector, view.pixelStepUp));
}

// The factor on the light at `position`, which is at the view depth `depth` and `waterDepth` under the surface.
float computeCaustics(vec3 position, float depth, float waterDepth) {
    float mipLevel = log2(getWaterView().causticsTexelsPerPixel * getPerspectiveScale(depth));
    float depthFade = CAUSTICS_INVERSE_FADE_DEPTH * waterDepth / getWaterRipples().unitsPerMeter;
    float strength = getWaterOptics().caustics * min(min(depthFade, CAUSTICS_MAX_MIP_LEVEL - mipLevel), 1.0);
    if (strength <= 0.0) return 1.0;

    // Two layers of the crust's cracks scroll against each other, by one tile per period of the phase.
    WaterRipples ripples = getWaterRipples();
    vec2 uv = CAUSTICS_TILING * ((position.xz + CAUSTICS_SLANT * waterDepth) * ripples.tilesPerUnit + ripples.patternOrigin.xz);
    float scroll = getFlowParameters().phase / FLOW_PERIOD;
    float first = textureLod(waterPatternTexture, uv + scroll, mipLevel).a;
    float second = textureLod(waterPatternTexture, CAUSTICS_SECOND_LAYER_SCALE * uv.yx - scroll, mipLevel).a;
    float lines = 1.0 - 0.5 * (first + second);
    lines *= lines;
    return 1.0 + strength * (CAUSTICS_PEAK_GAIN * lines * lines - CAUSTICS_MEAN_GAIN);
}

// `normal` is the geometric normal and `slope` that of the ripples, at the surface point `position`.
WaterBed sampleWaterBed(vec2 pixel, vec3 position, vec3 ray, vec3 normal, vec3 slope) {
    Framebuffer framebuffer = getFramebuffer();
    float surfaceDepth = dot(position, getCamera().forward);
    float thickness = loadSceneDepth(pixel) - surfaceDepth;
    float descentPerDepth = -dot(ray, normal);
    float shoreDepth = thickness * descentPerDepth;
    if (normal.y > BED_LEVEL_NORMAL_Y && shoreDepth * getWaterOptics().logScatteringTransmittance < BED_MIN_LOG_TRANSMITTANCE) {
        return WaterBed(vec3(0.0), shoreDepth, shoreDepth);
    }

    // The shift, in view heights, approaches MAX_REFRACTION_SHIFT smoothly.
    float maxThickness = BED_MAX_REFRACTION_THICKNESS * getWaterRipples().unitsPerMeter;
    float thicknessFactor = clamp(thickness, 0.0, maxThickness) / getPerspectiveScale(surfaceDepth);
    vec2 shift = projectOntoPixelSteps(slope) * getWaterView().refractionScale * thicknessFactor;
    float saturation = inversesqrt(1.0 + dot(shift, shift) * (1.0 / (MAX_REFRACTION_SHIFT * MAX_REFRACTION_SHIFT)));
    vec2 bedPixel = pixel + limitShiftToViewport(pixel, shift * (framebuffer.viewportSize.y * saturation));

    // Depth is gathered at a pixel corner. At a pixel center, the four texels would depend on the direction of the texture's rows.
    vec2 corner = clamp(floor(bedPixel + 0.5), framebuffer.viewportOrigin + 1.0, framebuffer.viewportOrigin + framebuffer.viewportSize - 1.0);
    float bedViewDepth = gatherNearestFootprintDepth(corner);
    vec3 bedPosition = getPositionAtPixel(bedPixel, bedViewDepth);
    float waterDepth = dot(position - bedPosition, normal);

    // A shift that lands on something above the water is dropped.
    if (waterDepth < 0.0) {
        BackgroundPixel background = findBackgroundPixel(pixel, surfaceDepth);
        bedPixel = background.pixel;
        bedViewDepth = background.depth;
        bedPosition = position + ray * (bedViewDepth - surfaceDepth);
        shoreDepth = (bedViewDepth - surfaceDepth) * descentPerDepth;
        waterDepth = shoreDepth;
    }
    vec3 color = decodeFramebufferColor(sampleSceneColor(bedPixel).rgb);
    return WaterBed(color * computeCaustics(bedPosition, bedViewDepth, waterDepth), waterDepth, shoreDepth);
}

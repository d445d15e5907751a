// The scene under the water, from the framebuffer copy. Positions are relative to the eye. A `ray` is the change of position along the
// line of sight per unit of view depth.

// Tiles of the caustics per tile of the ripples, for the first layer, and the second layer's scale relative to that.
const CAUSTICS_TILING = 2.0;
const CAUSTICS_SECOND_LAYER_SCALE = 0.75;
// The horizontal offset of the caustics per unit of depth, as from a sun that is not overhead.
const CAUSTICS_SLANT = 0.5;
// They fade in over the first 1 / this meters of depth, and have faded out at this mip level.
const CAUSTICS_INVERSE_FADE_DEPTH = 3.0;
const CAUSTICS_MAX_MIP_LEVEL = 4.5;
// The light that the brightest line adds, and the light that is removed everywhere to keep the mean.
const CAUSTICS_PEAK_GAIN = 4.0;
const CAUSTICS_MEAN_GAIN = 0.4;

// Under level water, a bed with a lower log2 transmittance than this is invisible and is not sampled.
const BED_MIN_LOG_TRANSMITTANCE = -8.0;
const BED_LEVEL_NORMAL_Y = 0.99;
// The refraction grows with the water's thickness up to this many meters.
const BED_MAX_REFRACTION_THICKNESS = 1.5;

// The offset of the ray of `pixel` from the view axis, at view depth 1.
fn getPixelRayOffset(pixel: vec2f) -> vec3f {
    let view = getWaterView();
    return view.originOffset + view.pixelStepRight * pixel.x + view.pixelStepUp * pixel.y;
}

fn getPositionAtPixel(pixel: vec2f, depth: f32) -> vec3f {
    return getPixelRayOffset(pixel) * getPerspectiveScale(depth) + getCamera().forward * depth;
}

fn getRayAtPixel(pixel: vec2f) -> vec3f {
    let camera = getCamera();
    return select(camera.forward, getPixelRayOffset(pixel) + camera.forward, camera.isPerspective);
}

// The dot products of `vector` with the steps of one pixel to the right and one pixel up.
fn projectOntoPixelSteps(vector: vec3f) -> vec2f {
    let view = getWaterView();
    return vec2f(dot(vector, view.pixelStepRight), dot(vector, view.pixelStepUp));
}

// The factor on the light at `position`, which is at the view depth `depth` and `waterDepth` under the surface.
fn computeCaustics(position: vec3f, depth: f32, waterDepth: f32) -> f32 {
    let mipLevel = log2(getWaterView().causticsTexelsPerPixel * getPerspectiveScale(depth));
    let depthFade = CAUSTICS_INVERSE_FADE_DEPTH * waterDepth / getWaterRipples().unitsPerMeter;
    let strength = getWaterOptics().caustics * min(min(depthFade, CAUSTICS_MAX_MIP_LEVEL - mipLevel), 1.0);
    if (strength <= 0.0) {
        return 1.0;
    }

    // Two layers of the crust's cracks scroll against each other, by one tile per period of the phase.
    let ripples = getWaterRipples();
    let uv = CAUSTICS_TILING * ((position.xz + CAUSTICS_SLANT * waterDepth) * ripples.tilesPerUnit + ripples.patternOrigin.xz);
    let scroll = getFlowParameters().phase / FLOW_PERIOD;
    let first = textureSampleLevel(waterPatternTexture, waterPatternTextureSampler, uv + scroll, mipLevel).a;
    let second = textureSampleLevel(waterPatternTexture, waterPatternTextureSampler, CAUSTICS_SECOND_LAYER_SCALE * uv.yx - scroll, mipLevel).a;
    var lines = 1.0 - 0.5 * (first + second);
    lines *= lines;
    return 1.0 + strength * (CAUSTICS_PEAK_GAIN * lines * lines - CAUSTICS_MEAN_GAIN);
}

// `normal` is the geometric normal and `slope` that of the ripples, at the surface point `position`.
fn sampleWaterBed(pixel: vec2f, position: vec3f, ray: vec3f, normal: vec3f, slope: vec3f) -> WaterBed {
    let framebuffer = getFramebuffer();
    let surfaceDepth = dot(position, getCamera().forward);
    let thickness = loadSceneDepth(pixel) - surfaceDepth;
    let descentPerDepth = -dot(ray, normal);
    var shoreDepth = thickness * descentPerDepth;
    if (normal.y > BED_LEVEL_NORMAL_Y && shoreDepth * getWaterOptics().logScatteringTransmittance < BED_MIN_LOG_TRANSMITTANCE) {
        return WaterBed(vec3f(0.0), shoreDepth, shoreDepth);
    }

    // The shift, in view heights, approaches MAX_REFRACTION_SHIFT smoothly.
    let maxThickness = BED_MAX_REFRACTION_THICKNESS * getWaterRipples().unitsPerMeter;
    let thicknessFactor = clamp(thickness, 0.0, maxThickness) / getPerspectiveScale(surfaceDepth);
    let shift = projectOntoPixelSteps(slope) * getWaterView().refractionScale * thicknessFactor;
    let saturation = inverseSqrt(1.0 + dot(shift, shift) * (1.0 / (MAX_REFRACTION_SHIFT * MAX_REFRACTION_SHIFT)));
    var bedPixel = pixel + limitShiftToViewport(pixel, shift * (framebuffer.viewportSize.y * saturation));

    // Depth is gathered at a pixel corner. At a pixel center, the four texels would depend on the direction of the texture's rows.
    let corner = clamp(floor(bedPixel + 0.5), framebuffer.viewportOrigin + 1.0, framebuffer.viewportOrigin + framebuffer.viewportSize - 1.0);
    var bedViewDepth = gatherNearestFootprintDepth(corner);
    var bedPosition = getPositionAtPixel(bedPixel, bedViewDepth);
    var waterDepth = dot(position - bedPosition, normal);

    // A shift that lands on something above the water is dropped.
    if (waterDepth < 0.0) {
        let background = findBackgroundPixel(pixel, surfaceDepth);
        bedPixel = background.pixel;
        bedViewDepth = background.depth;
        bedPosition = position + ray * (bedViewDepth - surfaceDepth);
        shoreDepth = (bedViewDepth - surfaceDepth) * descentPerDepth;
        waterDepth = shoreDepth;
    }
    let color = decodeFramebufferColor(sampleSceneColor(bedPixel).rgb);
    return WaterBed(color * computeCaustics(bedPosition, bedViewDepth, waterDepth), waterDepth, shoreDepth);
}

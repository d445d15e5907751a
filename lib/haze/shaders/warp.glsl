// Shifts and blurs the image by the mask. Depth is tested at full resolution, at the pixel and at every sample, so that the foreground
// neither moves nor leaks into the background.

// Biases the depth test toward the foreground by the relative precision of the depth in the mask's half floats.
const float DEPTH_TOLERANCE = 1.005;
// Keeps a zero shift from dividing by zero, in pixels.
const float MIN_SHIFT_LENGTH = 1e-6;
// A smaller blur radius is invisible, in pixels.
const float MIN_BLUR_RADIUS = 0.25;
const int BLUR_SAMPLE_COUNT = 6;
// A rotation by the golden angle, which spreads the blur's samples evenly over a disk.
const mat2 GOLDEN_ANGLE_ROTATION = mat2(-0.7374, 0.6755, -0.6755, -0.7374);
const vec4 DEBUG_OUTLINE_COLOR = vec4(1.0, 1.0, 0.0, 1.0);

bool isBackground(vec2 pixel, float emitterDepth) {
    Framebuffer framebuffer = getFramebuffer();
    float depth = gatherNearestFootprintDepth(pixel);
    // If the copy holds one sample of a multisampled pixel, an object's corner may cover only a diagonal neighbor's sample. WebGPU's copy
    // holds the nearest sample. See loadNearestPixelDepth for why this is a loop.
    for (float radius = framebuffer.depthSearchRadius; radius > 0.0; radius--) {
        depth = min(depth, decodeOrderedDepth(loadMinCornerDepth(floor(pixel + 0.5), vec2(radius + 0.5), framebuffer.depthSign)));
    }
    return depth > emitterDepth;
}

// Averages `centerColor` with the background samples on a spiral around `center`.
vec4 blurBackground(vec4 centerColor, vec2 center, float radius, float emitterDepth) {
    vec4 sum = centerColor;
    float sampleCount = 1.0;
    vec2 offset = vec2(radius, 0.0);
    for (int i = 1; i <= BLUR_SAMPLE_COUNT; i++) {
        offset = GOLDEN_ANGLE_ROTATION * offset;
        vec2 samplePixel = center + offset * sqrt(float(i) / float(BLUR_SAMPLE_COUNT));
        if (!isBackground(samplePixel, emitterDepth)) continue;
        sum += sampleSceneColor(samplePixel);
        sampleCount += 1.0;
    }
    return sum / sampleCount;
}

#ifdef DEBUG
// Shows the shift in red and green and the blur in blue, and outlines the rectangle.
vec4 visualizeMask(vec4 mask) {
    Warp warp = getWarp();
    QuadRect rect = getQuadRect();
    vec2 edgeDistance = min(vUV - rect.minCorner, rect.maxCorner - vUV) * getFramebuffer().viewportSize;
    if (min(edgeDistance.x, edgeDistance.y) < 1.0) return DEBUG_OUTLINE_COLOR;
    vec2 shift = decodeMaskShift(mask) * warp.pixelsPerViewHeight / max(warp.maxShift, MIN_SHIFT_LENGTH);
    float blur = decodeMaskBlurRadius(mask) * warp.pixelsPerViewHeight / max(warp.maxBlurRadius, 1.0);
    return vec4(0.5 + shift, blur, 1.0);
}
#endif

vec4 computeEffectColor(vec2 pixel) {
    vec4 mask = textureLod(hazeMaskTexture, getViewportUv(pixel), 0.0);
#ifdef DEBUG
    return visualizeMask(mask);
#else
    if (isMaskEmpty(mask)) return keepPixelUnchanged();
    float emitterDepth = decodeMaskDepth(mask) * DEPTH_TOLERANCE;
    if (loadNearestPixelDepth(pixel) <= emitterDepth) return keepPixelUnchanged();

    // Overlapping emitters add up, but the framebuffer was copied only as far as maxShift.
    Warp warp = getWarp();
    vec2 shift = decodeMaskShift(mask) * warp.pixelsPerViewHeight;
    shift = limitShiftToViewport(pixel, shift * min(warp.maxShift / max(length(shift), MIN_SHIFT_LENGTH), 1.0));
    vec2 samplePixel = pixel - shift;
    if (!isBackground(samplePixel, emitterDepth)) return keepPixelUnchanged();
    vec4 color = sampleSceneColor(samplePixel);

#ifdef CHROMATIC_FRINGE
    // Red is shifted less than green, and blue more.
    vec2 dispersion = shift * warp.chromaticFringe;
    if (isBackground(samplePixel + dispersion, emitterDepth)) color.r = sampleSceneColor(samplePixel + dispersion).r;
    if (isBackground(samplePixel - dispersion, emitterDepth)) color.b = sampleSceneColor(samplePixel - dispersion).b;
#endif
#ifdef BLUR
    float blurRadius = min(decodeMaskBlurRadius(mask) * warp.pixelsPerViewHeight, warp.maxBlurRadius);
    if (blurRadius > MIN_BLUR_RADIUS) color = blurBackground(color, samplePixel, blurRadius, emitterDepth);
#endif
    return color;
#endif
}

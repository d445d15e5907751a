// Shifts and blurs the image by the mask. Depth is tested at full resolution, at the pixel and at every sample, so that the foreground
// neither moves nor leaks into the background.

// Biases the depth test toward the foreground by the relative precision of the depth in the mask's half floats.
const DEPTH_TOLERANCE = 1.005;
// Keeps a zero shift from dividing by zero, in pixels.
const MIN_SHIFT_LENGTH = 1e-6;
// A smaller blur radius is invisible, in pixels.
const MIN_BLUR_RADIUS = 0.25;
const BLUR_SAMPLE_COUNT = 6;
// A rotation by the golden angle, which spreads the blur's samples evenly over a disk.
const GOLDEN_ANGLE_ROTATION = mat2x2f(-0.7374, 0.6755, -0.6755, -0.7374);
const DEBUG_OUTLINE_COLOR = vec4f(1.0, 1.0, 0.0, 1.0);

fn isBackground(pixel: vec2f, emitterDepth: f32) -> bool {
    return gatherNearestFootprintDepth(pixel) > emitterDepth;
}

// Averages `centerColor` with the background samples on a spiral around `center`.
fn blurBackground(centerColor: vec4f, center: vec2f, radius: f32, emitterDepth: f32) -> vec4f {
    var sum = centerColor;
    var sampleCount = 1.0;
    var offset = vec2f(radius, 0.0);
    for (var i = 1; i <= BLUR_SAMPLE_COUNT; i++) {
        offset = GOLDEN_ANGLE_ROTATION * offset;
        let samplePixel = center + offset * sqrt(f32(i) / f32(BLUR_SAMPLE_COUNT));
        if (!isBackground(samplePixel, emitterDepth)) {
            continue;
        }
        sum += sampleSceneColor(samplePixel);
        sampleCount += 1.0;
    }
    return sum / sampleCount;
}

#ifdef DEBUG
// Shows the shift in red and green and the blur in blue, and outlines the rectangle.
fn visualizeMask(mask: vec4f) -> vec4f {
    let warp = getWarp();
    let rect = getQuadRect();
    let edgeDistance = min(fragmentInputs.vUV - rect.minCorner, rect.maxCorner - fragmentInputs.vUV) * getFramebuffer().viewportSize;
    if (min(edgeDistance.x, edgeDistance.y) < 1.0) {
        return DEBUG_OUTLINE_COLOR;
    }
    let shift = decodeMaskShift(mask) * warp.pixelsPerViewHeight / max(warp.maxShift, MIN_SHIFT_LENGTH);
    let blur = decodeMaskBlurRadius(mask) * warp.pixelsPerViewHeight / max(warp.maxBlurRadius, 1.0);
    return vec4f(0.5 + shift, blur, 1.0);
}
#endif

fn computeEffectColor(pixel: vec2f) -> vec4f {
    let mask = textureSampleLevel(hazeMaskTexture, hazeMaskTextureSampler, getViewportUv(pixel), 0.0);
#ifdef DEBUG
    return visualizeMask(mask);
#else
    if (isMaskEmpty(mask)) {
        return keepPixelUnchanged();
    }
    let emitterDepth = decodeMaskDepth(mask) * DEPTH_TOLERANCE;
    if (loadNearestPixelDepth(pixel) <= emitterDepth) {
        return keepPixelUnchanged();
    }

    // Overlapping emitters add up, but the framebuffer was copied only as far as maxShift.
    let warp = getWarp();
    var shift = decodeMaskShift(mask) * warp.pixelsPerViewHeight;
    shift = limitShiftToViewport(pixel, shift * min(warp.maxShift / max(length(shift), MIN_SHIFT_LENGTH), 1.0));
    let samplePixel = pixel - shift;
    if (!isBackground(samplePixel, emitterDepth)) {
        return keepPixelUnchanged();
    }
    var color = sampleSceneColor(samplePixel);

#ifdef CHROMATIC_FRINGE
    // Red is shifted less than green, and blue more.
    let dispersion = shift * warp.chromaticFringe;
    if (isBackground(samplePixel + dispersion, emitterDepth)) {
        color.r = sampleSceneColor(samplePixel + dispersion).r;
    }
    if (isBackground(samplePixel - dispersion, emitterDepth)) {
        color.b = sampleSceneColor(samplePixel - dispersion).b;
    }
#endif
#ifdef BLUR
    let blurRadius = min(decodeMaskBlurRadius(mask) * warp.pixelsPerViewHeight, warp.maxBlurRadius);
    if (blurRadius > MIN_BLUR_RADIUS) {
        color = blurBackground(color, samplePixel, blurRadius, emitterDepth);
    }
#endif
    return color;
#endif
}

// The format of the mask, an RGBA half-float target. Emitters are blended into it additively, so depth is stored as a weighted sum, and
// the stronger emitter decides what counts as foreground. Shifts and blur radii are in view heights outside this file.
//   red, green: the shift of the image, right and up
//   blue:       the weight, which is the blur radius plus a fraction of the shift's length
//   alpha:      the weight times log2(depth / (MASK_REFERENCE_DEPTH * maskDepthScale))

// Small enough that no sum of half floats overflows, and large enough that a 30th of a pixel is representable.
const MASK_UNITS_PER_VIEW_HEIGHT = 64.0;
// The largest shift of one emitter along each axis, in mask units.
const MASK_MAX_SHIFT = 12.0;
// The weight per mask unit of shift.
const MASK_SHIFT_WEIGHT = 0.03125;
// The depth at which the stored logarithm is zero and so most precise, and the smallest depth. Both are multiples of maskDepthScale.
const MASK_REFERENCE_DEPTH = 8.0;
const MASK_MIN_DEPTH = 1e-4;
// A texel with less weight than this is empty.
const MASK_MIN_WEIGHT = 1e-5;

fn encodeMask(shift: vec2f, blurRadius: f32, depth: f32) -> vec4f {
    let encodedShift = clamp(shift * MASK_UNITS_PER_VIEW_HEIGHT, vec2f(-MASK_MAX_SHIFT), vec2f(MASK_MAX_SHIFT));
    let weight = blurRadius * MASK_UNITS_PER_VIEW_HEIGHT + length(encodedShift) * MASK_SHIFT_WEIGHT;
    return vec4f(encodedShift, weight, weight * log2(max(depth / uniforms.maskDepthScale, MASK_MIN_DEPTH) / MASK_REFERENCE_DEPTH));
}

fn isMaskEmpty(mask: vec4f) -> bool {
    return mask.b < MASK_MIN_WEIGHT;
}

fn decodeMaskShift(mask: vec4f) -> vec2f {
    return mask.rg / MASK_UNITS_PER_VIEW_HEIGHT;
}

fn decodeMaskBlurRadius(mask: vec4f) -> f32 {
    return max(mask.b - length(mask.rg) * MASK_SHIFT_WEIGHT, 0.0) / MASK_UNITS_PER_VIEW_HEIGHT;
}

fn decodeMaskDepth(mask: vec4f) -> f32 {
    return MASK_REFERENCE_DEPTH * uniforms.maskDepthScale * exp2(mask.a / mask.b);
}

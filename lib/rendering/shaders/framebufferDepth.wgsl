// Reads the copied depth buffer. A `pixel` counts from the bottom left of the target, like gl_FragCoord. A depth is a distance along the
// view axis in world units. An ordered depth is a depth-buffer value times a sign, so that the minimum of two is the nearer one.

// Keeps an infinite far plane from dividing by zero.
const MIN_DEPTH_DENOMINATOR = 1e-12;

// The texel coordinates of `pixel`, clamped to the viewport.
fn getFramebufferTexel(pixel: vec2f) -> vec2f {
    let framebuffer = getFramebuffer();
    let clamped = clamp(pixel, framebuffer.viewportOrigin + 0.5, framebuffer.viewportOrigin + framebuffer.viewportSize - 0.5);
    return vec2f(clamped.x, clamped.y * framebuffer.rowScale + framebuffer.rowOffset);
}

fn loadOrderedDepth(pixel: vec2f) -> f32 {
    return textureLoad(framebufferDepthTexture, vec2i(getFramebufferTexel(pixel)), 0).r * getFramebuffer().depthSign;
}

// The minimum ordered depth at the four corners `center ± halfSize`. With the opposite `depthSign` that is the farthest one.
fn loadMinCornerDepth(center: vec2f, halfSize: vec2f, depthSign: f32) -> f32 {
    let low = vec2i(getFramebufferTexel(center - halfSize));
    let high = vec2i(getFramebufferTexel(center + halfSize));
    let corners = depthSign * vec4f(
        textureLoad(framebufferDepthTexture, low, 0).r,
        textureLoad(framebufferDepthTexture, vec2i(high.x, low.y), 0).r,
        textureLoad(framebufferDepthTexture, vec2i(low.x, high.y), 0).r,
        textureLoad(framebufferDepthTexture, high, 0).r);
    return min(min(corners.x, corners.y), min(corners.z, corners.w));
}

// Inverts the projection for a window-space z, such as that of the fragment's position.
fn unprojectDepth(windowDepth: f32) -> f32 {
    let framebuffer = getFramebuffer();
    let numerator = framebuffer.depthNumeratorScale * windowDepth + framebuffer.depthNumeratorBias;
    let denominator = framebuffer.depthDenominatorScale * windowDepth + framebuffer.depthDenominatorBias;
    return numerator / max(denominator, MIN_DEPTH_DENOMINATOR);
}

fn decodeOrderedDepth(orderedDepth: f32) -> f32 {
    let logDepthScale = getFramebuffer().logDepthScale;
    if (logDepthScale > 0.0) {
        return exp2(abs(orderedDepth) * logDepthScale) - 1.0;
    }
    return unprojectDepth(abs(orderedDepth));
}

fn loadSceneDepth(pixel: vec2f) -> f32 {
    return decodeOrderedDepth(loadOrderedDepth(pixel));
}

// The depth of the nearest surface that the color of `pixel` may include. On WebGPU the copy already holds each pixel's nearest sample.
fn loadNearestPixelDepth(pixel: vec2f) -> f32 {
    return loadSceneDepth(pixel);
}

// The depth of the nearest surface that a bilinear color sample at `pixel` may include. If that is behind an effect, no foreground
// color can leak into the sample.
fn loadNearestFootprintDepth(pixel: vec2f) -> f32 {
    return decodeOrderedDepth(loadMinCornerDepth(floor(pixel + 0.5), vec2f(0.5), getFramebuffer().depthSign));
}

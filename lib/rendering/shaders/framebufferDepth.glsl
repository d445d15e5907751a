// Reads the copied depth buffer. A `pixel` counts from the bottom left of the target, like gl_FragCoord. A depth is a distance along the
// view axis in world units. An ordered depth is a depth-buffer value times a sign, so that the minimum of two is the nearer one.

// Keeps an infinite far plane from dividing by zero.
const float MIN_DEPTH_DENOMINATOR = 1e-12;

// The texel coordinates of `pixel`, clamped to the viewport.
vec2 getFramebufferTexel(vec2 pixel) {
    Framebuffer framebuffer = getFramebuffer();
    vec2 clamped = clamp(pixel, framebuffer.viewportOrigin + 0.5, framebuffer.viewportOrigin + framebuffer.viewportSize - 0.5);
    return vec2(clamped.x, clamped.y * framebuffer.rowScale + framebuffer.rowOffset);
}

float loadOrderedDepth(vec2 pixel) {
    return texelFetch(framebufferDepthTexture, ivec2(getFramebufferTexel(pixel)), 0).r * getFramebuffer().depthSign;
}

// The minimum ordered depth at the four corners `center ± halfSize`. With the opposite `depthSign` that is the farthest one.
float loadMinCornerDepth(vec2 center, vec2 halfSize, float depthSign) {
    ivec2 low = ivec2(getFramebufferTexel(center - halfSize));
    ivec2 high = ivec2(getFramebufferTexel(center + halfSize));
    vec4 corners = depthSign * vec4(
        texelFetch(framebufferDepthTexture, low, 0).r,
        texelFetch(framebufferDepthTexture, ivec2(high.x, low.y), 0).r,
        texelFetch(framebufferDepthTexture, ivec2(low.x, high.y), 0).r,
        texelFetch(framebufferDepthTexture, high, 0).r);
    return min(min(corners.x, corners.y), min(corners.z, corners.w));
}

// Inverts the projection for a window-space z, such as gl_FragCoord.z.
float unprojectDepth(float windowDepth) {
    Framebuffer framebuffer = getFramebuffer();
    float numerator = framebuffer.depthNumeratorScale * windowDepth + framebuffer.depthNumeratorBias;
    float denominator = framebuffer.depthDenominatorScale * windowDepth + framebuffer.depthDenominatorBias;
    return numerator / max(denominator, MIN_DEPTH_DENOMINATOR);
}

float decodeOrderedDepth(float orderedDepth) {
    float logDepthScale = getFramebuffer().logDepthScale;
    return logDepthScale > 0.0 ? exp2(abs(orderedDepth) * logDepthScale) - 1.0 : unprojectDepth(abs(orderedDepth));
}

float loadSceneDepth(vec2 pixel) {
    return decodeOrderedDepth(loadOrderedDepth(pixel));
}

// The depth of the nearest surface that the color of `pixel` may include.
// If the copy holds one sample of a multisampled pixel, the neighbors are read too: horizontally in the first iteration, vertically in
// the second. This is a loop because a software rasterizer skips a loop with no iterations, but executes both sides of a branch.
float loadNearestPixelDepth(vec2 pixel) {
    float orderedDepth = loadOrderedDepth(pixel);
    for (vec2 offset = vec2(getFramebuffer().depthSearchRadius, 0.0); offset.x + offset.y > 0.0; offset = vec2(0.0, offset.x)) {
        orderedDepth = min(orderedDepth, min(loadOrderedDepth(pixel - offset), loadOrderedDepth(pixel + offset)));
    }
    return decodeOrderedDepth(orderedDepth);
}

// The depth of the nearest surface that a bilinear color sample at `pixel` may include. If that is behind an effect, no foreground
// color can leak into the sample. The loop is that of loadNearestPixelDepth.
float loadNearestFootprintDepth(vec2 pixel) {
    Framebuffer framebuffer = getFramebuffer();
    vec2 center = floor(pixel + 0.5);
    float orderedDepth = loadMinCornerDepth(center, vec2(0.5), framebuffer.depthSign);
    for (vec2 offset = vec2(framebuffer.depthSearchRadius, 0.0); offset.x + offset.y > 0.0; offset = vec2(0.0, offset.x)) {
        orderedDepth = min(orderedDepth, loadMinCornerDepth(center, offset + 0.5, framebuffer.depthSign));
    }
    return decodeOrderedDepth(orderedDepth);
}

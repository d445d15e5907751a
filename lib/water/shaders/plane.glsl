// A level plane of water with no mesh. A pixel is under water if its point on the near plane is, which gives a half-submerged camera
// its waterline.

// The view depth of the surface on a ray that misses it, in meters.
const float PLANE_MISS_DEPTH = 1e9;
// The half width of the waterline: in view heights, and at least in pixels.
const float WATERLINE_HALF_WIDTH = 0.004;
const float WATERLINE_MIN_HALF_WIDTH_PIXELS = 1.5;
// The fraction of that width over which the line becomes opaque.
const float WATERLINE_EDGE_FRACTION = 0.7;
// Keeps a level near plane from dividing by zero, in world units.
const float WATERLINE_MIN_HEIGHT_RANGE = 1e-20;

// The depth-buffer value of a view depth. This is the inverse of decodeOrderedDepth.
float encodeBufferDepth(float depth) {
    Framebuffer framebuffer = getFramebuffer();
    float numerator = framebuffer.depthNumeratorBias - framebuffer.depthDenominatorBias * depth;
    float denominator = framebuffer.depthDenominatorScale * depth - framebuffer.depthNumeratorScale;
    return framebuffer.logDepthScale > 0.0 ? log2(depth + 1.0) / framebuffer.logDepthScale : numerator / denominator;
}

vec4 computeEffectColor(vec2 pixel) {
    WaterPlane plane = getWaterPlane();
    float nearDepth = getCamera().nearDepth;
    vec3 nearPosition = getPositionAtPixel(pixel, nearDepth);
    vec3 ray = getRayAtPixel(pixel);
    float height = nearPosition.y - plane.height;
    float waterlinePixels = max(WATERLINE_HALF_WIDTH * getFramebuffer().viewportSize.y, WATERLINE_MIN_HALF_WIDTH_PIXELS);
    float waterlineDistance = abs(height) / (fwidth(height) * waterlinePixels + WATERLINE_MIN_HEIGHT_RANGE);

    // The ripples take derivatives, so they are sampled before any pixel returns.
    float missDepth = PLANE_MISS_DEPTH * getWaterRipples().unitsPerMeter;
    float surfaceDepth = height * ray.y < 0.0 ? min(nearDepth - height / ray.y, missDepth) : missDepth;
    vec3 position = nearPosition + ray * (min(surfaceDepth, plane.farDepth) - nearDepth);
    FlowTexel flow = decodeFlowTexel(textureLod(flowFieldTexture, getFlowBoundsUv(position, getFlowParameters()), 0.0));
    RippleSample ripples = sampleRipples(position, PLANE_NORMAL, vec3(flow.velocity.x, 0.0, flow.velocity.y), flow.phaseOffset);

    // With the depth test on, a pixel on an object's outline is shaded too, and the test keeps only its background samples.
    bool isSurfaceVisible = surfaceDepth < plane.farDepth
        && (surfaceDepth < loadSceneDepth(pixel) || (plane.isDepthTested && findBackgroundPixel(pixel, surfaceDepth).depth > surfaceDepth));
    if (height > 0.0 && !isSurfaceVisible && waterlineDistance > 1.0) return keepPixelUnchanged();
#ifndef FULL_SCREEN
    gl_FragDepth = isSurfaceVisible ? encodeBufferDepth(surfaceDepth) : abs(loadOrderedDepth(pixel));
#endif

    vec4 water = vec4(0.0);
    if (height <= 0.0) water = vec4(shadeWaterFromBelow(pixel, ray, surfaceDepth, ripples, flow.foam), 1.0);
    else if (isSurfaceVisible) water = shadeWaterFromAbove(pixel, position, ray, ripples, flow.foam);
    float opacity = water.a * plane.strength;
    vec4 color = vec4(water.rgb, 1.0);
    if (opacity < 1.0) color = mix(sampleSceneColor(pixel), color, opacity);
    if (waterlineDistance >= 1.0) return color;

    vec4 waterlineColor = vec4(applyImageProcessing(getWaterOptics().deepColor * getSceneLighting().ambientColor), 1.0);
    return mix(color, waterlineColor, plane.strength * smoothstep(0.0, WATERLINE_EDGE_FRACTION, 1.0 - waterlineDistance));
}

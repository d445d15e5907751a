// A level plane of water with no mesh. A pixel is under water if its point on the near plane is, which gives a half-submerged camera
// its waterline.

// The view depth of the surface on a ray that misses it, in meters.
const PLANE_MISS_DEPTH = 1e9;
// The half width of the waterline: in view heights, and at least in pixels.
const WATERLINE_HALF_WIDTH = 0.004;
const WATERLINE_MIN_HALF_WIDTH_PIXELS = 1.5;
// The fraction of that width over which the line becomes opaque.
const WATERLINE_EDGE_FRACTION = 0.7;
// Keeps a level near plane from dividing by zero, in world units.
const WATERLINE_MIN_HEIGHT_RANGE = 1e-20;

// The depth-buffer value of a view depth. This is the inverse of decodeOrderedDepth.
fn encodeBufferDepth(depth: f32) -> f32 {
    let framebuffer = getFramebuffer();
    let numerator = framebuffer.depthNumeratorBias - framebuffer.depthDenominatorBias * depth;
    let denominator = framebuffer.depthDenominatorScale * depth - framebuffer.depthNumeratorScale;
    return select(numerator / denominator, log2(depth + 1.0) / framebuffer.logDepthScale, framebuffer.logDepthScale > 0.0);
}

fn computeEffectColor(pixel: vec2f) -> vec4f {
    let plane = getWaterPlane();
    let nearDepth = getCamera().nearDepth;
    let nearPosition = getPositionAtPixel(pixel, nearDepth);
    let ray = getRayAtPixel(pixel);
    let height = nearPosition.y - plane.height;
    let waterlinePixels = max(WATERLINE_HALF_WIDTH * getFramebuffer().viewportSize.y, WATERLINE_MIN_HALF_WIDTH_PIXELS);
    let waterlineDistance = abs(height) / (fwidth(height) * waterlinePixels + WATERLINE_MIN_HEIGHT_RANGE);

    // The ripples take derivatives, so they are sampled before any pixel returns.
    let missDepth = PLANE_MISS_DEPTH * getWaterRipples().unitsPerMeter;
    let surfaceDepth = select(missDepth, min(nearDepth - height / ray.y, missDepth), height * ray.y < 0.0);
    let position = nearPosition + ray * (min(surfaceDepth, plane.farDepth) - nearDepth);
    let flow = decodeFlowTexel(textureSampleLevel(flowFieldTexture, flowFieldTextureSampler, getFlowBoundsUv(position, getFlowParameters()), 0.0));
    let ripples = sampleRipples(position, PLANE_NORMAL, vec3f(flow.velocity.x, 0.0, flow.velocity.y), flow.phaseOffset);

    // With the depth test on, a pixel on an object's outline is shaded too, and the test keeps only its background samples.
    let isSurfaceVisible = surfaceDepth < plane.farDepth
        && (surfaceDepth < loadSceneDepth(pixel) || (plane.isDepthTested && findBackgroundPixel(pixel, surfaceDepth).depth > surfaceDepth));
    if (height > 0.0 && !isSurfaceVisible && waterlineDistance > 1.0) {
        return keepPixelUnchanged();
    }
#ifndef FULL_SCREEN
    fragmentOutputs.fragDepth = select(abs(loadOrderedDepth(pixel)), encodeBufferDepth(surfaceDepth), isSurfaceVisible);
#endif

    var water = vec4f(0.0);
    if (height <= 0.0) {
        water = vec4f(shadeWaterFromBelow(pixel, ray, surfaceDepth, ripples, flow.foam), 1.0);
    } else if (isSurfaceVisible) {
        water = shadeWaterFromAbove(pixel, position, ray, ripples, flow.foam);
    }
    let opacity = water.a * plane.strength;
    var color = vec4f(water.rgb, 1.0);
    if (opacity < 1.0) {
        color = mix(sampleSceneColor(pixel), color, opacity);
    }
    if (waterlineDistance >= 1.0) {
        return color;
    }

    let waterlineColor = vec4f(applyImageProcessing(getWaterOptics().deepColor * getSceneLighting().ambientColor), 1.0);
    return mix(color, waterlineColor, plane.strength * smoothstep(0.0, WATERLINE_EDGE_FRACTION, 1.0 - waterlineDistance));
}

// Ripples over the whole view. The screen is treated as level water, with x to the right, z up, and one view height as its unit.

// The shift in view heights per unit of slope, at a refraction of 1.
const float SHIFT_PER_SLOPE = 0.09;
// Slopes along this screen direction face the light.
const vec2 LIGHT_DIRECTION = vec2(0.6, -0.8);
// The change of brightness per unit of slope toward the light, and the range of that slope over which a highlight appears.
const float SHADING_GAIN = 2.0;
const float HIGHLIGHT_START_SLOPE = 0.04;
const float HIGHLIGHT_FULL_SLOPE = 0.3;

vec4 computeEffectColor(vec2 pixel) {
    Framebuffer framebuffer = getFramebuffer();
    float viewHeight = framebuffer.viewportSize.y;
    vec2 position = (pixel - framebuffer.viewportOrigin) / viewHeight;
    FlowTexel flow = decodeFlowTexel(textureLod(flowFieldTexture, getViewportUv(pixel), 0.0));
    vec3 velocity = vec3(flow.velocity.x, 0.0, flow.velocity.y);
    vec2 slope = sampleRipples(vec3(position.x, 0.0, position.y), vec3(0.0, 1.0, 0.0), velocity, flow.phaseOffset).slope.xz;

    vec2 shift = clamp(slope * (SHIFT_PER_SLOPE * getWaterRipples().refraction * effectStrength), -MAX_REFRACTION_SHIFT, MAX_REFRACTION_SHIFT);
    vec4 color = sampleSceneColor(pixel + limitShiftToViewport(pixel, shift * viewHeight));

    // The highlight is multiplied by alpha, because the canvas is premultiplied.
    float slopeToLight = dot(slope, LIGHT_DIRECTION);
    float highlight = smoothstep(HIGHLIGHT_START_SLOPE, HIGHLIGHT_FULL_SLOPE, slopeToLight);
    float shading = max(1.0 + SHADING_GAIN * rippleHighlights * slopeToLight, 0.0);
    vec3 litColor = color.rgb * rippleTint * shading + rippleHighlights * highlight * highlight * color.a;
    return vec4(mix(color.rgb, litColor, effectStrength), color.a);
}

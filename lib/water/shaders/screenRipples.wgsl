// Ripples over the whole view. The screen is treated as level water, with x to the right, z up, and one view height as its unit.

// The shift in view heights per unit of slope, at a refraction of 1.
const SHIFT_PER_SLOPE = 0.09;
// Slopes along this screen direction face the light.
const LIGHT_DIRECTION = vec2f(0.6, -0.8);
// The change of brightness per unit of slope toward the light, and the range of that slope over which a highlight appears.
const SHADING_GAIN = 2.0;
const HIGHLIGHT_START_SLOPE = 0.04;
const HIGHLIGHT_FULL_SLOPE = 0.3;

fn computeEffectColor(pixel: vec2f) -> vec4f {
    let framebuffer = getFramebuffer();
    let viewHeight = framebuffer.viewportSize.y;
    let position = (pixel - framebuffer.viewportOrigin) / viewHeight;
    let flow = decodeFlowTexel(textureSampleLevel(flowFieldTexture, flowFieldTextureSampler, getViewportUv(pixel), 0.0));
    let velocity = vec3f(flow.velocity.x, 0.0, flow.velocity.y);
    let slope = sampleRipples(vec3f(position.x, 0.0, position.y), vec3f(0.0, 1.0, 0.0), velocity, flow.phaseOffset).slope.xz;

    let maxShift = vec2f(MAX_REFRACTION_SHIFT);
    let shift = clamp(slope * (SHIFT_PER_SLOPE * getWaterRipples().refraction * uniforms.effectStrength), -maxShift, maxShift);
    let color = sampleSceneColor(pixel + limitShiftToViewport(pixel, shift * viewHeight));

    // The highlight is multiplied by alpha, because the canvas is premultiplied.
    let slopeToLight = dot(slope, LIGHT_DIRECTION);
    let highlight = smoothstep(HIGHLIGHT_START_SLOPE, HIGHLIGHT_FULL_SLOPE, slopeToLight);
    let shading = max(1.0 + SHADING_GAIN * uniforms.rippleHighlights * slopeToLight, 0.0);
    let litColor = color.rgb * uniforms.rippleTint * shading + uniforms.rippleHighlights * highlight * highlight * color.a;
    return vec4f(mix(color.rgb, litColor, uniforms.effectStrength), color.a);
}

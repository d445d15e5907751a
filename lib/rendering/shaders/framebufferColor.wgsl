// Reads the copied color buffer, in the color space that the scene wrote.

fn sampleSceneColor(pixel: vec2f) -> vec4f {
    let uv = getFramebufferTexel(pixel) * getFramebuffer().texelSize;
    return textureSampleLevel(framebufferColorTexture, framebufferColorTextureSampler, uv, 0.0);
}

// Limits `shift`, in pixels, to half the distance from `pixel` to the viewport's edge. There is no data beyond the edge: with this limit
// the image there stretches by a factor of two at most, and the edge pixels are never repeated.
fn limitShiftToViewport(pixel: vec2f, shift: vec2f) -> vec2f {
    let framebuffer = getFramebuffer();
    let edgeDistance = min(pixel - framebuffer.viewportOrigin, framebuffer.viewportOrigin + framebuffer.viewportSize - pixel);
    let maxShift = 0.5 * max(edgeDistance - 0.5, vec2f(0.0));
    return clamp(shift, -maxShift, maxShift);
}

// The position of `pixel` in the viewport, from 0 to 1.
fn getViewportUv(pixel: vec2f) -> vec2f {
    let framebuffer = getFramebuffer();
    return (pixel - framebuffer.viewportOrigin) / framebuffer.viewportSize;
}

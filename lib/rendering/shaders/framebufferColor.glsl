// Reads the copied color buffer, in the color space that the scene wrote.

vec4 sampleSceneColor(vec2 pixel) {
    return textureLod(framebufferColorTexture, getFramebufferTexel(pixel) * getFramebuffer().texelSize, 0.0);
}

// Limits `shift`, in pixels, to half the distance from `pixel` to the viewport's edge. There is no data beyond the edge: with this limit
// the image there stretches by a factor of two at most, and the edge pixels are never repeated.
vec2 limitShiftToViewport(vec2 pixel, vec2 shift) {
    Framebuffer framebuffer = getFramebuffer();
    vec2 edgeDistance = min(pixel - framebuffer.viewportOrigin, framebuffer.viewportOrigin + framebuffer.viewportSize - pixel);
    vec2 maxShift = 0.5 * max(edgeDistance - 0.5, 0.0);
    return clamp(shift, -maxShift, maxShift);
}

// The position of `pixel` in the viewport, from 0 to 1.
vec2 getViewportUv(vec2 pixel) {
    Framebuffer framebuffer = getFramebuffer();
    return (pixel - framebuffer.viewportOrigin) / framebuffer.viewportSize;
}

// What every refractive surface needs from the framebuffer copy.

// The first of four search positions, in pixels. Each of the others is the previous one rotated by 90 degrees.
const vec2 BACKGROUND_SEARCH_OFFSET = vec2(2.0, 1.0);

struct BackgroundPixel {
    vec2 pixel;
    float depth;
};

// Finds a pixel at or near `pixel` that includes nothing nearer than `surfaceDepth`. On an antialiased outline, the pixel itself is
// partly the foreground object. If there is no such pixel, the result is `pixel` at `surfaceDepth`.
BackgroundPixel findBackgroundPixel(vec2 pixel, float surfaceDepth) {
    BackgroundPixel background = BackgroundPixel(pixel, loadNearestPixelDepth(pixel));
    vec2 offset = BACKGROUND_SEARCH_OFFSET;
    for (int i = 0; i < 4 && background.depth < surfaceDepth; i++) {
        background = BackgroundPixel(pixel + offset, loadNearestPixelDepth(pixel + offset));
        offset = vec2(-offset.y, offset.x);
    }
    if (background.depth < surfaceDepth) background = BackgroundPixel(pixel, surfaceDepth);
    return background;
}

// What every refractive surface needs from the framebuffer copy.

// The first of four search positions, in pixels. Each of the others is the previous one rotated by 90 degrees.
const BACKGROUND_SEARCH_OFFSET = vec2f(2.0, 1.0);

struct BackgroundPixel {
    pixel: vec2f,
    depth: f32,
}

// Finds a pixel at or near `pixel` that includes nothing nearer than `surfaceDepth`. On an antialiased outline, the pixel itself is
// partly the foreground object. If there is no such pixel, the result is `pixel` at `surfaceDepth`.
fn findBackgroundPixel(pixel: vec2f, surfaceDepth: f32) -> BackgroundPixel {
    var background = BackgroundPixel(pixel, loadNearestPixelDepth(pixel));
    var offset = BACKGROUND_SEARCH_OFFSET;
    for (var i = 0; i < 4 && background.depth < surfaceDepth; i++) {
        background = BackgroundPixel(pixel + offset, loadNearestPixelDepth(pixel + offset));
        offset = vec2f(-offset.y, offset.x);
    }
    if (background.depth < surfaceDepth) {
        background = BackgroundPixel(pixel, surfaceDepth);
    }
    return background;
}

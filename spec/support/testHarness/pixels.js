// Measurements on `ImageData`. Coordinates are pixels from the top left.

export function getPixel({ data, width }, x, y) {
    const offset = 4 * (y * width + x);
    return [data[offset], data[offset + 1], data[offset + 2], data[offset + 3]];
}

/** Counts the pixels for which `predicate([r, g, b, a], x, y)` is true. */
export function countPixels(image, predicate) {
    let total = 0;
    for (let y = 0; y < image.height; y++) for (let x = 0; x < image.width; x++) if (predicate(getPixel(image, x, y), x, y)) total++;
    return total;
}

/**
 * Compares two images at the pixels for which `includesPixel(x, y)` is true. Returns the `count` and `fraction` of those that differ by
 * more than `tolerance` in any channel, their bounding box and centroid (`x`, `y`), and the largest channel difference (`max`).
 */
export function diffImages(first, second, { tolerance = 0, includesPixel = () => true } = {}) {
    const result = { count: 0, fraction: 0, max: 0, left: Infinity, top: Infinity, right: -1, bottom: -1, x: 0, y: 0 };
    let comparedCount = 0;
    for (let y = 0; y < first.height; y++) {
        for (let x = 0; x < first.width; x++) {
            if (!includesPixel(x, y)) continue;
            comparedCount++;
            let difference = 0;
            for (let offset = 4 * (y * first.width + x), end = offset + 4; offset < end; offset++)
                difference = Math.max(difference, Math.abs(first.data[offset] - second.data[offset]));
            result.max = Math.max(result.max, difference);
            if (difference <= tolerance) continue;
            result.count++;
            result.x += x;
            result.y += y;
            result.left = Math.min(result.left, x);
            result.right = Math.max(result.right, x);
            result.top = Math.min(result.top, y);
            result.bottom = Math.max(result.bottom, y);
        }
    }
    return { ...result, fraction: result.count / comparedCount, x: result.x / result.count, y: result.y / result.count };
}

/** Writes `image` to .cache/screenshots/NAME.png, for inspection. */
export async function saveImage(name, image) {
    const canvas = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
    canvas.getContext("2d").putImageData(image, 0, 0);
    await window.saveScreenshot(name, canvas.toDataURL());
}

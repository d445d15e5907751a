// Motion and contrast of a pattern, measured on `ImageData`. A box is `{ left, top, width, height }` in pixels from the top left.

const getImageBox = ({ width, height }, margin = 0) => ({
    left: margin,
    top: margin,
    width: width - 2 * margin,
    height: height - 2 * margin,
});

function readChannel(image, { left, top, width, height }, channel) {
    const values = new Float32Array(width * height);
    for (let y = 0; y < height; y++) {
        for (let x = 0; x < width; x++) values[y * width + x] = image.data[4 * ((top + y) * image.width + left + x) + channel];
    }
    return values;
}

function computeStatistics(values) {
    let sum = 0;
    let sumOfSquares = 0;
    for (const value of values) {
        sum += value;
        sumOfSquares += value * value;
    }
    const mean = sum / values.length;
    return { mean, deviation: Math.sqrt(Math.max(sumOfSquares / values.length - mean * mean, 0)) };
}

/** Returns the `mean` and the standard `deviation` of one `channel` (green by default), in bytes. */
export function measureContrast(image, { box = getImageBox(image), channel = 1 } = {}) {
    return computeStatistics(readChannel(image, box, channel));
}

/**
 * Measures the offset of the pattern in `box` from `before` to `after`: `x` pixels right and `y` pixels down, with sub-pixel precision, and
 * the `correlation` at that offset, from -1 to 1. `box` must be at least `searchRadius + 1` pixels from the image's edges.
 */
export function measurePatternOffset(before, after, { searchRadius = 8, box = getImageBox(before, searchRadius + 1), channel = 1 } = {}) {
    const pattern = readChannel(before, box, channel);
    const patternStatistics = computeStatistics(pattern);
    const computeCorrelation = (x, y) => {
        const candidate = readChannel(after, { ...box, left: box.left + x, top: box.top + y }, channel);
        const candidateStatistics = computeStatistics(candidate);
        let sum = 0;
        for (let i = 0; i < candidate.length; i++) sum += (pattern[i] - patternStatistics.mean) * (candidate[i] - candidateStatistics.mean);
        return sum / (candidate.length * patternStatistics.deviation * candidateStatistics.deviation);
    };
    let best = { x: NaN, y: NaN, correlation: -1 };
    for (let y = -searchRadius; y <= searchRadius; y++) {
        for (let x = -searchRadius; x <= searchRadius; x++) {
            const correlation = computeCorrelation(x, y);
            if (correlation > best.correlation) best = { x, y, correlation };
        }
    }
    const { x, y, correlation } = best;
    const interpolatePeak = (low, high) => (low - high) / (2 * (low - 2 * correlation + high));
    return {
        x: x + interpolatePeak(computeCorrelation(x - 1, y), computeCorrelation(x + 1, y)),
        y: y + interpolatePeak(computeCorrelation(x, y - 1), computeCorrelation(x, y + 1)),
        correlation,
    };
}

/** Sets the test scene's clock to `time`, and captures a frame. */
export function captureFrameAt(testScene, time) {
    testScene.clock.time = time;
    return testScene.captureFrame();
}

/**
 * Measures the pattern's velocity in pixels per second: {@link measurePatternOffset} over `timeStep` seconds, averaged over `times`, with
 * the lowest `correlation`. Choose `timeStep` so that the pattern moves at least 3 pixels, in well under a quarter of a cycle.
 */
export function measurePatternVelocity(testScene, { times = [1, 1.3, 1.6], timeStep = 0.1, ...options } = {}) {
    const offsets = times.map((time) =>
        measurePatternOffset(captureFrameAt(testScene, time), captureFrameAt(testScene, time + timeStep), options),
    );
    const getMeanVelocity = (axis) => offsets.reduce((sum, offset) => sum + offset[axis], 0) / offsets.length / timeStep;
    return { x: getMeanVelocity("x"), y: getMeanVelocity("y"), correlation: Math.min(...offsets.map(({ correlation }) => correlation)) };
}

/**
 * Creates a gray, tiling value-noise texture with `cells` lattice cells per side. Its range excludes black and white, so no blend clips.
 */
export function createNoiseTexture(
    scene,
    { size = 256, cells = 64, mipmaps = true, mean = 128, getTexel = (gray) => [gray, gray, gray] } = {},
) {
    let state = 12345;
    const nextRandom = () => (state = (state * 48271) % 2147483647) / 2147483647;
    const lattice = Float32Array.from({ length: cells * cells }, () => mean + 120 * (nextRandom() - 0.5));
    const getLatticeValue = (x, y) => lattice[(y % cells) * cells + (x % cells)];
    const interpolateSmoothly = (a, b, t) => a + (b - a) * t * t * (3 - 2 * t);
    const data = new Uint8Array(4 * size * size).fill(255);
    for (let i = 0; i < size * size; i++) {
        const [u, v] = [((i % size) * cells) / size, (Math.floor(i / size) * cells) / size];
        const [x, y] = [Math.floor(u), Math.floor(v)];
        const value = interpolateSmoothly(
            interpolateSmoothly(getLatticeValue(x, y), getLatticeValue(x + 1, y), u - x),
            interpolateSmoothly(getLatticeValue(x, y + 1), getLatticeValue(x + 1, y + 1), u - x),
            v - y,
        );
        data.set(getTexel(Math.round(value)), 4 * i);
    }
    const texture = BABYLON.RawTexture.CreateRGBATexture(data, size, size, scene, mipmaps, false, BABYLON.Texture.TRILINEAR_SAMPLINGMODE);
    texture.wrapU = texture.wrapV = BABYLON.Texture.WRAP_ADDRESSMODE;
    return texture;
}

/** Makes the camera orthographic and points it straight down at `center`, with +X right and +Z up. */
export function setTopDownCamera({ camera, canvas }, { center = [0, 0, 0], pixelsPerUnit = 40 } = {}) {
    camera.position.set(center[0], center[1] + 10, center[2]);
    camera.rotation.set(Math.PI / 2, 0, 0);
    camera.mode = BABYLON.Camera.ORTHOGRAPHIC_CAMERA;
    camera.orthoRight = canvas.width / pixelsPerUnit / 2;
    camera.orthoTop = canvas.height / pixelsPerUnit / 2;
    camera.orthoLeft = -camera.orthoRight;
    camera.orthoBottom = -camera.orthoTop;
}

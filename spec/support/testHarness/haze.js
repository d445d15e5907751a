// Scenes and measurements for distortion tests.
import { countPixels, diffImages, getPixel } from "./pixels.js";
import { createPlane, createCheckerboard, createRawTexture, createUnlitMaterial } from "./primitives.js";
import { createTestScene } from "./testScene.js";

const LEVELS_PER_PIXEL = 4;
const RAMP_PERIOD = 256 / LEVELS_PER_PIXEL;

/**
 * Fills the view, at `distance`, with ramps that encode each pixel's x in red and y in green. Blue marks the pixels where a ramp wraps.
 * `measureDisplacement` decodes them.
 */
export function createCoordinateBackdrop({ scene, engine, camera }, distance = 1000) {
    const [width, height] = [engine.getRenderWidth(), engine.getRenderHeight()];
    const data = new Uint8Array(4 * width * height);
    for (let y = 0; y < height; y++) {
        for (let x = 0; x < width; x++) {
            const isWrapPixel = x % RAMP_PERIOD === RAMP_PERIOD - 1 || y % RAMP_PERIOD === RAMP_PERIOD - 1;
            data.set(
                [LEVELS_PER_PIXEL * (x % RAMP_PERIOD), LEVELS_PER_PIXEL * (y % RAMP_PERIOD), isWrapPixel ? 255 : 0, 255],
                4 * (y * width + x),
            );
        }
    }
    const emissive = BABYLON.RawTexture.CreateRGBATexture(data, width, height, scene, false, false, BABYLON.Texture.NEAREST_SAMPLINGMODE);
    const worldHeight = 2 * distance * Math.tan(camera.fov / 2);
    const mesh = createPlane(scene, { width: (worldHeight * width) / height, height: worldHeight, position: [0, 0, distance], emissive });
    mesh.parent = camera;
    return mesh;
}

/**
 * Measures the displacement of a coordinate backdrop where `includesPixel(x, y)` is true, in pixels right and up: the mean (`x`, `y`), the
 * root mean square and the peak.
 */
export function measureDisplacement(before, after, includesPixel = () => true) {
    const result = { x: 0, y: 0, rms: 0, peak: 0, count: 0 };
    const decodeDisplacement = (from, to) => (((from - to + 384) % 256) - 128) / LEVELS_PER_PIXEL;
    countPixels(after, (afterPixel, x, y) => {
        if (afterPixel[2] > 0 || !includesPixel(x, y)) return;
        const beforePixel = getPixel(before, x, y);
        const [right, up] = [decodeDisplacement(beforePixel[0], afterPixel[0]), decodeDisplacement(beforePixel[1], afterPixel[1])];
        result.x += right;
        result.y += up;
        result.rms += right * right + up * up;
        result.peak = Math.max(result.peak, Math.hypot(right, up));
        result.count++;
    });
    return { ...result, x: result.x / result.count, y: result.y / result.count, rms: Math.sqrt(result.rms / result.count) };
}

/** Creates a vector map with one displacement at every texel. `x` and `y` range from -1 to 1. */
export const createConstantVectorMap = (scene, x, y) =>
    createRawTexture(scene, 1, () => [Math.round(127.5 + 127.5 * x), Math.round(127.5 + 127.5 * y), 0]);

/** Creates a red vertical strip that is `widthInPixels` wide as seen by the test scene's camera. */
export function createOccluder({ scene, engine, camera }, { widthInPixels = 20, x = 0, z = -5, rollAngle = 0 } = {}) {
    const width = (widthInPixels * 2 * (z - camera.position.z) * Math.tan(camera.fov / 2)) / engine.getRenderHeight();
    const mesh = BABYLON.MeshBuilder.CreatePlane("occluder", { width, height: 40 }, scene);
    mesh.position.set(x, 0, z);
    mesh.rotation.z = rollAngle;
    mesh.material = createUnlitMaterial(scene, [1, 0, 0]);
    return mesh;
}

/**
 * Measures a distortion of a checkerboard behind red occluders, in pixels: `changedCount` on the occluders, `leakedCount` outside them that
 * gained red, and `displacedCount` in the whole image.
 */
export function measureForegroundArtifacts(before, after) {
    const isRed = (x, y) => getPixel(before, x, y)[0] > 0;
    return {
        changedCount: diffImages(before, after, { includesPixel: isRed }).count,
        leakedCount: countPixels(after, ([red], x, y) => red > 0 && !isRed(x, y)),
        displacedCount: diffImages(before, after, { tolerance: 30 }).count,
    };
}

/**
 * Creates a test scene with a haze and a `backdrop` (`"checkerboard"`, `"coordinates"` or null). `captureHazePair()` returns the frame
 * without the haze and the frame with it.
 */
export async function createHazeScene({ mode, scale, backdrop = "checkerboard", ...options }) {
    const testScene = await createTestScene(options);
    if (backdrop)
        testScene.backdrop = backdrop === "coordinates" ? createCoordinateBackdrop(testScene) : createCheckerboard(testScene.scene);
    testScene.haze = new BABYLONDISTORTION.HeatHazePostProcess("haze", testScene.camera, { mode });
    testScene.masks = testScene.haze.masks;
    if (scale) testScene.masks.scale = scale;
    testScene.captureHazePair = async () => {
        const after = await testScene.captureWhenReady(testScene.haze);
        testScene.activeMode = testScene.haze.activeMode;
        testScene.haze.enabled = false;
        const before = testScene.captureFrame();
        testScene.haze.enabled = true;
        return [before, after];
    };
    return testScene;
}

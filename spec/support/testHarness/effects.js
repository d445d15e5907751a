// One scene for all effects, so that tests can apply the same assertions to each. The camera looks down at a checkerboard backdrop with a
// red occluder in front of it. Every effect lies in the lower part of the view, behind the occluder, and outputs no red.
import { countPixels, diffImages, getPixel } from "./pixels.js";
import { createPlane, createCheckerboard } from "./primitives.js";
import { createTestScene } from "./testScene.js";

const WATER_LEVEL = -2;

function createWaterOptions(scene) {
    const flow = BABYLONDISTORTION.CreateFlowField(scene, () => [1, 0], { size: 2, bounds: { minX: -9, minZ: -9, maxX: 9, maxZ: 9 } });
    const [shallowColor, deepColor, skyColor] = [1, 0.4, 0.8].map((level) => new BABYLON.Color3(0, level, level));
    return {
        flow,
        shallowColor,
        deepColor,
        skyColor,
        foam: 0,
        caustics: 0,
        screenReflections: 0,
        clarity: 30,
        rippleStrength: 1.5,
        refraction: 3,
    };
}

/**
 * Each factory returns `setEnabled(enabled)`; `setDistortionEnabled(enabled)`, which toggles only the part that samples the framebuffer
 * copy; its `postProcess`, if any; and `dispose`.
 */
export const EFFECT_FACTORIES = {
    haze({ scene }, camera, mode, origin = BABYLON.Vector3.Zero()) {
        const postProcess = new BABYLONDISTORTION.HeatHazePostProcess("haze", camera, {
            mode,
            masks: new BABYLONDISTORTION.MaskRenderTargetManager(scene),
        });
        const box = BABYLON.MeshBuilder.CreateBox("emitter", { width: 9, height: 4, depth: 2 }, scene);
        box.position.set(origin.x, origin.y + WATER_LEVEL, origin.z);
        const emitter = postProcess.masks.addMesh(box, { strength: 0.06, softness: 0.3 });
        const setEnabled = (enabled) => (emitter.enabled = enabled);
        return {
            postProcess,
            setEnabled,
            setDistortionEnabled: setEnabled,
            dispose: () => [postProcess, postProcess.masks, box].forEach((resource) => resource.dispose()),
        };
    },
    "water level"({ scene }, camera, mode, origin = BABYLON.Vector3.Zero()) {
        const options = createWaterOptions(scene);
        const postProcess = new BABYLONDISTORTION.FlowmapWaterPostProcess("water", camera, {
            ...options,
            mode,
            level: origin.y + WATER_LEVEL,
        });
        const dispose = () => [postProcess, options.flow].forEach((resource) => resource.dispose());
        return {
            postProcess,
            setEnabled: (enabled) => (postProcess.enabled = enabled),
            setDistortionEnabled: (enabled) => (postProcess.refraction = enabled ? 3 : 0),
            dispose,
        };
    },
    "water material"({ scene }, camera, mode, origin = BABYLON.Vector3.Zero()) {
        const options = createWaterOptions(scene);
        const mesh = BABYLON.MeshBuilder.CreateGround("water", { width: 9, height: 10 }, scene);
        mesh.position.set(origin.x, origin.y + WATER_LEVEL, origin.z + 1);
        const water = (mesh.material = new BABYLONDISTORTION.FlowWaterMaterial("water", scene, options));
        const dispose = () => [mesh, water, options.flow].forEach((resource) => resource.dispose());
        return {
            setEnabled: (enabled) => (mesh.isVisible = enabled),
            setDistortionEnabled: (enabled) => (water.refraction = enabled ? 3 : 0),
            dispose,
        };
    },
};

/** Creates the scene without an effect, translated by `position`. `addEffect(name, camera?)` adds one of `EFFECT_FACTORIES`. */
export async function createEffectScene({ mode, position = [0, 0, 0], ...options }) {
    const testScene = await createTestScene(options);
    const origin = new BABYLON.Vector3(...position);
    testScene.camera.position.set(origin.x, origin.y + 3, origin.z - 10);
    testScene.camera.setTarget(origin);
    testScene.backdrop = createCheckerboard(testScene.scene, { z: 6, squareCount: 120 });
    testScene.occluder = createPlane(testScene.scene, { width: 0.4, height: 3, position: [0.3, 1.2, -5], emissive: [1, 0, 0] });
    for (const mesh of [testScene.backdrop, testScene.occluder]) mesh.position.addInPlace(origin);
    testScene.addEffect = (name, camera = testScene.camera) => {
        const effect = EFFECT_FACTORIES[name](testScene, camera, mode, origin);
        return Object.assign(effect, {
            captureWhenReady: () => testScene.captureWhenReady(...(effect.postProcess ? [effect.postProcess] : [])),
        });
    };
    return testScene;
}

/**
 * Measures an effect of `createEffectScene` on images from `captureImage`. `displacedFraction` is the fraction of pixels that its
 * distortion changes. `artifacts` counts the occluder's pixels that changed, other pixels that gained red, and changed pixels in the top
 * quarter of the view. `edgeMargin` pixels around the occluder's outline are excluded, for passes that filter the frame.
 */
export async function measureArtifacts(effect, captureImage, { edgeMargin = 0 } = {}) {
    const enabledImage = await captureImage();
    effect.setDistortionEnabled(false);
    const undistortedImage = await captureImage();
    effect.setDistortionEnabled(true);
    effect.setEnabled(false);
    const idleImage = await captureImage();
    effect.setEnabled(true);

    const isRed = (x, y) => getPixel(idleImage, x, y)[0] > 0;
    const sampleNeighbors = (x, y) =>
        [-edgeMargin, 0, edgeMargin].flatMap((dx) => [-edgeMargin, 0, edgeMargin].map((dy) => isRed(x + dx, y + dy)));
    const isInsideOccluder = (x, y) => isRed(x, y) && sampleNeighbors(x, y).every(Boolean);
    return {
        enabledImage,
        idleImage,
        displacedFraction: diffImages(undistortedImage, enabledImage, { tolerance: 20 }).fraction,
        artifacts: {
            occluderMissing: countPixels(idleImage, (_, x, y) => isInsideOccluder(x, y)) < 100,
            changedCount: diffImages(idleImage, enabledImage, {
                includesPixel: (x, y) => isInsideOccluder(x, y) && getPixel(idleImage, x, y)[1] + getPixel(idleImage, x, y)[2] === 0,
            }).count,
            leakedCount: countPixels(enabledImage, ([red], x, y) => red > 0 && !sampleNeighbors(x, y).some(Boolean)),
            distantCount: diffImages(idleImage, enabledImage, { includesPixel: (x, y) => y < idleImage.height / 4 }).count,
        },
    };
}

export const NO_ARTIFACTS = { occluderMissing: false, changedCount: 0, leakedCount: 0, distantCount: 0 };

/** Reads a render target's pixels, top row first. */
export async function readRenderTarget(texture) {
    const { width, height } = texture.getSize();
    const rows = await texture.readPixels();
    const image = new ImageData(width, height);
    for (let y = 0; y < height; y++) image.data.set(rows.subarray(4 * width * y, 4 * width * (y + 1)), 4 * width * (height - 1 - y));
    return image;
}

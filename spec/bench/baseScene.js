// The scene that every benchmark variant starts from.
import { Color3, CreateBox, CreateGround, CreateSphere, DefaultRenderingPipeline, FreeCamera, HemisphericLight } from "@babylonjs/core";
import { RawTexture, Scene, StandardMaterial, Texture, Vector3 } from "@babylonjs/core";
import { createSeededRandom } from "../../lib/math/random.js";

/** Creates a tiling texture of sine waves, which serves as noise, as a color map and as a normal map. */
export function createWaveTexture(scene, size = 256) {
    const data = new Uint8Array(4 * size * size).fill(255);
    const sampleWave = (phaseInTexels) => 128 + 76 * Math.sin((2 * Math.PI * phaseInTexels) / size);
    for (let y = 0; y < size; y++) {
        for (let x = 0; x < size; x++) data.set([sampleWave(3 * x + y), sampleWave(4 * y - x)], 4 * (y * size + x));
    }
    const texture = RawTexture.CreateRGBATexture(data, size, size, scene, true, false, Texture.TRILINEAR_SAMPLINGMODE);
    texture.wrapU = texture.wrapV = Texture.WRAP_ADDRESSMODE;
    return texture;
}

/**
 * Creates `meshCount` lit spheres on a ground plane 3 units below the camera, which faces the horizon. A sphere has 4 × (`segments` + 2)²
 * triangles. If `hdrSamples` is not 0, an HDR `DefaultRenderingPipeline` with that MSAA sample count is added.
 */
export function createBaseScene(engine, { meshCount = 300, segments = 4, hdrSamples = 0 } = {}) {
    const scene = new Scene(engine);
    scene.useConstantAnimationDeltaTime = true;
    const camera = new FreeCamera("camera", new Vector3(0, 2, 0), scene);
    new HemisphericLight("sky", Vector3.Up(), scene);
    // Node cannot decode the PNG of Babylon's BRDF lookup table. Any other texture costs the same to sample.
    scene.environmentBRDFTexture = createWaveTexture(scene);
    const random = createSeededRandom(3);
    const material = new StandardMaterial("stone", scene);
    material.diffuseColor = new Color3(0.7, 0.6, 0.5);
    CreateGround("ground", { width: 400, height: 400 }, scene).position.y = -1;
    for (let index = 0; index < meshCount; index++) {
        const sphere = CreateSphere("sphere", { segments, diameter: 1.5 * Math.cbrt(300 / meshCount) }, scene);
        const z = 20 + 40 * random();
        sphere.position.set((random() - 0.5) * 1.3 * z, 0.3 * z * random() ** 2 - 0.5, z);
        sphere.material = material;
    }
    if (hdrSamples) new DefaultRenderingPipeline("pipeline", true, scene, [camera]).samples = hdrSamples;
    return { scene, camera };
}

/** Creates a thin box in front of the camera that covers the fraction `coverage` of the view. Its center is given in NDC, from -1 to 1. */
export function createPlume({ scene, camera }, coverage, centerX = 0, centerY = 0) {
    const viewHeight = 2 * 4 * Math.tan(camera.fov / 2);
    const viewWidth = viewHeight * scene.getEngine().getAspectRatio(camera);
    const sideFraction = Math.sqrt(coverage);
    const plume = CreateBox("plume", { width: sideFraction * viewWidth, height: sideFraction * viewHeight, depth: 0.2 }, scene);
    plume.position.set((centerX * viewWidth) / 2, camera.position.y + (centerY * viewHeight) / 2, 4.1);
    return plume;
}

/** Returns the variant that renders the unmodified base scene. */
export const createBaseVariant = (sceneOptions) => (engine) => createBaseScene(engine, sceneOptions).scene;

/** Returns a variant that applies `modifyScene(baseScene)` to the base scene. */
export function createVariant(modifyScene, sceneOptions) {
    return async (engine) => {
        const baseScene = createBaseScene(engine, sceneOptions);
        await modifyScene(baseScene);
        return baseScene.scene;
    };
}

export const removeGround = ({ scene }) => scene.getMeshByName("ground").dispose();

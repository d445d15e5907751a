import { Constants } from "@babylonjs/core/Engines/constants.js";
import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { ShadowGenerator } from "@babylonjs/core/Lights/Shadows/shadowGenerator.js";
import { ImageProcessingConfiguration } from "@babylonjs/core/Materials/imageProcessingConfiguration.js";
import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import { RawCubeTexture } from "@babylonjs/core/Materials/Textures/rawCubeTexture.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { CubeMapToSphericalPolynomialTools } from "@babylonjs/core/Misc/HighDynamicRange/cubemapToSphericalPolynomial.js";
import { Scene } from "@babylonjs/core/scene.js";
import { lerpColor, sampleNoise, smoothStep, type Rgb } from "./noise.js";

/** Colors are in sRGB. `directionToSun` need not be normalized. */
export interface DaylightSettings {
    readonly zenithColor: Rgb;
    readonly horizonColor: Rgb;
    readonly cloudColor: Rgb;
    readonly sunColor: Rgb;
    readonly sunIntensity: number;
    readonly directionToSun: Vector3;
    readonly fogDensity: number;
}

export const CLEAR_DAY: DaylightSettings = {
    zenithColor: [0.25, 0.48, 0.86],
    horizonColor: [0.8, 0.87, 0.94],
    cloudColor: [1, 1, 1],
    sunColor: [1, 0.93, 0.8],
    sunIntensity: 4,
    directionToSun: new Vector3(0.5, 0.55, 0.7),
    fogDensity: 0.0035,
};

export const DUSK: DaylightSettings = {
    zenithColor: [0.24, 0.28, 0.4],
    horizonColor: [0.46, 0.38, 0.4],
    cloudColor: [0.3, 0.22, 0.27],
    sunColor: [1, 0.8, 0.68],
    sunIntensity: 2,
    directionToSun: new Vector3(-0.8, 0.3, 0.4),
    fogDensity: 0.008,
};

/** Returns the RGBA texels of a cloudy sky's cube map, `size` texels a side, in the face order +X, -X, +Y, -Y, +Z, -Z. */
function renderSkyFaces({ zenithColor, horizonColor, cloudColor, sunColor, directionToSun }: DaylightSettings, size: number): Uint8Array[] {
    const groundColor: Rgb = [0.4 * horizonColor[0], 0.4 * horizonColor[1], 0.3 * horizonColor[2]];
    const unitDirectionToSun = directionToSun.normalizeToNew();
    const direction = new Vector3();
    return [0, 1, 2, 3, 4, 5].map((face) => {
        const data = new Uint8Array(4 * size * size).fill(255);
        const sign = face % 2 ? -1 : 1;
        for (let texelIndex = 0; texelIndex < size * size; texelIndex++) {
            const u = (2 * ((texelIndex % size) + 0.5)) / size - 1;
            const v = (2 * (Math.floor(texelIndex / size) + 0.5)) / size - 1;
            if (face < 2) direction.set(sign, -v, -sign * u);
            else if (face < 4) direction.set(u, sign, sign * v);
            else direction.set(sign * u, -v, sign);
            const { x, y, z } = direction.normalize();
            let color = lerpColor(horizonColor, y > 0 ? zenithColor : groundColor, smoothStep(-0.12, 0.5, Math.abs(y)));
            if (y > 0) {
                const density = sampleNoise((1.6 * x) / (y + 0.2) + 40, (1.6 * z) / (y + 0.2) + 17, 5);
                color = lerpColor(
                    color,
                    lerpColor(cloudColor, horizonColor, smoothStep(0.62, 0.85, density)),
                    smoothStep(0.5, 0.68, density) * smoothStep(0, 0.12, y),
                );
                color = lerpColor(color, sunColor, 0.8 * Math.max(direction.dot(unitDirectionToSun), 0) ** 40);
            }
            for (let channel = 0; channel < 3; channel++) data[4 * texelIndex + channel] = 255 * color[channel];
        }
        return data;
    });
}

/** Adds a procedural skybox that is also the environment texture, a shadow-casting sun, fog and tone mapping. */
export function addDaylight(scene: Scene, settings = CLEAR_DAY): { sky: Mesh; sun: DirectionalLight; shadows: ShadowGenerator } {
    const { TEXTUREFORMAT_RGBA: format, TEXTURETYPE_UNSIGNED_BYTE: type } = Constants;
    const environment = new RawCubeTexture(scene, renderSkyFaces(settings, 256), 256, format, type, true);
    const [right, left, up, down, front, back] = renderSkyFaces(settings, 16);
    const faces = { right, left, up, down, front, back, size: 16, format, type, gammaSpace: true };
    environment.sphericalPolynomial = CubeMapToSphericalPolynomialTools.ConvertCubeMapToSphericalPolynomial(faces);
    // Approximates light reflected by the terrain. Without it, shadows are deep blue.
    environment.sphericalPolynomial.addAmbient(new Color3(...settings.sunColor).toLinearSpace().scale(0.075 * settings.sunIntensity));
    environment.coordinatesMode = Constants.TEXTURE_CUBIC_MODE;
    scene.environmentTexture = environment;

    const material = new PBRMaterial("sky", scene);
    material.reflectionTexture = environment.clone();
    material.reflectionTexture.coordinatesMode = Constants.TEXTURE_SKYBOX_MODE;
    material.reflectionTexture.sphericalPolynomial = environment.sphericalPolynomial;
    material.backFaceCulling = false;
    material.disableLighting = material.twoSidedLighting = true;
    const sky = CreateBox("sky", { size: 1000 }, scene);
    sky.material = material;
    sky.infiniteDistance = true;
    sky.applyFog = sky.isPickable = false;

    const sun = new DirectionalLight("sun", settings.directionToSun.normalizeToNew().negate(), scene);
    sun.diffuse = new Color3(...settings.sunColor);
    sun.intensity = settings.sunIntensity;
    sun.position = settings.directionToSun.scale(60);
    sun.autoCalcShadowZBounds = true;
    const shadows = new ShadowGenerator(2048, sun);
    shadows.usePercentageCloserFiltering = true;
    shadows.bias = 0.002;
    shadows.normalBias = 0.04;

    scene.fogMode = Scene.FOGMODE_EXP2;
    scene.fogDensity = settings.fogDensity;
    scene.fogColor = new Color3(...settings.horizonColor);
    const imageProcessing = scene.imageProcessingConfiguration;
    imageProcessing.exposure = 1.2;
    imageProcessing.toneMappingEnabled = true;
    imageProcessing.toneMappingType = ImageProcessingConfiguration.TONEMAPPING_KHR_PBR_NEUTRAL;
    return { sky, sun, shadows };
}

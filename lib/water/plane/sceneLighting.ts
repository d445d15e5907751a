// Reduces a scene's lights and fog to what the water plane uses: the strongest directional light, and one ambient color.
import type { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { Light } from "@babylonjs/core/Lights/light.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Scene } from "@babylonjs/core/scene.js";
import { setLinearColor } from "../linearColor.js";
import { sceneFogStruct, sceneLightingStruct } from "../shaders/plane.js";

/** The ambient intensity of an environment texture, and of a scene that has no enabled light. */
const SKY_INTENSITY = 0.6;

// Scratch for one call.
const scratchAmbient = new Color3();
const scratchDirection = new Vector3();
const scratchLighting = sceneLightingStruct.createValues();
const scratchFog = sceneFogStruct.createValues();

/** Sets `sceneLightingStruct`. */
export function bindSceneLighting(effect: Effect, scene: Scene): void {
    const ambient = scratchAmbient.setAll(0);
    let sun: DirectionalLight | undefined;
    let hasEnabledLight = false;
    for (const light of scene.lights) {
        if (!light.isEnabled()) continue;
        hasEnabledLight = true;
        const type = light.getTypeID();
        if (type === Light.LIGHTTYPEID_HEMISPHERICLIGHT) light.diffuse.scaleAndAddToRef(light.intensity, ambient);
        if (type === Light.LIGHTTYPEID_DIRECTIONALLIGHT && light.intensity > (sun?.intensity ?? 0)) sun = light as DirectionalLight;
    }
    const defaultSky = hasEnabledLight ? 0 : SKY_INTENSITY;
    const sky = scene.environmentTexture ? SKY_INTENSITY * scene.environmentIntensity : defaultSky;

    const { fields } = scratchLighting;
    fields.ambientColor.set(ambient.r + sky, ambient.g + sky, ambient.b + sky);
    if (sun) {
        // Divided by pi, as the diffuse term of Babylon's PBR material is.
        const intensity = sun.intensity / Math.PI;
        const direction = sun.computeTransformedInformation() ? sun.transformedDirection : sun.direction;
        fields.sunColor.set(sun.diffuse.r * intensity, sun.diffuse.g * intensity, sun.diffuse.b * intensity);
        fields.toSun.copyFrom(direction.normalizeToRef(scratchDirection).negateInPlace());
    } else {
        fields.sunColor.set(0, 0, 0);
        fields.toSun.copyFrom(Vector3.UpReadOnly);
    }
    fields.exposure.set(scene.imageProcessingConfiguration.exposure);
    fields.isToneMapped.set(scene.imageProcessingConfiguration.toneMappingEnabled);
    scratchLighting.bindToEffect(effect);
}

/** Sets `sceneFogStruct`. */
export function bindSceneFog(effect: Effect, scene: Scene): void {
    const { fogStart, fogEnd, fogDensity } = scene;
    const mode = scene.fogEnabled ? scene.fogMode : Scene.FOGMODE_NONE;
    const linearSlope = mode === Scene.FOGMODE_LINEAR ? 1 / (fogEnd - fogStart) : 0;
    const { fields } = scratchFog;
    setLinearColor(fields.color, scene.fogColor);
    fields.linearOffset.set(1 + fogStart * linearSlope);
    fields.linearSlope.set(linearSlope);
    fields.density.set(mode === Scene.FOGMODE_EXP ? fogDensity : 0);
    fields.densitySquared.set(mode === Scene.FOGMODE_EXP2 ? fogDensity ** 2 : 0);
    scratchFog.bindToEffect(effect);
}

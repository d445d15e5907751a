import type { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import type { Color3 } from "@babylonjs/core/Maths/math.color.js";

/**
 * Separates `_albedoColor`, which the glTF exporter reads as the base color, from the public `albedoColor`. `getPrivateColor` receives the
 * public color. The material's `bindForSubMesh` also reads `_albedoColor`, so during that call it must return its argument.
 */
export function overridePrivateAlbedo(material: PBRMaterial, getPrivateColor: (albedoColor: Color3) => Color3): void {
    let { albedoColor } = material;
    Object.defineProperties(material, {
        _albedoColor: {
            get: () => getPrivateColor(albedoColor),
            set: (color: Color3) => (albedoColor = color),
        },
        albedoColor: {
            configurable: true,
            get: () => albedoColor,
            // Babylon's setter assigns `_albedoColor` and marks the material as dirty.
            set: (color: Color3) => Reflect.set(Object.getPrototypeOf(material) as object, "albedoColor", color, material),
        },
    });
}

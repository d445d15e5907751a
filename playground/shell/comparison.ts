import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { FlowWaterMaterial } from "babylon-distortion";

type RestoreFunction = () => void;

function replaceWaterMaterial(water: FlowWaterMaterial): RestoreFunction {
    const replacement = new StandardMaterial("plain", water.getScene());
    Object.assign(replacement, { emissiveColor: water.deepColor, disableLighting: true, alpha: 0.7, backFaceCulling: false });
    for (const mesh of water.getBindedMeshes()) mesh.material = replacement;
    return () => {
        for (const mesh of replacement.getBindedMeshes()) mesh.material = water;
        replacement.dispose();
    };
}

function disableEffect(inspectable: object): RestoreFunction | undefined {
    if (inspectable instanceof FlowWaterMaterial) return replaceWaterMaterial(inspectable);
    if (!("enabled" in inspectable) || !inspectable.enabled) return undefined;
    inspectable.enabled = false;
    return () => (inspectable.enabled = true);
}

/** Disables each effect, and replaces each water material with an unlit, translucent one. Returns a function that restores them. */
export function disableEffects(inspectables: object[]): RestoreFunction {
    const restoreFunctions = inspectables.map(disableEffect);
    return () => {
        for (const restoreEffect of restoreFunctions) restoreEffect?.();
    };
}

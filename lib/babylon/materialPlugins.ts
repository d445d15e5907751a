import { Material } from "@babylonjs/core/Materials/material.js";
import { MaterialDefines } from "@babylonjs/core/Materials/materialDefines.js";
import type { MaterialPluginBase } from "@babylonjs/core/Materials/materialPluginBase.js";
import {
    hasPrivateMembers,
    MATERIAL_DEFINES_MEMBERS,
    MATERIAL_MEMBERS,
    MATERIAL_STATIC_MEMBERS,
    PLUGIN_MANAGER_MEMBERS,
    PLUGIN_MEMBERS,
} from "./privateMembers.js";

/** Makes a material read its mesh's UVs and normals, even if it has no texture or light. For `prepareDefinesBeforeAttributes`. */
export function requestUvsAndNormals(defines: MaterialDefines): void {
    defines._needUVs = true;
    defines._needNormals = true;
}

/** Adds to its material, and enables, a plugin that was constructed with `addToPluginList` false. */
export function attachPlugin(plugin: MaterialPluginBase): void {
    const isCompatible =
        hasPrivateMembers(plugin, PLUGIN_MEMBERS) &&
        hasPrivateMembers(plugin["_pluginManager"], PLUGIN_MANAGER_MEMBERS) &&
        hasPrivateMembers(new MaterialDefines(), MATERIAL_DEFINES_MEMBERS);
    if (!isCompatible) return;
    plugin["_pluginManager"]._addPlugin(plugin);
    plugin["_enable"](true);
}

/** Copies the settings of a material's plugins, as Babylon's own `clone` methods do. */
export function clonePlugins(source: Material, target: Material): void {
    if (hasPrivateMembers(source, MATERIAL_MEMBERS)) source["_clonePlugins"](target, "");
}

/** Reads the plugins of a saved material, as Babylon's own `Parse` methods do. */
export function parsePlugins(savedMaterial: object, material: Material, rootUrl: string): void {
    if (!hasPrivateMembers(Material, MATERIAL_STATIC_MEMBERS)) return;
    Material["_ParsePlugins"](savedMaterial, material, material.getScene(), rootUrl);
}

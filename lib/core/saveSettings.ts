// Writing saved data, which every bundle includes. Reading is in loadSettings.ts and lib/serialization/.
import { AddParser, GetParser } from "@babylonjs/core/Loading/Plugins/babylonFileParser.function.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import type { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { SerializationHelper } from "@babylonjs/core/Misc/decorators.serialization.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { Observable } from "@babylonjs/core/Misc/observable.js";
import { EncodeArrayBufferToBase64 } from "@babylonjs/core/Misc/stringTools.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { addSceneHooks, getRawTexels } from "../babylon/sceneHooks.js";
import { memoizeByOwner } from "./memoizeByOwner.js";
import { getParameters, type Parameter } from "./parameters.js";
import {
    FORMAT_VERSION,
    SECTION_KEY,
    type SavedEntry,
    type SavedEnvelope,
    type SavedSection,
    type SavedSettings,
    type SavedTexture,
} from "./savedFormat.js";

function saveTexture(texture: BaseTexture): SavedTexture | null {
    const texels = getRawTexels(texture);
    if (texels) {
        const { width, height, format, type, generateMipMaps: mipMaps, invertY, samplingMode: sampling } = texture.getInternalTexture()!;
        const raw = { width, height, format, type, mipMaps, invertY, sampling, base64: EncodeArrayBufferToBase64(texels) };
        return SerializationHelper.Serialize(texture, { raw }) as SavedTexture;
    }
    const savedTexture = texture.serialize() as SavedTexture | null;
    if (!savedTexture) Logger.Warn("babylon-distortion: a texture with no name and no texel data is not saved.");
    return savedTexture;
}

function saveValue({ kind }: Parameter, value: unknown, envelope: SavedEnvelope): unknown {
    if (kind === "vector") {
        const { x, y, z } = value as Vector3;
        return { x, y, z };
    }
    if (kind === "color") {
        const { r, g, b } = value as Color3;
        return { r, g, b };
    }
    if (kind === "texture" && value) {
        const texture = value as BaseTexture;
        envelope.textures[texture.uniqueId] ??= saveTexture(texture);
        return { texture: texture.uniqueId };
    }
    return value;
}

/** Returns every parameter of `owner`, and adds their textures to `envelope`. */
export function saveSettings(owner: object, envelope: SavedEnvelope): SavedSettings {
    const settings: SavedSettings = {};
    for (const parameter of getParameters(owner))
        settings[parameter.name] = saveValue(parameter, Reflect.get(owner, parameter.name), envelope);
    return settings;
}

/** Returns every parameter of `owner` in an envelope of its own. */
export function saveEntry(owner: object): SavedEntry {
    const envelope = { version: FORMAT_VERSION, textures: {} };
    return { ...envelope, settings: saveSettings(owner, envelope) };
}

/** Returns the observable that is notified, with the library's section, when `SceneSerializer` writes the scene. */
export const getSaveObservable = memoizeByOwner((scene: Scene) => {
    const observable = new Observable<SavedSection>();
    addSceneHooks(scene, SECTION_KEY, {
        serialize(savedScene) {
            const section: SavedSection = { version: FORMAT_VERSION, textures: {}, masks: [] };
            savedScene[SECTION_KEY] = section;
            observable.notifyObservers(section);
        },
    });
    return observable;
});

// Without the loader, Babylon would skip effects and emitters with no message.
if (!GetParser(SECTION_KEY)) {
    AddParser(SECTION_KEY, (savedScene: Record<string, unknown>) => {
        if (savedScene[SECTION_KEY]) Logger.Error("babylon-distortion: call RegisterDistortionLoader() before loading this scene.");
    });
}

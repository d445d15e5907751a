import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { Texture } from "@babylonjs/core/Materials/Textures/texture.js";
import { SerializationHelper } from "@babylonjs/core/Misc/decorators.serialization.js";
import { DecodeBase64ToBinary } from "@babylonjs/core/Misc/stringTools.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { checkVersion, type SavedEntry, type SavedEnvelope, type SavedSettings, type SavedTexture } from "./savedFormat.js";
import { checkInteger, checkObject } from "./validation.js";

/** The largest width or height of a saved `RawTexture`, in texels. */
const MAX_TEXTURE_SIZE = 16384;

/** Indexed by Babylon's texture format: alpha, luminance, luminance and alpha, unused, RGB, RGBA, R, RG. */
const CHANNEL_COUNTS = [1, 1, 2, 0, 3, 4, 1, 2];

/** Converts saved settings to an options object. The owner of the parameters validates the values. */
export type SettingsReader = (settings?: SavedSettings) => SavedSettings;

function decodeTexels(base64: string, textureType: number): Float32Array | Uint16Array | Uint8Array {
    const buffer = DecodeBase64ToBinary(base64);
    if (textureType === Constants.TEXTURETYPE_FLOAT) return new Float32Array(buffer);
    return textureType === Constants.TEXTURETYPE_HALF_FLOAT ? new Uint16Array(buffer) : new Uint8Array(buffer);
}

function loadTexture(savedTexture: SavedTexture, scene: Scene, rootUrl: string): BaseTexture | null {
    if (!savedTexture.raw) return Texture.Parse(savedTexture, scene, rootUrl);
    const { width, height, format, type, mipMaps, invertY, sampling, base64 } = savedTexture.raw;
    const texels = decodeTexels(base64, type);
    checkInteger("texture width", width, 1, MAX_TEXTURE_SIZE);
    checkInteger("texture height", height, 1, MAX_TEXTURE_SIZE);
    checkInteger("texture format", format, 0, CHANNEL_COUNTS.length - 1);
    checkInteger("the length of a texture's data", texels.length, width * height * CHANNEL_COUNTS[format], Infinity);
    const createTexture = (): RawTexture => new RawTexture(texels, width, height, format, scene, mipMaps, invertY, sampling, type);
    return SerializationHelper.Parse(createTexture, savedTexture, scene);
}

/** Checks the version of `envelope`, and returns a reader for the settings in it. The reader loads each texture once. */
export function createSettingsReader(envelope: SavedEnvelope, scene: Scene, rootUrl: string): SettingsReader {
    checkVersion(checkObject("the entry", envelope).version);
    const textures = new Map<number, BaseTexture | null>();
    const resolveTexture = ([name, value]: [string, unknown]): [string, unknown] => {
        const key = (value as { texture?: number } | null)?.texture;
        if (key === undefined) return [name, value];
        if (!textures.has(key)) {
            const savedTexture = envelope.textures?.[key];
            textures.set(key, savedTexture === null ? null : loadTexture(checkObject(`the saved ${name}`, savedTexture), scene, rootUrl));
        }
        return [name, textures.get(key)];
    };
    return (settings) => Object.fromEntries(Object.entries(checkObject("settings", settings)).map(resolveTexture));
}

/** Returns the settings of a saved effect, material or plugin as an options object. */
export function loadEntrySettings(entry: SavedEntry, scene: Scene, rootUrl: string): SavedSettings {
    return createSettingsReader(entry, scene, rootUrl)(entry.settings);
}

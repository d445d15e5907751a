// The structure and the version of what the library writes into a saved scene.
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { checkInteger } from "./validation.js";

/** Increase it when an older release would misread what a newer one writes. */
export const FORMAT_VERSION = 2;

/** The key of the library's section in a saved scene, and in a saved material. */
export const SECTION_KEY = "distortion";

/** Parameters in the form of an options object. A texture is `{ texture: key }`, with a key of the envelope's `textures`. */
export type SavedSettings = Record<string, unknown>;

/** Babylon's serialized texture, with the texels of a `RawTexture`. */
export interface SavedTexture {
    raw?: {
        width: number;
        height: number;
        format: number;
        type: number;
        mipMaps: boolean;
        invertY: boolean;
        sampling: number;
        base64: string;
    };
}

/** Saved data that loads independently of the rest, with every texture that it refers to. */
export interface SavedEnvelope {
    version: number;
    textures: Record<number, SavedTexture | null>;
}

/** A saved effect, material or plugin. */
export interface SavedEntry extends SavedEnvelope {
    settings: SavedSettings;
}

/** The data that belongs to the whole scene. */
export interface SavedSection extends SavedEnvelope {
    clock?: SavedSettings;
    masks: object[];
    /** Each of these is absent if the scene has none, and in format 1. */
    drifters?: object[];
    particleCurrents?: object[];
    tasks?: object[];
}

export function checkVersion(version: number): void {
    if (checkInteger("version", version, 1, 1e9) <= FORMAT_VERSION) return;
    throw new Error(
        `babylon-distortion: the data has format ${version}, but this release reads formats up to ${FORMAT_VERSION}. Update the package.`,
    );
}

/** Throws the error for an entry that refers to a missing object. `kind` is its type, such as `mesh`. */
export function throwMissingReference(kind: string, id: unknown): never {
    throw new Error(`its ${kind} ${JSON.stringify(id)} is not in the file.`);
}

/** Returns the result of `load`, or logs its error with `entryName` and returns null. An exception would make Babylon abandon the file. */
export function loadOrLogError<T>(entryName: string, load: () => T): T | null {
    try {
        return load();
    } catch (error) {
        // Babylon also throws strings.
        const reason = String((error as Error).message ?? error);
        Logger.Error(`babylon-distortion: cannot load ${entryName}: ${reason.replace("babylon-distortion: ", "")}`);
        return null;
    }
}

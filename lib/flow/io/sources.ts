// Reads pixels from each kind of `FlowSource`.
import { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { getTextureSourceFile, isTopRowAtVZero } from "../../babylon/textureFile.js";
import { throwInvalidArgument } from "../../core/validation.js";
import { decodeImage } from "./decodeImage.js";
import { downloadFile, downloadTextureFile } from "./download.js";
import { checkFileSize, checkImageSize, throwNot2D, type FileBytes, type FlowImage } from "./image.js";

/** A URL, a file's contents, or a Babylon texture. */
export type FlowSource = string | URL | Blob | ArrayBuffer | ArrayBufferView | BaseTexture;

/** The number of characters of a data URL that a message shows. */
const DATA_URL_PREVIEW_LENGTH = 40;

function quoteName(name: string): string {
    return name.startsWith("data:") ? `"${name.slice(0, DATA_URL_PREVIEW_LENGTH)}..."` : `"${name}"`;
}

/** Describes `source` for use after "the flow map" in a message. Throws if it is not a {@link FlowSource}. */
export function describeSource(source: FlowSource): string {
    if ((typeof source === "string" && source !== "") || source instanceof URL) return quoteName(String(source));
    if (source instanceof BaseTexture) return `in texture ${quoteName(source.name ?? "")}`;
    if (source instanceof Blob) return "name" in source ? quoteName(String(source.name)) : `in a Blob of ${source.size} bytes`;
    const byteLength = (source as ArrayBuffer | null)?.byteLength;
    if (byteLength === undefined) throwInvalidArgument("source", "a URL, a Blob, bytes or a texture", source);
    return `in ${byteLength} bytes`;
}

/** Downloads or copies a file's contents. */
async function readFileBytes(source: Exclude<FlowSource, BaseTexture>, signal: AbortSignal, onProgress: () => void): Promise<FileBytes> {
    const file = typeof source === "string" || source instanceof URL ? await downloadFile(String(source), signal, onProgress) : source;
    checkFileSize(file instanceof Blob ? file.size : file.byteLength);
    if (file instanceof Blob) return new Uint8Array(await file.arrayBuffer());
    const view = ArrayBuffer.isView(file) ? new Uint8Array(file.buffer, file.byteOffset, file.byteLength) : new Uint8Array(file);
    return view.slice();
}

/** Reads a texture's pixels back from the GPU. */
async function readTexturePixels(texture: BaseTexture): Promise<FlowImage> {
    if (!texture.getInternalTexture()?.isReady) throw new Error("the texture is disposed, or is not ready");
    const { width, height } = texture.getSize();
    checkImageSize(width, height);
    const data = (await texture.readPixels()) as FlowImage["data"] | null;
    const channelCount = (data?.length ?? 0) / (width * height);
    const channels = ["y", "rg", "rgb", "rgba"][channelCount - 1];
    if (!data || !channels) throw new Error("the texture's pixels cannot be read back");
    return { width, height, channels, data, isTopDown: isTopRowAtVZero(texture) };
}

async function readTextureImage(texture: BaseTexture, scene: Scene, signal: AbortSignal, onProgress: () => void): Promise<FlowImage> {
    if (texture.isCube || texture.is3D || texture.is2DArray) throwNot2D();
    // Prefer the file. The GPU copy may be color-managed, truncated to 8 bits or compressed, and its row order depends on the format.
    const file = getTextureSourceFile(texture);
    if (!file) return readTexturePixels(texture);
    let bytes: FileBytes;
    try {
        const contents = typeof file === "string" ? await downloadTextureFile(file, signal, onProgress) : file;
        bytes = await readFileBytes(contents, signal, onProgress);
    } catch (error) {
        // An object URL is often revoked once its texture has loaded.
        const isObjectUrl = typeof file === "string" && file.startsWith("blob:");
        if (isObjectUrl && texture.getInternalTexture()?.isReady) return readTexturePixels(texture);
        throw error;
    }
    return decodeImage(bytes, scene);
}

/** Reads the pixels of `source`. `onProgress` is called whenever a download receives data. */
export async function readImage(source: FlowSource, scene: Scene, signal: AbortSignal, onProgress: () => void): Promise<FlowImage> {
    if (source instanceof BaseTexture) return readTextureImage(source, scene, signal, onProgress);
    return decodeImage(await readFileBytes(source, signal, onProgress), scene);
}

import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { InternalTextureSource } from "@babylonjs/core/Materials/Textures/internalTexture.js";
import type { Texture } from "@babylonjs/core/Materials/Textures/texture.js";

/** Returns the contents or the URL of the file that `texture` was created from, or null for a dynamic, raw or render-target texture. */
export function getTextureSourceFile(texture: BaseTexture): string | Blob | ArrayBuffer | ArrayBufferView | null {
    const { _buffer: buffer, url } = texture as Partial<Pick<Texture, "_buffer" | "url">>;
    if (buffer instanceof Blob || buffer instanceof ArrayBuffer || ArrayBuffer.isView(buffer)) return buffer;
    if (typeof buffer === "string") return buffer.startsWith("data:") ? buffer : `data:;base64,${buffer}`;
    if (buffer || !url) return null;
    // Babylon sets the `url` of an in-memory texture to "data:" and its name, which is not a valid data URL.
    const isPlaceholderUrl = /^data:[^,]*$/.test(url);
    return isPlaceholderUrl ? null : url;
}

/** Whether `texture` has an image, from a file or a canvas, and was given `invertY: false`. Raw and rendered pixels have no top row. */
export function isTopRowAtVZero(texture: BaseTexture): boolean {
    const internalTexture = texture.getInternalTexture();
    // A dynamic texture takes `invertY` from its last update.
    if (internalTexture?.source === InternalTextureSource.Dynamic) return !internalTexture.invertY;
    const hasFile = internalTexture?.source === InternalTextureSource.Url || getTextureSourceFile(texture) !== null;
    return hasFile && (texture as Partial<Pick<Texture, "invertY">>).invertY === false;
}

import type { InternalTexture } from "@babylonjs/core/Materials/Textures/internalTexture.js";
import { UploadContent } from "@babylonjs/core/Misc/tga.js";

/** Decodes a TGA file to RGBA bytes. Babylon's loader can only upload, so it is given a stub texture whose engine captures the data. */
export function readTgaPixels(file: Uint8Array): Uint8Array {
    let pixels: Uint8Array = new Uint8Array();
    const stubEngine = {
        _uploadDataToTextureDirectly(_texture: unknown, data: Uint8Array): void {
            pixels = data;
        },
    };
    const stubTexture = { getEngine: () => stubEngine };
    UploadContent(stubTexture as unknown as InternalTexture, file);
    return pixels;
}

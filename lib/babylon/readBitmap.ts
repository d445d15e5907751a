import { Constants } from "@babylonjs/core/Engines/constants.js";
import "@babylonjs/core/Engines/Extensions/engine.dynamicTexture.js";
import "@babylonjs/core/Engines/Extensions/engine.readTexture.js";
import "@babylonjs/core/Engines/WebGPU/Extensions/engine.readTexture.js";
import type { Scene } from "@babylonjs/core/scene.js";

/**
 * Reads a bitmap's RGBA bytes, top row first. It uploads a texture and reads it back, because a 2D canvas premultiplies alpha and so
 * loses the color of transparent pixels.
 */
export async function readBitmapAsync(scene: Scene, bitmap: ImageBitmap): Promise<Uint8Array> {
    const engine = scene.getEngine();
    const { width, height } = bitmap;
    const { maxTextureSize } = engine.getCaps();
    if (Math.max(width, height) > maxTextureSize) {
        throw new Error(`it is ${width} x ${height} pixels, and this device's maxTextureSize is ${maxTextureSize}`);
    }
    // This extension imports the whole WebGPU engine, which a WebGL2 app must not have to download.
    if (engine.isWebGPU) await import("@babylonjs/core/Engines/WebGPU/Extensions/engine.dynamicTexture.js");
    const texture = engine.createDynamicTexture(width, height, false, Constants.TEXTURE_NEAREST_SAMPLINGMODE);
    try {
        engine.updateDynamicTexture(texture, bitmap, false, false);
        const pixels = await engine._readTexturePixels(texture, width, height);
        // A lost context reads as zeros, which would decode as the maximum speed.
        if (engine["_contextWasLost"] || (engine as { _gl?: WebGL2RenderingContext })._gl?.isContextLost()) {
            throw new Error("the GPU context was lost. Try again once it is restored");
        }
        return new Uint8Array(pixels.buffer, pixels.byteOffset, 4 * width * height);
    } finally {
        texture.dispose();
    }
}

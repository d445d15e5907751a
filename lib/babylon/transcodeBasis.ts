import { KhronosTextureContainer2 } from "@babylonjs/core/Misc/khronosTextureContainer2.js";
import type { Scene } from "@babylonjs/core/scene.js";

function isTranscoderInitialized(): boolean {
    return Boolean(
        KhronosTextureContainer2["_WorkerPoolPromise"] ||
        KhronosTextureContainer2["_DecoderModulePromise"] ||
        KhronosTextureContainer2.WorkerPool,
    );
}

/** Transcodes a Basis-compressed KTX2 file to RGBA bytes. Initializing Babylon's transcoder downloads it, so the app must do that. */
export async function transcodeBasisAsync(scene: Scene, file: Uint8Array): Promise<Uint8Array> {
    if (!isTranscoderInitialized()) {
        throw new Error(
            "it is Basis-compressed, and Babylon's transcoder is not initialized. Call new KhronosTextureContainer2(engine) first",
        );
    }
    const { mipmaps, errors } = await new KhronosTextureContainer2(scene.getEngine())._decodeAsync(file, { forceRGBA: true });
    const [baseLevel] = mipmaps;
    if (errors || !baseLevel?.data || baseLevel.data.length < 4 * baseLevel.width * baseLevel.height) {
        throw new Error(`Babylon could not transcode it to RGBA (${errors ?? "mip level 0 is incomplete"})`);
    }
    return baseLevel.data;
}

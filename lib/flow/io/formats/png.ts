import type { Scene } from "@babylonjs/core/scene.js";
import { convertIndexedToRgb, decode } from "fast-png";
import { METADATA_KEYWORD, runDecoder, type FileBytes, type FlowImage } from "../image.js";
import { checkHeaderSize, decodeInBrowser } from "./browser.js";
import { readPngText } from "./pngText.js";

// Byte offsets of fields of the IHDR chunk, and two values of its color type.
const BIT_DEPTH_OFFSET = 24;
const COLOR_TYPE_OFFSET = 25;
const INTERLACE_OFFSET = 28;
const COLOR_TYPE_GRAYSCALE = 0;
const COLOR_TYPE_INDEXED = 3;

async function decodePixels(bytes: FileBytes, scene: Scene): Promise<FlowImage> {
    // The browser truncates 16-bit samples to 8, so it decodes only what fast-png cannot: grayscale or interlaced files of under 8 bits.
    const colorType = bytes[COLOR_TYPE_OFFSET];
    const isInterlaced = Boolean(bytes[INTERLACE_OFFSET]);
    if (bytes[BIT_DEPTH_OFFSET] < 8 && (colorType === COLOR_TYPE_GRAYSCALE || isInterlaced)) return decodeInBrowser("PNG", bytes, scene);
    await checkHeaderSize("PNG", bytes);
    return runDecoder("PNG", () => {
        const png = decode(bytes, { checkCrc: true });
        const palette = colorType === COLOR_TYPE_INDEXED ? png.palette : undefined;
        const data = (palette ? convertIndexedToRgb(png) : png.data) as Uint8Array | Uint16Array;
        const channelCount = palette?.[0].length ?? png.channels;
        return { width: png.width, height: png.height, channels: ["y", "ya", "rgb", "rgba"][channelCount - 1], data, isTopDown: true };
    });
}

/** Decodes a PNG file, and reads the metadata that `ExportFlowFieldAsync` embedded in it. */
export async function decodePng(bytes: FileBytes, scene: Scene): Promise<FlowImage> {
    const image = await decodePixels(bytes, scene);
    return { ...image, metadata: await runDecoder("PNG", () => readPngText(bytes, METADATA_KEYWORD)) };
}

// The formats that the browser decodes.
import type { Scene } from "@babylonjs/core/scene.js";
import { imageDimensionsFromData } from "image-dimensions";
import { readBitmapAsync } from "../../../babylon/readBitmap.js";
import { checkImageSize, runDecoder, type FileBytes, type FlowImage } from "../image.js";
import { createDataView } from "./samples.js";

export type BrowserFormat = "PNG" | "JPEG" | "WebP" | "AVIF" | "BMP";

// A JPEG marker is the prefix and one more byte.
const JPEG_MARKER_PREFIX = 0xff;
const JPEG_END_OF_IMAGE = 0xd9;
const JPEG_START_OF_SCAN = 0xda;

// Byte offsets in a BMP file.
const BMP_FILE_SIZE_OFFSET = 2;
const BMP_HEADER_SIZE_OFFSET = 14;
const BMP_WIDTH_OFFSET = 18;
/** The size of BITMAPCOREHEADER, whose dimensions have 16 bits. Those of later headers have 32. */
const BMP_CORE_HEADER_BYTES = 12;

function readBmpSize(bytes: Uint8Array): { width: number; height: number } {
    const view = createDataView(bytes);
    if (view.getUint32(BMP_HEADER_SIZE_OFFSET, true) === BMP_CORE_HEADER_BYTES) {
        return { width: view.getUint16(BMP_WIDTH_OFFSET, true), height: view.getUint16(BMP_WIDTH_OFFSET + 2, true) };
    }
    // The height is negative if the top row is first.
    return { width: view.getInt32(BMP_WIDTH_OFFSET, true), height: Math.abs(view.getInt32(BMP_WIDTH_OFFSET + 4, true)) };
}

/** Validates the size in the file's header. */
export async function checkHeaderSize(format: BrowserFormat, bytes: FileBytes): Promise<void> {
    const { width, height } = await runDecoder(format, () => {
        const size = format === "BMP" ? readBmpSize(bytes) : imageDimensionsFromData(bytes);
        if (!size) throw new Error("its header is incomplete");
        return size;
    });
    checkImageSize(width, height);
}

/** Whether an end-of-image marker follows a JPEG's last scan. */
function isJpegComplete(bytes: Uint8Array): boolean {
    for (let i = bytes.length - 1; i > 0; i--) {
        if (bytes[i - 1] !== JPEG_MARKER_PREFIX) continue;
        if (bytes[i] === JPEG_END_OF_IMAGE) return true;
        if (bytes[i] === JPEG_START_OF_SCAN) return false;
    }
    return false;
}

/** A browser may decode a truncated JPEG or BMP file without reporting an error. */
function isTruncated(format: BrowserFormat, bytes: Uint8Array): boolean {
    if (format === "BMP") return createDataView(bytes).getUint32(BMP_FILE_SIZE_OFFSET, true) > bytes.length;
    return format === "JPEG" && !isJpegComplete(bytes);
}

/** Decodes with `createImageBitmap`, without color management or premultiplication. */
export async function decodeInBrowser(format: BrowserFormat, bytes: FileBytes, scene: Scene): Promise<FlowImage> {
    await checkHeaderSize(format, bytes);
    if (isTruncated(format, bytes)) throw new Error(`the ${format} data is truncated`);
    if (typeof createImageBitmap === "undefined") {
        throw new Error(`decoding this ${format} file requires a browser, but createImageBitmap is undefined. Save it as an RGB PNG`);
    }
    const options = { colorSpaceConversion: "none", premultiplyAlpha: "none" } as const;
    const bitmap = await runDecoder(format, () => createImageBitmap(new Blob([bytes]), options));
    try {
        const { width, height } = bitmap;
        return { width, height, channels: "rgba", data: await readBitmapAsync(scene, bitmap), isTopDown: true };
    } finally {
        bitmap.close();
    }
}

import { MAX_FIELD_SIZE } from "../flowField.js";

/** A file's contents. The view covers its whole buffer, as some of the decoders assume. */
export type FileBytes = Uint8Array<ArrayBuffer>;

/** Decoded pixels, with the values that the file stores. */
export interface FlowImage {
    width: number;
    height: number;
    /** One letter per channel, in storage order, with `y` for luminance and `_` for an unused one: for example `"ya"` or `"bgr_"`. */
    channels: string;
    /** Interleaved samples. Integers are normalized (UNORM or SNORM), and floats nominally range from 0 to 1. */
    data: Uint8Array | Uint16Array | Int8Array | Int16Array | Float32Array;
    /** Whether the first row is the one that an image editor shows at the top. */
    isTopDown: boolean;
    /** The columns and rows of `data` that the file defines. The others have zero velocity. Default: all. */
    definedRect?: { readonly x: number; readonly y: number; readonly width: number; readonly height: number };
    /** What `ExportFlowFieldAsync` embedded in the file, as JSON. */
    metadata?: string;
}

/** The keyword of the PNG text chunk that holds {@link FlowImage.metadata}. */
export const METADATA_KEYWORD = "babylon-distortion";

/** Slightly more than the largest map, at four uncompressed 32-bit floats per pixel. */
const MAX_FILE_BYTES = 1.1e9;

export function checkFileSize(byteLength: number): void {
    if (byteLength > MAX_FILE_BYTES) throw new Error(`it is over the limit of ${MAX_FILE_BYTES / 1e9} GB (${byteLength} bytes)`);
}

/** Validates the size in a file's header. Every decoder calls it before it decodes or allocates pixels. */
export function checkImageSize(width: number, height: number): void {
    if (!(width >= 1 && height >= 1)) throw new Error(`it is ${width} x ${height} pixels, and the minimum is 1 x 1`);
    if (Math.max(width, height) > MAX_FIELD_SIZE) {
        throw new Error(`it is ${width} x ${height} pixels, and the limit is ${MAX_FIELD_SIZE} x ${MAX_FIELD_SIZE}`);
    }
}

export function throwNot2D(): never {
    throw new Error("it is a cube, array or 3D texture, not a 2D texture");
}

/** Runs a decoder and wraps its errors, which seldom state that the file is invalid. */
export async function runDecoder<T>(formatName: string, decode: () => T | Promise<T>): Promise<T> {
    try {
        return await decode();
    } catch (cause) {
        throw new Error(`the ${formatName} data is truncated, corrupt or unsupported (${(cause as Error)?.message})`, { cause });
    }
}

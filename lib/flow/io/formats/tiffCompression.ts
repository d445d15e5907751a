// Decompresses a strip or a tile of a TIFF file.
import { unzlibSync } from "fflate";

/** Writes to `result` until it is full or `bytes` ends, and returns the number of bytes written. */
export type TiffDecompressor = (bytes: Uint8Array, result: Uint8Array) => number;

const LZW_CLEAR_CODE = 256;
const LZW_END_CODE = 257;
const LZW_FIRST_STRING_CODE = 258;
const LZW_MAX_CODE_BITS = 12;

const PACKBITS_NO_OPERATION = 128;

function copyBytes(bytes: Uint8Array, result: Uint8Array): number {
    result.set(bytes.subarray(0, result.length));
    return Math.min(bytes.length, result.length);
}

function decompressLzw(bytes: Uint8Array, result: Uint8Array): number {
    // The string of code 258 + n is the output of the nth code since the last clear code, and one more byte. This lists where each began.
    const outputStarts: number[] = [];
    let bitOffset = 0;
    let length = 0;
    while (length < result.length) {
        // TIFF widens the codes one entry before the table requires it.
        const codeBits = Math.min(32 - Math.clz32(LZW_FIRST_STRING_CODE + outputStarts.length), LZW_MAX_CODE_BITS);
        if (bitOffset + codeBits > 8 * bytes.length) break;
        const byteOffset = Math.floor(bitOffset / 8);
        const window = (bytes[byteOffset] << 16) | (bytes[byteOffset + 1] << 8) | bytes[byteOffset + 2];
        const code = (window >> (24 - codeBits - (bitOffset % 8))) & ((1 << codeBits) - 1);
        bitOffset += codeBits;
        if (code === LZW_END_CODE) break;
        if (code === LZW_CLEAR_CODE) {
            outputStarts.length = 0;
            continue;
        }
        const stringIndex = code - LZW_FIRST_STRING_CODE;
        if (stringIndex >= outputStarts.length) throw new Error(`LZW code ${code} is undefined`);
        outputStarts.push(length);
        if (code < LZW_CLEAR_CODE) result[length++] = code;
        else for (let i = outputStarts[stringIndex]; i <= outputStarts[stringIndex + 1]; i++) result[length++] = result[i];
    }
    return Math.min(length, result.length);
}

function decompressDeflate(bytes: Uint8Array, result: Uint8Array): number {
    return unzlibSync(bytes, { out: result }).length;
}

function decompressPackBits(bytes: Uint8Array, result: Uint8Array): number {
    let offset = 0;
    let length = 0;
    while (length < result.length && offset + 1 < bytes.length) {
        const header = bytes[offset++];
        if (header < PACKBITS_NO_OPERATION) {
            length += copyBytes(bytes.subarray(offset, offset + header + 1), result.subarray(length));
            offset += header + 1;
        } else if (header > PACKBITS_NO_OPERATION) {
            const repeatCount = 257 - header;
            result.fill(bytes[offset++], length, length + repeatCount);
            length += repeatCount;
        }
    }
    return Math.min(length, result.length);
}

/** By the value of the Compression tag. */
const DECOMPRESSORS: Partial<Record<number, TiffDecompressor>> = {
    1: copyBytes,
    5: decompressLzw,
    8: decompressDeflate,
    32773: decompressPackBits,
    32946: decompressDeflate,
};

export function getTiffDecompressor(compression: number): TiffDecompressor {
    const decompress = DECOMPRESSORS[compression];
    if (decompress) return decompress;
    throw new Error(`its TIFF Compression, ${compression}, is unsupported. Save it uncompressed, or with LZW, ZIP or PackBits`);
}

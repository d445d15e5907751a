// Decompresses a chunk of an OpenEXR file, with the stages of Babylon's decoder. Its own PIZ and PXR24 functions assume that all channels
// have one type, and its ZIP function downloads fflate.
import {
    ApplyLut,
    HufUncompress,
    ReverseLutFromBitmap,
    Wav2Decode,
} from "@babylonjs/core/Materials/Textures/Loaders/EXR/exrLoader.compression.huf.js";
import { DecodeRunLength } from "@babylonjs/core/Materials/Textures/Loaders/EXR/exrLoader.compression.rle.js";
import { InterleaveScalar, Predictor } from "@babylonjs/core/Materials/Textures/Loaders/EXR/exrLoader.core.js";
import { unzlibSync } from "fflate";
import type { ExrChannel } from "./exrHeader.js";
import { createDataView, getByteRange } from "./samples.js";

/** A block of scanlines, or a tile. Decompressed, each row holds all samples of the first channel, then of the next. */
export interface ExrChunkLayout {
    readonly channels: readonly ExrChannel[];
    readonly width: number;
    readonly height: number;
    /** The decompressed size. */
    readonly byteLength: number;
}

export interface ExrCompression {
    readonly scanlinesPerChunk: number;
    decompress(bytes: Uint8Array, layout: ExrChunkLayout): Uint8Array;
}

const PIZ_VALUE_COUNT = 2 ** 16;

/** Inverts the delta coding, and the split into even and odd bytes, that precede RLE and ZIP compression. */
function restoreBytes(deltas: Uint8Array): Uint8Array {
    const bytes = new Uint8Array(deltas.length);
    Predictor(deltas);
    InterleaveScalar(deltas, bytes);
    return bytes;
}

function decompressRle(bytes: Uint8Array): Uint8Array {
    return restoreBytes(new Uint8Array(DecodeRunLength(bytes.slice().buffer)));
}

function inflateChunk(bytes: Uint8Array, { byteLength }: ExrChunkLayout): Uint8Array {
    return unzlibSync(bytes, { out: new Uint8Array(byteLength) });
}

function decompressZip(bytes: Uint8Array, layout: ExrChunkLayout): Uint8Array {
    return restoreBytes(inflateChunk(bytes, layout));
}

/** PXR24 stores each row of each channel as deltas, in byte planes from the most significant. A float loses its lowest byte. */
function decompressPxr24(bytes: Uint8Array, layout: ExrChunkLayout): Uint8Array {
    const { channels, width, height } = layout;
    const planes = inflateChunk(bytes, layout);
    const result = new Uint8Array(layout.byteLength);
    let planeOffset = 0;
    let resultOffset = 0;
    for (let row = 0; row < height; row++) {
        for (const { sampleType, bytesPerSample } of channels) {
            const planeCount = sampleType === "float32" ? 3 : bytesPerSample;
            const rowPlanes = getByteRange("a PXR24 row", planes, planeOffset, planeCount * width);
            planeOffset += rowPlanes.length;
            let sample = 0;
            for (let x = 0; x < width; x++) {
                for (let plane = 0; plane < planeCount; plane++) {
                    sample = (sample + (rowPlanes[plane * width + x] << (8 * (bytesPerSample - 1 - plane)))) | 0;
                }
                for (let byte = 0; byte < bytesPerSample; byte++) result[resultOffset++] = sample >> (8 * byte);
            }
        }
    }
    return result;
}

/** PIZ stores a bitmap of the 16-bit words that occur, then each channel's Huffman-coded wavelet coefficients. */
function decompressPiz(bytes: Uint8Array, { channels, width, height, byteLength }: ExrChunkLayout): Uint8Array {
    const view = createDataView(bytes);
    const firstBitmapByte = view.getUint16(0, true);
    const bitmapByteLength = Math.max(view.getUint16(2, true) - firstBitmapByte + 1, 0);
    const bitmap = new Uint8Array(PIZ_VALUE_COUNT / 8);
    if (bitmapByteLength > 0) bitmap.set(getByteRange("a PIZ bitmap", bytes, 4, bitmapByteLength), firstBitmapByte);
    const lookupTable = new Uint16Array(PIZ_VALUE_COUNT);
    const maxValue = ReverseLutFromBitmap(bitmap, lookupTable);

    const codes = getByteRange("a PIZ chunk", bytes, 8 + bitmapByteLength, view.getUint32(4 + bitmapByteLength, true));
    const words = new Uint16Array(byteLength / 2);
    HufUncompress(codes, createDataView(codes), { value: 0 }, codes.length, words, words.length);

    const result = new Uint16Array(words.length);
    const resultRowLength = words.length / height;
    let resultColumn = 0;
    for (const { bytesPerSample } of channels) {
        const wordsPerSample = bytesPerSample / 2;
        const rowLength = width * wordsPerSample;
        const start = resultColumn * height;
        for (let word = 0; word < wordsPerSample; word++)
            Wav2Decode(words, start + word, width, wordsPerSample, height, rowLength, maxValue);
        for (let row = 0; row < height; row++) {
            result.set(words.subarray(start + row * rowLength, start + (row + 1) * rowLength), row * resultRowLength + resultColumn);
        }
        resultColumn += rowLength;
    }
    ApplyLut(lookupTable, result, result.length);
    return new Uint8Array(result.buffer);
}

/** By the header's `compression`: none, RLE, ZIPS, ZIP, PIZ and PXR24. */
const COMPRESSIONS: readonly ExrCompression[] = [
    { scanlinesPerChunk: 1, decompress: (bytes) => bytes },
    { scanlinesPerChunk: 1, decompress: decompressRle },
    { scanlinesPerChunk: 1, decompress: decompressZip },
    { scanlinesPerChunk: 16, decompress: decompressZip },
    { scanlinesPerChunk: 32, decompress: decompressPiz },
    { scanlinesPerChunk: 16, decompress: decompressPxr24 },
];
/** The methods that follow those. */
const UNSUPPORTED_COMPRESSION_NAMES = ["B44", "B44A", "DWAA", "DWAB"];

export function getExrCompression(compression: number): ExrCompression {
    if (compression < COMPRESSIONS.length) return COMPRESSIONS[compression];
    const name = UNSUPPORTED_COMPRESSION_NAMES[compression - COMPRESSIONS.length] ?? compression;
    throw new Error(`its EXR compression, ${name}, is unsupported. Save it uncompressed, or with RLE, ZIP, PIZ or PXR24`);
}

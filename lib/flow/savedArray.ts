// Lossless encoding of typed arrays as JSON.
import { DecodeBase64ToBinary, EncodeArrayBufferToBase64 } from "@babylonjs/core/Misc/stringTools.js";
import { unzlibSync, zlibSync } from "fflate";
import { createTimeSliceScheduler, runCoroutineAsync, runCoroutineSync, type Coroutine } from "../babylon/coroutines.js";

type NumericArray = Uint16Array | Float32Array | Float64Array | Int8Array;

/** A typed array as JSON. */
export interface SavedArray {
    /** The 32-bit FNV-1a hash of the uncompressed bytes. fflate does not verify zlib's own checksum. */
    checksum: number;
    /** Consecutive ranges of the array's little-endian bytes, each zlib-compressed, in base64. */
    chunks: string[];
}

const FNV_OFFSET_BASIS = 0x811c9dc5;
const FNV_PRIME = 0x01000193;
/** The uncompressed size of a chunk. Compressing one is the longest step of an asynchronous save. */
const CHUNK_BYTE_LENGTH = 128 * 1024;
/** The theoretical limit of the deflate format. */
const MAX_COMPRESSION_RATIO = 1032;

/** The last encoding of each array, for repeated saves and for clones of node materials. */
const encodingCache = new WeakMap<NumericArray, SavedArray>();

/** The encodings that have yet to run, while {@link runWithAsyncEncoding} calls its argument. Otherwise null. */
let deferredEncodings: Coroutine<void>[] | null = null;

function getByteView(array: NumericArray): Uint8Array {
    return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}

function updateChecksum(checksum: number, bytes: Uint8Array): number {
    const { imul } = Math;
    let hash = checksum | 0;
    for (let i = 0; i < bytes.length; i++) hash = imul(hash ^ bytes[i], FNV_PRIME);
    return hash >>> 0;
}

function* visitChunks(bytes: Uint8Array, visitChunk: (chunk: Uint8Array) => void): Coroutine<void> {
    for (let offset = 0; offset < bytes.length; offset += CHUNK_BYTE_LENGTH) {
        visitChunk(bytes.subarray(offset, offset + CHUNK_BYTE_LENGTH));
        yield;
    }
}

/** Writes the encoding of `bytes`, which are the contents of `array` or a snapshot of them, to `result`. */
function* encodeBytes(array: NumericArray, bytes: Uint8Array, result: SavedArray): Coroutine<void> {
    let checksum = FNV_OFFSET_BASIS;
    yield* visitChunks(bytes, (chunk) => (checksum = updateChecksum(checksum, chunk)));
    let encoding = encodingCache.get(array);
    if (encoding?.checksum !== checksum) {
        const chunks: string[] = [];
        yield* visitChunks(bytes, (chunk) => chunks.push(EncodeArrayBufferToBase64(zlibSync(chunk))));
        encoding = { checksum, chunks };
        encodingCache.set(array, encoding);
    }
    result.checksum = checksum;
    result.chunks = [...encoding.chunks];
}

/** Compresses `array`. Under {@link runWithAsyncEncoding} it copies the contents, and the returned object is filled in later. */
export function encodeArray(array: NumericArray): SavedArray {
    const result: SavedArray = { checksum: 0, chunks: [] };
    const bytes = getByteView(array);
    if (deferredEncodings) deferredEncodings.push(encodeBytes(array, bytes.slice(), result));
    else runCoroutineSync(encodeBytes(array, bytes, result));
    return result;
}

function* runInSequence(coroutines: Coroutine<void>[]): Coroutine<void> {
    for (const coroutine of coroutines) yield* coroutine;
}

/** Calls `save`, and compresses the arrays that its synchronous part passes to {@link encodeArray} in time slices. */
export async function runWithAsyncEncoding<T>(save: () => Promise<T>): Promise<T> {
    const scheduler = createTimeSliceScheduler<void>({ onSuspend() {}, onResume() {} });
    const encodings: Coroutine<void>[] = [];
    let savePromise: Promise<T>;
    deferredEncodings = encodings;
    try {
        savePromise = save();
    } finally {
        deferredEncodings = null;
    }
    const [result] = await Promise.all([savePromise, runCoroutineAsync(runInSequence(encodings), scheduler)]);
    return result;
}

/** `name` is the path of the array in its entry, such as `flow.data`. */
function throwCorruptArray(name: string, byteLength: number, cause?: unknown): never {
    throw new Error(`babylon-distortion: the saved ${name} is corrupt, or does not hold the expected ${byteLength} bytes.`, { cause });
}

/** Throws if `saved` is too short to decompress to `byteLength` bytes. Call it before allocating for a size that comes from a file. */
export function checkEncodedLength(name: string, saved: SavedArray | undefined, byteLength: number): void {
    const encodedLength = Array.isArray(saved?.chunks) ? saved.chunks.reduce((sum, chunk) => sum + chunk?.length, 0) : 0;
    if (!(byteLength <= MAX_COMPRESSION_RATIO * encodedLength)) throwCorruptArray(name, byteLength);
}

/** Decompresses `saved` into `result` and returns it. Unless the length and the checksum match, it zeroes `result` and throws. */
export function decodeArray<T extends NumericArray>(name: string, saved: SavedArray, result: T): T {
    const bytes = getByteView(result);
    let decodedLength = 0;
    let cause: unknown;
    try {
        for (const chunk of saved.chunks) {
            decodedLength += unzlibSync(new Uint8Array(DecodeBase64ToBinary(chunk)), { out: bytes.subarray(decodedLength) }).length;
        }
        if (decodedLength === bytes.length && updateChecksum(FNV_OFFSET_BASIS, bytes) === saved.checksum) return result;
    } catch (error) {
        cause = error;
    }
    bytes.fill(0);
    throwCorruptArray(name, bytes.length, cause);
}

// Reads uncompressed little-endian samples.
import { FromHalfFloat } from "@babylonjs/core/Misc/halfFloat.js";
import type { FlowImage } from "../image.js";

const ARRAY_TYPES = {
    uint8: Uint8Array,
    int8: Int8Array,
    uint16: Uint16Array,
    int16: Int16Array,
    float16: Uint16Array,
    float32: Float32Array,
};

export type SampleType = keyof typeof ARRAY_TYPES;

export function getSampleByteLength(sampleType: SampleType): number {
    return ARRAY_TYPES[sampleType].BYTES_PER_ELEMENT;
}

/** Returns `byteLength` bytes from `offset`, or throws if `bytes` ends before them. `name` describes them in the message. */
export function getByteRange<T extends Uint8Array>(name: string, bytes: T, offset: number, byteLength: number): T {
    const end = offset + byteLength;
    if (!(offset >= 0 && end >= offset && end <= bytes.length))
        throw new Error(`${name} ends at byte ${end}, but there are ${bytes.length} bytes`);
    return bytes.subarray(offset, end) as T;
}

export function createDataView(bytes: Uint8Array): DataView {
    return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Interprets `bytes` as samples. It copies them, because their offset may not be aligned for `sampleType`. */
export function readSamples(bytes: Uint8Array, sampleType: SampleType): FlowImage["data"] {
    const samples = new ARRAY_TYPES[sampleType](bytes.slice().buffer);
    return sampleType === "float16" ? new Float32Array(samples).map(FromHalfFloat) : samples;
}

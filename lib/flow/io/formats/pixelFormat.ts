// The pixel formats of GPU texture containers (DDS and KTX2).
import type { FlowImage } from "../image.js";
import { decodeBlocks, type BlockFormat } from "./blockCompression.js";
import { getByteRange, getSampleByteLength, readSamples, type SampleType } from "./samples.js";

/** Interleaved channels of one type. */
interface InterleavedFormat {
    readonly channels: string;
    readonly sampleType: SampleType;
}

/** Unsigned bit fields of a little-endian integer. */
interface PackedFormat {
    readonly channels: string;
    readonly bytesPerPixel: number;
    /** The bits of each of `channels`. */
    readonly masks: readonly number[];
}

export type PixelFormat = BlockFormat | InterleavedFormat | PackedFormat;

/** Expands each bit field to 8 bits or, if one is wider, to 16. */
function unpackPixels({ bytesPerPixel, masks }: PackedFormat, bytes: Uint8Array): FlowImage["data"] {
    const pixelCount = bytes.length / bytesPerPixel;
    // `mask & -mask` is the mask's lowest bit.
    const shifts = masks.map((mask) => 31 - Math.clz32(mask & -mask));
    const isWide = masks.some((mask, channel) => mask >>> shifts[channel] > 0xff);
    const data = new (isWide ? Uint16Array : Uint8Array)(pixelCount * masks.length);
    for (const [channel, mask] of masks.entries()) {
        const shift = shifts[channel];
        const scale = (isWide ? 0xffff : 0xff) / (mask >>> shift);
        for (let pixelIndex = 0; pixelIndex < pixelCount; pixelIndex++) {
            let pixel = 0;
            for (let byte = 0; byte < bytesPerPixel; byte++) pixel |= bytes[pixelIndex * bytesPerPixel + byte] << (8 * byte);
            data[pixelIndex * masks.length + channel] = Math.round(((pixel & mask) >>> shift) * scale);
        }
    }
    return data;
}

/** Decodes the mip level at the start of `bytes`, in the file's row order. */
export function decodeMipLevel(
    format: PixelFormat,
    bytes: Uint8Array,
    width: number,
    height: number,
): Pick<FlowImage, "channels" | "data"> {
    if (typeof format === "string") return decodeBlocks(format, bytes, width, height);
    const { channels } = format;
    const bytesPerPixel = "masks" in format ? format.bytesPerPixel : channels.length * getSampleByteLength(format.sampleType);
    const level = getByteRange("mip level 0", bytes, 0, width * height * bytesPerPixel);
    return { channels, data: "masks" in format ? unpackPixels(format, level) : readSamples(level, format.sampleType) };
}

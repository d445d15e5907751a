// Decodes the BC1, BC2, BC3 and BC5 block compressions. Babylon only uploads them, to GPUs that support them.
import type { FlowImage } from "../image.js";
import { getByteRange } from "./samples.js";

export type BlockFormat = "BC1" | "BC2" | "BC3" | "BC5" | "BC5 signed";

/** The width and height of a block, in pixels. */
const BLOCK_SIZE = 4;
const PIXELS_PER_BLOCK = 16;
/** Every format consists of one or two sub-blocks of this size. */
const SUB_BLOCK_BYTES = 8;
const ALPHA_CHANNEL = 3;

/** The shift and the width in bits of red, green and blue in an RGB565 color. */
const RGB565_FIELDS = [
    { shift: 11, bitCount: 5 },
    { shift: 5, bitCount: 6 },
    { shift: 0, bitCount: 5 },
];

/** The values that a sub-block's indices select. Written and read within one call. */
const scratchPalette = new Int16Array(8);

/** Expands a field of an RGB565 color to 8 bits, by replicating its high bits. */
function expandColorField(color: number, shift: number, bitCount: number): number {
    const value = (color >> shift) & ((1 << bitCount) - 1);
    return (value << (8 - bitCount)) | (value >> (2 * bitCount - 8));
}

/** Decodes two RGB565 endpoints and 2-bit indices to RGBA. Only BC1 has the three-color mode, whose last index is transparent black. */
function decodeColors(bytes: Uint8Array, offset: number, hasThreeColorMode: boolean, block: Int16Array): void {
    const palette = scratchPalette;
    const firstColor = bytes[offset] | (bytes[offset + 1] << 8);
    const secondColor = bytes[offset + 2] | (bytes[offset + 3] << 8);
    const isThreeColor = hasThreeColorMode && firstColor <= secondColor;
    for (let channel = 0; channel < 4; channel++) {
        const field = RGB565_FIELDS.at(channel);
        const first = field ? expandColorField(firstColor, field.shift, field.bitCount) : 255;
        const second = field ? expandColorField(secondColor, field.shift, field.bitCount) : 255;
        palette[0] = first;
        palette[1] = second;
        palette[2] = Math.round(isThreeColor ? (first + second) / 2 : (2 * first + second) / 3);
        palette[3] = isThreeColor ? 0 : Math.round((first + 2 * second) / 3);
        for (let pixel = 0; pixel < PIXELS_PER_BLOCK; pixel++) {
            block[4 * pixel + channel] = palette[(bytes[offset + 4 + (pixel >> 2)] >> (2 * (pixel & 3))) & 3];
        }
    }
}

/** Decodes BC2's alpha, which has 4 bits per pixel. */
function decodeExplicitAlpha(bytes: Uint8Array, offset: number, block: Int16Array): void {
    for (let pixel = 0; pixel < PIXELS_PER_BLOCK; pixel++) {
        block[4 * pixel + ALPHA_CHANNEL] = 17 * ((bytes[offset + (pixel >> 1)] >> (4 * (pixel & 1))) & 15);
    }
}

/** Decodes two 8-bit endpoints and 3-bit indices to one channel. */
function decodeChannel(bytes: Uint8Array, offset: number, isSigned: boolean, channel: number, block: Int16Array): void {
    const palette = scratchPalette;
    const min = isSigned ? -127 : 0;
    const first = isSigned ? (bytes[offset] << 24) >> 24 : bytes[offset];
    const second = isSigned ? (bytes[offset + 1] << 24) >> 24 : bytes[offset + 1];
    palette[0] = Math.max(first, min);
    palette[1] = Math.max(second, min);
    // With 5 intervals the last two entries are the ends of the range. With 7 they are overwritten.
    palette[6] = min;
    palette[7] = isSigned ? 127 : 255;
    const intervalCount = first > second ? 7 : 5;
    for (let i = 1; i < intervalCount; i++) palette[1 + i] = Math.round(palette[0] + ((palette[1] - palette[0]) * i) / intervalCount);
    for (let pixel = 0; pixel < PIXELS_PER_BLOCK; pixel++) {
        // Each group of 3 bytes holds 8 indices.
        const groupOffset = offset + 2 + 3 * (pixel >> 3);
        const indices = bytes[groupOffset] | (bytes[groupOffset + 1] << 8) | (bytes[groupOffset + 2] << 16);
        block[4 * pixel + channel] = palette[(indices >> (3 * (pixel & 7))) & 7];
    }
}

/** Decodes the block at `offset` into `block`, at four samples per pixel. */
function decodeBlock(format: BlockFormat, bytes: Uint8Array, offset: number, block: Int16Array): void {
    switch (format) {
        case "BC1":
            return decodeColors(bytes, offset, true, block);
        case "BC2":
            decodeColors(bytes, offset + SUB_BLOCK_BYTES, false, block);
            return decodeExplicitAlpha(bytes, offset, block);
        case "BC3":
            decodeColors(bytes, offset + SUB_BLOCK_BYTES, false, block);
            return decodeChannel(bytes, offset, false, ALPHA_CHANNEL, block);
        case "BC5":
        case "BC5 signed":
            decodeChannel(bytes, offset, format === "BC5 signed", 0, block);
            return decodeChannel(bytes, offset + SUB_BLOCK_BYTES, format === "BC5 signed", 1, block);
    }
}

/** Decodes the mip level at the start of `bytes` to 8-bit samples, in the file's row order. */
export function decodeBlocks(format: BlockFormat, bytes: Uint8Array, width: number, height: number): Pick<FlowImage, "channels" | "data"> {
    const blockBytes = format === "BC1" ? SUB_BLOCK_BYTES : 2 * SUB_BLOCK_BYTES;
    const blocks = getByteRange("mip level 0", bytes, 0, Math.ceil(width / BLOCK_SIZE) * Math.ceil(height / BLOCK_SIZE) * blockBytes);
    const channels = format.startsWith("BC5") ? "rg" : "rgba";
    const channelCount = channels.length;
    const data = new (format === "BC5 signed" ? Int8Array : Uint8Array)(width * height * channelCount);
    const block = new Int16Array(4 * PIXELS_PER_BLOCK);
    let offset = 0;
    for (let top = 0; top < height; top += BLOCK_SIZE) {
        for (let left = 0; left < width; left += BLOCK_SIZE) {
            decodeBlock(format, blocks, offset, block);
            offset += blockBytes;
            for (let pixel = 0; pixel < PIXELS_PER_BLOCK; pixel++) {
                const x = left + (pixel & 3);
                const y = top + (pixel >> 2);
                if (x >= width || y >= height) continue;
                const index = (y * width + x) * channelCount;
                for (let channel = 0; channel < channelCount; channel++) data[index + channel] = block[4 * pixel + channel];
            }
        }
    }
    return { channels, data };
}

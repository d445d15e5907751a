import { GetTGAHeader } from "@babylonjs/core/Misc/tga.js";
import { readTgaPixels } from "../../../babylon/tgaPixels.js";
import { checkImageSize, runDecoder, type FlowImage } from "../image.js";

/** The fields that we read from the result of `GetTGAHeader`. `colormap_size` and `pixel_size` are in bits. */
type TgaHeader = Record<
    "id_length" | "image_type" | "colormap_length" | "colormap_size" | "width" | "height" | "pixel_size" | "flags",
    number
>;

const HEADER_BYTES = 18;
/** Byte offset of the header's 16-bit little-endian height. */
const HEIGHT_OFFSET = 14;
/** Byte offset of the header's image descriptor, which Babylon calls `flags`. */
const DESCRIPTOR_OFFSET = 17;
const DESCRIPTOR_TOP_DOWN_BIT = 0x20;

const IMAGE_TYPE_INDEXED = 1;
const IMAGE_TYPE_RLE_BIT = 8;

// The first byte of an RLE packet: whether it repeats one pixel, and its pixel count minus 1.
const PACKET_REPEAT_BIT = 0x80;
const PACKET_COUNT_MASK = 0x7f;

function isRunLengthEncoded(header: TgaHeader): boolean {
    return (header.image_type & IMAGE_TYPE_RLE_BIT) !== 0;
}

/** Returns the byte offset at which the pixel data ends. Babylon's decoder does not detect truncation, and fills the rest with black. */
function findPixelDataEnd(bytes: Uint8Array, header: TgaHeader): number {
    const bytesPerPixel = header.pixel_size / 8;
    let offset = HEADER_BYTES + header.id_length + (header.colormap_length * header.colormap_size) / 8;
    let remainingPixels = header.width * header.height;
    if (isRunLengthEncoded(header)) {
        while (remainingPixels > 0 && offset < bytes.length) {
            const pixelCount = (bytes[offset] & PACKET_COUNT_MASK) + 1;
            const storedPixelCount = bytes[offset] & PACKET_REPEAT_BIT ? 1 : pixelCount;
            offset += 1 + bytesPerPixel * storedPixelCount;
            remainingPixels -= pixelCount;
        }
    }
    return offset + bytesPerPixel * Math.max(remainingPixels, 0);
}

/**
 * Works around a bug in Babylon, which stops decoding RLE packets once the compressed size exceeds the uncompressed size. The header of
 * `file` is changed to declare enough extra rows, and a top-down origin, so that the extra rows are decoded last.
 */
function patchHeader(file: Uint8Array, header: TgaHeader): void {
    if (isRunLengthEncoded(header)) {
        const bytesPerRow = (header.width * header.pixel_size) / 8;
        const rowCount = Math.max(header.height, Math.ceil(file.length / bytesPerRow));
        new DataView(file.buffer, file.byteOffset).setUint16(HEIGHT_OFFSET, rowCount, true);
    }
    file[DESCRIPTOR_OFFSET] = header.flags | DESCRIPTOR_TOP_DOWN_BIT;
}

/** Decodes a TGA file with Babylon's loader. */
export function decodeTga(bytes: Uint8Array): Promise<FlowImage> {
    const header = GetTGAHeader(bytes) as TgaHeader;
    const { width, height } = header;
    checkImageSize(width, height);
    return runDecoder("TGA", () => {
        const dataEnd = findPixelDataEnd(bytes, header);
        if (dataEnd > bytes.length) throw new Error(`the pixels require ${dataEnd} bytes, but the file has ${bytes.length}`);
        const isIndexed = (header.image_type & ~IMAGE_TYPE_RLE_BIT) === IMAGE_TYPE_INDEXED;
        if (header.colormap_length > 0 && (!isIndexed || header.colormap_size !== 24)) {
            throw new Error(
                `a palette requires an indexed image type and 24-bit entries, but the type is ${header.image_type} ` +
                    `and the entries have ${header.colormap_size} bits`,
            );
        }
        const file = bytes.slice(0, dataEnd);
        patchHeader(file, header);
        const data = readTgaPixels(file).subarray(0, 4 * width * height);
        return { width, height, channels: "rgba", data, isTopDown: (header.flags & DESCRIPTOR_TOP_DOWN_BIT) !== 0 };
    });
}

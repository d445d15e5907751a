import type { Scene } from "@babylonjs/core/scene.js";
import { read, type KTX2Container } from "ktx-parse";
import { transcodeBasisAsync } from "../../../babylon/transcodeBasis.js";
import { checkImageSize, runDecoder, throwNot2D, type FileBytes, type FlowImage } from "../image.js";
import { decodeMipLevel, type PixelFormat } from "./pixelFormat.js";
import { getSampleByteLength, type SampleType } from "./samples.js";

/** The `vkFormat` of a Basis-compressed file. */
const VK_FORMAT_UNDEFINED = 0;

const SUPERCOMPRESSION_NONE = 0;
const SUPERCOMPRESSION_ZSTANDARD = 2;
const SUPERCOMPRESSION_ZLIB = 3;

/** The first `VkFormat` of each channel layout, by bytes per channel. The layout's other sample types follow it in a fixed order. */
const FIRST_VK_FORMATS: Record<string, Partial<Record<number, number>>> = {
    y: { 1: 9, 2: 70, 4: 98 },
    rg: { 1: 16, 2: 77, 4: 101 },
    rgb: { 1: 23, 2: 84, 4: 104 },
    bgr: { 1: 30 },
    rgba: { 1: 37, 2: 91, 4: 107 },
    bgra: { 1: 44 },
};

/** `vkFormatOffset` is a type's `VkFormat` minus the first of the same layout and size. */
const SAMPLE_TYPES: readonly { sampleType: SampleType; vkFormatOffset: number }[] = [
    { sampleType: "uint8", vkFormatOffset: 0 }, // UNORM
    { sampleType: "int8", vkFormatOffset: 1 }, // SNORM
    { sampleType: "uint8", vkFormatOffset: 6 }, // SRGB
    { sampleType: "uint16", vkFormatOffset: 0 }, // UNORM
    { sampleType: "int16", vkFormatOffset: 1 }, // SNORM
    { sampleType: "float16", vkFormatOffset: 6 }, // SFLOAT
    { sampleType: "float32", vkFormatOffset: 2 }, // SFLOAT
];

/** By `VkFormat`. */
const BLOCK_FORMATS: Partial<Record<number, PixelFormat>> = {
    131: "BC1",
    132: "BC1",
    133: "BC1",
    134: "BC1",
    135: "BC2",
    136: "BC2",
    137: "BC3",
    138: "BC3",
    141: "BC5",
    142: "BC5 signed",
};

/**
 * The channels of a Basis file's transcoded RGBA pixels, by its color model and the channel ids of its samples. A two-channel file
 * transcodes to red, red, red, green. Files that are not listed are RGB or RGBA.
 */
const BASIS_CHANNELS: Partial<Record<string, string>> = {
    "163/3,4": "r__g", // ETC1S, with RRR and GGG slices
    "166/5": "r__g", // UASTC, RRRG
    "166/6": "rg__", // UASTC, RG
};
/** The bits of a sample's `channelType` that hold its channel id. The others are qualifiers. */
const CHANNEL_ID_MASK = 0xf;

function getBasisChannels({ dataFormatDescriptor: [{ colorModel, samples }] }: KTX2Container): string {
    const channelIds = samples.map(({ channelType }) => channelType & CHANNEL_ID_MASK);
    return BASIS_CHANNELS[`${colorModel}/${channelIds.join()}`] ?? "rgba";
}

/** Returns the pixel format of `vkFormat`, or throws if it is unsupported. */
function parseVkFormat(vkFormat: number): PixelFormat {
    for (const [channels, firstFormats] of Object.entries(FIRST_VK_FORMATS)) {
        for (const { sampleType, vkFormatOffset } of SAMPLE_TYPES) {
            if (firstFormats[getSampleByteLength(sampleType)] === vkFormat - vkFormatOffset) return { channels, sampleType };
        }
    }
    const blockFormat = BLOCK_FORMATS[vkFormat];
    if (blockFormat) return blockFormat;
    throw new Error(`its VkFormat, ${vkFormat}, is unsupported. Save it as BC1, BC2, BC3 or BC5, or with 8, 16 or 32-bit channels`);
}

async function decompressLevel(supercompressionScheme: number, levelData: Uint8Array): Promise<Uint8Array> {
    switch (supercompressionScheme) {
        case SUPERCOMPRESSION_NONE:
            return levelData;
        case SUPERCOMPRESSION_ZSTANDARD: {
            const { decompress } = await import("fzstd");
            return decompress(levelData);
        }
        case SUPERCOMPRESSION_ZLIB: {
            const { unzlibSync } = await import("fflate");
            return unzlibSync(levelData);
        }
        default:
            throw new Error(`supercompression scheme ${supercompressionScheme} is unsupported`);
    }
}

/** Decodes mip level 0 of a KTX2 file. */
export async function decodeKtx2(bytes: FileBytes, scene: Scene): Promise<FlowImage> {
    const container = await runDecoder("KTX2", () => read(bytes));
    const { pixelWidth: width, pixelHeight: height } = container;
    checkImageSize(width, height);
    if (container.faceCount > 1 || container.layerCount > 1 || container.pixelDepth > 1) throwNot2D();
    // The second letter of the orientation is the direction in which y increases: "d" for down, the default, or "u" for up.
    const isTopDown = container.keyValue.KTXorientation?.[1] !== "u";
    if (container.vkFormat === VK_FORMAT_UNDEFINED) {
        return { width, height, channels: getBasisChannels(container), data: await transcodeBasisAsync(scene, bytes), isTopDown };
    }

    const format = parseVkFormat(container.vkFormat);
    return runDecoder("KTX2", async () => {
        const level = await decompressLevel(container.supercompressionScheme, container.levels[0].levelData);
        return { width, height, ...decodeMipLevel(format, level, width, height), isTopDown };
    });
}

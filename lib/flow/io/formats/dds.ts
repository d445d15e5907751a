import { checkImageSize, runDecoder, throwNot2D, type FlowImage } from "../image.js";
import { decodeMipLevel, type PixelFormat } from "./pixelFormat.js";
import { createDataView, getByteRange } from "./samples.js";

const LEGACY_HEADER_BYTES = 128;
const DX10_HEADER_BYTES = 148;

/** The byte offsets of the header's 32-bit fields. The last three are in the DX10 extension. */
const FieldOffset = {
    height: 12,
    width: 16,
    depth: 24,
    pixelFormatFlags: 80,
    fourCC: 84,
    bitCount: 88,
    redMask: 92,
    caps2: 112,
    dxgiFormat: 128,
    miscFlag: 136,
    arraySize: 140,
};

const DDPF_FOURCC = 0x4;
const DDPF_RGB = 0x40;
const DDPF_LUMINANCE = 0x20000;
const DDPF_BUMPDUDV = 0x80000;
const DDSCAPS2_CUBEMAP = 0x200;
const DDS_RESOURCE_MISC_TEXTURECUBE = 0x4;

/** By `DXGI_FORMAT`. The typeless and sRGB variants are read as UNORM. */
const DXGI_FORMATS: readonly (readonly [codes: number[], format: PixelFormat])[] = [
    [[2], { channels: "rgba", sampleType: "float32" }],
    [[6], { channels: "rgb", sampleType: "float32" }],
    [[10], { channels: "rgba", sampleType: "float16" }],
    [[11], { channels: "rgba", sampleType: "uint16" }],
    [[13], { channels: "rgba", sampleType: "int16" }],
    [[16], { channels: "rg", sampleType: "float32" }],
    [[23, 24], { channels: "rgba", bytesPerPixel: 4, masks: [0x3ff, 0xffc00, 0x3ff00000, 0xc0000000] }],
    [[27, 28, 29], { channels: "rgba", sampleType: "uint8" }],
    [[31], { channels: "rgba", sampleType: "int8" }],
    [[34], { channels: "rg", sampleType: "float16" }],
    [[35], { channels: "rg", sampleType: "uint16" }],
    [[37], { channels: "rg", sampleType: "int16" }],
    [[48, 49], { channels: "rg", sampleType: "uint8" }],
    [[51], { channels: "rg", sampleType: "int8" }],
    [[70, 71, 72], "BC1"],
    [[73, 74, 75], "BC2"],
    [[76, 77, 78], "BC3"],
    [[82, 83], "BC5"],
    [[84], "BC5 signed"],
    [[85], { channels: "rgb", bytesPerPixel: 2, masks: [0xf800, 0x7e0, 0x1f] }],
    [[87, 90, 91], { channels: "bgra", sampleType: "uint8" }],
    [[88, 92, 93], { channels: "bgr_", sampleType: "uint8" }],
];

/** The `DXGI_FORMAT` of each legacy FourCC. A number is a `D3DFORMAT`. */
const DXGI_FORMAT_BY_FOURCC: Partial<Record<string, number>> = {
    DXT1: 71,
    DXT3: 74,
    DXT5: 77,
    ATI2: 83,
    BC5U: 83,
    BC5S: 84,
    36: 11,
    110: 13,
    112: 34,
    113: 10,
    115: 16,
    116: 2,
};

/** The `DXGI_FORMAT` of the signed legacy formats V8U8, Q8W8V8U8 and V16U16, by bit count and red mask. */
const DXGI_FORMAT_BY_SIGNED_LAYOUT: Partial<Record<string, number>> = { "16/255": 51, "32/255": 31, "32/65535": 37 };

/** Returns the pixel format of `dxgiFormat`. `description` names the header field that selected it, and its value. */
function getPixelFormat(dxgiFormat: number | undefined, description: string): PixelFormat {
    const entry = DXGI_FORMATS.find(([codes]) => codes.some((code) => code === dxgiFormat));
    if (!entry) throw new Error(`its ${description} is unsupported. Save it as BC1, BC2, BC3 or BC5, or uncompressed with 2 to 4 channels`);
    return entry[1];
}

/** Returns the FourCC as text or, if it is a `D3DFORMAT`, as a decimal number. Returns null if the format is given by masks. */
function readFourCC(header: DataView): string | null {
    if (!(header.getUint32(FieldOffset.pixelFormatFlags, true) & DDPF_FOURCC)) return null;
    const code = header.getUint32(FieldOffset.fourCC, true);
    return code <= 0xff ? String(code) : String.fromCharCode(code & 0xff, (code >> 8) & 0xff, (code >> 16) & 0xff, code >>> 24);
}

function readMaskedFormat(header: DataView): PixelFormat {
    const flags = header.getUint32(FieldOffset.pixelFormatFlags, true);
    const bitCount = header.getUint32(FieldOffset.bitCount, true);
    const masks = [0, 1, 2, 3].map((channel) => header.getUint32(FieldOffset.redMask + 4 * channel, true));
    const presentMasks = masks.filter(Boolean);
    if (flags & (DDPF_RGB | DDPF_LUMINANCE) && [8, 16, 24, 32].includes(bitCount) && presentMasks.length > 0) {
        // A legacy header has no R8G8 format, so DirectX's tools store it as luminance and alpha.
        const channels = flags & DDPF_LUMINANCE && presentMasks.length === 2 ? "rg" : [..."rgba"].filter((_, i) => masks[i]).join("");
        return { channels: channels === "r" ? "y" : channels, bytesPerPixel: bitCount / 8, masks: presentMasks };
    }
    const dxgiFormat = flags & DDPF_BUMPDUDV ? DXGI_FORMAT_BY_SIGNED_LAYOUT[`${bitCount}/${masks[0]}`] : undefined;
    return getPixelFormat(dxgiFormat, `DDS pixel format, with flags 0x${flags.toString(16)} and ${bitCount} bits per pixel,`);
}

function readPixelFormat(header: DataView): PixelFormat {
    const fourCC = readFourCC(header);
    if (fourCC === null) return readMaskedFormat(header);
    if (fourCC !== "DX10") return getPixelFormat(DXGI_FORMAT_BY_FOURCC[fourCC], `FourCC, ${JSON.stringify(fourCC)},`);
    const dxgiFormat = header.getUint32(FieldOffset.dxgiFormat, true);
    return getPixelFormat(dxgiFormat, `DXGI_FORMAT, ${dxgiFormat},`);
}

function readHeader(bytes: Uint8Array): DataView {
    const legacyHeader = createDataView(getByteRange("the header", bytes, 0, LEGACY_HEADER_BYTES));
    return readFourCC(legacyHeader) === "DX10" ? createDataView(getByteRange("the header", bytes, 0, DX10_HEADER_BYTES)) : legacyHeader;
}

function is2DTexture(header: DataView): boolean {
    if (header.getUint32(FieldOffset.caps2, true) & DDSCAPS2_CUBEMAP || header.getUint32(FieldOffset.depth, true) > 1) return false;
    if (header.byteLength === LEGACY_HEADER_BYTES) return true;
    return (
        !(header.getUint32(FieldOffset.miscFlag, true) & DDS_RESOURCE_MISC_TEXTURECUBE) &&
        header.getUint32(FieldOffset.arraySize, true) <= 1
    );
}

/** Decodes mip level 0 of a DDS file. */
export async function decodeDds(bytes: Uint8Array): Promise<FlowImage> {
    const header = await runDecoder("DDS", () => readHeader(bytes));
    const width = header.getUint32(FieldOffset.width, true);
    const height = header.getUint32(FieldOffset.height, true);
    checkImageSize(width, height);
    if (!is2DTexture(header)) throwNot2D();
    const format = readPixelFormat(header);
    const pixels = await runDecoder("DDS", () => decodeMipLevel(format, bytes.subarray(header.byteLength), width, height));
    return { width, height, ...pixels, isTopDown: true };
}

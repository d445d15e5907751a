// Encoders of small image files, in the variants that authoring tools produce. An image is `{ width, height, getPixel(x, y) }`, where y = 0
// is the top row and `getPixel` returns [r, g, b, a] from 0 to 255. `declaredSize` overrides the size in a file's header.
import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { ToHalfFloat } from "@babylonjs/core/Misc/halfFloat.js";
import { createDefaultContainer, write } from "ktx-parse";

/** Reads a file that an image tool encoded: see spec/fixtures/flowMaps/create.sh. */
export const readImageFixture = (name) => readFileSync(new URL(`../fixtures/flowMaps/${name}`, import.meta.url));

export const createSolidImage = (color, width = 4, height = width) => ({ width, height, getPixel: () => color });

/** Creates an image with distinct pixels and odd default dimensions, in which a third of the pixels are transparent. */
export const createTestImage = (width = 11, height = 19) => ({
    width,
    height,
    getPixel: (x, y) => [(x * 23 + y) % 256, (250 + 7 * 256 - y * 13 - x) % 256, (x * y * 5) % 256, [0, 77, 255][(x + y) % 3]],
});

/** Returns a pixel's velocity under the default convention, computed independently of the library. */
export function getExpectedVelocity([red, green]) {
    const decodeComponent = (level) => (level === 127 || level === 128 ? 0 : level / 127.5 - 1);
    return [decodeComponent(red), -decodeComponent(green)];
}

/** Returns the largest distance between a texel's velocity and that of its pixel in `image`. */
export function measureMaxError(flow, image) {
    let maxError = 0;
    for (let y = 0; y < image.height; y++) {
        for (let x = 0; x < image.width; x++) {
            const errors = getExpectedVelocity(image.getPixel(x, y)).map(
                (value, axis) => flow.getTexel(x, image.height - 1 - y, axis) - value,
            );
            maxError = Math.max(maxError, Math.hypot(...errors));
        }
    }
    return maxError;
}

const createRange = (count, first = 0, step = 1) =>
    Array.from({ length: Math.max(Math.ceil((count - first) / step), 0) }, (_, i) => first + i * step);
const getRows = (image) => createRange(image.height).map((y) => createRange(image.width).map((x) => image.getPixel(x, y)));
const toBuffer = (values) => Buffer.from(values.buffer);
const encodeInt32 = (...values) => toBuffer(Int32Array.from(values));
const encodeStrings = (...strings) => Buffer.from(strings.map((string) => `${string}\0`).join(""), "latin1");

function encodePngChunk(type, data) {
    const body = Buffer.concat([Buffer.from(type), Buffer.from(data)]);
    let crc = -1;
    for (const byte of body) {
        crc ^= byte;
        for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return Buffer.concat([encodeInt32(data.length).swap32(), body, encodeInt32(~crc).swap32()]);
}

/** Returns the chunks of a PNG file, as `{ type, data }`. */
export function readPngChunks(bytes) {
    const file = Buffer.from(bytes);
    const chunks = [];
    for (let offset = 8; offset < file.length; offset += 12 + file.readUInt32BE(offset)) {
        chunks.push({
            type: file.toString("latin1", offset + 4, offset + 8),
            data: file.subarray(offset + 8, offset + 8 + file.readUInt32BE(offset)),
        });
    }
    return chunks;
}

export function writePngChunks(chunks) {
    return Buffer.concat([Buffer.from("\x89PNG\r\n\x1a\n", "latin1"), ...chunks.map(({ type, data }) => encodePngChunk(type, data))]);
}

/** Creates an ICC profile with a linear curve and swapped red and green primaries, so that any color management is detectable. */
export function createIccProfile() {
    const encodeFixedPoint = (...values) => encodeInt32(...values.map((value) => Math.round(value * 65536))).swap32();
    const encodeXyzTag = (...values) => Buffer.concat([Buffer.from("XYZ \0\0\0\0"), encodeFixedPoint(...values)]);
    const curve = Buffer.from("curv\0\0\0\0\0\0\0\0");
    const primaries = {
        gXYZ: encodeXyzTag(0.4361, 0.2225, 0.0139),
        rXYZ: encodeXyzTag(0.3851, 0.7169, 0.0971),
        bXYZ: encodeXyzTag(0.1431, 0.0606, 0.7141),
    };
    const tags = Object.entries({ ...primaries, wtpt: encodeXyzTag(0.9642, 1, 0.8249), rTRC: curve, gTRC: curve, bTRC: curve });
    let end = 132 + 12 * tags.length;
    const table = tags.flatMap(([name, data]) => [
        Buffer.from(name),
        encodeInt32((end += data.length) - data.length, data.length).swap32(),
    ]);
    const header = Buffer.alloc(132);
    header.writeUInt32BE(end);
    header.write("\x02\0\0\0mntrRGB XYZ ", 8);
    header.write("acsp", 36);
    encodeFixedPoint(0.9642, 1, 0.8249).copy(header, 68);
    header.writeUInt32BE(tags.length, 128);
    return Buffer.concat([header, ...table, ...tags.map(([, data]) => data)]);
}

/** Each pass's first column, first row and steps. */
const ADAM7 = ["0088", "4088", "0448", "2044", "0224", "1022", "0112"].map((pass) => [...pass].map(Number));

export function encodePng(image, { depth = 8, channels = 4, palette = false, interlaced = false, gamma, icc, declaredSize = image } = {}) {
    const colors = palette ? [...new Set(getRows(image).flat().map(String))] : [];
    const getSamples = (pixel) =>
        palette ? [colors.indexOf(String(pixel))] : pixel.slice(0, channels).map((level) => Math.round((level * (2 ** depth - 1)) / 255));
    const lines = (interlaced ? ADAM7 : [[0, 0, 1, 1]]).flatMap(([left, top, columnStep, rowStep]) =>
        createRange(image.height, top, rowStep).map((y) => {
            const values = createRange(image.width, left, columnStep).flatMap((x) => getSamples(image.getPixel(x, y)));
            const bits = values.map((value) => value.toString(2).padStart(depth, "0")).join("");
            return bits ? [0, ...bits.match(/.{1,8}/g).map((byte) => parseInt(byte.padEnd(8, "0"), 2))] : [];
        }),
    );
    const entries = colors.map((color) => color.split(",").map(Number));
    const type = palette ? 3 : [0, 4, 2, 6][channels - 1];
    const chunks = {
        IHDR: [...encodeInt32(declaredSize.width, declaredSize.height).swap32(), depth, type, 0, 0, +interlaced],
        gAMA: gamma && encodeInt32(gamma * 1e5).swap32(),
        iCCP: icc && [...encodeStrings("swapped", ""), ...deflateSync(createIccProfile())],
        PLTE: palette && entries.flatMap((entry) => entry.slice(0, 3)),
        tRNS: palette && entries.map((entry) => entry[3] ?? 255),
        IDAT: deflateSync(Buffer.from(lines.flat())),
        IEND: [],
    };
    return writePngChunks(Object.entries(chunks).flatMap(([type, data]) => (data ? [{ type, data }] : [])));
}

/** `runLength` writes one packet per pixel, so the file is larger than an uncompressed one. */
export function encodeTga(image, { bits = 32, topFirst = false, runLength = false, declaredSize = image } = {}) {
    const rows = topFirst ? getRows(image) : getRows(image).reverse();
    const pixels = rows.flat().flatMap(([r, g, b, a], i) => [...(runLength ? [i % 2 ? 0x80 : 0] : []), ...[b, g, r, a].slice(0, bits / 8)]);
    const size = toBuffer(Uint16Array.of(declaredSize.width, declaredSize.height));
    return Buffer.from([0, 0, runLength ? 10 : 2, ...Buffer.alloc(9), ...size, bits, topFirst ? 0x20 : 0, ...pixels]);
}

function compressExrZip(raw) {
    const deinterleaved = [...raw.filter((_, i) => i % 2 === 0), ...raw.filter((_, i) => i % 2)];
    const packed = deflateSync(Buffer.from(deinterleaved.map((byte, i) => (i ? byte - deinterleaved[i - 1] + 128 : byte))));
    return packed.length < raw.length ? packed : raw;
}

export function encodeExr(image, { half = false, channels = "ABGR", compression = "none", decreasing = false, declaredSize = image } = {}) {
    const encodeAttribute = (name, type, ...parts) => [encodeStrings(name, type), encodeInt32(Buffer.concat(parts).length), ...parts];
    const dataWindow = encodeInt32(0, 0, declaredSize.width - 1, declaredSize.height - 1);
    const header = Buffer.concat([
        encodeInt32(20000630, 2),
        ...encodeAttribute(
            "channels",
            "chlist",
            ...[...channels].flatMap((name) => [encodeStrings(name), encodeInt32(half ? 1 : 2, 0, 1, 1)]),
            encodeStrings(""),
        ),
        ...encodeAttribute("comments", "string", Buffer.from("a flow map")),
        ...encodeAttribute("compression", "compression", Buffer.of({ none: 0, zips: 2, zip: 3, dwaa: 8 }[compression])),
        ...encodeAttribute("dataWindow", "box2i", dataWindow),
        ...encodeAttribute("displayWindow", "box2i", dataWindow),
        ...encodeAttribute("lineOrder", "lineOrder", Buffer.of(+decreasing)),
        encodeStrings(""),
    ]);
    const lines = compression === "zip" ? 16 : 1;
    const blocks = createRange(image.height, 0, lines).map((top) => {
        const rows = getRows(image).slice(top, top + lines);
        const values = rows.flatMap((row) => [...channels].flatMap((name) => row.map((pixel) => pixel["RGBA".indexOf(name)] / 255)));
        const raw = toBuffer(half ? Uint16Array.from(values, ToHalfFloat) : Float32Array.from(values));
        const data = compression === "none" ? raw : compressExrZip(raw);
        return Buffer.concat([encodeInt32(top, data.length), data]);
    });
    const stored = decreasing ? [...blocks].reverse() : blocks;
    const getBlockOffset = (block) => header.length + 8 * blocks.length + Buffer.concat(stored.slice(0, stored.indexOf(block))).length;
    return Buffer.concat([header, ...blocks.map((block) => encodeInt32(getBlockOffset(block), 0)), ...stored]);
}

const KTX_FORMATS = {
    rg8: [16, (pixel) => Uint8Array.from(pixel.slice(0, 2))],
    rgba8: [37, (pixel) => Uint8Array.from(pixel)],
    srgba8: [43, (pixel) => Uint8Array.from(pixel)],
    bgra8: [44, ([r, g, b, a]) => Uint8Array.of(b, g, r, a)],
    rg16: [77, ([r, g]) => Uint16Array.of(r * 257, g * 257)],
    signedRg16: [78, (pixel) => Int16Array.from(pixel.slice(0, 2), (level) => Math.round((level / 127.5 - 1) * 32767))],
    rgbaHalf: [97, (pixel) => Uint16Array.from(pixel, (level) => ToHalfFloat(level / 255))],
    rgFloat: [103, ([r, g]) => Float32Array.of(r / 255, g / 255)],
    bc5: [141],
    bc7: [145, () => Uint8Array.of(0)],
    basis: [0, () => Uint8Array.of(0)],
};

/** Encodes `raw` as one Zstandard frame with one uncompressed block. */
const encodeZstandardFrame = (raw) =>
    Buffer.concat([encodeInt32(0xfd2fb528), Buffer.of(0xa0), encodeInt32(raw.length), encodeInt32(raw.length * 8 + 1).subarray(0, 3), raw]);

export function encodeKtx2(
    image,
    { format = "rgba8", bottomFirst = false, supercompression = "none", basisModel, blocks, declaredSize = image } = {},
) {
    const [vkFormat, packPixel] = KTX_FORMATS[format];
    const rows = bottomFirst ? getRows(image).reverse() : getRows(image);
    const raw = blocks ?? Buffer.concat(rows.flat().map((pixel) => toBuffer(packPixel(pixel))));
    const [supercompressionScheme, levelData] = { none: [0, raw], zstandard: [2, encodeZstandardFrame(raw)], zlib: [3, deflateSync(raw)] }[
        supercompression
    ];
    const container = {
        ...createDefaultContainer(),
        vkFormat,
        supercompressionScheme,
        pixelWidth: image.width,
        pixelHeight: image.height,
        levelCount: 1,
        levels: [{ levelData, uncompressedByteLength: raw.length }],
        keyValue: bottomFirst ? { KTXorientation: "ru" } : {},
    };
    if (blocks)
        Object.assign(container.dataFormatDescriptor[0], { texelBlockDimension: [3, 3, 0, 0], bytesPlane: [16, 0, 0, 0, 0, 0, 0, 0] });
    if (basisModel) {
        const sample = { bitOffset: 0, bitLength: 63, samplePosition: [0, 0, 0, 0], sampleLower: 0, sampleUpper: 1 };
        const samples = basisModel.channelIds.map((channelType) => ({ ...sample, channelType }));
        Object.assign(container.dataFormatDescriptor[0], { colorModel: basisModel.colorModel, samples });
    }
    const file = Buffer.from(write(container));
    file.set(encodeInt32(declaredSize.width, declaredSize.height), 20);
    return file;
}

/** `dxgiFormat` selects a DX10 header. A legacy header has `fourCC`, or `flags`, `bitCount` and `masks`. */
const DDS_FORMATS = {
    rgba8: { dxgiFormat: 28, packPixel: KTX_FORMATS.rgba8[1] },
    bgrx8: { dxgiFormat: 88, packPixel: KTX_FORMATS.bgra8[1] },
    rg8: { dxgiFormat: 49, packPixel: KTX_FORMATS.rg8[1] },
    rg16: { dxgiFormat: 35, packPixel: KTX_FORMATS.rg16[1] },
    rgFloat: { dxgiFormat: 16, packPixel: KTX_FORMATS.rgFloat[1] },
    bc7: { dxgiFormat: 98, packPixel: () => Uint8Array.of(0) },
    legacyRgbaHalf: { fourCC: encodeInt32(113), packPixel: KTX_FORMATS.rgbaHalf[1] },
    legacyRg16: { flags: 0x40, bitCount: 32, masks: [0xffff, 0xffff0000], packPixel: KTX_FORMATS.rg16[1] },
    legacyLuminanceAlpha: { flags: 0x20001, bitCount: 16, masks: [0xff, 0, 0, 0xff00], packPixel: KTX_FORMATS.rg8[1] },
    legacySignedRg16: { flags: 0x80000, bitCount: 32, masks: [0xffff, 0xffff0000], packPixel: KTX_FORMATS.signedRg16[1] },
};

export function encodeDdsHeader({ width, height }, { dxgiFormat, fourCC = "DX10", flags = 4, bitCount = 0, masks = [], caps2 = 0 }) {
    const header = Buffer.alloc(128);
    header.write("DDS ");
    header.set(encodeInt32(124, 0x1007, height, width), 4);
    header.set(Buffer.concat([encodeInt32(32, flags), Buffer.from(fourCC), encodeInt32(bitCount, ...masks)]), 76);
    header.set(encodeInt32(0x1000, caps2), 108);
    return dxgiFormat ? Buffer.concat([header, encodeInt32(dxgiFormat, 3, 0, 1, 0)]) : header;
}

export function encodeDds(image, { format = "rgba8", declaredSize = image } = {}) {
    const pixels = getRows(image).flat();
    const header = encodeDdsHeader(declaredSize, DDS_FORMATS[format]);
    return Buffer.concat([header, ...pixels.map((pixel) => toBuffer(DDS_FORMATS[format].packPixel(pixel)))]);
}

/** Encodes one uncompressed RGBA strip, after the directory. `tags` adds or replaces values, by tag id. */
export function encodeTiff(image, { tags = {}, declaredSize = image } = {}) {
    const pixels = Buffer.from(getRows(image).flat(2));
    const values = { 256: declaredSize.width, 257: declaredSize.height, 258: 8, 262: 2, 273: 0, 277: 4, 279: pixels.length, ...tags };
    const tagCount = Object.keys(values).length;
    values[273] = 14 + 12 * tagCount;
    const entries = Object.entries(values).flatMap(([id, value]) => [toBuffer(Uint16Array.of(id, 4)), encodeInt32(1, value)]);
    return Buffer.concat([Buffer.from("II*\0"), encodeInt32(8), toBuffer(Uint16Array.of(tagCount)), ...entries, encodeInt32(0), pixels]);
}

// Interprets the tags of a TIFF file's first image.
import type { TiffIfd } from "tiff";
import { getSampleByteLength, type SampleType } from "./samples.js";
import { getTiffDecompressor, type TiffDecompressor } from "./tiffCompression.js";

/** How the samples are stored. A chunk is a strip or a tile. */
export interface TiffLayout {
    readonly width: number;
    readonly height: number;
    /** As in `FlowImage`. For an indexed image, the channel of the indices. */
    readonly channels: string;
    /** The reds, then the greens, then the blues of an indexed image. */
    readonly colorMap: readonly number[] | null;
    readonly sampleType: SampleType;
    readonly bytesPerSample: number;
    readonly isBigEndian: boolean;
    readonly isTopDown: boolean;
    /** 1 if the channels are interleaved. Otherwise each channel has its own chunks. */
    readonly planeCount: number;
    readonly predictor: number;
    readonly decompress: TiffDecompressor;
    readonly chunkWidth: number;
    readonly chunkHeight: number;
    readonly chunkOffsets: readonly number[];
    readonly chunkByteLengths: readonly number[];
}

export const Predictor = { none: 1, horizontal: 2, floatingPoint: 3 } as const;

/** The ids of the tags, and the defaults of those that have one. */
const TAGS = {
    BitsPerSample: { id: 258, defaultValue: 1 },
    Compression: { id: 259, defaultValue: 1 },
    PhotometricInterpretation: { id: 262 },
    StripOffsets: { id: 273 },
    Orientation: { id: 274, defaultValue: 1 },
    SamplesPerPixel: { id: 277, defaultValue: 1 },
    RowsPerStrip: { id: 278, defaultValue: Infinity },
    StripByteCounts: { id: 279 },
    PlanarConfiguration: { id: 284, defaultValue: 1 },
    Predictor: { id: 317, defaultValue: Predictor.none },
    ColorMap: { id: 320 },
    TileWidth: { id: 322 },
    TileLength: { id: 323 },
    TileOffsets: { id: 324 },
    TileByteCounts: { id: 325 },
    ExtraSamples: { id: 338, defaultValue: 0 },
    SampleFormat: { id: 339, defaultValue: 1 },
};

const PHOTOMETRIC_GRAYSCALE = 1;
const PHOTOMETRIC_RGB = 2;
const PHOTOMETRIC_INDEXED = 3;
const ORIENTATION_TOP_LEFT = 1;
const ORIENTATION_BOTTOM_LEFT = 4;
const EXTRA_SAMPLE_UNSPECIFIED = 0;
const PLANAR_SEPARATE = 2;
const MAX_SAMPLES_PER_PIXEL = 16;
const MAX_TILE_SIZE = 8192;

/** By SampleFormat and BitsPerSample. */
const SAMPLE_TYPES: Partial<Record<string, SampleType>> = {
    "1/8": "uint8",
    "1/16": "uint16",
    "2/8": "int8",
    "2/16": "int16",
    "3/16": "float16",
    "3/32": "float32",
};

function readTagValues(directory: TiffIfd, name: keyof typeof TAGS): number[] {
    const { id, defaultValue }: { id: number; defaultValue?: number } = TAGS[name];
    const value = (directory.get(id) as number | ArrayLike<number> | undefined) ?? defaultValue;
    if (value === undefined) throw new Error(`it has no TIFF ${name} tag`);
    return typeof value === "number" ? [value] : Array.from(value);
}

/** Reads a tag that has one value, or the same value for every channel, and throws unless it is supported. */
function readTag(directory: TiffIfd, name: keyof typeof TAGS, expected: string, isSupported: (value: number) => boolean): number {
    const values = [...new Set(readTagValues(directory, name))];
    if (values.length === 1 && isSupported(values[0])) return values[0];
    throw new Error(`its TIFF ${name} must be ${expected}, but is ${values.join(", ")}`);
}

function readChoiceTag(directory: TiffIfd, name: keyof typeof TAGS, choices: readonly number[], meaning: string): number {
    return readTag(directory, name, `one of ${choices.join(", ")} (${meaning})`, (value) => choices.includes(value));
}

function readCountTag(directory: TiffIfd, name: keyof typeof TAGS, min: number, max: number): number {
    return readTag(directory, name, `from ${min} to ${max}`, (value) => value >= min && value <= max);
}

function readSampleType(directory: TiffIfd): SampleType {
    const sampleFormat = readChoiceTag(directory, "SampleFormat", [1, 2, 3], "unsigned, signed or float");
    const expected = "8 or 16 for integers, and 16 or 32 for floats";
    const bitCount = readTag(directory, "BitsPerSample", expected, (value) => `${sampleFormat}/${value}` in SAMPLE_TYPES);
    return SAMPLE_TYPES[`${sampleFormat}/${bitCount}`]!;
}

function readChannels(directory: TiffIfd): Pick<TiffLayout, "channels" | "colorMap"> {
    const photometrics = [PHOTOMETRIC_GRAYSCALE, PHOTOMETRIC_RGB, PHOTOMETRIC_INDEXED];
    const photometric = readChoiceTag(directory, "PhotometricInterpretation", photometrics, "grayscale, RGB or indexed");
    const channelCount = readCountTag(directory, "SamplesPerPixel", 1, MAX_SAMPLES_PER_PIXEL);
    // Data tools label any number of channels as grayscale with extra samples. Only one that is marked as alpha is not a color.
    const isGrayscale =
        channelCount === 1 || (channelCount === 2 && readTagValues(directory, "ExtraSamples")[0] !== EXTRA_SAMPLE_UNSPECIFIED);
    return {
        channels: (isGrayscale ? "ya" : "rgba").padEnd(channelCount, "_").slice(0, channelCount),
        colorMap: photometric === PHOTOMETRIC_INDEXED ? readTagValues(directory, "ColorMap") : null,
    };
}

/** Returns the layout of the image that `directory` describes, or throws an error that names the unsupported tag. */
export function readTiffLayout(directory: TiffIfd, isBigEndian: boolean): TiffLayout {
    const { width, height, tiled: isTiled } = directory;
    const decompress = getTiffDecompressor(readTagValues(directory, "Compression")[0]);
    const { channels, colorMap } = readChannels(directory);
    const sampleType = readSampleType(directory);
    const orientation = readChoiceTag(directory, "Orientation", [ORIENTATION_TOP_LEFT, ORIENTATION_BOTTOM_LEFT], "top or bottom left");
    return {
        width,
        height,
        channels,
        colorMap,
        sampleType,
        bytesPerSample: getSampleByteLength(sampleType),
        isBigEndian,
        isTopDown: orientation === ORIENTATION_TOP_LEFT,
        planeCount: readTagValues(directory, "PlanarConfiguration")[0] === PLANAR_SEPARATE ? channels.length : 1,
        predictor: readChoiceTag(directory, "Predictor", Object.values(Predictor), "none, horizontal or floating-point"),
        decompress,
        chunkWidth: isTiled ? readCountTag(directory, "TileWidth", 1, MAX_TILE_SIZE) : width,
        chunkHeight: isTiled
            ? readCountTag(directory, "TileLength", 1, MAX_TILE_SIZE)
            : readCountTag(directory, "RowsPerStrip", 1, Infinity),
        chunkOffsets: readTagValues(directory, isTiled ? "TileOffsets" : "StripOffsets"),
        chunkByteLengths: readTagValues(directory, isTiled ? "TileByteCounts" : "StripByteCounts"),
    };
}

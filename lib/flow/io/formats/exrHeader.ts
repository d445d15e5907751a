// Parses the header of an OpenEXR file. Babylon's parser refuses tiled files, and does not terminate on a truncated string.
import { createDataView, getByteRange } from "./samples.js";

export interface ExrChannel {
    readonly name: string;
    readonly sampleType: "uint32" | "float16" | "float32";
    readonly bytesPerSample: number;
}

/** A rectangle of pixels, whose y increases downward. */
export interface ExrWindow {
    readonly x: number;
    readonly y: number;
    readonly width: number;
    readonly height: number;
}

export interface ExrHeader {
    /** In storage order. */
    readonly channels: readonly ExrChannel[];
    readonly compression: number;
    /** The pixels that the file stores. */
    readonly dataWindow: ExrWindow;
    /** The pixels that are the image. */
    readonly displayWindow: ExrWindow;
    /** Null if the file is stored in scanlines. */
    readonly tileSize: { readonly width: number; readonly height: number } | null;
    /** The offset of the table of chunk offsets, which follows the header. */
    readonly offsetTableStart: number;
}

const VERSION_FLAGS_OFFSET = 5;
const TILED_FLAG = 2;
const DEEP_FLAG = 8;
const MULTI_PART_FLAG = 16;
const FIRST_ATTRIBUTE_OFFSET = 8;

/** By a channel's `pixelType`. */
const SAMPLE_TYPES = ["uint32", "float16", "float32"] as const;
/** The size of the fields after a channel's name: `pixelType`, `pLinear` with its padding, `xSampling` and `ySampling`. */
const CHANNEL_FIELDS_BYTES = 16;

/** Reads a null-terminated string. `end` is the offset after its terminator. */
function readString(bytes: Uint8Array, offset: number): { text: string; end: number } {
    const terminatorOffset = bytes.indexOf(0, offset);
    if (terminatorOffset < 0) throw new Error(`the string at byte ${offset} has no terminator`);
    return { text: new TextDecoder().decode(bytes.subarray(offset, terminatorOffset)), end: terminatorOffset + 1 };
}

function parseChannels(bytes: Uint8Array): ExrChannel[] {
    const channels: ExrChannel[] = [];
    let offset = 0;
    while (bytes[offset] !== 0) {
        const { text: name, end } = readString(bytes, offset);
        const fields = createDataView(getByteRange(`channel "${name}"`, bytes, end, CHANNEL_FIELDS_BYTES));
        const pixelType = fields.getUint32(0, true);
        const sampleType = SAMPLE_TYPES.at(pixelType);
        if (!sampleType) throw new Error(`channel "${name}" has the unknown pixelType ${pixelType}`);
        const sampling = [fields.getInt32(8, true), fields.getInt32(12, true)];
        if (sampling.some((step) => step !== 1))
            throw new Error(`channel "${name}" is subsampled by ${sampling.join(" x ")}: save it as RGB`);
        channels.push({ name, sampleType, bytesPerSample: sampleType === "float16" ? 2 : 4 });
        offset = end + CHANNEL_FIELDS_BYTES;
    }
    return channels;
}

function parseWindow(bytes: Uint8Array): ExrWindow {
    const view = createDataView(bytes);
    const [xMin, yMin, xMax, yMax] = [0, 4, 8, 12].map((offset) => view.getInt32(offset, true));
    return { x: xMin, y: yMin, width: xMax - xMin + 1, height: yMax - yMin + 1 };
}

function parseTileSize(bytes: Uint8Array): ExrHeader["tileSize"] {
    const view = createDataView(bytes);
    const width = view.getUint32(0, true);
    const height = view.getUint32(4, true);
    if (width === 0 || height === 0) throw new Error(`its tiles are ${width} x ${height} pixels`);
    return { width, height };
}

export function parseExrHeader(bytes: Uint8Array): ExrHeader {
    const flags = bytes[VERSION_FLAGS_OFFSET];
    if (flags & (DEEP_FLAG | MULTI_PART_FLAG)) {
        throw new Error(`it is ${flags & MULTI_PART_FLAG ? "a multi-part" : "a deep"} file: save it as one flat image`);
    }
    const attributes = new Map<string, Uint8Array>();
    let offset = FIRST_ATTRIBUTE_OFFSET;
    while (bytes[offset] !== 0) {
        const name = readString(bytes, offset);
        const sizeOffset = readString(bytes, name.end).end;
        const byteLength = createDataView(getByteRange(`attribute "${name.text}"`, bytes, sizeOffset, 4)).getUint32(0, true);
        attributes.set(name.text, getByteRange(`attribute "${name.text}"`, bytes, sizeOffset + 4, byteLength));
        offset = sizeOffset + 4 + byteLength;
    }
    const getAttribute = (name: string): Uint8Array => {
        const value = attributes.get(name);
        if (!value) throw new Error(`the header has no attribute "${name}"`);
        return value;
    };
    return {
        channels: parseChannels(getAttribute("channels")),
        compression: getAttribute("compression")[0],
        dataWindow: parseWindow(getAttribute("dataWindow")),
        displayWindow: parseWindow(getAttribute("displayWindow")),
        tileSize: flags & TILED_FLAG ? parseTileSize(getAttribute("tiles")) : null,
        offsetTableStart: offset + 1,
    };
}

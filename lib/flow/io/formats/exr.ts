import { FromHalfFloat } from "@babylonjs/core/Misc/halfFloat.js";
import { checkImageSize, runDecoder, type FlowImage } from "../image.js";
import { getExrCompression, type ExrCompression } from "./exrCompression.js";
import { parseExrHeader, type ExrChannel, type ExrHeader, type ExrWindow } from "./exrHeader.js";
import { createDataView, getByteRange } from "./samples.js";

const OFFSET_ENTRY_BYTES = 8;
/** The size of the coordinates that start a chunk: a block's y, or a tile's x, y and two mip levels. */
const SCANLINE_COORDINATE_BYTES = 4;
const TILE_COORDINATE_BYTES = 16;
/** It bounds the memory that a corrupt header can request. 32 scanlines of 8192 pixels reach it at 256 float channels. */
const MAX_CHUNK_BYTES = 2 ** 28;

/** The channels to read, by their letter in {@link FlowImage.channels}. */
type ChannelSelection = ReadonlyMap<string, ExrChannel>;

/** Selects the unlayered color channels or, if there are none, those of the only layer that has red and green. */
function selectChannels(channels: readonly ExrChannel[]): ChannelSelection {
    const findChannel = (name: string): ExrChannel | undefined => channels.find((channel) => channel.name === name);
    const prefixes = channels.flatMap(({ name }) => /^(.+\.)?(?=R$)/.exec(name)?.[0] ?? []).filter((prefix) => findChannel(`${prefix}G`));
    const prefix = prefixes.includes("") ? "" : prefixes.length === 1 ? prefixes[0] : null;
    const selection = new Map<string, ExrChannel>();
    if (prefix === null) {
        const luminance = findChannel("R") ?? findChannel("Y");
        if (luminance) selection.set("y", luminance);
    } else {
        for (const letter of "rgba") {
            const channel = findChannel(prefix + letter.toUpperCase());
            if (channel) selection.set(letter, channel);
        }
    }
    if (selection.size === 0) {
        const names = channels.map(({ name }) => name).join(", ");
        throw new Error(`it must have the channels R and G, unlayered or in exactly one layer, but its channels are ${names}`);
    }
    for (const { name, sampleType } of selection.values()) {
        if (sampleType === "uint32") throw new Error(`its channel "${name}" must be half or float, but is uint`);
    }
    return selection;
}

function intersectWindows(first: ExrWindow, second: ExrWindow): ExrWindow {
    const x = Math.max(first.x, second.x);
    const y = Math.max(first.y, second.y);
    const width = Math.max(Math.min(first.x + first.width, second.x + second.width) - x, 0);
    const height = Math.max(Math.min(first.y + first.height, second.y + second.height) - y, 0);
    return { x, y, width, height };
}

/** Yields the window of each chunk of mip level 0, and the chunk's stored bytes. */
function* iterateChunks(bytes: Uint8Array, header: ExrHeader, compression: ExrCompression): Generator<[ExrWindow, Uint8Array]> {
    const { dataWindow, tileSize } = header;
    const { width, height } = tileSize ?? { width: dataWindow.width, height: compression.scanlinesPerChunk };
    const coordinateBytes = tileSize ? TILE_COORDINATE_BYTES : SCANLINE_COORDINATE_BYTES;
    // The table lists the chunks from the top left, whatever their order in the file.
    let entryOffset = header.offsetTableStart;
    for (let y = dataWindow.y; y < dataWindow.y + dataWindow.height; y += height) {
        for (let x = dataWindow.x; x < dataWindow.x + dataWindow.width; x += width) {
            const entry = createDataView(getByteRange("the offset table", bytes, entryOffset, OFFSET_ENTRY_BYTES));
            entryOffset += OFFSET_ENTRY_BYTES;
            const sizeOffset = Number(entry.getBigUint64(0, true)) + coordinateBytes;
            const name = `the chunk at (${x}, ${y})`;
            if (sizeOffset < entryOffset) throw new Error(`${name} was not written`);
            const byteLength = createDataView(getByteRange(name, bytes, sizeOffset, 4)).getUint32(0, true);
            yield [intersectWindows({ x, y, width, height }, dataWindow), getByteRange(name, bytes, sizeOffset + 4, byteLength)];
        }
    }
}

/** Decodes the selected channels of the display window, top row first. */
function readPixels(bytes: Uint8Array, header: ExrHeader, compression: ExrCompression, selection: ChannelSelection): Float32Array {
    const { channels, displayWindow } = header;
    const sumSampleBytes = (list: readonly ExrChannel[]): number => list.reduce((sum, { bytesPerSample }) => sum + bytesPerSample, 0);
    const bytesPerPixel = sumSampleBytes(channels);
    const data = new Float32Array(displayWindow.width * displayWindow.height * selection.size);
    for (const [window, storedBytes] of iterateChunks(bytes, header, compression)) {
        const visible = intersectWindows(window, displayWindow);
        if (visible.width === 0 || visible.height === 0) continue;
        const { width, height } = window;
        const byteLength = width * height * bytesPerPixel;
        if (byteLength > MAX_CHUNK_BYTES) throw new Error(`a chunk has ${byteLength} bytes, and the limit is ${MAX_CHUNK_BYTES}`);
        // A chunk that compression would not shrink is stored uncompressed.
        const chunk =
            storedBytes.length < byteLength ? compression.decompress(storedBytes, { channels, width, height, byteLength }) : storedBytes;
        const view = createDataView(getByteRange("a decompressed chunk", chunk, 0, byteLength));
        for (const [channelIndex, channel] of [...selection.values()].entries()) {
            const { bytesPerSample } = channel;
            const channelOffset = width * sumSampleBytes(channels.slice(0, channels.indexOf(channel)));
            for (let y = visible.y; y < visible.y + visible.height; y++) {
                let offset = (y - window.y) * width * bytesPerPixel + channelOffset + (visible.x - window.x) * bytesPerSample;
                let index = ((y - displayWindow.y) * displayWindow.width + visible.x - displayWindow.x) * selection.size + channelIndex;
                for (let column = 0; column < visible.width; column++) {
                    data[index] = bytesPerSample === 2 ? FromHalfFloat(view.getUint16(offset, true)) : view.getFloat32(offset, true);
                    offset += bytesPerSample;
                    index += selection.size;
                }
            }
        }
    }
    return data;
}

/** Decodes the display window of an OpenEXR file. */
export async function decodeExr(bytes: Uint8Array): Promise<FlowImage> {
    const header = await runDecoder("EXR", () => parseExrHeader(bytes));
    const { dataWindow, displayWindow } = header;
    const { width, height } = displayWindow;
    checkImageSize(width, height);
    const compression = getExrCompression(header.compression);
    const selection = selectChannels(header.channels);
    const data = await runDecoder("EXR", () => readPixels(bytes, header, compression, selection));
    const visible = intersectWindows(dataWindow, displayWindow);
    const definedRect = { ...visible, x: visible.x - displayWindow.x, y: visible.y - displayWindow.y };
    return { width, height, channels: [...selection.keys()].join(""), data, isTopDown: true, definedRect };
}

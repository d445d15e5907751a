// The `tiff` package parses the tags. Its pixel reader is not used: it keeps only the first channel of tiles, misreads separate planes,
// divides by alpha, and lacks PackBits and the floating-point predictor.
import { decode } from "tiff";
import { checkImageSize, runDecoder, type FileBytes, type FlowImage } from "../image.js";
import { getByteRange, readSamples } from "./samples.js";
import { Predictor, readTiffLayout, type TiffLayout } from "./tiffLayout.js";

/** Replaces each value with its sum with the value `stride` before it. The array's type provides the modular arithmetic. */
function accumulateDeltas(values: Uint8Array | Uint16Array | Uint32Array, stride: number): void {
    for (let i = stride; i < values.length; i++) values[i] += values[i - stride];
}

/** Inverts the predictor of one decompressed row, and converts its samples to little-endian, in place. */
function restoreRow(row: FileBytes, { predictor, bytesPerSample, isBigEndian }: TiffLayout, samplesPerPixel: number): void {
    const sampleCount = row.length / bytesPerSample;
    if (predictor === Predictor.floatingPoint) {
        // The row holds byte deltas, in planes from the most significant byte.
        accumulateDeltas(row, samplesPerPixel);
        const planes = row.slice();
        for (let byte = 0; byte < bytesPerSample; byte++) {
            const planeOffset = (bytesPerSample - 1 - byte) * sampleCount;
            for (let i = 0; i < sampleCount; i++) row[i * bytesPerSample + byte] = planes[planeOffset + i];
        }
        return;
    }
    if (isBigEndian && bytesPerSample > 1) {
        const swapped = row.slice();
        // `bytesPerSample` is a power of two, so the XOR mirrors an index within its sample.
        for (let i = 0; i < row.length; i++) row[i] = swapped[i ^ (bytesPerSample - 1)];
    }
    if (predictor === Predictor.horizontal) {
        const ArrayType = bytesPerSample === 1 ? Uint8Array : bytesPerSample === 2 ? Uint16Array : Uint32Array;
        accumulateDeltas(new ArrayType(row.buffer, row.byteOffset, sampleCount), samplesPerPixel);
    }
}

/** Assembles the strips or tiles into interleaved little-endian samples. */
function readPixelBytes(bytes: Uint8Array, layout: TiffLayout): Uint8Array {
    const { width, height, channels, bytesPerSample, planeCount, chunkWidth, chunkHeight } = layout;
    const pixelBytes = channels.length * bytesPerSample;
    const chunkPixelBytes = pixelBytes / planeCount;
    const chunkRowBytes = chunkWidth * chunkPixelBytes;
    const result = new Uint8Array(width * height * pixelBytes);
    const chunk = new Uint8Array(Math.min(chunkHeight, height) * chunkRowBytes);
    let chunkIndex = 0;
    for (let plane = 0; plane < planeCount; plane++) {
        for (let top = 0; top < height; top += chunkHeight) {
            for (let left = 0; left < width; left += chunkWidth) {
                const name = `strip or tile ${chunkIndex}`;
                const storedBytes = getByteRange(name, bytes, layout.chunkOffsets[chunkIndex], layout.chunkByteLengths[chunkIndex]);
                chunkIndex++;
                const decompressed = chunk.subarray(0, layout.decompress(storedBytes, chunk));
                const columnCount = Math.min(chunkWidth, width - left);
                for (let y = top; y < Math.min(top + chunkHeight, height); y++) {
                    const row = getByteRange(`a row of ${name}`, decompressed, (y - top) * chunkRowBytes, chunkRowBytes);
                    restoreRow(row, layout, channels.length / planeCount);
                    const start = (y * width + left) * pixelBytes + plane * chunkPixelBytes;
                    for (let x = 0; x < columnCount; x++) {
                        for (let byte = 0; byte < chunkPixelBytes; byte++)
                            result[start + x * pixelBytes + byte] = row[x * chunkPixelBytes + byte];
                    }
                }
            }
        }
    }
    return result;
}

/** Converts the first of each pixel's `stride` samples from an index to RGB. */
function applyColorMap(samples: FlowImage["data"], stride: number, colorMap: readonly number[]): Uint16Array {
    const colorCount = colorMap.length / 3;
    const data = new Uint16Array((3 * samples.length) / stride);
    for (let i = 0; i < data.length; i++) data[i] = colorMap[(i % 3) * colorCount + samples[Math.floor(i / 3) * stride]];
    return data;
}

/** Decodes the first image of a TIFF file. */
export async function decodeTiff(bytes: FileBytes): Promise<FlowImage> {
    const [directory] = await runDecoder("TIFF", () => decode(bytes, { pages: [0], ignoreImageData: true }));
    if (!directory) throw new Error("the TIFF file has no image");
    checkImageSize(directory.width, directory.height);
    const layout = readTiffLayout(directory, String.fromCharCode(bytes[0]) === "M");
    const { width, height, channels, colorMap, isTopDown } = layout;
    const data = await runDecoder("TIFF", () => readSamples(readPixelBytes(bytes, layout), layout.sampleType));
    if (colorMap) return { width, height, channels: "rgb", data: applyColorMap(data, channels.length, colorMap), isTopDown };
    return { width, height, channels, data, isTopDown };
}

// The zlib format, through the platform's streams. They run off the main thread, and verify the checksum.
import type { FileBytes } from "./image.js";

export async function compressZlib(bytes: FileBytes): Promise<FileBytes> {
    const stream = new Blob([bytes]).stream().pipeThrough(new CompressionStream("deflate"));
    return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** Decompresses `bytes`, and throws as soon as the output is longer than `maxByteLength`. */
export async function decompressZlib(bytes: FileBytes, maxByteLength: number): Promise<FileBytes> {
    const chunks: FileBytes[] = [];
    let byteLength = 0;
    const sink = new WritableStream<FileBytes>({
        write(chunk) {
            byteLength += chunk.length;
            if (byteLength > maxByteLength) throw new Error(`a zlib stream decompresses to more than ${maxByteLength} bytes`);
            chunks.push(chunk);
        },
    });
    await new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeTo(sink);
    return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

// Reads PNG text chunks. An image tool may rewrite a tEXt chunk as zTXt or iTXt, which fast-png skips, and may move it.
import type { FileBytes } from "../image.js";
import { decompressZlib } from "../zlib.js";
import { createDataView, getByteRange } from "./samples.js";

const SIGNATURE_BYTES = 8;
/** A chunk's length and type precede its data, and its CRC follows. */
const CHUNK_HEADER_BYTES = 8;
const CHUNK_CRC_BYTES = 4;
const MAX_TEXT_BYTES = 2 ** 28;

/** Returns the text in the bytes that follow a chunk's keyword and its terminator. */
async function readChunkText(type: string, bytes: FileBytes): Promise<FileBytes> {
    if (type === "tEXt") return bytes;
    // zTXt continues with the compression method.
    if (type === "zTXt") return decompressZlib(bytes.subarray(1), MAX_TEXT_BYTES);
    // iTXt continues with a compression flag, the method, and two null-terminated strings: the language and the translated keyword.
    const languageEnd = bytes.indexOf(0, 2);
    const text = bytes.subarray(bytes.indexOf(0, languageEnd + 1) + 1);
    return bytes[0] ? decompressZlib(text, MAX_TEXT_BYTES) : text;
}

/** Returns the ASCII or UTF-8 text of the first text chunk with `keyword`, if there is one. */
export async function readPngText(bytes: FileBytes, keyword: string): Promise<string | undefined> {
    const view = createDataView(bytes);
    const decoder = new TextDecoder();
    let offset = SIGNATURE_BYTES;
    while (offset + CHUNK_HEADER_BYTES <= bytes.length) {
        const type = decoder.decode(bytes.subarray(offset + 4, offset + CHUNK_HEADER_BYTES));
        if (type === "IEND") break;
        const data = getByteRange(`the ${type} chunk`, bytes, offset + CHUNK_HEADER_BYTES, view.getUint32(offset));
        if (["tEXt", "zTXt", "iTXt"].includes(type) && decoder.decode(data.subarray(0, keyword.length + 1)) === `${keyword}\0`) {
            return decoder.decode(await readChunkText(type, data.subarray(keyword.length + 1)));
        }
        offset += CHUNK_HEADER_BYTES + data.length + CHUNK_CRC_BYTES;
    }
    return undefined;
}

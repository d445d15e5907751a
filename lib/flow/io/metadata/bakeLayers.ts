// Stores a baked field's `shore` and `openings` in the metadata of an exported file.
import { DecodeBase64ToBinary, EncodeArrayBufferToBase64 } from "@babylonjs/core/Misc/stringTools.js";
import { checkInteger, checkNumber, throwInvalidArgument } from "../../../core/validation.js";
import { MAX_FIELD_SIZE, type FlowField } from "../../flowField.js";
import { compressZlib, decompressZlib } from "../zlib.js";
import { resampleOpenings, resampleShore, type GridSize } from "./resampleLayers.js";
import { decodeShore, encodeShore } from "./shoreCodec.js";

/** The layers are little-endian and zlib-compressed, in base64. The size is the field's at the time of the export. */
export interface SavedBakeLayers extends GridSize {
    /** A texel's size along u and along v, in world units. */
    readonly texelWidth: number;
    readonly texelHeight: number;
    /** The output of `encodeShore`. */
    readonly shore: string | null;
    readonly openings: string | null;
}

const ENCODED_SHORE_BYTES_PER_TEXEL = 8;

async function encodeLayer(layer: Int32Array<ArrayBuffer> | Int8Array<ArrayBuffer>): Promise<string> {
    return EncodeArrayBufferToBase64(await compressZlib(new Uint8Array(layer.buffer)));
}

async function decodeLayer(name: string, base64: string, byteLength: number): Promise<ArrayBuffer> {
    try {
        const bytes = await decompressZlib(new Uint8Array(DecodeBase64ToBinary(base64)), byteLength);
        if (bytes.length !== byteLength) throw new Error(`it has ${bytes.length} bytes, not ${byteLength}`);
        return bytes.buffer;
    } catch (cause) {
        throw new Error(`bake.${name} is corrupt, or does not match bake.width and bake.height`, { cause });
    }
}

/** Reverses the order of the rows, in place. */
function flipRows(layer: Float32Array | Int8Array, width: number): void {
    layer.reverse();
    for (let start = 0; start < layer.length; start += width) layer.subarray(start, start + width).reverse();
}

/** Returns null if the field has neither layer, or has no bounds, without which they have no meaning. */
export async function saveBakeLayers({ width, height, bounds, shore, openings }: FlowField): Promise<SavedBakeLayers | null> {
    if (!bounds || !(shore || openings)) return null;
    for (const [name, layer] of Object.entries({ shore, openings })) {
        if (layer && layer.length !== width * height) throwInvalidArgument(`flow.${name}.length`, `${width} x ${height}`, layer.length);
    }
    const texelWidth = (bounds.maxX - bounds.minX) / width;
    const texelHeight = (bounds.maxZ - bounds.minZ) / height;
    const [savedShore, savedOpenings] = await Promise.all([
        shore && encodeLayer(encodeShore(shore, texelWidth)),
        openings && encodeLayer(openings.slice()),
    ]);
    return { width, height, texelWidth, texelHeight, shore: savedShore, openings: savedOpenings };
}

/** Assigns the layers to `field`, fitted to its size and bounds. `flipV` is the option with which its texels were loaded. */
export async function restoreBakeLayers(saved: SavedBakeLayers, field: FlowField, flipV: boolean): Promise<void> {
    const { bounds } = field;
    if (!bounds) return;
    const width = checkInteger("bake.width", saved.width, 1, MAX_FIELD_SIZE);
    const height = checkInteger("bake.height", saved.height, 1, MAX_FIELD_SIZE);
    const texelWidth = checkNumber("bake.texelWidth", saved.texelWidth, Number.MIN_VALUE);
    const texelHeight = checkNumber("bake.texelHeight", saved.texelHeight, Number.MIN_VALUE);
    if (saved.shore) {
        const encoded = new Int32Array(await decodeLayer("shore", saved.shore, ENCODED_SHORE_BYTES_PER_TEXEL * width * height));
        // The caller may have replaced the bounds. The smaller factor never overstates a distance.
        const scale = Math.min((bounds.maxX - bounds.minX) / width / texelWidth, (bounds.maxZ - bounds.minZ) / height / texelHeight);
        field.shore = resampleShore(decodeShore(encoded, texelWidth), saved, field).map((distance) => distance * scale);
        if (flipV) flipRows(field.shore, field.width);
    }
    if (saved.openings) {
        field.openings = resampleOpenings(new Int8Array(await decodeLayer("openings", saved.openings, width * height)), saved, field);
        if (flipV) flipRows(field.openings, field.width);
    }
}

// Detects a file's format from its signature, because a Blob has no extension and a server's content type is often wrong.
import type { Scene } from "@babylonjs/core/scene.js";
import type { FileBytes, FlowImage } from "./image.js";

type ImageFormat = "PNG" | "JPEG" | "WebP" | "AVIF" | "BMP" | "TGA" | "TIFF" | "EXR" | "DDS" | "KTX2";

/** Enough for the list of brands that starts an AVIF file. */
const SIGNATURE_BYTES = 48;

/** Patterns of a file's first bytes, in lowercase hexadecimal. */
const SIGNATURES: readonly (readonly [ImageFormat, RegExp])[] = [
    ["PNG", /^89504e47/], // \x89PNG
    ["JPEG", /^ffd8/], // The start-of-image marker
    ["WebP", /^52494646.{8}57454250/], // RIFF, a size, WEBP
    ["AVIF", /^.{8}66747970(.{8})*617669(66|73)/], // A size, ftyp, and the brand avif or avis
    ["BMP", /^424d/], // BM
    ["TIFF", /^(49492a00|4d4d002a)/], // II or MM, and 42 in that byte order
    ["EXR", /^762f3101/], // v/1\x01
    ["DDS", /^44445320/], // DDS and a space
    ["KTX2", /^ab4b5458203230/], // \xabKTX 20
];

/** What an unsupported file is, by a pattern of its first bytes as text. */
const UNSUPPORTED_FILE_HINTS: readonly (readonly [RegExp, string])[] = [
    [/^\s*</, "it looks like a web page: check the URL"],
    [/^version https/, "it is a Git LFS pointer"],
    [/^GIF8/, "it is a GIF file"],
    [/^8BPS/, "it is a Photoshop document"],
    [/^#\?R/, "it is a Radiance HDR file"],
    [/^.KTX 11/, "it is a KTX 1 file"],
    [/^(II\+|MM.\+)/, "it is a BigTIFF file"],
    [/^sB/, "it is a .basis file"],
];

/** Indexed, true-color and grayscale, then their run-length-encoded variants. */
const TGA_IMAGE_TYPES = [1, 2, 3, 9, 10, 11];
const TGA_PIXEL_DEPTHS = [8, 16, 24, 32];

/** TGA has no signature, so this tests for a valid color map type, image type and pixel depth. */
function hasTgaHeader(bytes: Uint8Array): boolean {
    const colorMapType = bytes[1];
    const imageType = bytes[2];
    const pixelDepth = bytes[16];
    return colorMapType <= 1 && TGA_IMAGE_TYPES.includes(imageType) && TGA_PIXEL_DEPTHS.includes(pixelDepth);
}

/** Returns the file's format, or throws if it is not a supported one. */
function detectFormat(bytes: Uint8Array): ImageFormat {
    if (bytes.length === 0) throw new Error("the file is empty");
    const signature = bytes.subarray(0, SIGNATURE_BYTES);
    const hexSignature = Array.from(signature, (byte) => byte.toString(16).padStart(2, "0")).join("");
    const format = SIGNATURES.find(([, pattern]) => pattern.test(hexSignature))?.[0];
    if (format) return format;
    if (hasTgaHeader(bytes)) return "TGA";

    const textSignature = String.fromCharCode(...signature);
    const hint = UNSUPPORTED_FILE_HINTS.find(([pattern]) => pattern.test(textSignature))?.[1];
    throw new Error(
        `it is not a PNG, JPEG, WebP, AVIF, BMP, TGA, TIFF, EXR, DDS or KTX2 image (${hint ?? `it starts with 0x${hexSignature.slice(0, 16)}`})`,
    );
}

/** Decodes an image file. Only the decoder for its format is imported. */
export async function decodeImage(bytes: FileBytes, scene: Scene): Promise<FlowImage> {
    const format = detectFormat(bytes);
    switch (format) {
        case "PNG":
            return (await import("./formats/png.js")).decodePng(bytes, scene);
        case "TGA":
            return (await import("./formats/tga.js")).decodeTga(bytes);
        case "TIFF":
            return (await import("./formats/tiff.js")).decodeTiff(bytes);
        case "EXR":
            return (await import("./formats/exr.js")).decodeExr(bytes);
        case "DDS":
            return (await import("./formats/dds.js")).decodeDds(bytes);
        case "KTX2":
            return (await import("./formats/ktx2.js")).decodeKtx2(bytes, scene);
        case "JPEG":
        case "WebP":
        case "AVIF":
        case "BMP":
            return (await import("./formats/browser.js")).decodeInBrowser(format, bytes, scene);
    }
}

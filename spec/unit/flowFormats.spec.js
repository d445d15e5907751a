// Files that other tools encoded, and the decoders' edge cases.
import { decode } from "fast-png";
import * as fc from "fast-check";
import { decodeImage } from "../../lib/flow/io/decodeImage.js";
import { getTiffDecompressor } from "../../lib/flow/io/formats/tiffCompression.js";
import { LoadFlowFieldAsync } from "../../lib/index.js";
import { createTestImage, encodeDdsHeader, encodeKtx2, measureMaxError, readImageFixture } from "../support/imageFiles.js";
import { checkProperty, createNullScene } from "../support/unit.js";

const FIXTURE_IMAGE = createTestImage(37, 45);
const LOSSLESS_FIXTURES = [
    ...["mixed-piz", "mixed-pxr24", "mixed-rle", "half-red-float-green", "tiled", "layered"].map((name) => `${name}.exr`),
    ...["lzw", "packbits", "big-endian-16", "bottom-up", "tiled-planar", "float-predictor", "tiled-two-channel"].map(
        (name) => `${name}.tif`,
    ),
    "bgra.dds",
    "bgr.dds",
];

// Neutral is given, because the test image would otherwise be checked for a color conversion.
const loadField = (source) => LoadFlowFieldAsync(source, createNullScene().scene, { neutral: 127.5 });
const decodeFile = (file) => decodeImage(Uint8Array.from(file), null);

test.each(LOSSLESS_FIXTURES)("%s gives the vectors of the PNG that it was converted from", async (name) => {
    const flow = await loadField(readImageFixture(name));
    expect([flow.width, flow.height]).toEqual([37, 45]);
    expect(measureMaxError(flow, FIXTURE_IMAGE)).toBeLessThan(0.002);
});

test.each([...LOSSLESS_FIXTURES, "bc1.dds", "bc5.dds"])("%s is rejected when truncated", async (name) => {
    const file = readImageFixture(name);
    await expect(loadField(file.subarray(0, file.length >> 1))).rejects.toThrow(/truncated/);
});

test("an EXR is cropped to its display window, and has zero velocity outside its data window", async () => {
    // The data window starts at (-3, -20), and the display window is 40 x 20 pixels from (2, -2).
    const flow = await loadField(readImageFixture("display-window.exr"));
    const getPixel = (x, y) => (x + 5 < FIXTURE_IMAGE.width ? FIXTURE_IMAGE.getPixel(x + 5, y + 18) : [128, 128]);
    expect([flow.width, flow.height]).toEqual([40, 20]);
    expect(measureMaxError(flow, { width: 40, height: 20, getPixel })).toBeLessThan(0.002);
});

test("a format that the browser decodes names that requirement in Node", async () => {
    await expect(loadField(readImageFixture("rgb.bmp"))).rejects.toThrow(/BMP file requires a browser/);
});

describe("block compression", () => {
    test.each(["bc1", "bc2", "bc3", "bc5"])("%s.dds is within rounding of another decoder's pixels", async (name) => {
        const { channels, data } = await decodeFile(readImageFixture(`${name}.dds`));
        const reference = decode(readImageFixture(`${name}.png`));
        const getExpectedSample = (i) => reference.data[Math.floor(i / channels.length) * reference.channels + (i % channels.length)];
        expect(data.length).toBe(37 * 45 * (name.startsWith("bc5") ? 2 : 4));
        expect(Math.max(...Array.from(data, (sample, i) => Math.abs(sample - getExpectedSample(i))))).toBeLessThanOrEqual(1);
    });

    test.each(Object.entries({ bc1: 71, bc2: 74, bc3: 77, bc5: 83 }))(
        "%s decodes the same with DXGI_FORMAT %d",
        async (name, dxgiFormat) => {
            const legacyFile = readImageFixture(`${name}.dds`);
            const dx10File = Buffer.concat([encodeDdsHeader(FIXTURE_IMAGE, { dxgiFormat }), legacyFile.subarray(128)]);
            expect(await decodeFile(dx10File)).toEqual(await decodeFile(legacyFile));
        },
    );

    const encodeBlock = (fourCC, block) => Buffer.concat([encodeDdsHeader({ width: 4, height: 1 }, { fourCC }), Buffer.from(block)]);

    test("BC1's three-color mode has a midpoint and transparent black", async () => {
        const { data } = await decodeFile(encodeBlock("DXT1", [0, 0, 0xff, 0xff, 0b11_10_01_00, 0, 0, 0]));
        expect([...data]).toEqual([0, 0, 0, 255, 255, 255, 255, 255, 128, 128, 128, 255, 0, 0, 0, 0]);
    });

    test("signed BC5 has the ends of its range, and zero velocity at 0", async () => {
        // The indices are 0, 1, 6 and 7.
        const indices = [0b10_001_000, 0b1111, 0, 0, 0, 0];
        const flow = await loadField(encodeBlock("BC5S", [-128, 0, ...indices, 0, 0, 0, 0, 0, 0, 0, 0]));
        expect([0, 1, 2, 3].map((x) => flow.getTexel(x, 0, 0))).toEqual([-1, 0, -1, 1]);
    });

    test("BC5 in KTX2 equals BC5 in DDS", async () => {
        const ddsFile = readImageFixture("bc5.dds");
        const ktxFile = encodeKtx2(FIXTURE_IMAGE, { format: "bc5", blocks: ddsFile.subarray(128, 128 + 10 * 12 * 16) });
        expect(await decodeFile(ktxFile)).toEqual(await decodeFile(ddsFile));
    });

    test("a cube map is rejected", async () => {
        await expect(loadField(encodeDdsHeader(FIXTURE_IMAGE, { fourCC: "DXT1", caps2: 0xfe00 }))).rejects.toThrow(/not a 2D texture/);
    });
});

test("PackBits restores any sequence of runs and literals", () => {
    const run = fc
        .tuple(fc.nat(255), fc.integer({ min: 2, max: 128 }))
        .map(([byte, count]) => [[257 - count, byte], Array(count).fill(byte)]);
    const literal = fc.array(fc.nat(255), { minLength: 1, maxLength: 128 }).map((bytes) => [[bytes.length - 1, ...bytes], bytes]);
    checkProperty(fc.array(fc.oneof(run, literal)), (packets) => {
        const expected = packets.flatMap(([, bytes]) => bytes);
        const result = new Uint8Array(expected.length);
        expect(getTiffDecompressor(32773)(Uint8Array.from(packets.flatMap(([packet]) => packet)), result)).toBe(expected.length);
        expect([...result]).toEqual(expected);
    });
});

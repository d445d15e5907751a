import { once } from "node:events";
import { createServer } from "node:http";
import { KhronosTextureContainer2 } from "@babylonjs/core/Misc/khronosTextureContainer2.js";
import { Vector2, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { Tools } from "@babylonjs/core/Misc/tools.js";
import { WebRequest } from "@babylonjs/core/Misc/webRequest.js";
import { jest } from "@jest/globals";
import * as fc from "fast-check";
import { resolveEncoding, createSpeedDecoder } from "../../lib/flow/io/encoding.js";
import { CreateFlowField, ExportFlowFieldAsync, FlowChannel, LoadFlowFieldAsync } from "../../lib/index.js";
import {
    encodeDds,
    encodeTiff,
    measureMaxError,
    encodeExr,
    createSolidImage,
    encodeKtx2,
    encodePng,
    encodeTga,
    createTestImage,
} from "../support/imageFiles.js";
import { checkProperty, createNullScene } from "../support/unit.js";

const loadField = (source, options) => LoadFlowFieldAsync(source, createNullScene().scene, options);
const loadCenterVelocity = async (source, options) => (await loadField(source, options)).sampleUv(0.5, 0.5).asArray();
const createCloseMatchers = (values, digits = 2) => values.map((value) => expect.closeTo(value, digits));

let warnSpy;
beforeEach(() => (warnSpy = jest.spyOn(Logger, "Warn").mockImplementation(() => {})));
afterEach(() => warnSpy.mockRestore());

const VARIANTS = [
    [
        encodePng,
        [
            {},
            { channels: 3 },
            { depth: 16 },
            { palette: true },
            { interlaced: true },
            { depth: 16, interlaced: true },
            { gamma: 1 },
            { icc: true },
        ],
    ],
    [encodeTga, [{}, { bits: 24 }, { topFirst: true }, { runLength: true }, { runLength: true, topFirst: true, bits: 24 }]],
    [encodeExr, [{}, { half: true }, { channels: "GR" }, { channels: "BGR", compression: "zips" }, { compression: "zip" }]],
    [encodeExr, [{ compression: "zip", half: true, decreasing: true }]],
    [encodeKtx2, ["rg8", "rgba8", "srgba8", "bgra8", "rg16", "signedRg16", "rgbaHalf", "rgFloat"].map((format) => ({ format }))],
    [encodeKtx2, [{ bottomFirst: true }, { supercompression: "zstandard" }, { supercompression: "zlib" }]],
    [encodeDds, ["rgba8", "bgrx8", "rg8", "rg16", "rgFloat"].map((format) => ({ format }))],
    [encodeDds, ["RgbaHalf", "Rg16", "LuminanceAlpha", "SignedRg16"].map((format) => ({ format: `legacy${format}` }))],
    // Tag 338 marks the alpha as associated.
    [encodeTiff, [{}, { tags: { 338: 1 } }]],
].flatMap(([encodeImage, optionSets]) => optionSets.map((options) => [encodeImage.name, options, encodeImage]));

describe("formats", () => {
    test.each(VARIANTS)("%s %j gives the stored vectors, in the correct orientation", async (_, options, encodeImage) => {
        const flow = await loadField(encodeImage(createTestImage(), options));
        expect([flow.width, flow.height]).toEqual([11, 19]);
        expect(measureMaxError(flow, createTestImage())).toBeLessThan(0.002);
        expect(flow.data.some((bits, index) => index % 4 > 1 && bits)).toBe(false);
        expect("fflate" in globalThis).toBe(false);
    });

    test.each(VARIANTS)("%s %j decodes 127 and 128 as exactly zero, and 126 and 129 as nonzero", async (_, options, encodeImage) => {
        expect(await loadCenterVelocity(encodeImage(createSolidImage([127, 128, 9, 0]), options))).toEqual([0, 0]);
        expect(await loadCenterVelocity(encodeImage(createSolidImage([128, 127, 9, 0]), options))).toEqual([0, 0]);
        expect(await loadCenterVelocity(encodeImage(createSolidImage([129, 126, 9, 0]), options))).toEqual(
            createCloseMatchers([1.5 / 127.5, 1.5 / 127.5], 3),
        );
    });

    test("grayscale and 4-bit palette PNGs load", async () => {
        expect(await loadCenterVelocity(encodePng(createSolidImage([255]), { channels: 1 }))).toEqual([1, -1]);
        expect(
            measureMaxError(await loadField(encodePng(createTestImage(3, 5), { palette: true, depth: 4 })), createTestImage(3, 5)),
        ).toBeLessThan(0.002);
    });

    test("16 bits keep flow that is weaker than one 8-bit step", async () => {
        const [x, y] = await loadCenterVelocity(encodePng(createSolidImage([127.7, 127.5, 0, 255]), { depth: 16 }));
        expect(x).toBeCloseTo(0.2 / 127.5, 4);
        expect(y).toBe(0);
    });

    test("Basis-compressed KTX2 goes to the transcoder that the app initialized, and never initializes one", async () => {
        const file = encodeKtx2(createSolidImage([0, 0, 0, 0], 1, 2), { format: "basis" });
        await expect(loadField(file)).rejects.toThrow(/Basis-compressed.*new KhronosTextureContainer2/);
        const { engine, scene } = createNullScene();
        const decode = jest.fn(async () => ({ mipmaps: [{ width: 1, height: 2, data: Uint8Array.of(255, 128, 0, 0, 0, 128, 0, 0) }] }));
        const jsDecoderModule = {
            MSCTranscoder: {},
            WASMMemoryManager: {},
            KTX2Decoder: class {
                decode = decode;
            },
        };
        new KhronosTextureContainer2(engine, { numWorkers: 0, binariesAndModulesContainer: { jsDecoderModule } });
        const flow = await LoadFlowFieldAsync(file, scene);
        expect([flow.sampleUv(0.5, 1).x, flow.sampleUv(0.5, 0).x]).toEqual([1, -1]);
        expect(decode.mock.calls[0][2]).toEqual({ forceRGBA: true });

        // The transcoder returns a two-channel file as red, red, red, green.
        decode.mockImplementation(async () => ({ mipmaps: [{ width: 1, height: 1, data: Uint8Array.of(255, 255, 255, 0) }] }));
        const [ETC1S, UASTC] = [163, 166];
        const encodeBasis = (colorModel, ...channelIds) =>
            encodeKtx2(createSolidImage([0, 0, 0, 0], 1), { format: "basis", basisModel: { colorModel, channelIds } });
        expect(await loadCenterVelocity(encodeBasis(ETC1S, 3, 4))).toEqual([1, 1]);
        expect(await loadCenterVelocity(encodeBasis(UASTC, 5))).toEqual([1, 1]);
        for (const file of [encodeBasis(ETC1S, 0, 15), encodeBasis(UASTC, 3), encodeBasis(UASTC, 6)]) {
            expect(await loadCenterVelocity(file)).toEqual([1, -1]);
        }
        await expect(loadField(encodeBasis(ETC1S, 3, 4), { blue: "foam" })).rejects.toThrow(/blue is "foam", but the map has no blue/);
    });
});

describe("options", () => {
    const file = encodePng(createSolidImage([255, 191.25, 51, 204]), { depth: 16 });

    test.each([
        ["unreal", [1, -0.5]],
        ["three", [1, -0.5]],
        ["unity", [1, 0.5]],
        [{ red: "left" }, [-1, -0.5]],
        [{ green: "up", swap: true }, [0.5, 1]],
    ])("convention %j", async (convention, velocity) => {
        expect(await loadCenterVelocity(file, { convention })).toEqual(createCloseMatchers(velocity));
    });

    test("neutral, maxSpeed and bounds", async () => {
        const bounds = { minX: 0, minZ: 0, maxX: 2, maxZ: 2 };
        const flow = await loadField(encodePng(createSolidImage([255, 102, 0, 0])), { neutral: 102, maxSpeed: 3, bounds });
        expect(flow.sampleUv(0, 0).asArray()).toEqual([3, 0]);
        expect(flow.bounds).toEqual(bounds);
        expect(await loadCenterVelocity(encodeExr(createSolidImage([-510, 127.5, 0, 0])), { neutral: 0 })).toEqual([-2, -0.5]);
    });

    test("blue and alpha are decoded by role", async () => {
        const foamField = await loadField(file, { blue: "foam", alpha: "speed" });
        expect([0, 1, 2, 3].map((channel) => foamField.getTexel(0, 0, channel))).toEqual(createCloseMatchers([0.8, -0.4, 0.2, 0]));
        expect((await loadField(file, { blue: "phase" })).getTexel(0, 0, FlowChannel.phase)).toBeCloseTo(-0.3);
        await expect(loadField(encodeKtx2(createTestImage(), { format: "rg8" }), { blue: "speed" })).rejects.toThrow(/no blue channel/);
    });

    test("flipV maps the top row to v = 0, and negates the y velocity", async () => {
        const flow = await loadField(encodePng({ width: 1, height: 2, getPixel: (x, y) => (y ? [128, 128, 0, 0] : [255, 255, 0, 0]) }), {
            flipV: true,
        });
        expect([flow.sampleUv(0, 0).asArray(), flow.sampleUv(0, 1).asArray()]).toEqual([
            [1, 1],
            [0, 0],
        ]);
    });

    test("a file follows the v direction of glTF meshes unless flipV is given", async () => {
        const fields = await Promise.all([{}, { flipV: false }, { flipV: true }].map((options) => loadField(file, options)));
        expect(fields.map((flow) => flow.flipsVOnGltfMeshes)).toEqual([true, false, false]);
    });

    test("speed increases with the level, and stays within maxSpeed, for any neutral", () => {
        checkProperty(
            fc.double({ min: 0, max: 255, noNaN: true }),
            fc.integer({ min: 0, max: 254 }),
            fc.boolean(),
            (neutral, level, srgb) => {
                const decodeSpeed = createSpeedDecoder(resolveEncoding({ neutral, srgb, maxSpeed: 2 }), 1);
                expect(decodeSpeed(level + 1)).toBeGreaterThanOrEqual(decodeSpeed(level));
                expect(Math.abs(decodeSpeed(level))).toBeLessThanOrEqual(2 + 1e-9);
            },
        );
    });

    test.each([
        { convention: "godot" },
        { convention: { green: 1 } },
        { neutral: 300 },
        { maxSpeed: NaN },
        { blue: "depth" },
        { timeout: 0 },
        { signal: {} },
        { bounds: { minX: 0 } },
        { surface: {} },
    ])("%j rejects with an error that names the option", (options) =>
        expect(loadField(file, options)).rejects.toThrow(new RegExp(`^babylon-distortion: ${Object.keys(options)[0]}.* must be`)),
    );

    test("a color-converted map logs a warning, and srgb inverts the conversion", async () => {
        const encodeRiverMap = (neutralLevel) =>
            encodePng({
                width: 8,
                height: 8,
                getPixel: (x) => (x < 3 ? [neutralLevel, neutralLevel, 0, 255] : [225, neutralLevel, 0, 255]),
            });
        await loadField(encodeRiverMap(128));
        await loadField(encodePng(createTestImage()));
        const linearizedField = await loadField(encodeRiverMap(188), { srgb: true });
        await loadField(encodeRiverMap(188), { neutral: 127.5 });
        expect(warnSpy).not.toHaveBeenCalled();
        expect([linearizedField.sampleUv(0, 0).asArray(), linearizedField.sampleUv(1, 0).asArray()]).toEqual([
            [0, 0],
            createCloseMatchers([0.506, 0]),
        ]);

        await loadField(new File([encodeRiverMap(188)], "river.png"));
        await loadField(encodeRiverMap(55));
        await loadField(encodeExr(createSolidImage([-100, 0, 0, 0])));
        const expected = [/"river.png" looks sRGB-encoded.*exported as color/, /sRGB-decoded/, /neutral: 0/];
        expect(warnSpy.mock.calls).toEqual(expected.map((pattern) => [expect.stringMatching(pattern)]));
    });
});

describe("invalid files", () => {
    test.each(
        [
            [encodePng, {}],
            [encodeTga, {}],
            [encodeTga, { runLength: true }],
            [encodeExr, {}],
            [encodeExr, { compression: "zip" }],
            [encodeDds, {}],
            [encodeTiff, {}],
            [encodeKtx2, {}],
            [encodeKtx2, { supercompression: "zlib" }],
        ].map(([encodeImage, options]) => [encodeImage.name, options, encodeImage]),
    )("%s %j is rejected when truncated at any length", async (_, options, encodeImage) => {
        const { scene } = createNullScene();
        const file = encodeImage(createTestImage(4, 4), options);
        // A KTX2 file may end with padding, whose loss is harmless.
        for (let length = 0; length < file.length - (encodeImage === encodeKtx2 ? 8 : 0); length++) {
            const loadPromise = LoadFlowFieldAsync(new File([file.subarray(0, length)], "partial"), scene);
            await expect(loadPromise).rejects.toThrow(/"partial": .*(truncated|empty|not a PNG)/);
        }
    });

    test.each([encodePng, encodeTga, encodeExr, encodeKtx2, encodeDds, encodeTiff].map((encodeImage) => [encodeImage.name, encodeImage]))(
        "%s over the size limit is rejected from its header",
        async (_, encodeImage) => {
            const file = encodeImage(createTestImage(), { declaredSize: { width: 30000, height: 8193 } });
            await expect(loadField(file)).rejects.toThrow(/30000 x 8193 pixels, and the limit is 8192/);
        },
    );

    test("the error message names the cause", async () => {
        const corruptFile = encodePng(createTestImage());
        corruptFile[60] ^= 1;
        await expect(loadField(corruptFile)).rejects.toThrow(/PNG data is truncated, corrupt/);
        await expect(loadField(Buffer.from("<!doctype html><title>App</title>"))).rejects.toThrow(/not a PNG.*web page/);
        await expect(loadField(encodeKtx2(createTestImage(), { format: "bc7" }))).rejects.toThrow(/VkFormat, 145, is unsupported/);
        await expect(loadField(encodeDds(createTestImage(), { format: "bc7" }))).rejects.toThrow(/DXGI_FORMAT, 98, is unsupported/);
        await expect(loadField(encodeTiff(createTestImage(), { tags: { 259: 7 } }))).rejects.toThrow(/Compression, 7, is unsupported/);
        await expect(loadField(encodeTiff(createTestImage(), { tags: { 262: 5 } }))).rejects.toThrow(
            /PhotometricInterpretation must .* is 5/,
        );
        await expect(loadField(Buffer.from("GIF89a"))).rejects.toThrow(/not a PNG.*a GIF file/);
        await expect(loadField(encodeExr(createTestImage(), { compression: "dwaa" }))).rejects.toThrow(/compression, DWAA, is unsupported/);
        await expect(loadField(encodeExr(createSolidImage([NaN, 0, 0, 0])))).rejects.toThrow(
            /pixel \(0, 0\) must be within .* is \(NaN, 1\)/,
        );
        for (const source of [undefined, 7, "", {}]) await expect(loadField(source)).rejects.toThrow(/source must be/);
    });
});

describe("sources", () => {
    const file = encodePng(createSolidImage([255, 128, 0, 255]));
    const server = createServer(({ url, headers }, response) => {
        if (url === "/private/map?signature=1")
            return headers.authorization === "test" ? response.end(file) : response.writeHead(401).end();
        if (url === "/canceled.png") response.on("close", () => server.emit("canceled"));
        if (url === "/map") return response.end(file);
        if (url === "/missing.png") return response.writeHead(404).end();
        response
            .writeHead(200, { "content-length": file.length })
            .write(file.subarray(0, 20), () => url === "/interrupted.png" && response.destroy());
    });
    const getUrl = (path) => `http://127.0.0.1:${server.address().port}/${path}`;
    beforeAll(() => new Promise((resolve) => server.listen(0, "127.0.0.1", resolve)));
    afterAll(() => server.close().closeAllConnections());

    test("a URL, a data URL, a Blob, a buffer and a view into a larger one", async () => {
        const view = new DataView(Uint8Array.of(1, 2, 3, ...file, 4).buffer, 3, file.length);
        const dataUrl = `data:image/png;base64,${file.toString("base64")}`;
        for (const source of [getUrl("map"), new URL(getUrl("map")), dataUrl, new Blob([file]), Uint8Array.from(file).buffer, view]) {
            expect(await loadCenterVelocity(source)).toEqual([1, 0]);
        }
    });

    test("a missing, interrupted or stalled download rejects with its URL", async () => {
        await expect(loadField(getUrl("missing.png"))).rejects.toThrow(/missing.png": the server responded with status 404/);
        await expect(loadField(getUrl("interrupted.png"))).rejects.toThrow(/interrupted.png": the download failed or was interrupted/);
        await expect(loadField(getUrl("stalled.png"), { timeout: 0.1 })).rejects.toThrow(/stalled.png": it timed out/);
    });

    test("Babylon's URL hooks, headers and request modifiers apply", async () => {
        const { PreprocessUrl, BaseUrl } = Tools;
        try {
            Tools.BaseUrl = getUrl("private/");
            Tools.PreprocessUrl = (url) => url.replace("alias.png", "map");
            WebRequest.CustomRequestModifiers.push((_request, url) => (url.startsWith("http") ? `${url}?signature=1` : url));
            await expect(loadField("alias.png")).rejects.toThrow(/"alias.png": .* status 401 .*private\/map\?signature=1/);
            WebRequest.CustomRequestHeaders.authorization = "test";
            for (const url of ["alias.png", getUrl("private/alias.png"), `data:;base64,${file.toString("base64")}`]) {
                expect(await loadCenterVelocity(url)).toEqual([1, 0]);
            }
        } finally {
            Object.assign(Tools, { PreprocessUrl, BaseUrl });
            WebRequest.CustomRequestModifiers.pop();
            delete WebRequest.CustomRequestHeaders.authorization;
        }
    });

    test("a timeout closes the connection", async () => {
        const cancellation = once(server, "canceled", { signal: AbortSignal.timeout(10_000) });
        await expect(loadField(getUrl("canceled.png"), { timeout: 0.3 })).rejects.toThrow(/timed out/);
        await expect(cancellation).resolves.toEqual([]);
    });

    test("a signal or the scene's disposal aborts a load", async () => {
        const { scene } = createNullScene();
        const controller = new AbortController();
        const abortedLoad = LoadFlowFieldAsync(getUrl("stalled.png"), scene, { signal: controller.signal });
        const disposedSceneLoad = LoadFlowFieldAsync(getUrl("stalled.png"), scene);
        controller.abort("abort reason");
        await expect(abortedLoad).rejects.toBe("abort reason");
        scene.dispose();
        await expect(disposedSceneLoad).rejects.toThrow(/scene was disposed/);
    });
});

describe("export", () => {
    const bounds = { minX: -1, minZ: 2, maxX: 3, maxZ: 9 };
    const createExportField = () =>
        CreateFlowField(createNullScene().scene, (u, v) => (u < 0.2 ? [0, 0] : [6 * v - 3, u * v, u]), {
            size: { width: 9, height: 14 },
            bounds,
        });

    test.each([
        [{}, 0.002],
        [{ convention: "unity", maxSpeed: 5 }, 0.002],
        [{ convention: { red: "left", swap: true }, depth: 8 }, 0.025],
    ])("%j round-trips the field", async (options, tolerance) => {
        const flow = createExportField();
        flow.setTexel(3, 4, FlowChannel.phase, 0.25);
        const loaded = await loadField(await ExportFlowFieldAsync(flow, options));
        expect([loaded.width, loaded.height, loaded.bounds]).toEqual([9, 14, bounds]);
        for (let index = 0; index < flow.data.length; index++) {
            const texel = [(index >> 2) % 9, Math.floor(index / 36), index % 4];
            expect(Math.abs(loaded.getTexel(...texel) - flow.getTexel(...texel))).toBeLessThan(tolerance);
        }
        expect(loaded.sampleUv(0, 0.5).asArray()).toEqual([0, 0]);
    });

    test("a speed equivalent to the 8-bit level 128 is preserved in 16 bits", async () => {
        const flow = CreateFlowField(createNullScene().scene, () => [1 / 255, -1 / 255], { size: 1 });
        expect(await loadCenterVelocity(await ExportFlowFieldAsync(flow, { maxSpeed: 1 }))).toEqual(
            createCloseMatchers([1 / 255, -1 / 255], 3),
        );
    });

    test("the caller's options override the file's, and a maxSpeed that would clip is rejected", async () => {
        const loaded = await loadField(await ExportFlowFieldAsync(createExportField()), { maxSpeed: 1, bounds: null });
        expect([loaded.sampleUv(1, 1).x, loaded.bounds]).toEqual([1, null]);
        await expect(ExportFlowFieldAsync(createExportField(), { maxSpeed: 1 })).rejects.toThrow(/maxSpeed must be at least the field's/);
    });

    test("a texel that is not finite is named in the error", async () => {
        const flow = createExportField();
        flow.setTexel(2, 3, FlowChannel.y, Infinity);
        await expect(ExportFlowFieldAsync(flow)).rejects.toThrow(/flow.getTexel\(2, 3, 1\) must be a finite number/);
    });
});

describe("CreateFlowField", () => {
    test("accepts a Vector2, and names an invalid result", () => {
        const { scene } = createNullScene();
        const flow = CreateFlowField(scene, (u, v) => new Vector2(u, -v), { size: 2 });
        expect(flow.data).toEqual(CreateFlowField(scene, (u, v) => [u, -v], { size: 2 }).data);
        expect(() => CreateFlowField(scene, () => new Vector2(0, NaN), { size: 1 })).toThrow(/velocity\(0.5, 0.5\).y must be .* is NaN/);
        for (const result of [new Vector3(1, 0, 1), undefined, 3]) {
            expect(() => CreateFlowField(scene, () => result, { size: 1 })).toThrow(/velocity\(0.5, 0.5\) must be a Vector2/);
        }
    });
});

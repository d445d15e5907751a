import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
    getExpectedVelocity,
    encodeExr,
    createSolidImage,
    createIccProfile,
    encodeKtx2,
    encodePng,
    encodeTga,
    createTestImage,
    readImageFixture,
} from "../support/imageFiles.js";
import { BACKENDS, usePage } from "../support/page.js";

const runInPage = usePage();
const toDataUrl = (bytes) => `data:;base64,${bytes.toString("base64")}`;

/** Returns the velocity components of every texel, in a flow field's row order. */
function getExpectedVelocities({ width, height, getPixel }) {
    return Array.from({ length: width * height }, (_, i) =>
        getExpectedVelocity(getPixel(i % width, height - 1 - Math.floor(i / width))),
    ).flat();
}
const getMaxError = (values, expected) => Math.max(...expected.map((value, i) => Math.abs(value - values[i])));

/** Adds `readVelocities(flow)` to the page, which returns every texel's velocity from the CPU and from the GPU. */
beforeAll(() =>
    runInPage(() => {
        window.readVelocities = async (flow) => {
            const { width, height } = flow;
            const getTexelCenter = (i) => [((i % width) + 0.5) / width, (Math.floor(i / width) + 0.5) / height];
            const cpu = Array.from({ length: width * height }, (_, i) => flow.sampleUv(...getTexelCenter(i)).asArray()).flat();
            return { cpu, gpu: [...(await flow.texture.readPixels())].filter((_, i) => i % 4 < 2) };
        };
    }),
);

/** Encodes `[r, g, b, a]` as a 1 × 1 lossless WebP. Each channel's prefix code has one symbol, so the pixel needs no bits. */
function encodeLosslessWebp([r, g, b, a]) {
    const toBitString = (value, count) => [...value.toString(2).padStart(count, "0")].reverse().join("");
    const stream =
        toBitString(0x2f, 8) +
        toBitString(0, 28) +
        "1000" +
        "000" +
        [g, r, b, a, 0].map((symbol) => `101${toBitString(symbol, 8)}`).join("");
    const data = Buffer.from(
        stream
            .padEnd(112, "0")
            .match(/.{8}/g)
            .map((byte) => parseInt([...byte].reverse().join(""), 2)),
    );
    return Buffer.concat([Buffer.from("RIFF\x1a\0\0\0WEBPVP8L\x0e\0\0\0", "latin1"), data]);
}

describe.each(BACKENDS)("flow maps on %s", (backend) => {
    const loadFiles = (files) =>
        runInPage(
            async ({ backend, urls }) => {
                const { scene } = await testHarness.createTestScene({ backend });
                const results = [];
                for (const url of urls) results.push(await window.readVelocities(await BABYLONDISTORTION.LoadFlowFieldAsync(url, scene)));
                return results;
            },
            { backend, urls: files.map(toDataUrl) },
        );

    test("gamma, an ICC profile and zero alpha do not affect velocities, in any format, on the CPU or the GPU", async () => {
        const image = createTestImage(3, 5);
        const browserDecoded = { palette: true, depth: 4, interlaced: true };
        const pngOptions = [
            {},
            { gamma: 1 },
            { icc: true },
            { depth: 16 },
            browserDecoded,
            { ...browserDecoded, gamma: 1 },
            { ...browserDecoded, icc: true },
        ];
        const files = [
            ...pngOptions.map((options) => encodePng(image, options)),
            encodeTga(image),
            encodeExr(image, { compression: "zip" }),
            encodeKtx2(image),
        ];
        for (const { cpu, gpu } of await loadFiles(files)) {
            expect(getMaxError(cpu, getExpectedVelocities(image))).toBeLessThan(0.001);
            expect(getMaxError(gpu, cpu)).toBeLessThan(1e-9);
        }
        const [webp] = await loadFiles([encodeLosslessWebp([200, 30, 7, 0])]);
        expect(getMaxError(webp.gpu, getExpectedVelocity([200, 30]))).toBeLessThan(0.001);
    });

    test("BMP, AVIF, TIFF, DDS and mixed-type EXR files give the vectors of a PNG, on the CPU and the GPU", async () => {
        const names = ["rgb.bmp", "rgba.bmp", "lossless.avif", "lzw.tif", "bgra.dds", "mixed-piz.exr", "bc5.dds", "bc5.png"];
        const results = await loadFiles(names.map(readImageFixture));
        const [bc5, bc5Reference] = results.splice(-2);
        // Decoders may round one level apart, and the step from 128 (zero velocity) to 129 is 1.5 levels.
        expect(getMaxError(bc5.gpu, bc5Reference.cpu)).toBeLessThan(1.6 / 127.5);
        for (const { cpu, gpu } of results) {
            expect(getMaxError(cpu, getExpectedVelocities(createTestImage(37, 45)))).toBeLessThan(0.002);
            expect(getMaxError(gpu, cpu)).toBeLessThan(1e-9);
        }
    });

    test.each(["rgb.bmp", "lossless.avif"])("a truncated %s is rejected", async (name) => {
        await expect(loadFiles([readImageFixture(name).subarray(0, -200)])).rejects.toThrow(/(BMP|AVIF) data is truncated/);
    });

    test("a texture's URL passes through Tools.PreprocessUrl, and a file: URL finds a dropped file", async () => {
        const velocities = await runInPage(
            async ({ backend, bytes }) => {
                const { scene } = await testHarness.createTestScene({ backend });
                const { Tools, Texture, FilesInputStore } = BABYLON;
                const file = new File([Uint8Array.from(bytes)], "dropped.png");
                const objectUrl = URL.createObjectURL(file);
                const { PreprocessUrl } = Tools;
                Tools.PreprocessUrl = (url) => (url === "alias.png" ? objectUrl : url);
                FilesInputStore.FilesToLoad["dropped.png"] = file;
                try {
                    const sources = ["alias.png", new Texture("alias.png", scene), "file:dropped.png"];
                    const fields = await Promise.all(sources.map((source) => BABYLONDISTORTION.LoadFlowFieldAsync(source, scene)));
                    await scene.whenReadyAsync();
                    return fields.map((flow) => flow.sampleUv(0.5, 0.5).asArray());
                } finally {
                    Tools.PreprocessUrl = PreprocessUrl;
                    delete FilesInputStore.FilesToLoad["dropped.png"];
                }
            },
            { backend, bytes: [...encodePng(createSolidImage([255, 0, 0, 255]))] },
        );
        expect(velocities).toEqual(Array(3).fill([1, 1]));
    });

    test("a texture's file is found whether or not Babylon applied Tools.BaseUrl to it", async () => {
        const widths = await runInPage(
            async (backend) => {
                const { scene } = await testHarness.createTestScene({ backend });
                // An image element loads it on WebGL2, without the base.
                const url = backend === "webgl2" ? "spec/fixtures/flowMaps/export-1.png" : "flowMaps/export-1.png";
                BABYLON.Tools.BaseUrl = "/spec/fixtures/";
                try {
                    const texture = new BABYLON.Texture(url, scene);
                    await scene.whenReadyAsync();
                    return [texture.getSize().width, (await BABYLONDISTORTION.LoadFlowFieldAsync(texture, scene)).width];
                } finally {
                    BABYLON.Tools.BaseUrl = "";
                }
            },
            backend,
            { allowLogs: [/status of 404/] },
        );
        expect(widths).toEqual([9, 9]);
    });

    test("an exported bake is restored with its shores and openings", async () => {
        const layers = await runInPage(
            async ({ backend, url }) => {
                const { scene } = await testHarness.createTestScene({ backend });
                const { LoadFlowFieldAsync, ExportFlowFieldAsync } = BABYLONDISTORTION;
                const flow = await LoadFlowFieldAsync(url, scene);
                const reloaded = await LoadFlowFieldAsync(await ExportFlowFieldAsync(flow), scene);
                return [flow, reloaded].map(({ shore, openings }) => ({ shore: [...shore], openings: [...openings] }));
            },
            { backend, url: toDataUrl(readImageFixture("export-2.png")) },
        );
        expect(new Set(layers[0].openings)).toEqual(new Set([-1, 0, 1]));
        expect(layers[1]).toEqual(layers[0]);
    });

    test("without flipV, a field lies as its source texture does", async () => {
        const results = await runInPage(
            async ({ backend, url }) => {
                const { scene } = await testHarness.createTestScene({ backend });
                const { Texture, DynamicTexture } = BABYLON;
                const bitmap = await createImageBitmap(await (await fetch(url)).blob());
                const createDynamicTexture = (invertY) => {
                    const texture = new DynamicTexture("drawn", { width: 1, height: 2 }, scene, false);
                    texture.getContext().drawImage(bitmap, 0, 0);
                    texture.update(invertY);
                    return texture;
                };
                const describeField = async (texture, options) => {
                    const flow = await BABYLONDISTORTION.LoadFlowFieldAsync(texture, scene, options);
                    await scene.whenReadyAsync();
                    const isTextureTopAtVZero = (await texture.readPixels())[0] === 255;
                    return [isTextureTopAtVZero, flow.sampleUv(0, 0).asArray(), flow.sampleUv(0, 1).asArray(), flow.flipsVOnGltfMeshes];
                };
                const texture = new Texture(url, scene, { invertY: false });
                return {
                    inverted: [await describeField(new Texture(url, scene)), await describeField(createDynamicTexture(true))],
                    notInverted: [await describeField(texture), await describeField(createDynamicTexture(false))],
                    overridden: [
                        await describeField(texture, { flipV: false }),
                        await describeField(texture, { bounds: { minX: 0, minZ: 0, maxX: 1, maxZ: 1 } }),
                    ],
                };
            },
            {
                backend,
                url: toDataUrl(encodePng({ width: 1, height: 2, getPixel: (x, y) => (y ? [128, 128, 0, 255] : [255, 255, 0, 255]) })),
            },
        );
        // The top pixel flows right and down the image.
        expect(results.inverted).toEqual(Array(2).fill([false, [0, 0], [1, -1], false]));
        expect(results.notInverted).toEqual(Array(2).fill([true, [1, 1], [0, 0], false]));
        expect(results.overridden).toEqual(Array(2).fill([true, [0, 0], [1, -1], false]));
    });

    test("solid maps of 127 and of 128 have exactly zero velocity on the CPU and the GPU", async () => {
        const files = [127, 128].flatMap((gray) => [
            encodePng(createSolidImage([gray, gray, gray, 255])),
            encodeLosslessWebp([gray, gray, gray, 40]),
        ]);
        for (const { cpu, gpu } of await loadFiles(files)) expect(new Set([...cpu, ...gpu])).toEqual(new Set([0]));
    });

    test("JPEG and WebP load in the correct orientation, ignore an ICC profile, and are rejected if truncated or too large", async () => {
        const { velocities, errors } = await runInPage(
            async ({ backend, profile }) => {
                const { scene } = await testHarness.createTestScene({ backend });
                const loadBytes = (bytes) => BABYLONDISTORTION.LoadFlowFieldAsync(new File([Uint8Array.from(bytes)], "map"), scene);
                const encodeImage = async (type, width) => {
                    const context = new OffscreenCanvas(width, 64).getContext("2d");
                    for (const [color, top] of [
                        ["rgb(230 128 0)", 0],
                        ["rgb(128 64 0)", 32],
                    ]) {
                        context.fillStyle = color;
                        context.fillRect(0, top, width, 32);
                    }
                    return new Uint8Array(await (await context.canvas.convertToBlob({ type, quality: 0.95 })).arrayBuffer());
                };
                const [jpeg, webp] = [await encodeImage("image/jpeg", 64), await encodeImage("image/webp", 64)];
                const marker = [
                    0xff,
                    0xe2,
                    (profile.length + 16) >> 8,
                    (profile.length + 16) & 255,
                    ...new TextEncoder().encode("ICC_PROFILE\0\x01\x01"),
                ];
                // Change the marker of the encoder's ICC segment, so that the test profile replaces it.
                const withoutProfile = jpeg.map((byte, index) => (byte === 0xe2 && jpeg[index - 1] === 0xff && index < 40 ? 0xe3 : byte));
                const velocities = [];
                for (const file of [jpeg, webp, [0xff, 0xd8, ...marker, ...profile, ...withoutProfile.subarray(2)]]) {
                    const flow = await loadBytes(file);
                    velocities.push([...flow.sampleUv(0.5, 0.9).asArray(), ...flow.sampleUv(0.5, 0.1).asArray()]);
                }
                const invalidFiles = [
                    jpeg.slice(0, -30),
                    webp.slice(0, -30),
                    await encodeImage("image/jpeg", 8193),
                    await encodeImage("image/webp", 8193),
                ];
                return { velocities, errors: await Promise.all(invalidFiles.map((file) => loadBytes(file).then(() => "loaded", String))) };
            },
            { backend, profile: [...createIccProfile()] },
        );
        for (const velocity of velocities) expect(getMaxError(velocity, [0.804, 0, 0, 0.498])).toBeLessThan(0.025);
        const expectedMessages = [/"map": the JPEG data is truncated/, /"map": the WebP data is truncated/, /8193 x 64/, /8193 x 64/];
        expect(errors).toEqual(expectedMessages.map((message) => expect.stringMatching(message)));
    });

    test("a Babylon texture loads in the orientation of its file, or of its raw pixel data", async () => {
        const image = createTestImage(3, 5);
        const opaque = { ...image, getPixel: (x, y) => [...image.getPixel(x, y).slice(0, 3), 255] };
        const pixels = [4, 3, 2, 1, 0].flatMap((y) => [0, 1, 2].flatMap((x) => opaque.getPixel(x, y)));
        const results = await runInPage(
            async ({ backend, url, pixels }) => {
                const { scene } = await testHarness.createTestScene({ backend });
                const { Texture, RawTexture, DynamicTexture, Constants } = BABYLON;
                const bytes = new Uint8Array(await (await fetch(url)).arrayBuffer());
                const dynamicTexture = new DynamicTexture("drawn", { width: 3, height: 5 }, scene, false);
                dynamicTexture.getContext().drawImage(await createImageBitmap(new Blob([bytes])), 0, 0);
                dynamicTexture.update();
                const floats = Float32Array.from(pixels, (level) => level / 255);
                const textures = [
                    new Texture(url, scene),
                    new Texture(url, scene, { useSRGBBuffer: true }),
                    Texture.LoadFromDataString("embedded", bytes, scene),
                    RawTexture.CreateRGBATexture(Uint8Array.from(pixels), 3, 5, scene, false),
                    RawTexture.CreateRGBATexture(floats, 3, 5, scene, false, false, Texture.NEAREST_NEAREST, Constants.TEXTURETYPE_FLOAT),
                    dynamicTexture,
                ];
                const results = [];
                for (const texture of textures)
                    results.push(await window.readVelocities(await BABYLONDISTORTION.LoadFlowFieldAsync(texture, scene)));
                await scene.whenReadyAsync();
                return results;
            },
            { backend, url: `data:image/png;base64,${encodePng(opaque).toString("base64")}`, pixels },
        );
        expect(results.map(({ cpu }) => getMaxError(cpu, getExpectedVelocities(image)) < 0.001)).toEqual(Array(6).fill(true));
    });

    test("a texture whose object URL was revoked is read back", async () => {
        const image = createTestImage(3, 5);
        const { cpu } = await runInPage(
            async ({ backend, bytes }) => {
                const { scene } = await testHarness.createTestScene({ backend });
                const url = URL.createObjectURL(new Blob([Uint8Array.from(bytes)]));
                const texture = new BABYLON.Texture(url, scene, { invertY: false });
                await scene.whenReadyAsync();
                URL.revokeObjectURL(url);
                return window.readVelocities(await BABYLONDISTORTION.LoadFlowFieldAsync(texture, scene, { flipV: false }));
            },
            { backend, bytes: [...encodePng(image, { channels: 3 })] },
            { expectLogs: [/ERR_FILE_NOT_FOUND/] },
        );
        expect(getMaxError(cpu, getExpectedVelocities(image))).toBeLessThan(0.001);
    });

    test("flow arrows are rendered over their surface, and leak no resource", async () => {
        const result = await runInPage(async (backend) => {
            const testScene = await testHarness.createTestScene({ backend, width: 400, height: 400 });
            const { scene } = testScene;
            testHarness.setTopDownCamera(testScene, { pixelsPerUnit: 50 });
            const surface = BABYLON.MeshBuilder.CreateGround("surface", { width: 8, height: 8 }, scene);
            surface.material = testHarness.createUnlitMaterial(scene, [0, 0, 0]);
            const flow = BABYLONDISTORTION.CreateFlowField(scene, (u, v) => (u < 0.5 ? [0, 0] : [0.5 - v, u - 0.5]), { surface });
            const countResources = () => [scene.meshes.length, scene.materials.length, scene.geometries.length];
            const before = countResources();
            const arrows = BABYLONDISTORTION.CreateFlowArrows(flow, { count: 144 });
            const image = await testScene.captureWhenReady();
            await testHarness.saveImage(`arrows-${backend}`, image);
            arrows.dispose();
            const countArrowPixels = (isLeftHalf) => testHarness.countPixels(image, ([r, , b], x) => r > b && x < 200 === isLeftHalf);
            return { zeroVelocityCount: countArrowPixels(true), flowingCount: countArrowPixels(false), before, after: countResources() };
        }, backend);
        expect(result.zeroVelocityCount).toBe(0);
        expect(result.flowingCount).toBeGreaterThan(1000);
        expect(result.after).toEqual(result.before);
    });
});

const samplesDirectory = process.env.FLOWMAP_SAMPLES;
if (!samplesDirectory) process.stderr.write("Skipping the public flow maps: set FLOWMAP_SAMPLES to their directory.\n");

(samplesDirectory ? describe : describe.skip).each(BACKENDS)("public flow maps on %s", (backend) => {
    /** Returns the mean velocity in each grid cell, top row first, the fraction of zero-velocity texels and the largest component. */
    const measureSample = (file, gridSize, options) =>
        runInPage(
            async ({ backend, url, gridSize, options }) => {
                const { scene } = await testHarness.createTestScene({ backend });
                const flow = await BABYLONDISTORTION.LoadFlowFieldAsync(url, scene, options);
                const means = Array.from({ length: gridSize * gridSize }, () => [0, 0]);
                const texelCount = flow.width * flow.height;
                let [zeroCount, peak] = [0, 0];
                for (let i = 0; i < texelCount; i++) {
                    const [x, y] = [i % flow.width, Math.floor(i / flow.width)];
                    const mean =
                        means[
                            (gridSize - 1 - Math.floor((y * gridSize) / flow.height)) * gridSize + Math.floor((x * gridSize) / flow.width)
                        ];
                    const [right, up] = [flow.getTexel(x, y, 0), flow.getTexel(x, y, 1)];
                    mean[0] += (right * gridSize * gridSize) / texelCount;
                    mean[1] += (up * gridSize * gridSize) / texelCount;
                    if (!right && !up) zeroCount++;
                    peak = Math.max(peak, Math.abs(right), Math.abs(up));
                }
                return {
                    means,
                    zeroFraction: zeroCount / texelCount,
                    peak,
                    hasOtherChannels: flow.data.some((bits, index) => index % 4 > 1 && bits),
                };
            },
            { backend, url: toDataUrl(readFileSync(join(samplesDirectory, file))), gridSize, options },
        );
    const getCosineSimilarity = ([x, y], [toX, toY]) => (x * toX + y * toY) / Math.hypot(x, y) / Math.hypot(toX, toY);
    const expectDirections = (means, directions, minCosine) =>
        directions.forEach(
            (direction, cell) => direction && expect(getCosineSimilarity(means[cell], direction)).toBeGreaterThan(minCosine),
        );

    test("three.js's JPEG is a counter-clockwise loop", async () => {
        const { means } = await measureSample("threejs/Water_1_M_Flow.jpg", 2);
        expectDirections(
            means,
            [
                [0, -1],
                [-1, 0],
                [1, 0],
                [0, 1],
            ],
            0.6,
        );
    });

    test("Godot's map has zero velocity on its banks, and keeps its low velocities", async () => {
        const { zeroFraction, peak } = await measureSample("godot/flowmap.png", 1);
        expect(zeroFraction).toBeGreaterThan(0.3);
        expect(zeroFraction).toBeLessThan(0.9);
        expect(peak).toBeCloseTo(29.5 / 127.5, 3);
    });

    test("Houdini's key map flows away from its center, and its vortex rotates clockwise", async () => {
        const key = await measureSample("houdini/Scheme_FM.tga", 3);
        expectDirections(
            key.means,
            key.means.map((_, cell) => cell !== 4 && [(cell % 3) - 1, 1 - Math.floor(cell / 3)]),
            0.95,
        );
        expect(Math.hypot(...key.means[4])).toBeLessThan(0.02);
        const vortex = await measureSample("houdini/Vortex_CW_FM.tga", 2, { neutral: 102 });
        expectDirections(
            vortex.means,
            [
                [1, 1],
                [1, -1],
                [-1, 1],
                [-1, -1],
            ],
            0.6,
        );
    });

    test("Waterways' mix of 127 and 128 has zero velocity, and its blue channel is ignored", async () => {
        const { decode } = await import("fast-png");
        const { data } = decode(readFileSync(join(samplesDirectory, "waterways/flow_test.png")));
        const neutralCount = data.filter(
            (red, index) => index % 4 === 0 && [red, data[index + 1]].every((level) => level === 127 || level === 128),
        ).length;
        expect(neutralCount).toBeGreaterThan(0);
        expect(await measureSample("waterways/flow_test.png", 1)).toMatchObject({
            zeroFraction: (4 * neutralCount) / data.length,
            hasOtherChannels: false,
        });
    });
});

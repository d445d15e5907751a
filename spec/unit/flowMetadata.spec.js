// What an exported PNG carries besides its pixels.
import { deflateSync } from "node:zlib";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import * as fc from "fast-check";
import { decodeShore, encodeShore } from "../../lib/flow/io/metadata/shoreCodec.js";
import {
    BakeFlowFieldAsync,
    CreateFlowField,
    CreateRiver,
    ExportFlowFieldAsync,
    FlowDrifters,
    LoadFlowFieldAsync,
} from "../../lib/index.js";
import { createSolidImage, encodePng, readImageFixture, readPngChunks, writePngChunks } from "../support/imageFiles.js";
import { createBoulders } from "../support/rivers.js";
import { checkProperty, createNullScene } from "../support/unit.js";

const KEYWORD = Buffer.from("babylon-distortion\0");
const ROCKS = [
    [1, -6, 1],
    [3, 2, 1],
];

const loadField = (source, options) => LoadFlowFieldAsync(source, createNullScene().scene, options);
const exportBytes = async (flow, options) => (await ExportFlowFieldAsync(flow, options)).bytes();
const readText = (file) =>
    readPngChunks(file)
        .find(({ type }) => type === "tEXt")
        .data.subarray(KEYWORD.length);

/** Replaces any text chunk of `file` with one that follows the header, where image tools move it. */
function replaceTextChunk(file, type, ...parts) {
    const [header, ...chunks] = readPngChunks(file).filter((chunk) => chunk.type !== "tEXt");
    const comment = { type: "tEXt", data: Buffer.from("Software\0an image tool") };
    return writePngChunks([
        header,
        comment,
        { type, data: Buffer.concat([KEYWORD, ...parts.map((part) => Buffer.from(part))]) },
        ...chunks,
    ]);
}

/** Creates a bend that descends from y = 4 to y = 0. */
function createSlopingRiver(scene, name = "rivière") {
    return CreateRiver(name, { path: [new Vector3(0, 4, -12), new Vector3(3, 2, 0), new Vector3(0, 0, 12)], width: 6 }, scene);
}

function bakeRiver(size = 64) {
    const { scene } = createNullScene();
    const obstacles = createBoulders(scene, ROCKS);
    for (const rock of obstacles) rock.position.y = 2 - rock.position.z / 6;
    return BakeFlowFieldAsync(createSlopingRiver(scene), { obstacles, speed: 3, size });
}

/** Returns the positions of 40 drifters after 4 s, and the number of exits in 30 s. */
function simulateDrifters(flow) {
    const drifters = new FlowDrifters(flow);
    const nodes = Array.from({ length: 40 }, (_, i) => {
        const node = new TransformNode("drifter", flow.scene);
        node.position.set(-1 + 0.1 * i, 4, -10);
        drifters.addMesh(node);
        return node;
    });
    let exitCount = 0;
    let positions;
    drifters.onOutletObservable.add(() => exitCount++);
    for (let step = 1; step <= 300; step++) {
        drifters.advance(0.1);
        if (step === 40) positions = nodes.map((node) => node.position.clone());
    }
    return { positions, exitCount };
}

describe("an exported bake", () => {
    test("has the bake's layers and surface in another scene, and moves drifters as the bake does", async () => {
        const baked = await bakeRiver();
        const { scene } = createNullScene();
        createSlopingRiver(scene).position.y = 1;
        const river = createSlopingRiver(scene, "renamed");
        const loaded = await LoadFlowFieldAsync(await exportBytes(baked), scene);
        expect([loaded.bounds, loaded.shore, loaded.openings]).toEqual([baked.bounds, baked.shore, baked.openings]);
        expect(loaded.surface?.name).toBe(river.name);

        const [expected, actual] = [baked, loaded].map(simulateDrifters);
        expect(expected.exitCount).toBeGreaterThan(80);
        expect(Math.abs(actual.exitCount - expected.exitCount)).toBeLessThanOrEqual(2);
        expect(Math.max(...actual.positions.map((position, i) => Vector3.Distance(position, expected.positions[i])))).toBeLessThan(0.05);
    });

    test("has no surface if the scene lacks the mesh, or if the caller gives null", async () => {
        const baked = await bakeRiver();
        const file = await exportBytes(baked);
        expect((await loadField(file)).surface).toBeNull();
        expect((await LoadFlowFieldAsync(file, baked.scene, { surface: null })).surface).toBeNull();
    });

    test("keeps its layers aligned under flipV, and scales its shore distances with the bounds", async () => {
        const baked = await bakeRiver();
        const { width, height, bounds } = baked;
        const file = await exportBytes(baked);
        const flipped = await loadField(file, { flipV: true });
        const flipRows = (layer) => layer.map((_, i) => layer[(height - 1 - Math.floor(i / width)) * width + (i % width)]);
        expect([flipped.shore, flipped.openings]).toEqual([flipRows(baked.shore), flipRows(baked.openings)]);
        const doubledBounds = Object.fromEntries(Object.entries(bounds).map(([key, value]) => [key, 2 * value]));
        expect((await loadField(file, { bounds: doubledBounds })).shore).toEqual(baked.shore.map((distance) => 2 * distance));
        expect(await loadField(file, { bounds: null })).toMatchObject({ shore: null, openings: null });
    });

    test.each([0.5, 2])("keeps its layers when a tool resizes it by %d", async (factor) => {
        const baked = await bakeRiver();
        const [width, height] = [baked.width, baked.height].map((size) => Math.round(factor * size));
        const pixels = encodePng(createSolidImage([128, 128, 0, 255], width, height));
        const loaded = await loadField(replaceTextChunk(pixels, "tEXt", readText(await exportBytes(baked))));
        const getNearestIndex = (i) =>
            Math.floor(((Math.floor(i / width) + 0.5) * baked.height) / height) * baked.width +
            Math.floor((((i % width) + 0.5) * baked.width) / width);
        const texelSize = (baked.bounds.maxX - baked.bounds.minX) / baked.width;
        expect(loaded.shore).toHaveLength(width * height);
        // The baked distance changes sign across an opening, so only the texels near a bank or a rock are compared.
        const errors = [...loaded.shore].flatMap((distance, i) => {
            const expected = baked.shore[getNearestIndex(i)];
            return Math.abs(expected) < texelSize ? Math.abs(distance - expected) : [];
        });
        expect(errors.length).toBeGreaterThan(20);
        expect(Math.max(...errors)).toBeLessThan(1.5 * texelSize);
        expect(new Set(loaded.openings)).toEqual(new Set([-1, 0, 1]));
        expect(loaded.openings.filter((value, i) => ![0, value].includes(baked.openings[getNearestIndex(i)]))).toHaveLength(0);
    });

    test("has metadata of less than a byte per texel", async () => {
        const baked = await bakeRiver(256);
        expect(readText(await exportBytes(baked)).length / (baked.width * baked.height)).toBeLessThan(1);
    });

    test.each([
        ["tEXt", (text) => [text]],
        ["zTXt", (text) => ["\0", deflateSync(text)]],
        ["iTXt", (text) => ["\0\0\0\0", text]],
        ["iTXt", (text) => ["\x01\0en\0Schlüssel\0", deflateSync(text)]],
    ])("loads the same after a tool moves its text chunk and rewrites it as %s", async (type, encodeText) => {
        const file = readImageFixture("export-2.png");
        const expected = await loadField(file);
        const { data, bounds, shore, openings } = await loadField(replaceTextChunk(file, type, ...encodeText(readText(file))));
        expect([data, bounds, shore, openings]).toEqual([expected.data, expected.bounds, expected.shore, expected.openings]);
    });
});

test("the shore transform is lossless for any floats", () => {
    checkProperty(fc.float32Array({ noNaN: true }), fc.double({ min: 1e-6, max: 1e6, noNaN: true }), (shore, texelSize) => {
        expect(decodeShore(encodeShore(shore, texelSize), texelSize)).toEqual(shore);
    });
});

describe("metadata versions", () => {
    test("version 1 opens with its convention, speed, foam, phase and bounds", async () => {
        const flow = await loadField(readImageFixture("export-1.png"));
        expect(flow).toMatchObject({ width: 9, height: 14, shore: null, openings: null, flipsVOnGltfMeshes: false });
        expect(flow.bounds).toEqual({ minX: -1, minZ: 2, maxX: 3, maxZ: 9 });
        for (let i = 0; i < 9 * 14; i++) {
            const [x, y] = [i % 9, Math.floor(i / 9)];
            const [u, v] = [(x + 0.5) / 9, (y + 0.5) / 14];
            const expected = [6 * v - 3, u * v, u, x === 3 && y === 4 ? 0.25 : 0];
            expect([0, 1, 2, 3].map((channel) => flow.getTexel(x, y, channel))).toEqual(expected.map((value) => expect.closeTo(value, 2)));
        }
    });

    test("version 2 opens with its layers and surface", async () => {
        // A bake of a straight channel, 4 wide from z = -6 to 6, at a speed of 2.
        const { scene } = createNullScene();
        const surface = CreateGround("channel", { width: 4, height: 12 }, scene);
        const flow = await LoadFlowFieldAsync(readImageFixture("export-2.png"), scene);
        const { width, height, shore, openings } = flow;
        const getColumn = (layer) => layer.filter((_, i) => i % width === width >> 1);
        expect(flow.surface?.name).toBe(surface.name);
        expect(flow.velocityAt(Vector3.Zero()).z).toBeGreaterThan(1.8);
        expect(Math.abs(getColumn(shore)[height >> 1] - 2)).toBeLessThan(0.3);
        expect(shore[(height >> 1) * width]).toBeLessThan(0);
        expect([...new Set(getColumn(openings).filter(Boolean))]).toEqual([1, -1]);
    });

    test.each([
        [{ version: 3 }, /version 3, but this release reads versions up to 2/],
        [{ maxSpeed: -1 }, /embedded metadata is invalid: maxSpeed must be .* is -1/],
        [{ bounds: { minX: "a" } }, /embedded metadata is invalid: bounds.minX must be/],
        [{ bake: { width: 2, height: 2, texelWidth: 1, texelHeight: 1, shore: "AAAA" } }, /metadata is invalid: bake.shore is corrupt/],
    ])("%j is attributed to the file", async (override, message) => {
        const file = readImageFixture("export-2.png");
        const text = JSON.stringify({ ...JSON.parse(readText(file)), ...override });
        await expect(loadField(replaceTextChunk(file, "tEXt", text))).rejects.toThrow(message);
    });
});

test("flipsVOnGltfMeshes is exported", async () => {
    const flow = CreateFlowField(createNullScene().scene, () => [1, 0], { size: 1 });
    for (const flipsVOnGltfMeshes of [false, true]) {
        const file = await exportBytes(Object.assign(flow, { flipsVOnGltfMeshes }));
        expect((await loadField(file)).flipsVOnGltfMeshes).toBe(flipsVOnGltfMeshes);
        expect((await loadField(file, { flipV: false })).flipsVOnGltfMeshes).toBe(false);
    }
});

test("a role that the caller gives to alpha is taken from the file's blue", async () => {
    const flow = await loadField(readImageFixture("export-1.png"), { alpha: "foam" });
    expect(flow.getTexel(0, 0, 2)).toBeCloseTo(0.5);
});

import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import * as fc from "fast-check";
import { CreateFlowField } from "../../lib/flow/createFlowField.js";
import { FlowField } from "../../lib/flow/flowField.js";
import { parseFlowField, serializeFlowField } from "../../lib/flow/savedField.js";
import { checkProperty, createNullScene } from "../support/unit.js";

const serializeThroughJson = (field) => JSON.parse(JSON.stringify(serializeFlowField(field)));
const createVortexField = (scene, options) => CreateFlowField(scene, (u, v) => [v, -u, u * v], { size: 8, ...options });

test("any field round-trips bit for bit, with a baked field's shore and openings", () => {
    const [sourceScene, targetScene] = [createNullScene().scene, createNullScene().scene];
    const sideLength = fc.integer({ min: 1, max: 9 });
    checkProperty(sideLength, sideLength, fc.uint16Array({ minLength: 324, maxLength: 324 }), (width, height, bits) => {
        const field = new FlowField(sourceScene, width, height, { bounds: { minX: -0.1, minZ: 1, maxX: width, maxZ: 1e7 } });
        field.data.set(bits.subarray(0, field.data.length));
        field.shore = Float32Array.from(bits.subarray(0, width * height), (value) => value / 7 - 99);
        field.openings = Int8Array.from(bits.subarray(0, width * height), (value) => (value % 3) - 1);
        const loaded = parseFlowField(serializeThroughJson(field), targetScene);
        for (const key of ["width", "height", "bounds", "data", "shore", "openings"]) expect(loaded[key]).toEqual(field[key]);
    });
});

test("copies of one field parse to one object, but equal fields and later loads parse to distinct objects", async () => {
    const [sourceScene, targetScene] = [createNullScene().scene, createNullScene().scene];
    const field = createVortexField(sourceScene);
    const first = parseFlowField(serializeThroughJson(field), targetScene);
    expect(parseFlowField(serializeThroughJson(field), targetScene)).toBe(first);
    expect(parseFlowField(serializeThroughJson(createVortexField(sourceScene)), targetScene)).not.toBe(first);
    expect(parseFlowField(serializeFlowField(field), sourceScene)).toBe(field);
    await null;
    expect(parseFlowField(serializeThroughJson(field), targetScene)).not.toBe(first);
});

test("a field that is edited after one save is encoded again", () => {
    const field = createVortexField(createNullScene().scene);
    serializeThroughJson(field);
    field.setTexel(1, 2, 0, 7);
    expect(parseFlowField(serializeThroughJson(field), createNullScene().scene).getTexel(1, 2, 0)).toBe(7);
});

test("the surface may be loaded after the field", async () => {
    const [sourceScene, targetScene] = [createNullScene().scene, createNullScene().scene];
    const loaded = parseFlowField(
        serializeThroughJson(createVortexField(sourceScene, { surface: CreateGround("river", {}, sourceScene) })),
        targetScene,
    );
    const river = CreateGround("river", {}, targetScene);
    await null;
    expect(loaded.surface).toBe(river);
});

test.each([
    ["a newer version", (saved) => (saved.version = 3), /format 3.*Update/],
    ["no version", (saved) => delete saved.version, /version must be/],
    ["an excessive width", (saved) => (saved.width = 1e6), /flow.width/],
    ["a size that its data cannot fill", (saved) => (saved.width = saved.height = 8192), /data is corrupt/],
    ["a smaller size", (saved) => (saved.width = 4), /data is corrupt/],
    ["truncated data", ({ data: { chunks } }) => (chunks[0] = chunks[0].slice(0, 40)), /data is corrupt/],
    [
        "a changed base64 character",
        ({ data: { chunks } }) => (chunks[0] = `${chunks[0].slice(0, 150)}+${chunks[0].slice(151)}`),
        /data is corrupt/,
    ],
    ["no data", (saved) => delete saved.data, /data is corrupt/],
    ["a shore of the wrong type", (saved) => (saved.shore = "x"), /shore is corrupt/],
    ["invalid bounds", (saved) => (saved.bounds = { minX: 0 }), /bounds.minZ/],
])("a saved field with %s throws", (_name, corruptData, message) => {
    const saved = serializeThroughJson(createVortexField(createNullScene().scene));
    corruptData(saved);
    expect(() => parseFlowField(saved, createNullScene().scene)).toThrow(message);
});

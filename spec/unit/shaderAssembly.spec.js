import * as fc from "fast-check";
import { assembleShader, collectInputNames, splitInjectionPoints } from "../../lib/rendering/shaderChunk.js";
import { UniformStruct } from "../../lib/rendering/uniformStruct.js";
import { checkProperty } from "../support/unit.js";

describe("UniformStruct", () => {
    const field = fc.oneof(
        fc.record({ type: fc.constant("bool"), values: fc.tuple(fc.boolean()) }),
        ...["float", "vec2", "vec3"].map((type, index) =>
            fc.record({ type: fc.constant(type), values: fc.array(fc.nat(1000), { minLength: index + 1, maxLength: index + 1 }) }),
        ),
    );

    /** Returns the value that `bindToEffect` uploads, as a `vec4` or an array of four, each with its swizzles as properties. */
    function capturePackedValue(values) {
        const withSwizzles = (components) =>
            new Proxy(components, { get: (_, swizzle) => [...swizzle].map((letter) => components["xyzw".indexOf(letter)]) });
        let packedValue;
        values.bindToEffect({
            setFloat4: (_, ...components) => (packedValue = withSwizzles(components)),
            setMatrix: (_, { m }) => (packedValue = [0, 4, 8, 12].map((offset) => withSwizzles([...m].slice(offset, offset + 4)))),
        });
        return packedValue;
    }

    test.each(["glsl", "wgsl"])("the %s accessor reads back the value of every field", (language) => {
        checkProperty(fc.array(field, { minLength: 1, maxLength: 4 }), (fields) => {
            const struct = new UniformStruct("Example", Object.fromEntries(fields.map(({ type }, index) => [`field${index}`, type])));
            const values = struct.createValues();
            fields.forEach((field, index) => values.fields[`field${index}`].set(...field.values));
            // The accessor's return expression is valid JavaScript too.
            const [, expression] = struct.accessorChunk[language].match(/return (.*);/);
            const packedExample = capturePackedValue(values);
            const evaluateAccessor = new Function("Example", "packedExample", "uniforms", `return ${expression};`);
            const unpackedFields = evaluateAccessor((...members) => members, packedExample, { packedExample });
            expect(unpackedFields.map((member) => [member].flat())).toEqual(fields.map((field) => field.values));
        });
    });

    test("a matrix is marked as updated only if a field has changed", () => {
        const values = new UniformStruct("Example", { position: "vec3", size: "vec2" }).createValues();
        const updateFlags = [0.1, 0.1, 0.2].map((width) => {
            let updateFlag;
            values.fields.size.set(width, 1);
            values.bindToEffect({ setMatrix: (_, matrix) => (updateFlag = matrix.updateFlag) });
            return updateFlag;
        });
        expect(updateFlags[1]).toBe(updateFlags[0]);
        expect(updateFlags[2]).not.toBe(updateFlags[0]);
    });

    test("a struct that does not fit into a mat4 throws an error that names the field", () => {
        const types = { first: "vec3", second: "vec3", third: "vec3", fourth: "vec3", fifth: "vec2" };
        expect(() => new UniformStruct("Example", types)).toThrow(/field fifth of the uniform struct Example/);
    });
});

describe("assembleShader", () => {
    test("includes each chunk once, after its dependencies", () => {
        checkProperty(fc.array(fc.array(fc.nat(), { maxLength: 3 }), { maxLength: 10 }), (dependencyLists) => {
            const chunks = [{ dependencies: [], glsl: "chunk0" }];
            for (const indices of dependencyLists) {
                chunks.push({ dependencies: indices.map((index) => chunks[index % chunks.length]), glsl: `chunk${chunks.length}` });
            }
            const lines = assembleShader({ dependencies: chunks.toReversed() }, "glsl").split("\n");
            expect(lines.toSorted()).toEqual(chunks.map(({ glsl }) => glsl).sort());
            for (const { dependencies, glsl } of chunks) {
                for (const dependency of dependencies) expect(lines.indexOf(dependency.glsl)).toBeLessThan(lines.indexOf(glsl));
            }
        });
    });

    test("declares a chunk's inputs in each language, inside its condition", () => {
        const chunk = { condition: "defined(FOG)", constants: { SCALE: 2 }, uniforms: { tint: "vec3" }, textures: { noise: "3d" } };
        expect(assembleShader(chunk, "glsl").split("\n")).toEqual([
            "#if defined(FOG)",
            "const float SCALE = 2.0;",
            "uniform vec3 tint;",
            "uniform highp sampler3D noise;",
            "#endif",
        ]);
        expect(assembleShader(chunk, "wgsl").split("\n")).toEqual([
            "#if defined(FOG)",
            "const SCALE: f32 = 2.0;",
            "uniform tint: vec3f;",
            "var noise: texture_3d<f32>;",
            "var noiseSampler: sampler;",
            "#endif",
        ]);
        expect(collectInputNames([{ dependencies: [chunk] }, chunk])).toEqual({ attributes: [], uniforms: ["tint"], samplers: ["noise"] });
    });
});

test("splitInjectionPoints returns the code that follows each pragma", () => {
    const code = "#pragma inject FIRST\na;\n#ifdef B\nb;\n#endif\n#pragma inject SECOND\nc;";
    expect(splitInjectionPoints(code)).toEqual({ FIRST: "a;\n#ifdef B\nb;\n#endif", SECOND: "c;" });
});

// The one place that knows how uniforms are packed. Babylon has no struct uniforms, and each uniform costs a call in every draw, so a struct
// travels as one vec4 or mat4. Both sides use field names: `values.fields.nearDepth.set(1)` here, and `getCamera().nearDepth` in a shader.
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { UniformBuffer } from "@babylonjs/core/Materials/uniformBuffer.js";
import type { IVector3Like } from "@babylonjs/core/Maths/math.like.js";
import { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import { formatVariable, type LanguageName, type ShaderChunk } from "./shaderChunk.js";

const COMPONENT_COUNTS = { bool: 1, float: 1, vec2: 2, vec3: 3 } as const;
const COLUMN_SIZE = 4;
const COLUMN_COUNT = 4;

type FieldType = keyof typeof COMPONENT_COUNTS;
export type FieldTypes = Readonly<Record<string, FieldType>>;

interface FieldLayout {
    readonly name: string;
    readonly type: FieldType;
    /** The index of the field's first component in the packed value. */
    readonly offset: number;
}

abstract class Field {
    constructor(
        protected readonly components: Float32Array,
        protected readonly offset: number,
    ) {}
}

class BoolField extends Field {
    set(value: boolean): void {
        this.components[this.offset] = value ? 1 : 0;
    }
}

class FloatField extends Field {
    set(value: number): void {
        this.components[this.offset] = value;
    }
}

class Vec2Field extends Field {
    set(x: number, y: number): void {
        this.components[this.offset] = x;
        this.components[this.offset + 1] = y;
    }
}

export class Vec3Field extends Field {
    set(x: number, y: number, z: number): void {
        this.components[this.offset] = x;
        this.components[this.offset + 1] = y;
        this.components[this.offset + 2] = z;
    }

    copyFrom(vector: Readonly<IVector3Like>): void {
        this.set(vector.x, vector.y, vector.z);
    }
}

const FIELD_CLASSES = { bool: BoolField, float: FloatField, vec2: Vec2Field, vec3: Vec3Field };

type Fields<Types extends FieldTypes> = { readonly [Name in keyof Types]: InstanceType<(typeof FIELD_CLASSES)[Types[Name]]> };

/** Puts each field into the first column that has room for it. */
function layOutFields(structName: string, types: FieldTypes): FieldLayout[] {
    const usedCounts = new Array<number>(COLUMN_COUNT).fill(0);
    return Object.entries(types).map(([name, type]) => {
        const column = usedCounts.findIndex((usedCount) => usedCount + COMPONENT_COUNTS[type] <= COLUMN_SIZE);
        if (column < 0) throw new Error(`babylon-distortion: field ${name} of the uniform struct ${structName} does not fit into a mat4.`);
        const offset = COLUMN_SIZE * column + usedCounts[column];
        usedCounts[column] += COMPONENT_COUNTS[type];
        return { name, type, offset };
    });
}

/** The values of one uniform struct. */
export class UniformValues<Types extends FieldTypes> {
    readonly fields: Fields<Types>;
    readonly #components = new Float32Array(COLUMN_SIZE * COLUMN_COUNT);
    readonly #matrix = new Matrix();

    constructor(private readonly struct: UniformStruct<Types>) {
        const entries = struct.layout.map(({ name, type, offset }) => [name, new FIELD_CLASSES[type](this.#components, offset)]);
        this.fields = Object.fromEntries(entries) as Fields<Types>;
    }

    /** Returns the components as a matrix that is marked as updated only if one has changed, so that Babylon can skip its upload. */
    #getMatrix(): Matrix {
        const components = this.#components;
        const previous = this.#matrix.m;
        for (let offset = 0; offset < components.length; offset++) {
            if (components[offset] !== previous[offset]) return Matrix.FromArrayToRef(components, 0, this.#matrix);
        }
        return this.#matrix;
    }

    bindToEffect(effect: Effect, uniformName = this.struct.uniformName): void {
        const components = this.#components;
        if (this.struct.packedType === "mat4") effect.setMatrix(uniformName, this.#getMatrix());
        else effect.setFloat4(uniformName, components[0], components[1], components[2], components[3]);
    }

    writeToBuffer(buffer: UniformBuffer, uniformName = this.struct.uniformName): void {
        const components = this.#components;
        if (this.struct.packedType === "mat4") buffer.updateMatrix(uniformName, this.#getMatrix());
        else buffer.updateFloat4(uniformName, components[0], components[1], components[2], components[3]);
    }

    /** Writes a struct that packs into a `vec4` to the element `index` of a uniform array. */
    writeToArray(array: number[], index: number): void {
        const components = this.#components;
        for (let offset = 0; offset < COLUMN_SIZE; offset++) array[COLUMN_SIZE * index + offset] = components[offset];
    }
}

/** A struct of at most 16 components, for both shading languages. A struct named `Camera` is used as the example below. */
export class UniformStruct<Types extends FieldTypes> {
    readonly layout: readonly FieldLayout[];
    readonly packedType: "vec4" | "mat4";
    /** `packedCamera`. */
    readonly uniformName: string;

    /** Declares `Camera unpackCamera(packedValue)`, for a shader that holds several values of the struct. */
    readonly unpackChunk: ShaderChunk;
    /** Declares the uniform alone. */
    readonly uniformChunk: ShaderChunk;
    /** Declares `Camera getCamera()`, for a shader whose uniform is declared elsewhere, such as in a material's uniform buffer. */
    readonly accessorChunk: ShaderChunk;
    /** Declares the uniform and `Camera getCamera()`. */
    readonly chunk: ShaderChunk;

    constructor(
        readonly name: string,
        types: Types,
    ) {
        this.layout = layOutFields(name, types);
        this.packedType = this.layout.every(({ offset }) => offset < COLUMN_SIZE) ? "vec4" : "mat4";
        this.uniformName = `packed${name}`;

        const formatMembers = (language: LanguageName, terminator: string): string =>
            this.layout.map((field) => `${formatVariable(field.name, field.type, language)}${terminator}`).join("\n");
        const typeChunk = {
            glsl: `struct ${name} {\n${formatMembers("glsl", ";")}\n};`,
            wgsl: `struct ${name} {\n${formatMembers("wgsl", ",")}\n}`,
        };
        const formatParameter = (language: LanguageName): string => formatVariable("packedValue", this.packedType, language);
        this.unpackChunk = {
            dependencies: [typeChunk],
            glsl: `${name} unpack${name}(${formatParameter("glsl")}) {\nreturn ${this.#formatConstructor("packedValue")};\n}`,
            wgsl: `fn unpack${name}(${formatParameter("wgsl")}) -> ${name} {\nreturn ${this.#formatConstructor("packedValue")};\n}`,
        };
        this.accessorChunk = {
            dependencies: [typeChunk],
            glsl: `${name} get${name}() {\nreturn ${this.#formatConstructor(this.uniformName)};\n}`,
            wgsl: `fn get${name}() -> ${name} {\nreturn ${this.#formatConstructor(`uniforms.${this.uniformName}`)};\n}`,
        };
        this.uniformChunk = { uniforms: { [this.uniformName]: this.packedType } };
        this.chunk = { dependencies: [this.uniformChunk, this.accessorChunk] };
    }

    createValues(): UniformValues<Types> {
        return new UniformValues(this);
    }

    /** Returns the expression that builds the struct from the packed value `source`. The compiler removes the fields that are not used. */
    #formatConstructor(source: string): string {
        const fields = this.layout.map(({ type, offset }) => {
            const column = this.packedType === "mat4" ? `${source}[${Math.floor(offset / COLUMN_SIZE)}]` : source;
            const first = offset % COLUMN_SIZE;
            const value = `${column}.${"xyzw".slice(first, first + COMPONENT_COUNTS[type])}`;
            return type === "bool" ? `(${value} > 0.5)` : value;
        });
        return `${this.name}(${fields.join(", ")})`;
    }
}

// Shaders are assembled from chunks. A chunk is a .glsl file, its .wgsl twin, and a .ts file that declares their inputs once for both.
import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import { ShaderStore } from "@babylonjs/core/Engines/shaderStore.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";

export type LanguageName = "glsl" | "wgsl";

/** The same code in both shading languages. */
export type ShaderSource = Readonly<Record<LanguageName, string>>;

export const WGSL_TYPES = { bool: "bool", float: "f32", vec2: "vec2f", vec3: "vec3f", vec4: "vec4f", mat4: "mat4x4f" } as const;

export type ValueType = Exclude<keyof typeof WGSL_TYPES, "bool">;

/** `"2dUnsampled"` is only read with `texelFetch` or `textureLoad`, and so has no WGSL sampler. */
export type TextureType = "2d" | "3d" | "2dUnsampled";

export interface ShaderChunk extends Partial<ShaderSource> {
    /** Chunks that must precede this one. Each chunk appears once in a shader. */
    readonly dependencies?: readonly ShaderChunk[];
    /** A preprocessor expression. It encloses the chunk, and those of its dependencies that no earlier chunk has included. */
    readonly condition?: string;
    readonly attributes?: Readonly<Record<string, ValueType>>;
    readonly varyings?: Readonly<Record<string, ValueType>>;
    readonly uniforms?: Readonly<Record<string, ValueType>>;
    /** The length of each `vec4` array. */
    readonly uniformArrays?: Readonly<Record<string, number>>;
    /** In WGSL, a texture's sampler is named `<texture>Sampler`. */
    readonly textures?: Readonly<Record<string, TextureType>>;
    /** Constants that TypeScript uses too: a `float`, or a `vec2` as a pair. The others are declared in the shader files. */
    readonly constants?: Readonly<Record<string, number | readonly [number, number]>>;
}

/** The names that Babylon needs in order to create an effect. */
export interface ShaderInputNames {
    readonly attributes: readonly string[];
    readonly uniforms: readonly string[];
    readonly samplers: readonly string[];
}

/** A vertex and a fragment shader, by their names in the `ShaderStore`. */
export interface ShaderProgram extends ShaderInputNames {
    readonly vertex: string;
    readonly fragment: string;
}

export function getShaderLanguage(engine: AbstractEngine): ShaderLanguage {
    return engine.isWebGPU ? ShaderLanguage.WGSL : ShaderLanguage.GLSL;
}

export function getLanguageName(language: ShaderLanguage | undefined): LanguageName {
    return language === ShaderLanguage.WGSL ? "wgsl" : "glsl";
}

/** Returns the declaration of a variable without its semicolon, such as `vec3 normal` or `normal: vec3f`. */
export function formatVariable(name: string, type: keyof typeof WGSL_TYPES, language: LanguageName): string {
    return language === "glsl" ? `${type} ${name}` : `${name}: ${WGSL_TYPES[type]}`;
}

function formatFloat(value: number): string {
    return Number.isInteger(value) ? value.toFixed(1) : String(value);
}

function declareConstant(name: string, value: number | readonly number[], language: LanguageName): string {
    if (typeof value === "number") return `const ${formatVariable(name, "float", language)} = ${formatFloat(value)};`;
    return `const ${formatVariable(name, "vec2", language)} = vec2(${value.map(formatFloat).join(", ")});`;
}

function declareUniformArray(name: string, length: number, language: LanguageName): string {
    return language === "glsl" ? `uniform vec4 ${name}[${length}];` : `uniform ${name}: array<vec4f, ${length}>;`;
}

function declareTexture(name: string, type: TextureType, language: LanguageName): string {
    const dimension = type === "3d" ? 3 : 2;
    if (language === "glsl") return `uniform highp sampler${dimension}D ${name};`;
    const texture = `var ${name}: texture_${dimension}d<f32>;`;
    return type === "2dUnsampled" ? texture : `${texture}\nvar ${name}Sampler: sampler;`;
}

function declareInputs(chunk: ShaderChunk, language: LanguageName): string[] {
    const declareVariables = (qualifier: string, variables: ShaderChunk["uniforms"] = {}): string[] =>
        Object.entries(variables).map(([name, type]) => `${qualifier} ${formatVariable(name, type, language)};`);
    return [
        ...Object.entries(chunk.constants ?? {}).map(([name, value]) => declareConstant(name, value, language)),
        ...declareVariables("attribute", chunk.attributes),
        ...declareVariables("varying", chunk.varyings),
        ...declareVariables("uniform", chunk.uniforms),
        ...Object.entries(chunk.uniformArrays ?? {}).map(([name, length]) => declareUniformArray(name, length, language)),
        ...Object.entries(chunk.textures ?? {}).map(([name, type]) => declareTexture(name, type, language)),
    ];
}

/** Returns the code of `chunk` after that of its dependencies. It skips the chunks in `includedChunks`, and adds the others to that set. */
export function assembleShader(chunk: ShaderChunk, language: LanguageName, includedChunks = new Set<ShaderChunk>()): string {
    if (includedChunks.has(chunk)) return "";
    includedChunks.add(chunk);
    const dependencies = (chunk.dependencies ?? []).map((dependency) => assembleShader(dependency, language, includedChunks));
    const code = [...dependencies, ...declareInputs(chunk, language), chunk[language]].filter(Boolean).join("\n");
    return chunk.condition ? `#if ${chunk.condition}\n${code}\n#endif` : code;
}

/** Returns `chunks` and all of their dependencies, each once. */
export function collectChunks(chunks: readonly ShaderChunk[]): ShaderChunk[] {
    return [...new Set(chunks.flatMap((chunk) => [...collectChunks(chunk.dependencies ?? []), chunk]))];
}

/** Returns the inputs that `chunks` and their dependencies declare, under any condition. */
export function collectInputNames(chunks: readonly ShaderChunk[]): ShaderInputNames {
    const allChunks = collectChunks(chunks);
    const collectNames = (getInputs: (chunk: ShaderChunk) => object | undefined): string[] => [
        ...new Set(allChunks.flatMap((chunk) => Object.keys(getInputs(chunk) ?? {}))),
    ];
    return {
        attributes: collectNames((chunk) => chunk.attributes),
        uniforms: collectNames((chunk) => ({ ...chunk.uniforms, ...chunk.uniformArrays })),
        samplers: collectNames((chunk) => chunk.textures),
    };
}

/** Adds a program to Babylon's `ShaderStore` in both languages. Without a `vertex` chunk, the caller supplies one of Babylon's vertex shaders. */
export function registerShaderProgram(name: string, stages: { vertex?: ShaderChunk; fragment: ShaderChunk }): ShaderProgram {
    const registerStage = (key: string, chunk: ShaderChunk): void => {
        ShaderStore.ShadersStore[key] = assembleShader(chunk, "glsl");
        ShaderStore.ShadersStoreWGSL[key] = assembleShader(chunk, "wgsl");
    };
    if (stages.vertex) registerStage(`${name}VertexShader`, stages.vertex);
    registerStage(`${name}FragmentShader`, stages.fragment);
    return { vertex: name, fragment: name, ...collectInputNames(Object.values(stages)) };
}

/** Splits the code for a material plugin at its `#pragma inject NAME` lines, and returns the code that follows each by its name. */
export function splitInjectionPoints(code: string): Record<string, string> {
    const sections = code.matchAll(/^#pragma inject (\w+)\n([^]*?)(?=\n#pragma inject |(?![^]))/gm);
    return Object.fromEntries([...sections].map(([, name, sectionCode]) => [name, sectionCode]));
}

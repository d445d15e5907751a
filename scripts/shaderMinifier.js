// An application's minifier does not touch the shaders, because they are strings. This shortens them in the same way when they are built.
// It keeps line breaks, on which Babylon's preprocessor depends, and every name that TypeScript code may write into a shader.
import { globSync, readFileSync } from "node:fs";
import { resolve } from "node:path";

const SOURCE_DIRECTORY = resolve(import.meta.dirname, "../lib");

const COMMENT_PATTERN = /\/\/.*|\/\*[^]*?\*\//g;
/** Matches an identifier, unless it is a member's name. */
const IDENTIFIER_PATTERN = /(?<![.\w])[a-zA-Z]\w*/g;
/** Matches a function in either language, whose closing brace is the next one at the start of a line. */
const FUNCTION_PATTERN = /^(?:@\w+ )?\w+ \w+\([^]*?^\}/gm;
/** Captures the name in the declaration of a variable or a parameter, in either language. */
const LOCAL_PATTERN = /\b(?:let|var|float|int|bool|[ib]?vec\d|mat\d|[A-Z][a-z]\w+) (\w+)|[(,]\s*(\w+): /g;
/** Matches the name of a WGSL function, struct or constant. The GLSL files declare the same ones. */
const GLOBAL_PATTERN = /(?<=^(?:fn|struct|const) )\w+/gm;

/** Removes comments, indentation and empty lines. Babylon's preprocessor would misread code inside a comment. */
export function stripComments(source) {
    const lines = source.replace(COMMENT_PATTERN, "").split("\n");
    return lines
        .map((line) => line.trim())
        .filter(Boolean)
        .join("\n");
}

function readSources(pattern) {
    const files = globSync(pattern, { cwd: SOURCE_DIRECTORY }).sort();
    return files.map((file) => readFileSync(resolve(SOURCE_DIRECTORY, file), "utf8").replace(COMMENT_PATTERN, "")).join("\n");
}

/** Returns the short name of each function, struct and constant in lib/ that only shader files refer to. */
export function createGlobalNameMap() {
    const typescriptWords = new Set(readSources("**/*.ts").match(/\w+/g));
    const names = new Set(readSources("**/*.wgsl").match(GLOBAL_PATTERN)).difference(typescriptWords.add("main"));
    return new Map([...names].map((name, index) => [name, `z_${index.toString(36)}`]));
}

const renameIdentifiers = (code, newNames) => code.replace(IDENTIFIER_PATTERN, (name) => newNames.get(name) ?? name);

function renameLocals(functionCode) {
    // Babylon's includes refer to the variables around them, and its WGSL processor to the entry point's parameter.
    if (functionCode.includes("#include")) return functionCode;
    const declarations = [...functionCode.slice(functionCode.indexOf("(")).matchAll(LOCAL_PATTERN)];
    const names = new Set(declarations.map(([, variable, parameter]) => variable ?? parameter)).difference(new Set(["input"]));
    // Babylon defines macros with one capital letter, so the names are a to z, then a1 to z1, and so on.
    const createName = (index) => `${String.fromCharCode(97 + (index % 26))}${Math.floor(index / 26) || ""}`;
    return renameIdentifiers(functionCode, new Map([...names].map((name, index) => [name, createName(index)])));
}

function removeSpaces(line) {
    return line.startsWith("#") ? line : line.replace(/ *([+-]?=|[,;(){}*/<>?:&|]) */g, "$1").replace(/([\w)]) ([+-]) (?![+-])/g, "$1$2");
}

/** `globalNames` is the result of `createGlobalNameMap`. */
export function minifyShader(source, globalNames) {
    const renamedCode = renameIdentifiers(source.replace(COMMENT_PATTERN, "").replace(FUNCTION_PATTERN, renameLocals), globalNames);
    return stripComments(renamedCode).split("\n").map(removeSpaces).join("\n");
}

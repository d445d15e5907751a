// Reads the code samples of the README and the docs.
import { globSync, readFileSync } from "node:fs";
import ts from "typescript";

/** Declarations of the globals that a code sample may use. */
export const SAMPLE_GLOBALS = `
declare const engine: import("@babylonjs/core/Engines/abstractEngine.js").AbstractEngine;
declare const scene: import("@babylonjs/core/scene.js").Scene;
declare const camera: import("@babylonjs/core/Cameras/camera.js").Camera;`;

/**
 * Returns the fenced code blocks of a Markdown text, including those in lists and quotations. `lineNumber` is the one-based number of a
 * block's first line of code. Throws if a fence is not closed.
 */
export function parseCodeBlocks(markdown) {
    const blocks = [];
    let openFence;
    for (const [lineIndex, line] of markdown.split(/\r?\n/).entries()) {
        const [, indent, marker, language] = line.match(/^([\s>]*)(`{3,}|~{3,})\s*([^\s`]*)[^`]*$/) ?? [];
        if (!openFence) {
            if (!marker) continue;
            openFence = { indent, marker };
            blocks.push({ language, code: "", lineNumber: lineIndex + 2 });
        } else if (marker?.startsWith(openFence.marker) && !language) openFence = undefined;
        else blocks.at(-1).code += `${line.slice(openFence.indent.length)}\n`;
    }
    if (openFence) throw new Error(`The code block at line ${blocks.at(-1).lineNumber} has no closing fence.`);
    return blocks;
}

/** Returns the code blocks of the README and the docs, or only those in `language`, each with its `markdownPath` and `location`. */
export function listCodeBlocks(language) {
    return globSync(["README.md", "docs/**/*.md"])
        .map((path) => path.replaceAll("\\", "/"))
        .sort()
        .flatMap((markdownPath) =>
            parseCodeBlocks(readFileSync(markdownPath, "utf8")).map((block) => ({
                ...block,
                markdownPath,
                location: `${markdownPath}:${block.lineNumber}`,
            })),
        )
        .filter((block) => language === undefined || block.language === language);
}

export const readCodeBlocks = (markdownPath, language) => listCodeBlocks(language).filter((block) => block.markdownPath === markdownPath);

/** Returns the commands of a shell code block, without comments. */
export const parseCommands = ({ code }) =>
    code
        .split("\n")
        .map((line) => line.replace(/(^|\s)#.*/, "").trim())
        .filter(Boolean);

/**
 * Converts a TypeScript sample to a module whose default export is an async function of `{ engine, scene, camera, ...declared }`.
 * `declarations` lists the `name` and `type` of each `declare const`, with `import("...").` removed from the type.
 */
export function wrapSample(code) {
    const { statements } = ts.createSourceFile("sample.ts", code, ts.ScriptTarget.Latest, true);
    const isAmbient = (node) => node.modifiers?.some(({ kind }) => kind === ts.SyntaxKind.DeclareKeyword);
    const joinStatements = (predicate) =>
        statements
            .filter(predicate)
            .map((node) => node.getText())
            .join("\n");
    const declarations = statements
        .filter((node) => ts.isVariableStatement(node) && isAmbient(node))
        .flatMap((node) => node.declarationList.declarations)
        .map(({ name, type }) => ({ name: name.getText(), type: type.getText().replaceAll(/import\(.*?\)\./g, "") }));
    const parameters = new Set(["engine", "scene", "camera", ...declarations.map(({ name }) => name)]);
    const body = joinStatements((node) => !ts.isImportDeclaration(node) && !isAmbient(node));
    // The inner block lets a sample declare a variable with the name of a global.
    const moduleCode = `${joinStatements(ts.isImportDeclaration)}\nexport default async ({ ${[...parameters]} }) => {{\n${body}\n}};`;
    return { moduleCode, declarations };
}

import { execFile } from "node:child_process";
import { mkdirSync, mkdtempDisposableSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { collectPageErrors } from "../support/page.js";
import { renderUntilReady } from "../support/renderUntilReady.js";

/** Runs `command` in the directory `cwd`, and resolves with `{ stdout, stderr }`. On failure the error message includes both. */
export async function runCommand(cwd, command, ...args) {
    // The variables that `npm test` exports would make a nested npm operate on this repository.
    const env = Object.fromEntries(
        Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_local_prefix)/.test(name)),
    );
    const shell = process.platform === "win32" && command === "npm";
    return promisify(execFile)(command, args, { cwd, env, shell, maxBuffer: 2 ** 26 }).catch((error) => {
        throw new Error(`${error.message}\n${error.stdout}`);
    });
}

export const runNode = (cwd, ...args) => runCommand(cwd, process.execPath, ...args);

/** Runs a script of one of the repository's devDependencies. `scriptPath` is relative to node_modules. */
export const runDevTool = (cwd, scriptPath, ...args) => runNode(cwd, resolve("node_modules", scriptPath), ...args);

/** Creates a directory outside the repository, which is removed after the last test of the calling file. */
export function useTemporaryDirectory() {
    const directory = mkdtempDisposableSync(join(tmpdir(), "distortion-"));
    afterAll(() => directory.remove());
    return directory.path;
}

export const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

/** Writes each entry of `contentByPath` under `directory`. Content that is not a string is written as JSON. */
export function writeFiles(directory, contentByPath) {
    for (const [path, content] of Object.entries(contentByPath)) {
        mkdirSync(dirname(join(directory, path)), { recursive: true });
        writeFileSync(join(directory, path), typeof content === "string" ? content : JSON.stringify(content));
    }
}

/**
 * Opens `urlPath` of `server` in a new page, where `renderUntilReady` is a global, and resolves with the result of `callback(page)`. Fails
 * the test on any console error, warning or request to another origin.
 */
export async function withPage({ browser, server }, urlPath, callback) {
    const page = await browser.newPage();
    const problems = await collectPageErrors(page, server.origin);
    await page.addInitScript(`globalThis.renderUntilReady = ${renderUntilReady};`);
    await page.goto(server.origin + urlPath);
    try {
        return await callback(page);
    } finally {
        await page.close();
        expect(problems).toEqual([]);
    }
}

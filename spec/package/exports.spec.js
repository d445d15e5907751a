// Snapshots of the public API. After an intended change, run `npm run test:update-api` and review the diff.
import { readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import ts from "typescript";
import { runNode, useTemporaryDirectory, writeFiles } from "./support.js";

const packageDirectory = useTemporaryDirectory();

beforeAll(async () => {
    writeFiles(packageDirectory, { "package.json": readFileSync("package.json", "utf8") });
    symlinkSync(resolve("node_modules"), join(packageDirectory, "node_modules"), "junction");
    await runNode(".", "scripts/buildModules.js", packageDirectory);
});

test("the names exported at run time match the snapshot", async () => {
    const script = 'console.log(JSON.stringify(Object.keys(await import("babylon-distortion"))))';
    const { stdout } = await runNode(packageDirectory, "--input-type=module", "--eval", script);
    expect(JSON.parse(stdout)).toMatchSnapshot();
});

test("the published declarations, without their comments, match the snapshot", () => {
    const declarations = readFileSync(join(packageDirectory, "dist/esm/index.d.ts"), "utf8");
    expect(declarations).not.toContain("@internal");
    const sourceFile = ts.createSourceFile("index.d.ts", declarations, ts.ScriptTarget.Latest);
    expect(ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed }).printFile(sourceFile)).toMatchSnapshot();
});

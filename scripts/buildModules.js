// Builds the ES modules, their source maps and the declaration file.
//
//   node scripts/buildModules.js [PACKAGE_DIRECTORY]    replaces dist/esm in that directory, by default the repository
//
// Each source file becomes one module. A single bundle would carry the side effects of every Babylon import, PBR among them, into an app
// that uses only the haze.
import { globSync, mkdirSync, mkdtempDisposableSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { Extractor, ExtractorConfig } from "@microsoft/api-extractor";
import ts from "typescript";
import compileShaderModule, { SHADER_FILE_PATTERN } from "./shaderModule.js";

const ROOT_DIRECTORY = resolve(import.meta.dirname, "..");
const SOURCE_DIRECTORY = join(ROOT_DIRECTORY, "lib");

/** A TypeScript transformer that rewrites the module specifier `./warp.glsl` to `./warp.glsl.js`, which `compileShaders` writes. */
const rewriteShaderSpecifiers = (context) => (sourceFile) => {
    function visitNode(node, parent) {
        const isSpecifier = parent?.moduleSpecifier === node || parent?.expression?.kind === ts.SyntaxKind.ImportKeyword;
        if (isSpecifier && ts.isStringLiteral(node) && SHADER_FILE_PATTERN.test(node.text)) {
            return context.factory.createStringLiteral(`${node.text}.js`);
        }
        return ts.visitEachChild(node, (child) => visitNode(child, node), context);
    }
    return visitNode(sourceFile);
};

/** Type-checks and compiles lib/. Returns false, after printing the diagnostics, if there are any. */
function compileTypeScript(outputDirectory, declarationDirectory) {
    const { config } = ts.readConfigFile(join(ROOT_DIRECTORY, "tsconfig.json"), ts.sys.readFile);
    const { fileNames, options, errors } = ts.parseJsonConfigFileContent(config, ts.sys, ROOT_DIRECTORY, {
        outDir: outputDirectory,
        declaration: true,
        declarationDir: declarationDirectory,
        sourceMap: true,
        inlineSources: true,
    });
    const program = ts.createProgram({ rootNames: fileNames, options, configFileParsingDiagnostics: errors });
    const emitResult = program.emit(undefined, undefined, undefined, false, { after: [rewriteShaderSpecifiers] });
    const diagnostics = ts.sortAndDeduplicateDiagnostics([...ts.getPreEmitDiagnostics(program), ...emitResult.diagnostics]);
    process.stderr.write(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));
    return diagnostics.length === 0;
}

function compileShaders(outputDirectory) {
    for (const file of globSync("**/*.{glsl,wgsl}", { cwd: SOURCE_DIRECTORY })) {
        ts.sys.writeFile(join(outputDirectory, `${file}.js`), compileShaderModule(readFileSync(join(SOURCE_DIRECTORY, file), "utf8")));
    }
}

/** Writes the declarations that lib/index.ts exports, and those that they refer to, to index.d.ts. Returns false on any warning. */
function rollUpDeclarations(outputDirectory, declarationDirectory) {
    const entryPoint = join(declarationDirectory, "index.d.ts");
    const config = ExtractorConfig.prepare({
        packageJsonFullPath: join(ROOT_DIRECTORY, "package.json"),
        configObject: {
            projectFolder: ROOT_DIRECTORY,
            mainEntryPointFilePath: entryPoint,
            newlineKind: "lf",
            compiler: { overrideTsconfig: { extends: "./tsconfig.json", include: [], files: [entryPoint] } },
            dtsRollup: { enabled: true, untrimmedFilePath: join(outputDirectory, "index.d.ts") },
            messages: { compilerMessageReporting: { default: { logLevel: "error" } } },
        },
    });
    return Extractor.invoke(config).succeeded;
}

const outputDirectory = resolve(process.argv[2] ?? ROOT_DIRECTORY, "dist/esm");
rmSync(outputDirectory, { recursive: true, force: true });
// The per-file declarations stay inside the repository, where their imports of Babylon resolve.
mkdirSync(join(ROOT_DIRECTORY, ".cache"), { recursive: true });
using declarationDirectory = mkdtempDisposableSync(join(ROOT_DIRECTORY, ".cache/declarations-"));

compileShaders(outputDirectory);
const succeeded =
    compileTypeScript(outputDirectory, declarationDirectory.path) && rollUpDeclarations(outputDirectory, declarationDirectory.path);
process.exitCode = succeeded ? 0 : 1;

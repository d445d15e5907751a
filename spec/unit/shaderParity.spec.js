// The two languages are maintained by hand, side by side. These tests fail if an edit reaches only one of them.
import { existsSync, globSync, readFileSync } from "node:fs";

/** WebGL2 copies depth with a blit, and has no compute shaders. */
const WGSL_ONLY_PATHS = ["lib/babylon/shaders/depthCopy.compute.wgsl"];

const GLSL_PATHS = globSync("lib/**/*.glsl").sort();
const getWgslPath = (glslPath) => glslPath.replace(/glsl$/, "wgsl");
const readCode = (path) => readFileSync(path, "utf8").replace(/\/\/.*/g, "");
const splitList = (text, separator) =>
    text
        .split(separator)
        .map((item) => item.trim())
        .filter(Boolean);
const parseNumbers = (expression) => (expression.match(/(?<![\w.])-?\d+\.?\d*(?:e-?\d+)?/g) ?? []).map(Number);

const SYNTAX = {
    glsl: {
        function: /^\w+ (\w+)\(([^)]*)\) \{/gm,
        constant: /^const \w+ (\w+) = ([^;]+);/gm,
        getDeclaredName: (declaration) => declaration.match(/(\w+)$/)[1],
        memberSeparator: ";",
    },
    wgsl: {
        function: /^(?:@\w+ )?fn (\w+)\(([^)]*)\)/gm,
        constant: /^const (\w+)(?:: \w+)? = ([^;]+);/gm,
        getDeclaredName: (declaration) => declaration.match(/(\w+):/)[1],
        memberSeparator: ",",
    },
};

/** Returns what a shader file declares, in a form that does not depend on its language. */
function parseDeclarations(code, language) {
    const syntax = SYNTAX[language];
    // WGSL passes a sampler next to its texture, and Babylon's inputs to the entry point.
    const parseParameters = (list) =>
        splitList(list.replace(/<[^>]*>/g, ""), ",")
            .filter((parameter) => !/: (sampler|FragmentInputs|VertexInputs)$/.test(parameter))
            .map(syntax.getDeclaredName);
    const mapMatches = (pattern, parseBody) => [...code.matchAll(pattern)].map(([, name, body]) => [name, parseBody(body)]);
    return {
        functions: mapMatches(syntax.function, parseParameters),
        constants: mapMatches(syntax.constant, parseNumbers),
        structs: mapMatches(/^struct (\w+) \{([^}]*)\}/gm, (body) => splitList(body, syntax.memberSeparator).map(syntax.getDeclaredName)),
        injectionPoints: code.match(/^#pragma inject \w+/gm),
    };
}

test("every shader file exists in both languages", () => {
    expect(GLSL_PATHS.length).toBeGreaterThan(0);
    expect(GLSL_PATHS.map(getWgslPath).filter((path) => !existsSync(path))).toEqual([]);
    expect(globSync("lib/**/*.wgsl").filter((path) => !existsSync(path.replace(/wgsl$/, "glsl")))).toEqual(WGSL_ONLY_PATHS);
});

test.each(GLSL_PATHS)("%s and its WGSL version declare the same functions, parameters, constants and structs", (path) => {
    expect(parseDeclarations(readCode(getWgslPath(path)), "wgsl")).toEqual(parseDeclarations(readCode(path), "glsl"));
});

test.each([
    ["a function's name", /\bcomputeFog\b/g, "computeMist"],
    ["a parameter", "computeFog(eyeDistance: f32)", "computeFog(eyeDistance: f32, height: f32)"],
    ["a constant's value", "2500.0", "2501.0"],
])("the comparison detects a change of %s", (_, pattern, replacement) => {
    const code = readCode("lib/water/shaders/planeLighting.wgsl");
    expect(parseDeclarations(code.replace(pattern, replacement), "wgsl")).not.toEqual(parseDeclarations(code, "wgsl"));
});

test("no shader file reads a packed uniform other than through its accessor", () => {
    expect(globSync("lib/**/*.{glsl,wgsl}").filter((path) => /\bpacked[A-Z]/.test(readCode(path)))).toEqual([]);
});

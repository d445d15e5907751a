/** The directories of lib/. A file may import only from its directory and from those later in this list. */
const LAYERS = ["serialization", "nodes", "river", "water", "haze", "flow", "rendering", "core", "math", "babylon"];

const createLayerPattern = (layers) => `^lib/(${layers.join("|")})/`;

/** @type {import("dependency-cruiser").IConfiguration} */
export default {
    forbidden: [
        { name: "no-import-cycle", severity: "error", from: {}, to: { circular: true } },
        ...LAYERS.map((layer, index) => ({
            name: `no-upward-import-from-${layer}`,
            comment: `lib/${layer} may import only from: ${LAYERS.slice(index).join(", ")}. See docs/architecture.md.`,
            severity: "error",
            from: { path: createLayerPattern([layer]) },
            to: { pathNot: createLayerPattern(LAYERS.slice(index)), path: "^(lib|playground|scripts|spec)/" },
        })),
        {
            name: "no-unlisted-layer",
            comment: "Move the file into a layer, or add its directory to LAYERS in .dependency-cruiser.js.",
            severity: "error",
            from: { path: "^lib/", pathNot: [createLayerPattern(LAYERS), "^lib/index\\.ts$"] },
            to: {},
        },
        {
            name: "no-unresolved-import",
            comment: "The other rules cannot check an import that does not resolve.",
            severity: "error",
            from: {},
            to: { couldNotResolve: true, path: "^(\\.|babylon-distortion$)" },
        },
    ],
    options: {
        // Includes type-only imports.
        tsPreCompilationDeps: true,
        // Maps "babylon-distortion" to lib/index.ts.
        tsConfig: { fileName: "playground/tsconfig.json" },
        exclude: "node_modules",
        skipAnalysisNotInRules: true,
    },
};

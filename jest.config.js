export default {
    roots: ["<rootDir>/spec", "<rootDir>/lib"],
    testMatch: ["**/*.spec.js"],
    extensionsToTreatAsEsm: [".ts", ".glsl", ".wgsl"],
    moduleNameMapper: { "^(\\.{1,2}/.*)\\.js$": "$1" },
    transform: { "\\.ts$": ["ts-jest", { useESM: true }], "\\.(glsl|wgsl)$": "<rootDir>/spec/support/shaderTransform.js" },
    globalSetup: "<rootDir>/spec/support/globalSetup.js",
    // A software rasteriser compiles a PBR shader in seconds.
    testTimeout: 240_000,
    maxWorkers: 2,
    workerIdleMemoryLimit: "2GB",
};

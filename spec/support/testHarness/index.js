// The `testHarness` global of a test page.
export * from "./testScene.js";
export * from "./pixels.js";
export * from "./primitives.js";
export * from "./motion.js";
export * from "./haze.js";
export * from "./emitters.js";
export * from "./water.js";
export * from "./frameGraph.js";
export * from "./effects.js";
export * from "./referenceScenes.js";
export * from "./webxr.js";

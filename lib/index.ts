export * from "./flow/files/index.js";
export * from "./flow/index.js";
export * from "./frame/index.js";
export * from "./haze/index.js";
export * from "./river/index.js";
export * from "./water/index.js";
export * from "./water/plugin/index.js";

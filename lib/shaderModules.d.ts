// The build turns each shader file into a module that exports its text, without comments: see scripts/shaderModule.js.
declare module "*.glsl" {
    const source: string;
    export default source;
}

declare module "*.wgsl" {
    const source: string;
    export default source;
}

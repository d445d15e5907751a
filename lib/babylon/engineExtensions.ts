// The engine methods that the library calls, and that Babylon adds to its prototypes from separate modules. `Engines/engine.js` and
// `Engines/webgpuEngine.js` import them, but `@babylonjs/core/pure` does not. package.json lists this file in `sideEffects`.
import "@babylonjs/core/Engines/AbstractEngine/abstractEngine.loadFile.js";
import "@babylonjs/core/Engines/AbstractEngine/abstractEngine.renderPass.js";
import "@babylonjs/core/Engines/AbstractEngine/abstractEngine.states.js";
import "@babylonjs/core/Engines/AbstractEngine/abstractEngine.stencil.js";
import "@babylonjs/core/Engines/AbstractEngine/abstractEngine.texture.js";

// WebGL2.
import "@babylonjs/core/Engines/Extensions/engine.alpha.js";
import "@babylonjs/core/Engines/Extensions/engine.dynamicBuffer.js";
import "@babylonjs/core/Engines/Extensions/engine.rawTexture.js";
import "@babylonjs/core/Engines/Extensions/engine.renderTarget.js";
import "@babylonjs/core/Engines/thinEngine.scissor.js";

// WebGPU. None of these modules imports the `WebGPUEngine` class, which a WebGL2 app must not have to bundle.
import "@babylonjs/core/Engines/WebGPU/Extensions/engine.alpha.js";
import "@babylonjs/core/Engines/WebGPU/Extensions/engine.rawTexture.js";
import "@babylonjs/core/Engines/WebGPU/Extensions/engine.renderTarget.js";

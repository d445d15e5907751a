import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import { ThinTexture } from "@babylonjs/core/Materials/Textures/thinTexture.js";
import { memoizeByOwner } from "../core/memoizeByOwner.js";

/** Returns the engine's own blank texture, which the engine disposes of. WebGPU requires a binding even for a texture that is not read. */
export const getEmptyTexture = memoizeByOwner((engine: AbstractEngine) => new ThinTexture(engine.emptyTexture));

import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { DrawWrapper } from "@babylonjs/core/Materials/drawWrapper.js";

/** Makes `wrapper` current for a draw that may use other buffers than its previous draw did. */
export function enableDrawWrapper(engine: AbstractEngine, wrapper: DrawWrapper): void {
    // With `compatibilityMode` off, the WebGPU engine would replay the render bundle of the previous draw.
    if (wrapper.drawContext) (wrapper.drawContext as { fastBundle?: unknown }).fastBundle = undefined;
    engine.enableEffect(wrapper);
}

/** Resets the attribute divisors that an instanced draw leaves set on WebGL. */
export function endInstancedDraw(engine: AbstractEngine): void {
    (engine as unknown as { unbindInstanceAttributes(): void }).unbindInstanceAttributes();
}

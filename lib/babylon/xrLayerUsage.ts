interface XRGPUBindingPrototype {
    createProjectionLayer(this: XRGPUBindingPrototype, init: { textureUsage?: number }): unknown;
}

/** The default `textureUsage` of a layer. */
const RENDER_ATTACHMENT = 16;

let isWrapped = false;

/**
 * Adds `usage` to the textures of the WebGPU projection layers that are created from now on. Babylon requests only `RENDER_ATTACHMENT`,
 * and a scene has no reference to the feature that creates them. Does nothing in a browser without WebXR on WebGPU.
 */
export function addXRLayerUsage(usage: number): void {
    const prototype = (globalThis as { XRGPUBinding?: { prototype: XRGPUBindingPrototype } }).XRGPUBinding?.prototype;
    if (!prototype || isWrapped) return;
    isWrapped = true;
    // eslint-disable-next-line @typescript-eslint/unbound-method -- it is called with a binding as `this`
    const { createProjectionLayer } = prototype;
    prototype.createProjectionLayer = function (init) {
        return createProjectionLayer.call(this, { ...init, textureUsage: (init.textureUsage ?? RENDER_ATTACHMENT) | usage });
    };
}

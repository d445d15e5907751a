/* global IWER */
// A WebXR session on the `iwer` emulator, which the page loads as the `IWER` global. The emulator draws to the canvas and has no WebGPU
// binding, so the layers that a headset would provide are mocked here.
import { renderUntilReady } from "../renderUntilReady.js";
import { createEffectScene } from "./effects.js";

const EYE_SIZE = 112;
const EYE_INDICES = [0, 1];

let device;
/** The options of the next layer, and `readEye(index)`, which the layer sets. It returns that eye's `ImageData`. */
let layerState;

/** Creates a framebuffer of both eyes' size, with one renderbuffer for each `[attachment, format]`. The binding is left unchanged. */
function createFramebuffer(gl, sampleCount, attachments) {
    const previousFramebuffer = gl.getParameter(gl.FRAMEBUFFER_BINDING);
    const framebuffer = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    for (const [attachment, format] of attachments) {
        const renderbuffer = gl.createRenderbuffer();
        gl.bindRenderbuffer(gl.RENDERBUFFER, renderbuffer);
        gl.renderbufferStorageMultisample(gl.RENDERBUFFER, sampleCount, format, 2 * EYE_SIZE, EYE_SIZE);
        gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, renderbuffer);
    }
    gl.bindFramebuffer(gl.FRAMEBUFFER, previousFramebuffer);
    return framebuffer;
}

/** Creates the framebuffer of an `XRWebGLLayer`. It is opaque: its attachments can be neither queried nor changed. */
function createOpaqueFramebuffer(gl) {
    const { antialias, alpha, isCopyable } = layerState;
    const color = [gl.COLOR_ATTACHMENT0, alpha ? gl.RGBA8 : gl.RGB8];
    const framebuffer = createFramebuffer(gl, antialias ? 4 : 0, [color, [gl.DEPTH_STENCIL_ATTACHMENT, gl.DEPTH24_STENCIL8]]);
    const resolvedFramebuffer = createFramebuffer(gl, 0, [color]);
    const { blitFramebuffer, getError } = gl;
    let pendingError = gl.NO_ERROR;
    const rejectWhileBound = (name, binding) => {
        const method = gl[name];
        gl[name] = (...args) => {
            if (gl.getParameter(binding) !== framebuffer) return method.apply(gl, args);
            pendingError = gl.INVALID_OPERATION;
            return null;
        };
    };
    for (const name of ["getFramebufferAttachmentParameter", "framebufferTexture2D", "framebufferRenderbuffer"]) {
        rejectWhileBound(name, gl.DRAW_FRAMEBUFFER_BINDING);
    }
    if (!isCopyable) rejectWhileBound("blitFramebuffer", gl.READ_FRAMEBUFFER_BINDING);
    gl.getError = () => {
        const error = pendingError || getError.call(gl);
        pendingError = gl.NO_ERROR;
        return error;
    };

    layerState.readEye = (eyeIndex) => {
        const previousFramebuffer = gl.getParameter(gl.FRAMEBUFFER_BINDING);
        const rect = [0, 0, 2 * EYE_SIZE, EYE_SIZE];
        gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer);
        gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, resolvedFramebuffer);
        blitFramebuffer.call(gl, ...rect, ...rect, gl.COLOR_BUFFER_BIT, gl.NEAREST);
        gl.bindFramebuffer(gl.FRAMEBUFFER, resolvedFramebuffer);
        const rows = new Uint8Array(4 * EYE_SIZE * EYE_SIZE);
        gl.readPixels(eyeIndex * EYE_SIZE, 0, EYE_SIZE, EYE_SIZE, gl.RGBA, gl.UNSIGNED_BYTE, rows);
        gl.bindFramebuffer(gl.FRAMEBUFFER, previousFramebuffer);
        return createEyeImage(rows, (y) => 4 * EYE_SIZE * (EYE_SIZE - 1 - y));
    };
    return framebuffer;
}

function createEyeImage(bytes, getRowOffset) {
    const image = new ImageData(EYE_SIZE, EYE_SIZE);
    for (let y = 0; y < EYE_SIZE; y++) image.data.set(bytes.subarray(getRowOffset(y), getRowOffset(y) + 4 * EYE_SIZE), 4 * EYE_SIZE * y);
    return image;
}

class MockXRGPUSubImage {
    viewport = { x: 0, y: 0, width: EYE_SIZE, height: EYE_SIZE };

    constructor(textures, eyeIndex) {
        Object.assign(this, textures, { eyeIndex });
    }

    getViewDescriptor() {
        return { dimension: "2d", baseArrayLayer: this.eyeIndex, arrayLayerCount: 1 };
    }
}

/** Its projection layer has one array layer for each eye, and other textures in each of four consecutive frames. */
class MockXRGPUBinding {
    #swapChain;
    #textures;
    #frameIndex = 0;

    constructor(session, gpuDevice) {
        Object.assign(this, { session, gpuDevice });
    }

    getPreferredColorFormat() {
        return "rgba8unorm";
    }

    createProjectionLayer({ colorFormat, depthStencilFormat, textureUsage }) {
        const usage = layerState.isCopyable ? textureUsage : GPUTextureUsage.RENDER_ATTACHMENT;
        // The test reads the textures, so they have a usage that they do not report.
        const createTexture = (format) => {
            const texture = this.gpuDevice.createTexture({
                size: [EYE_SIZE, EYE_SIZE, 2],
                format,
                usage: usage | GPUTextureUsage.COPY_SRC,
            });
            return Object.defineProperty(texture, "usage", { value: usage });
        };
        this.#swapChain = Array.from({ length: 4 }, () => ({
            colorTexture: createTexture(colorFormat),
            depthStencilTexture: createTexture(depthStencilFormat),
        }));
        layerState.swapTextures = () => (this.#textures = this.#swapChain[this.#frameIndex++ % this.#swapChain.length]);
        layerState.swapTextures();
        layerState.readEye = (eyeIndex) => this.#readEye(eyeIndex);
        return Object.assign(new EventTarget(), { textureWidth: EYE_SIZE, textureHeight: EYE_SIZE, destroy() {} });
    }

    getViewSubImage(layer, view) {
        return new MockXRGPUSubImage(this.#textures, view.eye === "right" ? 1 : 0);
    }

    async #readEye(eyeIndex) {
        const { gpuDevice } = this;
        const bytesPerRow = 256 * Math.ceil((4 * EYE_SIZE) / 256);
        const buffer = gpuDevice.createBuffer({ size: bytesPerRow * EYE_SIZE, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
        const encoder = gpuDevice.createCommandEncoder();
        encoder.copyTextureToBuffer({ texture: this.#textures.colorTexture, origin: [0, 0, eyeIndex] }, { buffer, bytesPerRow }, [
            EYE_SIZE,
            EYE_SIZE,
        ]);
        gpuDevice.queue.submit([encoder.finish()]);
        await buffer.mapAsync(GPUMapMode.READ);
        return createEyeImage(new Uint8Array(buffer.getMappedRange()), (y) => y * bytesPerRow);
    }
}

/** The emulator runs frames only for a base layer, so a session with `layers` gets one on a canvas of its own. */
function supportLayersInRenderState() {
    const { updateRenderState } = XRSession.prototype;
    XRSession.prototype.updateRenderState = function ({ layers, ...state } = {}) {
        if (layers) {
            const canvas = Object.assign(document.createElement("canvas"), { width: 2 * EYE_SIZE, height: EYE_SIZE });
            state.baseLayer = new XRWebGLLayer(this, document.body.appendChild(canvas).getContext("webgl2"));
            layerState.layers = layers;
        }
        updateRenderState.call(this, state);
    };
    Object.defineProperty(XRRenderState.prototype, "layers", { get: () => layerState.layers });
}

function installEmulator() {
    const config = { ...IWER.metaQuest3, supportedFeatures: [...IWER.metaQuest3.supportedFeatures, "layers", "webgpu"] };
    device = new IWER.XRDevice(config, { stereoEnabled: true, fovy: 0.8, ipd: 0.4 });
    device.installRuntime({ forceInstall: true });
    // The emulator would move the canvas into a container of its own, and resize it to the window.
    device[IWER.P_DEVICE].onBaseLayerSet = () => {};
    // The pose of the camera of `createEffectScene`, in right-handed coordinates.
    const halfPitch = -Math.atan2(3, 10) / 2;
    device.position.set(0, 3, 10);
    device.quaternion.set(Math.sin(halfPitch), 0, 0, Math.cos(halfPitch));

    const framebuffers = new WeakMap();
    Object.defineProperty(XRWebGLLayer.prototype, "framebuffer", {
        get() {
            if (layerState.isOpaque && !framebuffers.has(this)) framebuffers.set(this, createOpaqueFramebuffer(this.context));
            return framebuffers.get(this) ?? null;
        },
    });
    supportLayersInRenderState();
    Object.assign(globalThis, { XRGPUBinding: MockXRGPUBinding, XRGPUSubImage: MockXRGPUSubImage });
}

/**
 * Creates the scene of `createEffectScene`, with `xr`, Babylon's experience helper, and `enterSession()`, `exitSession()` and
 * `captureEyes()`. The helper has no input sources, so it downloads no controller or hand model. `antialias` and `alpha` describe an
 * `XRWebGLLayer`. Without `isCopyable`, the layer cannot be the source of a copy.
 */
export async function createXRScene({ antialias = false, alpha = true, isCopyable = true, ...options }) {
    if (!device) installEmulator();
    const isWebGPU = options.backend === "webgpu";
    layerState = { antialias, alpha, isCopyable, isOpaque: !isWebGPU };
    const testScene = await createEffectScene({ ...options, width: 2 * EYE_SIZE, height: EYE_SIZE, xrCompatible: isWebGPU });
    const { scene, engine } = testScene;
    const xr = await BABYLON.WebXRExperienceHelper.CreateAsync(scene);
    // The headset's pose is already in world space.
    xr.onInitialXRPoseSetObservable.add((camera) => camera.position.setAll(0));
    if (isWebGPU) xr.featuresManager.enableFeature(BABYLON.WebXRFeatureName.LAYERS);

    /** Renders the scene in the session's next frame. */
    const renderSessionFrame = () =>
        new Promise((resolve) => {
            layerState.swapTextures?.();
            xr.sessionManager.onXRFrameObservable.addOnce(() => resolve(testScene.renderFrame()));
        });
    const captureEyes = async () => {
        await renderUntilReady(engine, renderSessionFrame, { readyFrameCount: 2 });
        return Promise.all(EYE_INDICES.map((eyeIndex) => layerState.readEye(eyeIndex)));
    };
    const enterSession = async () => {
        // The session's frames drive the engine's render loop.
        engine.runRenderLoop(() => {});
        await xr.enterXRAsync("immersive-vr", "local-floor");
        await captureEyes();
    };
    const exitSession = async () => {
        await xr.exitXRAsync();
        engine.stopRenderLoop();
    };
    return Object.assign(testScene, { xr, enterSession, exitSession, captureEyes });
}

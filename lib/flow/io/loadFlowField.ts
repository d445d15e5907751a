import { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { isTopRowAtVZero } from "../../babylon/textureFile.js";
import { checkNumber, checkObject, checkScene, throwInvalidArgument } from "../../core/validation.js";
import { checkBounds, FlowField, type FlowFieldOptions } from "../flowField.js";
import { checkSurface } from "../meshGeometry.js";
import { diagnoseEncoding } from "./diagnoseEncoding.js";
import { resolveEncoding, type FlowEncodingOptions } from "./encoding.js";
import { fillField } from "./fillField.js";
import type { FlowImage } from "./image.js";
import type { FlowMetadata } from "./metadata/metadata.js";
import { describeSource, readImage, type FlowSource } from "./sources.js";
import { warnOfUnknownOptions } from "../../core/unknownOptions.js";

const DEFAULT_TIMEOUT_SECONDS = 30;

const OPTION_NAMES: (keyof LoadFlowFieldOptions)[] = [
    "convention",
    "neutral",
    "maxSpeed",
    "srgb",
    "flipV",
    "blue",
    "alpha",
    "bounds",
    "surface",
    "timeout",
    "signal",
];

/** Options of {@link LoadFlowFieldAsync}. They override those embedded in a file from `ExportFlowFieldAsync`. */
export interface LoadFlowFieldOptions extends FlowEncodingOptions, FlowFieldOptions {
    /** The time without progress from the server or a decoder after which the load fails, in seconds. Default 30. */
    timeout?: number;
    /** Cancels the load, which then rejects with the signal's reason. Default: none. */
    signal?: AbortSignal;
}

/** Calls {@link readImage}, and rejects after `timeoutSeconds` without progress, when `signal` aborts, or when `scene` is disposed. */
async function readImageWithTimeout(source: FlowSource, scene: Scene, timeoutSeconds: number, signal?: AbortSignal): Promise<FlowImage> {
    // Aborted on exit, which stops any download and removes the listener from `signal`.
    const cleanupController = new AbortController();
    let rejectLoad!: (error: Error) => void;
    const interruption = new Promise<never>((_resolve, reject) => {
        rejectLoad = reject;
    });
    let timer: ReturnType<typeof setTimeout> | undefined;
    const restartTimer = (): void => {
        clearTimeout(timer);
        timer = setTimeout(() => rejectLoad(new Error(`it timed out after ${timeoutSeconds} s without progress`)), 1000 * timeoutSeconds);
    };
    const disposeObserver = scene.onDisposeObservable.add(() => rejectLoad(new Error("the scene was disposed")));
    signal?.addEventListener("abort", () => rejectLoad(new Error("it was aborted")), { signal: cleanupController.signal });
    restartTimer();
    try {
        return await Promise.race([readImage(source, scene, cleanupController.signal, restartTimer), interruption]);
    } finally {
        clearTimeout(timer);
        disposeObserver.remove();
        cleanupController.abort();
    }
}

/** Merges the options embedded in a file with the caller's `options`, which take precedence where they are defined. */
function mergeEmbeddedOptions(options: LoadFlowFieldOptions, metadata: FlowMetadata): LoadFlowFieldOptions {
    const { convention, maxSpeed, bounds } = metadata;
    // A role that the caller gives to one channel is taken from the other.
    const blue = metadata.blue === options.alpha ? null : metadata.blue;
    const alpha = metadata.alpha === options.blue ? null : metadata.alpha;
    const definedEntries = Object.entries(options).filter(([, value]) => value !== undefined);
    return { convention, maxSpeed, blue, alpha, bounds, ...Object.fromEntries(definedEntries) };
}

/** Creates a field from the pixels of `image`. Without `flipV`, a field that UVs map lies on a mesh as a texture of `source` would. */
function createFieldFromPixels(image: FlowImage, source: FlowSource, scene: Scene, options: LoadFlowFieldOptions): FlowField {
    const isTexture = source instanceof BaseTexture;
    const { flipV = isTexture && !options.bounds && isTopRowAtVZero(source) } = options;
    const field = new FlowField(scene, image.width, image.height, { bounds: options.bounds, surface: options.surface });
    fillField(field, image, resolveEncoding({ ...options, flipV }));
    field.flipsVOnGltfMeshes = !isTexture && options.flipV === undefined;
    return field;
}

/** Creates a field from the pixels of `image` and, if it came from `ExportFlowFieldAsync`, from its metadata. */
async function createField(image: FlowImage, source: FlowSource, scene: Scene, options: LoadFlowFieldOptions): Promise<FlowField> {
    if (!image.metadata) return createFieldFromPixels(image, source, scene, options);
    const { parseMetadata, restoreMetadata } = await import("./metadata/metadata.js");
    const metadata = await parseMetadata(image.metadata);
    const field = createFieldFromPixels(image, source, scene, mergeEmbeddedOptions(options, metadata));
    field.flipsVOnGltfMeshes &&= metadata.flipsVOnGltfMeshes;
    const findsSurface = options.surface === undefined && options.bounds === undefined;
    await restoreMetadata(metadata, field, { flipV: options.flipV ?? false, findsSurface });
    return field;
}

/** Validates the options, so that a mistake in them is reported before the download, and is not attributed to the file. */
function checkOptions(options: LoadFlowFieldOptions, scene: Scene): void {
    const { signal, timeout, bounds, surface } = checkObject("options", options);
    warnOfUnknownOptions("LoadFlowFieldAsync", options, OPTION_NAMES);
    resolveEncoding(options);
    if (timeout !== undefined) checkNumber("timeout", timeout, 0.001, 1e6);
    if (signal && !signal.throwIfAborted) throwInvalidArgument("signal", "an AbortSignal", signal);
    if (bounds) checkBounds(bounds);
    if (surface) checkSurface(surface, scene);
}

/** Logs a warning if the image appears to be wrongly encoded, unless the file or the caller specifies the encoding. */
function warnAboutEncoding(sourceName: string, image: FlowImage, options: LoadFlowFieldOptions): void {
    if (image.metadata || options.neutral !== undefined || options.srgb !== undefined) return;
    const diagnosis = diagnoseEncoding(image);
    if (diagnosis) Logger.Warn(`babylon-distortion: the flow map ${sourceName} ${diagnosis}. If the map is correct, pass neutral: 127.5.`);
}

/**
 * Loads a flow map. Values are read as stored, without color management or premultiplication, and with the same orientation in every
 * format. A failure rejects with an error that names the source and the cause.
 * @param source - A PNG, JPEG, WebP, AVIF, BMP, TGA, TIFF, EXR, DDS or KTX2 file, or a Babylon texture.
 * @param scene - The scene that owns the field.
 * @param options - The map's encoding, its mapping to world space, and cancellation.
 */
export async function LoadFlowFieldAsync(source: FlowSource, scene: Scene, options: LoadFlowFieldOptions = {}): Promise<FlowField> {
    const sourceName = describeSource(source);
    checkOptions(options, checkScene(scene));
    const { signal, timeout = DEFAULT_TIMEOUT_SECONDS } = options;
    try {
        signal?.throwIfAborted();
        const image = await readImageWithTimeout(source, scene, timeout, signal);
        const field = await createField(image, source, scene, options);
        signal?.throwIfAborted();
        warnAboutEncoding(sourceName, image, options);
        return field;
    } catch (cause) {
        signal?.throwIfAborted();
        const reason = (cause as Error).message.replace(/^babylon-distortion: |\.$/g, "");
        throw new Error(`babylon-distortion: cannot load the flow map ${sourceName}: ${reason}.`, { cause });
    }
}

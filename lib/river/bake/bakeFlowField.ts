import type { Scene } from "@babylonjs/core/scene.js";
import { createTimeSliceScheduler, runCoroutineAsync, type Coroutine } from "../../babylon/coroutines.js";
import { checkScene, throwInvalidArgument } from "../../core/validation.js";
import { FlowField, MAX_FIELD_SIZE } from "../../flow/flowField.js";
import { checkSurface, type FlowSurface } from "../../flow/meshGeometry.js";
import { readBakeInput, type BakeInput } from "./bakeInput.js";
import { BAKE_OPTION_NAMES, type BakeFlowFieldOptions } from "./bakeOptions.js";
import { selectDefaultSize } from "./defaultSize.js";
import { createFittedGrid } from "./gridFitting.js";
import { runBakePipeline, type ProgressCallback } from "./pipeline.js";
import { warnOfUnknownOptions } from "../../core/unknownOptions.js";

/** Every WebGL2 or WebGPU device supports textures of this size. `NullEngine` reports less, but creates none. */
const MIN_DEVICE_TEXTURE_SIZE = 2048;

/** Returns the largest side of a field whose texture the engine of `scene` can create. */
function getMaxFieldSide(scene: Scene): number {
    const { maxTextureSize } = scene.getEngine().getCaps();
    return maxTextureSize < MIN_DEVICE_TEXTURE_SIZE ? MAX_FIELD_SIZE : Math.min(maxTextureSize, MAX_FIELD_SIZE);
}

function* bakeField(
    scene: Scene,
    surface: FlowSurface,
    input: BakeInput,
    size: BakeFlowFieldOptions["size"],
    onProgress: ProgressCallback,
): Coroutine<FlowField> {
    const maxSide = getMaxFieldSide(scene);
    const grid = createFittedGrid(input.surfaces, size === undefined ? yield* selectDefaultSize(input, maxSide) : size, maxSide);
    const { width, height, cellSize, minX, minZ } = grid;
    const bounds = { minX, minZ, maxX: minX + width * cellSize, maxZ: minZ + height * cellSize };
    const field = new FlowField(scene, width, height, { bounds, surface });
    const { shore, openings } = yield* runBakePipeline(grid, input, field.data, onProgress);
    field.shore = shore;
    field.openings = openings;
    return field;
}

/**
 * Computes the steady flow over a surface, around its obstacles and over its bed. The work runs in time slices, so the page stays
 * responsive. The field has world-space bounds, so it matches the meshes' transforms at the time of the call.
 * @param surface - The water's mesh, or several meshes for rivers that join.
 * @param options - The obstacles, the bed, what drives the flow, and the resolution.
 */
export async function BakeFlowFieldAsync(surface: FlowSurface, options: BakeFlowFieldOptions = {}): Promise<FlowField> {
    warnOfUnknownOptions("BakeFlowFieldAsync", options, BAKE_OPTION_NAMES);
    const { onProgress = () => {}, signal } = options;
    if (typeof onProgress !== "function") throwInvalidArgument("onProgress", "a function", onProgress);
    if (signal && !signal.throwIfAborted) throwInvalidArgument("signal", "an AbortSignal", signal);
    signal?.throwIfAborted();
    const meshes = checkSurface(surface);
    const scene = meshes[0].getScene();
    const input = readBakeInput(meshes, options);

    let progress = 0;
    const field = await runCoroutineAsync(
        bakeField(scene, surface, input, options.size, (fraction) => {
            progress = Math.max(progress, fraction);
        }),
        createTimeSliceScheduler({
            onSuspend: () => onProgress(progress),
            onResume: () => {
                signal?.throwIfAborted();
                checkScene(scene);
            },
        }),
    );
    // A short bake can finish in its first time slice, before the caller has been able to abort it.
    signal?.throwIfAborted();
    onProgress(1);
    return field;
}

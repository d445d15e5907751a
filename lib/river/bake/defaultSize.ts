// Selects the resolution of a bake that has no `size`, from trial rasterizations.
import type { Coroutine } from "../../babylon/coroutines.js";
import type { BakeInput } from "./bakeInput.js";
import { formatLength } from "./blockageDiagnosis.js";
import { measureChannelWidth, MIN_CHANNEL_CELLS } from "./channelWidth.js";
import { FLUID, INLET, OUTLET, SOLID, type Grid } from "./grid.js";
import { computeGridLayout, createCenteredGrid, MAX_CELL_COUNT, measureSurfaceExtent, type SurfaceExtent } from "./gridFitting.js";
import { searchFromInlets } from "./pathSearch.js";
import { markOpenBoundaries } from "./pipeline.js";
import { rasterizeChannel, rasterizeObstacles } from "./rasterization.js";

/** The grid has at least this many cells along its longer side. */
const MIN_DEFAULT_SIZE = 512;
/** It has this many cells across the mean width of the water, unless it would then exceed {@link PREFERRED_CELL_COUNT}. */
const PREFERRED_CHANNEL_CELLS = 16;
const PREFERRED_CELL_COUNT = 1024 * 1024;
/** It has this many, unless it would then exceed the limits of any grid. */
const REQUIRED_CHANNEL_CELLS = 4;

/** The size grows by this factor while the narrowest passage is unresolved. */
const REFINEMENT_FACTOR = 1.5;
// Beyond `PREFERRED_CHANNEL_CELLS`, that ends at this total factor or this many cells, so that a dammed river is rejected quickly.
const MAX_REFINEMENT_FACTOR = 4;
const REFINEMENT_CELL_COUNT = 2048 * 2048;

/** A rasterization of the surface and the bed. */
interface TrialGrid {
    readonly size: number;
    readonly grid: Grid;
    /** The mean width of the water, in cells. */
    readonly channelCells: number;
}

function* createTrialGrid(input: BakeInput, extent: SurfaceExtent, size: number): Coroutine<TrialGrid> {
    const grid = createCenteredGrid(extent, size);
    yield* rasterizeChannel(grid, input);
    return { size, grid, channelCells: yield* measureChannelWidth(grid) };
}

/** Returns the largest `size`, up to `maxSide`, whose grid has at most `cellCount` cells. */
function findMaxSize(extent: SurfaceExtent, cellCount: number, maxSide: number): number {
    let low = MIN_DEFAULT_SIZE;
    let high = maxSide;
    while (low < high) {
        const middle = Math.ceil((low + high) / 2);
        const { width, height } = computeGridLayout(extent, middle);
        if (width * height <= cellCount) low = middle;
        else high = middle - 1;
    }
    return low;
}

/** Returns the coarsest trial that resolves the mean width of the water, or one with no water if the bed covers the surface. */
function* resolveChannel(input: BakeInput, extent: SurfaceExtent, maxSize: number): Coroutine<TrialGrid> {
    for (let size = MIN_DEFAULT_SIZE; ; size = Math.min(2 * size, maxSize)) {
        const trial = yield* createTrialGrid(input, extent, size);
        const isDry = trial.channelCells === 0 && trial.grid.rowEnds.some(Boolean);
        if (isDry || trial.channelCells >= MIN_CHANNEL_CELLS) return trial;
        if (size < maxSize) continue;
        throw new RangeError(
            `babylon-distortion: surface is too long for its width. It spans ${formatLength(extent.extentX)} x ` +
                `${formatLength(extent.extentZ)} world units, and at the largest size, ${size}, the water is less than ` +
                `${MIN_CHANNEL_CELLS} texels of ${formatLength(trial.grid.cellSize)} wide. Bake it in shorter parts.`,
        );
    }
}

/** Completes a trial's grid. Returns whether it has an inlet and an outlet, but no passage between them that is three cells wide. */
function* hasUnresolvedPassage(grid: Grid, input: BakeInput): Coroutine<boolean> {
    const { width, cellTypes } = grid;
    yield* rasterizeObstacles(grid, input.obstacles);
    yield* markOpenBoundaries(grid, input);
    if (!cellTypes.includes(INLET) || !cellTypes.includes(OUTLET)) return false;
    const isClearOfShore = (i: number): boolean =>
        cellTypes[i] === FLUID && !((cellTypes[i - 1] | cellTypes[i + 1] | cellTypes[i - width] | cellTypes[i + width]) & SOLID);
    return !(yield* searchFromInlets(grid, isClearOfShore)).reachesOutlet;
}

/** Returns the default of the `size` option, up to `maxSide`. It resolves the mean width of the water and its narrowest passage. */
export function* selectDefaultSize(input: BakeInput, maxSide: number): Coroutine<number> {
    const extent = measureSurfaceExtent(input.surfaces);
    const maxSize = findMaxSize(extent, MAX_CELL_COUNT, maxSide);
    const firstTrial = yield* resolveChannel(input, extent, maxSize);
    if (firstTrial.channelCells === 0) return firstTrial.size;

    const getSize = (channelCells: number): number =>
        Math.min(Math.round((firstTrial.size * channelCells) / firstTrial.channelCells), maxSize);
    const preferredSize = Math.min(getSize(PREFERRED_CHANNEL_CELLS), findMaxSize(extent, PREFERRED_CELL_COUNT, maxSide));
    let size = Math.max(MIN_DEFAULT_SIZE, preferredSize, getSize(REQUIRED_CHANNEL_CELLS));
    // A guide needs no passage.
    if (input.writeGuide) return size;

    const finestSize = Math.max(
        getSize(PREFERRED_CHANNEL_CELLS),
        Math.min(MAX_REFINEMENT_FACTOR * size, findMaxSize(extent, REFINEMENT_CELL_COUNT, maxSide)),
    );
    for (; size < finestSize; size = Math.min(Math.round(REFINEMENT_FACTOR * size), finestSize)) {
        const { grid } = size === firstTrial.size ? firstTrial : yield* createTrialGrid(input, extent, size);
        if (!(yield* hasUnresolvedPassage(grid, input))) break;
    }
    return size;
}

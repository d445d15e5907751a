// Finds the cause of a bake in which no water flows from an inlet to an outlet.
import type { Coroutine } from "../../babylon/coroutines.js";
import type { BakeInput } from "./bakeInput.js";
import { measureChannelWidth, MIN_CHANNEL_CELLS } from "./channelWidth.js";
import { FLUID, INLET, LAND, OBSTACLE, OUTLET, STAGNANT, type Grid } from "./grid.js";
import { searchFromInlets, type PathSearchResult } from "./pathSearch.js";

const WATER = FLUID | STAGNANT | INLET;

/** Searches through the cells of `passableTypes` that the surface covers. */
function searchCellTypes(grid: Grid, passableTypes: number): Coroutine<PathSearchResult> {
    return searchFromInlets(grid, (i) => (grid.cellTypes[i] & passableTypes) !== 0 && grid.surfaceHeight[i] > -Infinity);
}

/** Formats a length for an error message, with four significant digits. */
export function formatLength(length: number): string {
    return String(Number(length.toPrecision(4)));
}

function formatCellPosition({ width, cellSize, minX, minZ }: Grid, i: number): string {
    return `x = ${formatLength(minX + ((i % width) + 0.5) * cellSize)}, z = ${formatLength(minZ + (Math.floor(i / width) + 0.5) * cellSize)}`;
}

/** Describes a grid that has no inlet or no outlet cells. */
function describeMissingOpening({ openings, bed, obstacles }: BakeInput, isInletMissing: boolean): string {
    if (openings) {
        const optionName = isInletMissing ? "inlets" : "outlets";
        return `${optionName} is empty or undefined. Specify both inlets and outlets, or neither.`;
    }
    const edge = `its ${isInletMissing ? "minimum" : "maximum"} v`;
    const solidOptions = [bed.length > 0 && "bed", obstacles.length > 0 && "obstacles"].filter(Boolean).join(" or ");
    const coveredCase = solidOptions && `, or ${solidOptions} covers that edge`;
    return `surface has no open edge at ${edge}${coveredCase}. Specify inlets and outlets.`;
}

/** Returns the sentences of an error message that name the cause. Call it after the fluid components have been classified. */
export function* diagnoseBlockage(grid: Grid, input: BakeInput): Coroutine<string> {
    const { width, height, cellSize, cellTypes } = grid;
    const resolution = `size gives ${width} x ${height} texels of ${formatLength(cellSize)} world units`;
    const channelCells = yield* measureChannelWidth(grid);
    if (channelCells === 0 && input.bed.length > 0) return "bed is above all of surface.";
    if (channelCells < MIN_CHANNEL_CELLS) {
        return `${resolution}, and the water is less than ${MIN_CHANNEL_CELLS} texels wide. Increase size, or omit it.`;
    }
    const hasInlet = cellTypes.includes(INLET);
    if (!hasInlet || !cellTypes.includes(OUTLET)) return describeMissingOpening(input, !hasInlet);

    const inWater = yield* searchCellTypes(grid, WATER);
    if (inWater.reachesOutlet) {
        return `an inlet touches an outlet at ${formatCellPosition(grid, inWater.lastCell)}, with no water between them (${resolution}).`;
    }
    // Each search ignores one more kind of solid. The first that reaches an outlet identifies the cause.
    const describeGap = (cause: string, { lastCell }: PathSearchResult): string =>
        `${cause} near ${formatCellPosition(grid, lastCell)}. A passage narrower than two texels counts as closed (${resolution}).`;
    const throughObstacles = yield* searchCellTypes(grid, WATER | OBSTACLE);
    // Water that is too shallow is also an obstacle cell.
    if (throughObstacles.reachesOutlet) return describeGap(`${input.obstacles.length > 0 ? "obstacles" : "bed"} blocks it`, inWater);
    const throughBed = yield* searchCellTypes(grid, WATER | OBSTACLE | LAND);
    if (throughBed.reachesOutlet) return describeGap("bed rises above surface", throughObstacles);
    return describeGap("surface is interrupted", throughBed);
}

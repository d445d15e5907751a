// Measures the width of the rasterized water.
import type { Coroutine } from "../../babylon/coroutines.js";
import { LAND, runKernel, type Grid } from "./grid.js";

/** Fewer cells across a channel than this do not connect at every angle, and leave drifting bodies no clearance from the banks. */
export const MIN_CHANNEL_CELLS = 2.5;

interface ChannelSums {
    /** In cells. */
    area: number;
    /** The number of pairs of a channel cell and a land cell beside it. A diagonal pair counts 1 / √2. */
    bankCrossings: number;
}

function accumulateChannel({ width, cellTypes }: Grid, start: number, end: number, sums: ChannelSums): void {
    for (let i = start; i < end; i++) {
        if (cellTypes[i] === LAND) continue;
        const below = i - width;
        const above = i + width;
        const axial = (cellTypes[i - 1] & LAND) + (cellTypes[i + 1] & LAND) + (cellTypes[below] & LAND) + (cellTypes[above] & LAND);
        const diagonal =
            (cellTypes[below - 1] & LAND) + (cellTypes[below + 1] & LAND) + (cellTypes[above - 1] & LAND) + (cellTypes[above + 1] & LAND);
        sums.area++;
        sums.bankCrossings += (axial + Math.SQRT1_2 * diagonal) / LAND;
    }
}

/**
 * Returns the mean distance between the banks in cells, or 0 if every cell is land. It is twice the area over the perimeter, which the
 * Cauchy-Crofton formula gives for banks of any direction. Obstacles count as water. Below about two cells it is an overestimate.
 */
export function* measureChannelWidth(grid: Grid): Coroutine<number> {
    const sums = { area: 0, bankCrossings: 0 };
    yield* runKernel(grid, accumulateChannel, sums);
    return (2 * sums.area) / ((Math.PI / 8) * sums.bankCrossings || 1);
}

// Searches the grid for a path from an inlet to an outlet.
import type { Coroutine } from "../../babylon/coroutines.js";
import { CELLS_PER_CHUNK } from "./chunks.js";
import { getNeighborOffsets, INLET, OUTLET, type Grid } from "./grid.js";

export interface PathSearchResult {
    readonly reachesOutlet: boolean;
    /** The index of the outlet cell, or else of the reached cell with the longest path from an inlet. */
    readonly lastCell: number;
}

/** A breadth-first search from the inlet cells, through the cells for whose index `isPassable` is true. It must be false in the margin. */
export function* searchFromInlets(grid: Grid, isPassable: (i: number) => boolean): Coroutine<PathSearchResult> {
    const unvisited = grid.cellTypes.slice();
    const queue = grid.scratchIndices;
    const neighborOffsets = getNeighborOffsets(grid.width);
    let tail = 0;
    for (let i = unvisited.indexOf(INLET); i >= 0; i = unvisited.indexOf(INLET, i)) {
        unvisited[i] = 0;
        queue[tail++] = i;
    }
    for (let head = 0; head < tail; head++) {
        for (const offset of neighborOffsets) {
            const neighbor = queue[head] + offset;
            if (unvisited[neighbor] === OUTLET) return { reachesOutlet: true, lastCell: neighbor };
            if (unvisited[neighbor] === 0 || !isPassable(neighbor)) continue;
            unvisited[neighbor] = 0;
            queue[tail++] = neighbor;
        }
        if (head % CELLS_PER_CHUNK === 0) yield;
    }
    return { reachesOutlet: false, lastCell: queue[tail - 1] };
}

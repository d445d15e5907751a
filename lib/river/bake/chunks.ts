// The bake is a coroutine that yields about once per millisecond. That keeps the page responsive without a worker, which would need
// configuration in the app's bundler and content security policy.
import type { Coroutine } from "../../babylon/coroutines.js";

/** The number of cells processed between two yields. */
export const CELLS_PER_CHUNK = 32_768;

/** Processes the indices in [start, end). */
export type RangeCallback = (start: number, end: number) => void;

/** Calls `processRange` on consecutive ranges that cover [start, end), and yields after each. */
export function* forEachChunk(start: number, end: number, processRange: RangeCallback, chunkSize = CELLS_PER_CHUNK): Coroutine<void> {
    for (let chunkStart = start; chunkStart < end; chunkStart += chunkSize) {
        processRange(chunkStart, Math.min(chunkStart + chunkSize, end));
        yield;
    }
}

/** {@link forEachChunk} in descending order. */
export function forEachChunkReversed(start: number, end: number, processRange: RangeCallback): Coroutine<void> {
    return forEachChunk(start, end, (chunkStart, chunkEnd) => processRange(start + end - chunkEnd, start + end - chunkStart));
}

/** Returns the chunk size for a loop over rows of `width` cells. */
export function getRowsPerChunk(width: number): number {
    return Math.ceil(CELLS_PER_CHUNK / width);
}

// Babylon's coroutines. They are exported but marked internal, so the library imports them only through this file.
import { Clamp } from "@babylonjs/core/Maths/math.scalar.functions.js";
import { inlineScheduler, type CoroutineScheduler } from "@babylonjs/core/Misc/coroutine.js";

export { runCoroutineAsync, runCoroutineSync } from "@babylonjs/core/Misc/coroutine.js";

/** A generator that Babylon can run. With Babylon's own `Coroutine` type, the result of `yield*` would be `any`. */
export type Coroutine<T> = Generator<void, T, void>;

const MIN_TIME_SLICE_MS = 8;
const MAX_TIME_SLICE_MS = 40;

/** Callbacks of a time-slicing scheduler. An exception in either one rejects the coroutine's promise. */
export interface TimeSliceCallbacks {
    /** Called at the end of a time slice, before control returns to the event loop. */
    onSuspend(): void;
    /** Called before each time slice except the first. */
    onResume(): void;
}

/** Resolves in a new task. It posts a message because a hidden tab throttles timers to one per second. */
function waitForNextTask(): Promise<void> {
    return new Promise((resolve) => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => {
            port1.close();
            resolve();
        };
        port2.postMessage(0);
    });
}

/**
 * Creates a scheduler that runs one coroutine in time slices, the first of which starts now. Unlike Babylon's yielding scheduler it is
 * not throttled in a hidden tab, and each slice lasts as long as the preceding suspension, so that slow frames do not starve the coroutine.
 */
export function createTimeSliceScheduler<T>(callbacks: TimeSliceCallbacks): CoroutineScheduler<T> {
    let sliceEndTime = performance.now() + MIN_TIME_SLICE_MS;

    async function waitForNextSlice(): Promise<void> {
        callbacks.onSuspend();
        const suspendTime = performance.now();
        await waitForNextTask();
        const suspendedMs = performance.now() - suspendTime;
        callbacks.onResume();
        sliceEndTime = performance.now() + Clamp(suspendedMs, MIN_TIME_SLICE_MS, MAX_TIME_SLICE_MS);
    }

    return (coroutine, onStep, onError) => {
        if (performance.now() < sliceEndTime) inlineScheduler(coroutine, onStep, onError);
        else waitForNextSlice().then(() => inlineScheduler(coroutine, onStep, onError), onError);
    };
}

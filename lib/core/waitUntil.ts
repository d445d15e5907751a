const POLL_INTERVAL_MS = 4;

/** Resolves once `condition` returns true. */
export async function waitUntil(condition: () => boolean): Promise<void> {
    while (!condition()) await new Promise((resolve) => setTimeout(resolve, POLL_INTERVAL_MS));
}

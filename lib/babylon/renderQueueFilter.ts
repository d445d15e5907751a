import { SmartArray } from "@babylonjs/core/Misc/smartArray.js";

/** Removes entries from a rendering group's queue for one render. They must be restored, because Babylon may reuse its queues. */
export class RenderQueueFilter<Entry> {
    readonly #extractedEntries = new SmartArray<Entry>(0);
    #queue: SmartArray<Entry> | null = null;

    /** Removes the entries of `queue` for which `predicate` is true, and returns them. */
    extractEntries(queue: SmartArray<Entry>, predicate: (entry: Entry) => boolean): SmartArray<Entry> {
        this.restoreEntries();
        this.#queue = queue;
        let remainingCount = 0;
        for (let index = 0; index < queue.length; index++) {
            const entry = queue.data[index];
            if (predicate(entry)) this.#extractedEntries.push(entry);
            else queue.data[remainingCount++] = entry;
        }
        queue.length = remainingCount;
        return this.#extractedEntries;
    }

    /** Appends the extracted entries to their queue. */
    restoreEntries(): void {
        const entries = this.#extractedEntries;
        for (let index = 0; index < entries.length; index++) this.#queue!.push(entries.data[index]);
        this.discardEntries();
    }

    /** Leaves the extracted entries out of their queue for good. */
    discardEntries(): void {
        const entries = this.#extractedEntries;
        entries.data.fill(undefined as Entry, 0, entries.length);
        entries.reset();
        this.#queue = null;
    }
}

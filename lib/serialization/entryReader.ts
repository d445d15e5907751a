import type { IDisposable } from "@babylonjs/core/scene.js";
import { loadOrLogError } from "../core/savedFormat.js";
import { checkArray, checkObject } from "../core/validation.js";

/** Adds the object of a saved entry to the scene. It is called again each time that an asset container is added. */
export type EntryFactory<Context> = (context: Context) => IDisposable | null;

/**
 * Reads an array of the library's section in two steps. `readEntry` runs now, while Babylon parses the file, so that an entry's field is
 * the one that the file's materials have. The returned function runs the factories. An invalid entry is logged and skipped.
 * @param key - The array's key in the section.
 */
export function readEntries<Entry, Context>(
    key: string,
    entries: object[] | undefined,
    readEntry: (entry: Entry) => EntryFactory<Context>,
): (context: Context) => IDisposable[] {
    const checkedEntries = loadOrLogError(`the ${key}`, () => checkArray(key, entries)) ?? [];
    const factories = checkedEntries.map((entry, index) =>
        loadOrLogError(`${key}[${index}]`, () => readEntry(checkObject("the entry", entry) as Entry)),
    );
    return (context) => factories.flatMap((createObject, index) => loadOrLogError(`${key}[${index}]`, () => createObject?.(context)) ?? []);
}

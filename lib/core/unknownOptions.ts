import { Logger } from "@babylonjs/core/Misc/logger.js";

/** A call in every frame logs its warning only once. */
const loggedWarnings = new Set<string>();

/** Returns the Levenshtein distance. */
function computeEditDistance(source: string, target: string): number {
    let previousRow = Array.from({ length: target.length + 1 }, (_, column) => column);
    for (const sourceLetter of source) {
        const row = [previousRow[0] + 1];
        for (let column = 0; column < target.length; column++) {
            const substitutionCost = previousRow[column] + (sourceLetter === target[column] ? 0 : 1);
            row.push(Math.min(substitutionCost, row[column] + 1, previousRow[column + 1] + 1));
        }
        previousRow = row;
    }
    return previousRow[target.length];
}

/** Returns the first of `candidates` with the smallest edit distance from `name`, ignoring case. */
export function findNearestName(name: string, candidates: readonly string[]): string {
    const distances = candidates.map((candidate) => computeEditDistance(name.toLowerCase(), candidate.toLowerCase()));
    return candidates[distances.indexOf(Math.min(...distances))];
}

/**
 * Warns of each key of `options` that is not among `validNames`. Only an object literal is checked: an effect or an emitter may serve as
 * the options of its copy.
 */
export function warnOfUnknownOptions(callee: string, options: object | undefined, validNames: readonly string[]): void {
    if (options?.constructor?.name !== "Object") return;
    for (const name of Object.keys(options)) {
        if (validNames.includes(name)) continue;
        const warning = `babylon-distortion: ${callee} has no option "${name}". The nearest is "${findNearestName(name, validNames)}".`;
        if (!loggedWarnings.has(warning)) Logger.Warn(warning);
        loggedWarnings.add(warning);
    }
}

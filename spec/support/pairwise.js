import { createSeededRandom } from "../../lib/math/random.js";

const listPairs = (entries) => entries.flatMap((first, index) => entries.slice(index + 1).map((second) => JSON.stringify([first, second])));

/** Returns a short, seeded list of cases that covers every pair of values of two different `factors`. */
export function generatePairwiseCases(factors, seed) {
    const nextRandom = createSeededRandom(seed);
    const names = Object.keys(factors);
    const allValues = names.flatMap((name) => factors[name].map((value) => [name, value]));
    const uncoveredPairs = new Set(listPairs(allValues).filter((pair) => new Set(JSON.parse(pair).map(([name]) => name)).size === 2));
    const countUncoveredPairs = (entries) => listPairs(entries).filter((pair) => uncoveredPairs.has(pair)).length;

    const cases = [];
    while (uncoveredPairs.size) {
        // Start from an uncovered pair, and greedily choose the value of each other factor that covers the most pairs.
        const fixedValues = Object.fromEntries(JSON.parse(uncoveredPairs.values().next().value));
        let best = names.map((name) => [
            name,
            name in fixedValues ? fixedValues[name] : factors[name][Math.floor(nextRandom() * factors[name].length)],
        ]);
        for (const name of [...names, ...names].filter((factorName) => !(factorName in fixedValues))) {
            const options = factors[name].map((value) => best.map((entry) => (entry[0] === name ? [name, value] : entry)));
            best = options.reduce(
                (bestOption, option) => (countUncoveredPairs(option) > countUncoveredPairs(bestOption) ? option : bestOption),
                best,
            );
        }
        for (const pair of listPairs(best)) uncoveredPairs.delete(pair);
        cases.push(Object.fromEntries(best));
    }
    return cases;
}

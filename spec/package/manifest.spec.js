import { readJson } from "./support.js";

const { dependencies, peerDependencies, devDependencies } = readJson("package.json");

const findMismatches = (ranges, pattern) => Object.entries(ranges).filter(([, range]) => !pattern.test(range));

test("dependencies and peer dependencies have caret ranges, and development dependencies have exact versions", () => {
    expect(findMismatches({ ...dependencies, ...peerDependencies }, /^\^\d+\.\d+\.\d+$/)).toEqual([]);
    expect(findMismatches(devDependencies, /^(npm:.+@)?\d+\.\d+\.\d+$/)).toEqual([]);
});

test("the lockfile contains no registry URL", () => {
    expect(Object.values(readJson("package-lock.json").packages).flatMap(({ resolved }) => resolved ?? [])).toEqual([]);
});

// Runs each feature in an app on `@babylonjs/core/pure`, where only the library's own imports add methods to Babylon's prototypes.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { bundleApps, getCheckerColor, runOnBackends, useSite, writePng } from "./appBundles.js";

const FEATURES_PATH = "./spec/package/hosts/pureFeatures.js";
const featureNames = [...readFileSync(FEATURES_PATH, "utf8").matchAll(/^export (?:async )?function (\w+)/gm)].map(([, name]) => name);
const site = useSite();

beforeAll(async () => {
    const createEntry = (name) => `
        import { runFeature } from "./spec/package/hosts/pureApp.js";
        import { ${name} } from "${FEATURES_PATH}";
        globalThis.runApp = (backend) => runFeature(${name}, backend);`;
    await bundleApps(site.directory, Object.fromEntries(featureNames.map((name) => [name, createEntry(name)])));
    writePng(join(site.directory, "pattern.png"), 16, getCheckerColor);
});

test.each(featureNames)("%s animates on both back ends", async (name) => {
    for (const { withoutFeature, withFeature } of await runOnBackends(site, name)) {
        expect(withoutFeature).toBe(0);
        expect(withFeature).toBeGreaterThan(100);
    }
});

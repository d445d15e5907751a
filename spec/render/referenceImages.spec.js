// Compares every effect, preset and host with a stored image. `npm run test:update-images` rewrites the images.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { decode, encode } from "fast-png";
import pixelmatch from "pixelmatch";
import { REFERENCE_SCENES } from "../support/testHarness/referenceScenes.js";
import { useNodeMaterialPage } from "../support/nodeMaterialPage.js";
import { BACKENDS } from "../support/page.js";

const REFERENCE_DIRECTORY = "spec/fixtures/referenceImages";
const FAILURE_DIRECTORY = ".cache/referenceImages";
// npm sets this variable to the name of the running script, on every platform.
const IS_UPDATING = process.env.npm_lifecycle_event === "test:update-images";

// SwiftShader's approximate reciprocals and square roots depend on the CPU. The threshold, a distance in OKLab, admits about 2 of 255
// levels for that, and the pixel count admits a depth test or a texel lookup that rounds the other way.
const PIXELMATCH_OPTIONS = { threshold: 0.01, includeAA: true };
const MAX_MISMATCHED_PIXELS = 10;

const runInPage = useNodeMaterialPage();

const IMAGE_NAMES = Object.entries(REFERENCE_SCENES).flatMap(([sceneName, { variants }]) =>
    Object.keys(variants).map((variantName) => `${sceneName}-${variantName}`),
);

const getSharedPath = (imageName) => join(REFERENCE_DIRECTORY, `${imageName}.png`);
const getBackendPath = (imageName, backend) => join(REFERENCE_DIRECTORY, `${imageName}.${backend}.png`);

/** A back end has a file of its own only where it does not match the shared one, which is rendered on `BACKENDS[0]`. */
function getReferencePath(imageName, backend) {
    const backendPath = getBackendPath(imageName, backend);
    return existsSync(backendPath) ? backendPath : getSharedPath(imageName);
}

function compareWithFile(png, referencePath) {
    const [actual, expected] = [png, readFileSync(referencePath)].map((file) => decode(file));
    const { width, height } = expected;
    const diffImage = { width, height, data: new Uint8Array(4 * width * height) };
    return { mismatchCount: pixelmatch(actual.data, expected.data, diffImage.data, width, height, PIXELMATCH_OPTIONS), diffImage };
}

function updateReference(imageName, backend, png) {
    mkdirSync(REFERENCE_DIRECTORY, { recursive: true });
    const [sharedPath, backendPath] = [getSharedPath(imageName), getBackendPath(imageName, backend)];
    if (backend === BACKENDS[0]) writeFileSync(sharedPath, png);
    // Sharing must leave most of the tolerance for differences between CPUs.
    else if (compareWithFile(png, sharedPath).mismatchCount > MAX_MISMATCHED_PIXELS / 5) writeFileSync(backendPath, png);
    else rmSync(backendPath, { force: true });
}

/** Returns a failure message, or null if `png` matches its reference. */
function checkImage(imageName, backend, png) {
    const referencePath = getReferencePath(imageName, backend);
    if (!existsSync(referencePath)) return `${referencePath} is missing. Run "npm run test:update-images".`;
    const { mismatchCount, diffImage } = compareWithFile(png, referencePath);
    if (mismatchCount <= MAX_MISMATCHED_PIXELS) return null;

    const outputPrefix = join(FAILURE_DIRECTORY, `${imageName}.${backend}`);
    mkdirSync(FAILURE_DIRECTORY, { recursive: true });
    writeFileSync(`${outputPrefix}.actual.png`, png);
    writeFileSync(`${outputPrefix}.diff.png`, encode(diffImage));
    return `${mismatchCount} pixels differ from ${referencePath} (limit ${MAX_MISMATCHED_PIXELS}). See ${outputPrefix}.{actual,diff}.png.`;
}

/** Returns `[name, mismatchCount]` for each of the base64 `controls` that the comparison fails to reject. */
function findMatchingControls(controls, imageName, backend) {
    const referencePath = getReferencePath(imageName, backend);
    return Object.entries(controls)
        .map(([name, base64]) => [name, compareWithFile(Buffer.from(base64, "base64"), referencePath).mismatchCount])
        .filter(([, mismatchCount]) => mismatchCount <= MAX_MISMATCHED_PIXELS);
}

beforeAll(() => rmSync(FAILURE_DIRECTORY, { recursive: true, force: true }));

describe.each(BACKENDS)("reference images on %s", (backend) => {
    test.each(Object.keys(REFERENCE_SCENES))(
        "%s matches, and does not match 20 ms later or with the effect disabled",
        async (sceneName) => {
            const { images, timeAdvanced, effectDisabled } = await runInPage(
                (args) => testHarness.renderReferenceScene(...args),
                [sceneName, backend],
            );
            const pngs = Object.entries(images).map(([variantName, base64]) => [
                `${sceneName}-${variantName}`,
                Buffer.from(base64, "base64"),
            ]);
            if (IS_UPDATING) for (const [imageName, png] of pngs) updateReference(imageName, backend, png);

            expect(pngs.map(([imageName, png]) => checkImage(imageName, backend, png)).filter(Boolean)).toEqual([]);
            const [lastImageName] = pngs.at(-1);
            expect(findMatchingControls({ timeAdvanced }, lastImageName, backend)).toEqual([]);
            expect(pngs.flatMap(([imageName]) => findMatchingControls({ [imageName]: effectDisabled }, imageName, backend))).toEqual([]);
        },
    );

    test("the comparison detects a 10% change of any one water setting", async () => {
        const controls = await runInPage((backend) => testHarness.renderScaledWaterSettings(backend, 0.9), backend);
        expect(findMatchingControls(controls, "water-level-custom", backend)).toEqual([]);
    });
});

test("every preset has a reference image", async () => {
    const presetNames = await runInPage(() => [BABYLONDISTORTION.HazePresets, BABYLONDISTORTION.WaterPresets].map(Object.keys));
    const expectedNames = [
        ...presetNames[0].map((name) => `haze-preset-${name}`),
        ...presetNames[1].flatMap((name) => [`water-material-preset-${name}`, `water-level-preset-${name}`]),
    ];
    expect(expectedNames.filter((name) => !IMAGE_NAMES.includes(name))).toEqual([]);
});

test("no reference image is stale", () => {
    const usedPaths = new Set(IMAGE_NAMES.flatMap((name) => BACKENDS.map((backend) => getReferencePath(name, backend))));
    const listStalePaths = () =>
        readdirSync(REFERENCE_DIRECTORY)
            .map((fileName) => join(REFERENCE_DIRECTORY, fileName))
            .filter((path) => path.endsWith(".png") && !usedPaths.has(path));
    if (IS_UPDATING) for (const path of listStalePaths()) rmSync(path);
    expect(listStalePaths()).toEqual([]);
});

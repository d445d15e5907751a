// The core rendering tests, on both ends of the peer range and in a second browser, since the library depends on Babylon's private members
// and on browser-specific framebuffer behavior.
import { readFileSync } from "node:fs";
import { launchFirefox } from "../../scripts/browser.js";
import { EFFECT_FACTORIES, NO_ARTIFACTS } from "../support/testHarness/effects.js";
import { BACKENDS, usePage } from "../support/page.js";

const readManifest = (directory) => JSON.parse(readFileSync(`${directory}/package.json`, "utf8"));
const getPageOptions = (name) => ({ scripts: [`node_modules/${name}/babylon.js`, ".cache/library.js"] });

test("the peer range starts at the oldest version that is tested", () => {
    expect(readManifest(".").peerDependencies["@babylonjs/core"]).toBe(`^${readManifest("node_modules/babylonjs-oldest").version}`);
});

async function measureEffect({ name, chain, ...options }) {
    const testScene = await testHarness.createEffectScene(options);
    // Mesa's software rasterizer takes minutes to filter a plane anisotropically out to the horizon.
    if (navigator.userAgent.includes("Firefox")) testScene.engine.getCaps().textureAnisotropicFilterExtension = null;
    if (chain) new BABYLON.DefaultRenderingPipeline("hdr", true, testScene.scene, [testScene.camera]).samples = 4;
    const effect = testScene.addEffect(name);
    await effect.captureWhenReady();
    const mode = effect.postProcess?.activeMode;
    const { displacedFraction, artifacts } = await testHarness.measureArtifacts(effect, testScene.captureFrame);
    return { isDisplaced: displacedFraction > 0.01, artifacts, mode };
}

describe.each([
    ["the oldest Babylon", getPageOptions("babylonjs-oldest"), BACKENDS],
    ["the newest Babylon", getPageOptions("babylonjs-newest"), BACKENDS],
    ["Firefox", { createBrowser: launchFirefox }, ["webgl2"]],
])("%s", (host, pageOptions, backends) => {
    const runInPage = usePage(pageOptions);

    describe.each(backends)("on %s", (backend) => {
        test.each([
            ...Object.keys(EFFECT_FACTORIES).map((name) => [name, { antialias: true }]),
            ["haze", { alpha: false }],
            ["haze", { antialias: true, mode: "fullscreen" }],
            ["haze", { chain: true }],
        ])("%s %j", async (name, options) => {
            const mode = name === "water material" ? undefined : (options.mode ?? "region");
            expect(await runInPage(measureEffect, { backend, name, ...options })).toEqual({
                isDisplaced: true,
                artifacts: NO_ARTIFACTS,
                mode,
            });
        });

        test("deformed meshes, instances, particles and shockwaves distort without foreground artifacts", async () => {
            const results = await runInPage(async (backend) => {
                const testScene = await testHarness.createHazeScene({ backend });
                testHarness.createOccluder(testScene);
                const results = [];
                for (const kind of ["skinned and morphing", "thin instances", "CPU particles", "GPU particles", "spherical shockwave"]) {
                    const emitter = testHarness.EMITTER_FACTORIES[kind](testScene);
                    const { changedCount, leakedCount, displacedCount } = testHarness.measureForegroundArtifacts(
                        ...(await testScene.captureHazePair()),
                    );
                    results.push({ kind, changedCount, leakedCount, isDisplaced: displacedCount > 500 });
                    emitter.enabled = false;
                }
                return results;
            }, backend);
            for (const result of results) expect(result).toEqual({ kind: result.kind, changedCount: 0, leakedCount: 0, isDisplaced: true });
        });
    });

    if (host !== "Firefox") return;
    test("a canvas without a stencil buffer, whose depth Firefox cannot blit, falls back to the post-process chain", async () => {
        const result = await runInPage(
            measureEffect,
            { backend: "webgl2", name: "haze", stencil: false },
            { allowLogs: [/blitFramebuffer/] },
        );
        expect(result).toMatchObject({ isDisplaced: true, artifacts: NO_ARTIFACTS });
    });
});

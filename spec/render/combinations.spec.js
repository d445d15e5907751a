import { EFFECT_FACTORIES, NO_ARTIFACTS } from "../support/testHarness/effects.js";
import { BACKENDS, usePage } from "../support/page.js";
import { generatePairwiseCases } from "../support/pairwise.js";

const runInPage = usePage();
const BOOLEANS = [false, true];

// Set COMBINATION_SEED to generate another set of cases.
const cases = generatePairwiseCases(
    {
        effect: Object.keys(EFFECT_FACTORIES),
        backend: BACKENDS,
        mode: ["auto", "region", "fullscreen"],
        antialias: BOOLEANS,
        hdr: BOOLEANS,
        prepass: ["none", "ssao", "ssr"],
        taa: BOOLEANS,
        alpha: BOOLEANS,
        stencil: BOOLEANS,
        preserveDrawingBuffer: BOOLEANS,
        depth: ["standard", "reverse", "infinite", "logarithmic", "orthographic"],
        rightHanded: BOOLEANS,
        viewport: BOOLEANS,
        halfResolution: BOOLEANS,
        output: BOOLEANS,
        frozen: BOOLEANS,
        priority: ["BackwardCompatible", "Intermediate", "Aggressive"],
    },
    Number(process.env.COMBINATION_SEED ?? 1),
);

const formatTitle = (options) =>
    Object.entries(options)
        .flatMap(([name, value]) => (value === true ? name : value === false ? [] : value))
        .join(", ");

async function measureCombination({
    effect: name,
    hdr,
    prepass,
    taa,
    depth,
    viewport,
    halfResolution,
    output,
    frozen,
    priority,
    ...options
}) {
    /** Builds a new scene for each image, because frozen scenes and the aggressive priority cache their draw lists. */
    async function renderScene(withEffect, configureEffect) {
        const scale = halfResolution ? 2 : 1;
        const testScene = await testHarness.createEffectScene({ ...options, width: 200 * scale, height: 160 * scale });
        const { scene, camera, engine } = testScene;
        engine.setHardwareScalingLevel(scale);
        engine.useReverseDepthBuffer = depth === "reverse";
        if (depth === "infinite") camera.maxZ = 0;
        if (depth === "orthographic") Object.assign(camera, { mode: 1, orthoLeft: -5, orthoRight: 5, orthoBottom: -4, orthoTop: 4 });
        if (viewport) camera.viewport = new BABYLON.Viewport(0.1, 0.05, 0.8, 0.9);
        const samples = options.antialias ? 4 : 1;
        if (output) camera.outputRenderTarget = new BABYLON.RenderTargetTexture("output", { width: 240, height: 180 }, scene, { samples });
        if (taa) Object.assign(new BABYLON.TAARenderingPipeline("taa", scene, [camera]), { factor: 1, samples: 2, msaaSamples: samples });

        const effect = withEffect ? testScene.addEffect(name) : null;
        if (prepass === "ssao") new BABYLON.SSAO2RenderingPipeline("ssao", scene, 1, [camera]).totalStrength = 0;
        if (prepass === "ssr") new BABYLON.SSRRenderingPipeline("ssr", scene, [camera]).maxSteps = 4;
        if (hdr) new BABYLON.DefaultRenderingPipeline("hdr", true, scene, [camera]).samples = samples;
        for (const material of scene.materials) material.useLogarithmicDepth = depth === "logarithmic";
        if (effect) configureEffect(effect);
        await (effect ?? testScene).captureWhenReady();
        scene.performancePriority = BABYLON.ScenePerformancePriority[priority];
        // The intermediate priority disables `autoClear`, assuming that a skybox covers the view.
        scene.autoClear = true;
        if (frozen) await new Promise((resolve, reject) => scene.freezeActiveMeshes(false, resolve, reject));
        await (effect ?? testScene).captureWhenReady();
        // TAA's jitter alternates between frames, so always capture a frame of the same parity.
        if (scene.getFrameId() % 2) testScene.renderFrame();
        const canvasImage = testScene.captureFrame();
        const image = output ? await testHarness.readRenderTarget(camera.outputRenderTarget) : canvasImage;
        const mode = effect?.postProcess?.activeMode;
        await testHarness.disposeTestScenes();
        return { image, mode };
    }

    const effectState = { enabled: true, distortionEnabled: true };
    const modes = [];
    const captureImage = async () => {
        const { image, mode } = await renderScene(true, (effect) =>
            effectState.enabled ? effect.setDistortionEnabled(effectState.distortionEnabled) : effect.setEnabled(false),
        );
        modes.push(mode);
        return image;
    };
    const effectControls = {
        setEnabled: (enabled) => (effectState.enabled = enabled),
        setDistortionEnabled: (enabled) => (effectState.distortionEnabled = enabled),
    };
    const { enabledImage, idleImage, displacedFraction, artifacts } = await testHarness.measureArtifacts(effectControls, captureImage, {
        edgeMargin: viewport || output || taa ? 2 : 0,
    });
    const { image: baseline } = await renderScene(false);
    if (Object.values(artifacts).some(Boolean) || displacedFraction <= 0.01)
        await testHarness.saveImage(`combination-${name}-${depth}-${prepass}`, enabledImage);
    return { displacedFraction, artifacts, idleMismatchCount: testHarness.diffImages(baseline, idleImage).count, mode: modes[0] };
}

test.each(cases.map((options) => [formatTitle(options), options]))("%s", async (_, options) => {
    const { displacedFraction, artifacts, idleMismatchCount, mode } = await runInPage(measureCombination, options);
    expect({ ...artifacts, idleMismatchCount }).toEqual({ ...NO_ARTIFACTS, idleMismatchCount: 0 });
    expect(displacedFraction).toBeGreaterThan(0.01);
    const chainResamples = (options.viewport || options.output) && (options.hdr || options.taa || options.prepass !== "none");
    if (options.effect !== "water material") expect(mode).toBe(options.mode === "fullscreen" && !chainResamples ? "fullscreen" : "region");
});

import { EFFECT_FACTORIES, NO_ARTIFACTS } from "../support/testHarness/effects.js";
import { BACKENDS, usePage } from "../support/page.js";

const runInPage = usePage();
const POST_PROCESS_NAMES = Object.keys(EFFECT_FACTORIES).filter((name) => name !== "water material");

describe.each([
    ["webgl2", "the blit of the canvas raises an error"],
    ["webgpu", "the canvas's color cannot be copied"],
    ["webgpu", "the canvas's depth cannot be read"],
])("on %s, when %s", (backend, fault) => {
    async function measureWithFault({ name, fault, ...options }) {
        const testScene = await testHarness.createEffectScene({ ...options, antialias: true });
        const { engine } = testScene;
        const effect = testScene.addEffect(name);
        const baseline = await effect.captureWhenReady();
        effect.dispose();
        if (fault.includes("blit")) {
            const gl = engine._gl;
            const { blitFramebuffer, getError } = gl;
            let error = 0;
            gl.blitFramebuffer = (...args) =>
                gl.getParameter(gl.READ_FRAMEBUFFER_BINDING) ? blitFramebuffer.apply(gl, args) : (error = gl.INVALID_OPERATION);
            gl.getError = () => [error, (error = 0)][0] || getError.call(gl);
        } else if (fault.includes("color")) {
            engine._context.configure({ ...engine._context.getConfiguration(), usage: GPUTextureUsage.RENDER_ATTACHMENT });
        } else {
            Object.defineProperty(engine, "_depthTexture", { value: undefined, writable: true });
        }
        const fallbackEffect = testScene.addEffect(name);
        await fallbackEffect.captureWhenReady();
        const mode = fallbackEffect.postProcess?.activeMode;
        const { enabledImage, idleImage, displacedFraction, artifacts } = await testHarness.measureArtifacts(
            fallbackEffect,
            testScene.captureFrame,
        );
        const chainLength = testScene.camera._postProcesses.length;
        return {
            mode,
            displacedFraction,
            artifacts,
            chainLength,
            mismatchFraction: testHarness.diffImages(baseline, enabledImage, { tolerance: 3 }).fraction,
            drawnFraction: testHarness.diffImages(idleImage, enabledImage).fraction,
        };
    }

    test.each(POST_PROCESS_NAMES)("%s falls back to full-screen mode and renders the same image", async (name) => {
        const { mode, displacedFraction, artifacts, chainLength, mismatchFraction } = await runInPage(measureWithFault, {
            backend,
            fault,
            name,
        });
        expect({ mode, artifacts, chainLength }).toEqual({ mode: "fullscreen", artifacts: NO_ARTIFACTS, chainLength: 0 });
        expect(displacedFraction).toBeGreaterThan(0.01);
        expect(mismatchFraction).toBeLessThan(0.005);
    });

    test("a haze forced to region mode is not drawn and logs the reason once", async () => {
        const { mode, drawnFraction } = await runInPage(
            measureWithFault,
            { backend, fault, name: "haze", mode: "region" },
            { expectLogs: [/"haze" is not drawn: the browser cannot read/] },
        );
        expect({ mode, drawnFraction }).toEqual({ mode: "idle", drawnFraction: 0 });
    });

    test("the water material falls back to alpha blending", async () => {
        const { artifacts, drawnFraction } = await runInPage(measureWithFault, { backend, fault, name: "water material" });
        expect(artifacts).toEqual(NO_ARTIFACTS);
        expect(drawnFraction).toBeGreaterThan(0.1);
    });
});

describe.each(POST_PROCESS_NAMES)("where %s is unsupported, the scene renders without it and one warning gives the reason", (name) => {
    test.each([
        ["webgl2", "WebGL1", /needs WebGL2 or WebGPU/],
        ...BACKENDS.map((backend) => [backend, "no half floats", /half-float/]),
        ["webgl2", "multiview", /multiview/],
        ["webgpu", "snapshot rendering", /snapshot rendering/],
    ])("%s with %s", async (backend, limitation, message) => {
        const result = await runInPage(
            async ({ backend, limitation, name }) => {
                const testScene = await testHarness.createEffectScene({ backend, disableWebGL2Support: limitation === "WebGL1" });
                const baseline = await testScene.captureWhenReady();
                if (limitation === "no half floats") testScene.engine.getCaps().textureHalfFloatRender = false;
                // SwiftShader has no OVR_multiview2, so only set the camera property that multiview rendering sets.
                if (limitation === "multiview") testScene.camera._multiviewTexture = { _bindFrameBuffer() {} };
                if (limitation === "snapshot rendering")
                    Object.assign(testScene.engine, { snapshotRenderingMode: 1, snapshotRendering: true });
                const effect = testScene.addEffect(name);
                await effect.postProcess.whenReadyAsync();
                const changedCounts = [0, 1, 2, 3].map(() => testHarness.diffImages(baseline, testScene.captureFrame()).count);
                return { changedCounts, mode: effect.postProcess.activeMode };
            },
            { backend, limitation, name },
            { expectLogs: [message] },
        );
        expect(result).toEqual({ changedCounts: [0, 0, 0, 0], mode: "idle" });
    });
});

test.each(BACKENDS)("an application's scissor rectangle is respected on %s", async (backend) => {
    const result = await runInPage(async (backend) => {
        const testScene = await testHarness.createEffectScene({ backend });
        const effect = testScene.addEffect("haze");
        const unclipped = await effect.captureWhenReady();
        testScene.scene.onBeforeDrawPhaseObservable.add(() => testScene.engine.enableScissor(100, 30, 150, 100));
        testScene.scene.onAfterRenderObservable.add(() => testScene.engine.disableScissor());
        const clipped = testScene.captureFrame();
        const createScissorPredicate = (inset) => (x, y) => x >= 100 + inset && x < 250 - inset && y >= 110 + inset && y < 210 - inset;
        return {
            insideMismatchCount: testHarness.diffImages(unclipped, clipped, { includesPixel: createScissorPredicate(20) }).count,
            outsideDrawnCount: testHarness.countPixels(clipped, ([, g, b], x, y) => !createScissorPredicate(0)(x, y) && g + b > 0),
        };
    }, backend);
    expect(result).toEqual({ insideMismatchCount: 0, outsideDrawnCount: 0 });
});

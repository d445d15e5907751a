/**
 * Calls `renderFrame`, and awaits its result, until `readyFrameCount` consecutive frames have ended with no shader compiling. One frame
 * is not enough, because a frame that draws with a new shader can request the next one. Rejects if a shader has failed to compile, or
 * after `timeoutMs`.
 *
 * The function refers to nothing outside itself, so its source text can be evaluated in a page.
 */
export async function renderUntilReady(engine, renderFrame, { readyFrameCount = 3, timeoutMs = 180_000 } = {}) {
    const deadline = performance.now() + timeoutMs;
    for (let consecutiveFrames = 0; consecutiveFrames < readyFrameCount;) {
        await renderFrame();
        const pendingEffects = Object.values(engine._compiledEffects).filter((effect) => !effect.isReady());
        const failedEffect = pendingEffects.find((effect) => effect.allFallbacksProcessed());
        if (failedEffect)
            throw new Error(`Shader ${JSON.stringify(failedEffect.name)} did not compile: ${failedEffect.getCompilationError()}`);
        if (pendingEffects.length > 0 && performance.now() > deadline) {
            const names = pendingEffects.map((effect) => JSON.stringify(effect.name)).join(", ");
            throw new Error(`Shaders ${names} are still compiling after timeoutMs = ${timeoutMs}.`);
        }
        consecutiveFrames = pendingEffects.length > 0 ? 0 : consecutiveFrames + 1;
        // Compilation finishes in a later task.
        await new Promise((resolve) => setTimeout(resolve));
    }
}

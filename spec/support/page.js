// The Node side of a rendering test: a browser page that fails the test on any console error, GPU warning or cross-origin request.
import { mkdirSync, writeFileSync } from "node:fs";
import { launchBrowser } from "../../scripts/browser.js";
import { startStaticServer } from "../../scripts/staticServer.js";

export const BACKENDS = ["webgl2", "webgpu"];

// Performance warnings that only tests cause, by reading pixels back and by rendering many frames in one task.
const PERFORMANCE_WARNING = /GL Driver Message \(OpenGL, Performance|willReadFrequently/;

/** Returns an array that receives the page's errors, warnings (including GPU validation errors) and requests to other origins. */
export async function collectPageErrors(page, origin) {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.stack ?? error.message));
    page.on("console", (message) => {
        const text = message.text();
        if (["error", "warning", "warn"].includes(message.type()) && !PERFORMANCE_WARNING.test(text)) errors.push(text);
        else if (process.env.PAGE_LOG) process.stderr.write(`${text}\n`);
    });
    const isCrossOrigin = (url) => url.protocol.startsWith("http") && url.origin !== origin;
    page.on("request", (request) => isCrossOrigin(new URL(request.url())) && errors.push(`Cross-origin request: ${request.url()}`));
    // Puppeteer's pages have no routes.
    await page.route?.(isCrossOrigin, (route) => route.abort());
    return errors;
}

function saveScreenshot(name, dataUrl) {
    mkdirSync(".cache/screenshots", { recursive: true });
    writeFileSync(`.cache/screenshots/${name}.png`, Buffer.from(dataUrl.split(",")[1], "base64"));
}

/**
 * Opens one page for a test file and returns `runInPage(pageFunction, argument, { expectLogs, allowLogs })`. That calls
 * `pageFunction(argument)` in the page, where `BABYLON`, `BABYLONDISTORTION` and `testHarness` are globals, and then disposes of every test
 * scene. Each pattern of `expectLogs` must match exactly one warning or error; any other message fails the test, unless it matches
 * `allowLogs`. The page is served from the repository's root.
 */
export function usePage({ scripts = [process.env.BABYLON_BUNDLE, ".cache/library.js"], createBrowser = launchBrowser } = {}) {
    let browser, server, page, errors;
    beforeAll(async () => {
        [browser, server] = await Promise.all([createBrowser(), startStaticServer(process.cwd())]);
        page = await browser.newPage();
        errors = await collectPageErrors(page, server.origin);
        await page.exposeFunction("saveScreenshot", saveScreenshot);
        await page.goto(`${server.origin}/blank`);
        for (const script of [...scripts, ".cache/testHarness.js"]) await page.addScriptTag({ url: `/${script}` });
    });
    afterAll(async () => {
        await browser?.close();
        server?.close();
    });

    return async function runInPage(pageFunction, argument, { expectLogs = [], allowLogs = [] } = {}) {
        const outcome = await page.evaluate(pageFunction, argument).then(
            (value) => ({ value }),
            (error) => ({ error }),
        );
        await page.evaluate(() => testHarness.disposeTestScenes()).catch((error) => (outcome.error ??= error));
        const messages = errors.splice(0);
        const unexpected = messages.filter((text) => ![...expectLogs, ...allowLogs].some((pattern) => pattern.test(text)));
        if (unexpected.length)
            throw new Error(`The page logged:\n${unexpected.slice(0, 4).join("\n").slice(0, 4000)}`, { cause: outcome.error });
        if (outcome.error) throw outcome.error;
        for (const pattern of expectLogs) expect(messages.filter((text) => pattern.test(text))).toHaveLength(1);
        return outcome.value;
    };
}

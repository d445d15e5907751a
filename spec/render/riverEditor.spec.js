// End-to-end tests of the playground's river editor, through pointer input, the control panel and dropped files.
import { readFileSync } from "node:fs";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { build } from "esbuild";
import { esbuildShaderPlugin } from "../../scripts/shaderModule.js";
import { CreateFlowField, ExportFlowFieldAsync, LoadFlowFieldAsync } from "../../lib/index.js";
import { launchBrowser } from "../../scripts/browser.js";
import { startStaticServer } from "../../scripts/staticServer.js";
import { collectPageErrors } from "../support/page.js";
import { createNullScene } from "../support/unit.js";

let browser, server, editorBundle;
beforeAll(async () => {
    const contents = `
        import GUI from "lil-gui";
        import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
        import { createEngine } from "./engine.js";
        import createDemo from "./scenes/river-editor.js";
        globalThis.modules = { GUI, Vector3, createEngine, createDemo };`;
    const options = { stdin: { contents, resolveDir: "playground" }, tsconfig: "playground/tsconfig.json", target: "es2022" };
    editorBundle = (await build({ ...options, bundle: true, plugins: [esbuildShaderPlugin], write: false })).outputFiles[0].text;
    [browser, server] = await Promise.all([launchBrowser(), startStaticServer(process.cwd())]);
});
afterAll(async () => {
    await browser?.close();
    server?.close();
});

async function openEditor(backend, inputDevice) {
    const page = await browser.newPage({ hasTouch: inputDevice === "touch", viewport: { width: 760, height: 400 } });
    const pageErrors = await collectPageErrors(page, server.origin);
    await page.goto(`${server.origin}/blank`);
    await page.addScriptTag({ content: editorBundle });
    await page.evaluate(async (backend) => {
        const { GUI, createEngine, createDemo } = globalThis.modules;
        const canvas = document.body.appendChild(document.createElement("canvas"));
        canvas.style.cssText = "position: fixed; left: 0; top: 0; width: 480px; height: 300px; touch-action: none";
        const engine = await createEngine(canvas, backend);
        globalThis.demo = await createDemo({ engine, gui: new GUI(), onProgress() {} });
        globalThis.demo.scene.updateTransformMatrix();
    }, backend);
    const touchSession = inputDevice === "touch" && (await page.context().newCDPSession(page));
    /** Converts a point on the water plane to CSS pixels on the 480×300 canvas. */
    const projectToScreen = (point) =>
        page.evaluate(([x, z]) => {
            const { Vector3 } = globalThis.modules;
            const ndc = Vector3.TransformCoordinates(new Vector3(x, 0, z), globalThis.demo.scene.getTransformMatrix());
            return { x: 240 * (1 + ndc.x), y: 150 * (1 - ndc.y) };
        }, point);

    return {
        page,
        pageErrors,
        pressButton: (name) => page.getByRole("button", { name })[touchSession ? "tap" : "click"](),
        /** Waits until the bake has finished and the flow's X velocity at `[x, z]` is between `min` and `max`. */
        waitForVelocityX: ([x, z], min, max) =>
            page.waitForFunction(
                ([x, z, min, max]) => {
                    const velocityX = globalThis.demo.inspectables.water.flow.velocityAt(new globalThis.modules.Vector3(x, 0, z)).x;
                    return velocityX > min && velocityX < max && document.querySelector("[role=status]").textContent === "Ready";
                },
                [x, z, min, max],
                { timeout: 60_000 },
            ),
        async dragPointer(from, to) {
            const start = await projectToScreen(from);
            const end = await projectToScreen(to);
            if (touchSession) {
                for (const [type, ...touchPoints] of [["touchStart", start], ["touchMove", end], ["touchEnd"]]) {
                    await touchSession.send("Input.dispatchTouchEvent", { type, touchPoints });
                    // Without a pause before touchEnd, the browser starts a fling, which consumes the next tap.
                    await page.waitForTimeout(150);
                }
            } else {
                await page.mouse.move(start.x, start.y);
                await page.mouse.down();
                await page.mouse.move(end.x, end.y, { steps: 3 });
                await page.mouse.up();
            }
        },
    };
}

test.each([
    ["webgl2", "mouse"],
    ["webgpu", "touch"],
])("on %s with %s input, the exported flow map includes a moved rock and a brush stroke", async (backend, inputDevice) => {
    const { page, pageErrors, pressButton, waitForVelocityX, dragPointer } = await openEditor(backend, inputDevice);
    // `[x, z]` in world units.
    const oldRockPosition = [0, -2.5];
    const newRockPosition = [-13, 4];
    const strokePosition = [13, -1.5];
    const landPosition = [8, 3];
    await waitForVelocityX(oldRockPosition, -0.01, 0.01);
    await waitForVelocityX(newRockPosition, 0.5, 9);

    await page.getByLabel("tool").selectOption("comb");
    await dragPointer([15, -0.5], [11, -2.5]);
    await waitForVelocityX(strokePosition, -9, -0.3);
    await pressButton("Undo");
    await waitForVelocityX(strokePosition, 0.5, 9);
    await pressButton("Redo");

    await page.getByLabel("tool").selectOption("move");
    await dragPointer(oldRockPosition, newRockPosition);
    await waitForVelocityX(oldRockPosition, 0.5, 9);
    await page.getByLabel("arrows").check();
    expect(await page.evaluate(() => Boolean(globalThis.demo.scene.getMeshByName("flow arrows")))).toBe(true);

    const [download] = await Promise.all([page.waitForEvent("download"), pressButton("Export PNG")]);
    const { scene } = createNullScene();
    const exportedFlow = await LoadFlowFieldAsync(new Uint8Array(readFileSync(await download.path())), scene);
    const getExportedVelocityX = ([x, z]) => exportedFlow.velocityAt(new Vector3(x, 0, z)).x;
    expect(Math.abs(getExportedVelocityX(newRockPosition))).toBeLessThan(0.05);
    expect(getExportedVelocityX(oldRockPosition)).toBeGreaterThan(0.5);
    expect(getExportedVelocityX(strokePosition)).toBeLessThan(-0.3);

    await waitForVelocityX(landPosition, -0.01, 0.01);
    // Moves a path point, so that the river covers `landPosition`.
    await dragPointer([8.3, -3.8], [8.3, 2.7]);
    await waitForVelocityX(landPosition, 0.5, 9);

    const dropFile = (bytes) =>
        page.evaluate((bytes) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([Uint8Array.from(bytes)], "<b>map</b>.png"));
            document.querySelector("canvas").dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
        }, bytes);
    await dropFile([1, 2, 3]);
    await page.getByRole("status").filter({ hasText: "<b>map</b>.png" }).waitFor();
    const negativeXFlowMap = await ExportFlowFieldAsync(CreateFlowField(scene, () => [-2, 0], { size: 4 }));
    await dropFile([...new Uint8Array(await negativeXFlowMap.arrayBuffer())]);
    await waitForVelocityX(landPosition, -2.01, -1.99);
    await pressButton("Undo");
    await waitForVelocityX(landPosition, 0.5, 9);

    expect(pageErrors).toEqual([]);
    await page.close();
});

import { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";
import GUI from "lil-gui";
import type { Demo, DemoFactory } from "./demo.js";
import { createEngine } from "./engine.js";
import { GALLERY } from "./gallery.js";
import { generateCode } from "./shell/codeExport.js";
import { disableEffects } from "./shell/comparison.js";
import { addParameterControls } from "./shell/controls.js";
import { bindCopyButton, bindToggleButton, getElement, populateGallery, showMessage, showProgress } from "./shell/page.js";
import { startRenderLoop } from "./shell/renderLoop.js";
import { bindControlsToUrl, setUrlParameter, urlParameters } from "./shell/urlState.js";

/** The control panel starts closed in a window this narrow, in CSS pixels. It matches the media query in index.html. */
const NARROW_WINDOW_WIDTH = 700;

function selectSceneName(): string {
    const [defaultName] = GALLERY.keys();
    const requestedName = urlParameters.get("scene") ?? defaultName;
    if (GALLERY.has(requestedName)) return requestedName;
    showMessage(`There is no scene called "${requestedName}".`);
    return defaultName;
}

async function selectBackend(): Promise<string> {
    const select = getElement<HTMLSelectElement>("#backend");
    select.onchange = () => {
        setUrlParameter("backend", select.value);
        location.reload();
    };
    const isWebGPURequested = urlParameters.get("backend") === "webgpu";
    select.value = isWebGPURequested && (await WebGPUEngine.IsSupportedAsync) ? "webgpu" : "webgl2";
    if (isWebGPURequested && select.value !== "webgpu") {
        showMessage("This browser offers no WebGPU here, so this is WebGL2. WebGPU needs a recent browser, and HTTPS or localhost.");
    }
    return select.value;
}

function populateControlPanel({ inspectables }: Demo, gui: GUI, sceneFolder: GUI): void {
    sceneFolder.show(sceneFolder.children.length > 0);
    for (const [name, inspectable] of Object.entries(inspectables)) addParameterControls(gui.addFolder(name).close(), inspectable);
    bindControlsToUrl(gui);
}

function bindToolbar({ inspectables }: Demo, sceneFolder: GUI): void {
    let restoreEffects: (() => void) | undefined;
    bindToggleButton("#toggle-effects", (isPressed) => {
        if (isPressed) restoreEffects = disableEffects(Object.values(inspectables));
        else restoreEffects?.();
    });

    const effectsWithDebugView = Object.values(inspectables).filter((inspectable) => "debug" in inspectable);
    if (effectsWithDebugView.length > 0) {
        bindToggleButton("#toggle-mask", (isPressed) => {
            for (const effect of effectsWithDebugView) effect.debug = isPressed;
        });
    }
    bindCopyButton("#copy-code", () => generateCode(inspectables, sceneFolder));
    bindCopyButton("#copy-link", () => location.href);
}

async function startPlayground(): Promise<void> {
    const sceneName = selectSceneName();
    const backend = await selectBackend();
    populateGallery(sceneName, backend);
    const engine = await createEngine(getElement("canvas"), backend);
    const { default: createDemo } = (await import(`./scenes/${sceneName}.ts`)) as { default: DemoFactory };

    const gui = new GUI({ container: getElement("#controls") }).open(innerWidth > NARROW_WINDOW_WIDTH).hide();
    const sceneFolder = gui.addFolder("scene");
    const demo = await createDemo({ engine, gui: sceneFolder, onProgress: (fraction) => showProgress("Baking", fraction) });
    populateControlPanel(demo, gui, sceneFolder);
    bindToolbar(demo, sceneFolder);
    // Exposed for the browser's console and for tests.
    Object.assign(globalThis, { demo });

    showProgress("Compiling shaders");
    await demo.scene.whenReadyAsync(true);
    startRenderLoop(demo.scene);
    gui.show();
}

startPlayground()
    .catch((error) => {
        showMessage(`The scene could not start. ${String(error)}`);
        reportError(error);
    })
    .finally(() => (getElement("#loading").hidden = true));

import { Tools } from "@babylonjs/core/Misc/tools.js";
import { ExportFlowFieldAsync } from "babylon-distortion";
import type GUI from "lil-gui";
import type { RiverLayout } from "./editorState.js";
import { TOOLS, type ToolSettings } from "./pointerInput.js";
import type { RiverEditor } from "./riverEditor.js";

const STATUS_POLL_INTERVAL_MS = 100;

function addButton(gui: GUI, label: string, onClick: () => unknown): void {
    gui.add({ onClick }, "onClick").name(label);
}

/** Adds the sliders for the river's speed and width. One drag of a slider is one undo step. */
function addRiverSliders(gui: GUI, editor: RiverEditor): void {
    let isDragging = false;
    const onSliderInput = (changes: Partial<RiverLayout>): void => {
        if (!isDragging) editor.beginUndoStep();
        isDragging = true;
        editor.updateLayout(changes);
    };
    const river = {
        get speed() {
            return editor.state.layout.speed;
        },
        set speed(speed) {
            onSliderInput({ speed });
        },
        /** The width at the narrowest path point. Setting it scales the width at every point. */
        get width() {
            return 2 * Math.min(...editor.state.layout.points.map(({ radius }) => radius));
        },
        set width(width) {
            const points = editor.state.layout.points.map((point) => ({ ...point, radius: (point.radius * width) / river.width }));
            onSliderInput({ points });
        },
    };
    for (const slider of [gui.add(river, "speed", 0.2, 4, 0.1), gui.add(river, "width", 2, 10, 0.1)]) {
        slider.decimals(1).listen();
        slider.onFinishChange(() => (isDragging = false));
    }
}

function addFileButtons(gui: GUI, editor: RiverEditor): void {
    const fileInput = Object.assign(document.createElement("input"), { type: "file" });
    fileInput.onchange = () => {
        if (fileInput.files?.length) void editor.importFlowMap(fileInput.files[0]);
        fileInput.value = "";
    };
    addButton(gui, "Open a flow map (or drop one)", () => fileInput.click());
    addButton(gui, "Close the flow map", () => {
        if (!editor.state.layout.importedMap) return;
        editor.beginUndoStep();
        editor.updateLayout({ importedMap: null });
    });
    addButton(gui, "Export PNG", async () => {
        await editor.pendingBake;
        Tools.Download(await ExportFlowFieldAsync(editor.water.flow), "river-flow.png");
    });
}

function addStatusLine(gui: GUI, editor: RiverEditor): void {
    const statusLine = gui.$children.appendChild(Object.assign(document.createElement("p"), { role: "status" }));
    statusLine.style.cssText = "margin: 6px; line-height: 1.4";
    const timer = setInterval(() => {
        if (statusLine.textContent !== editor.status) statusLine.textContent = editor.status;
    }, STATUS_POLL_INTERVAL_MS);
    editor.scene.onDisposeObservable.add(() => clearInterval(timer));
}

function addDropAndKeyListeners(editor: RiverEditor): void {
    const abortController = new AbortController();
    const { signal } = abortController;
    const canvas = editor.scene.getEngine().getRenderingCanvas()!;
    const onDrop = (event: DragEvent): void => {
        event.preventDefault();
        if (event.dataTransfer?.files.length) void editor.importFlowMap(event.dataTransfer.files[0]);
    };
    const onKeyDown = (event: KeyboardEvent): void => {
        if ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z") editor.stepHistory(event.shiftKey ? "redo" : "undo");
    };
    canvas.addEventListener("dragover", (event) => event.preventDefault(), { signal });
    canvas.addEventListener("drop", onDrop, { signal });
    addEventListener("keydown", onKeyDown, { signal });
    editor.scene.onDisposeObservable.add(() => abortController.abort());
}

/** Adds the editor's controls to `gui`, and handles its keyboard shortcuts and the files dropped on the canvas. */
export function addControlPanel(gui: GUI, editor: RiverEditor, toolSettings: ToolSettings): void {
    gui.add(toolSettings, "tool", [...TOOLS]);
    gui.add(toolSettings, "size", 0.3, 4);
    gui.add(toolSettings, "strength", 0.05, 1);
    addRiverSliders(gui, editor);
    gui.add(editor, "arrows");
    addButton(gui, "Undo", () => editor.stepHistory("undo"));
    addButton(gui, "Redo", () => editor.stepHistory("redo"));
    addFileButtons(gui, editor);
    addStatusLine(gui, editor);
    addDropAndKeyListeners(editor);
}

import { Scene } from "@babylonjs/core/scene.js";
import { addDaylight } from "../art/daylight.js";
import { addFloatingLeaves } from "../art/leaves.js";
import { addOrbitCamera } from "../art/orbitCamera.js";
import type { DemoFactory } from "../demo.js";
import { addControlPanel } from "../editor/controlPanel.js";
import { attachPointerInput, type ToolSettings } from "../editor/pointerInput.js";
import { RiverEditor } from "../editor/riverEditor.js";

/** An editor that rebakes a river when its path points or rocks are dragged. It also paints, imports and exports flow maps. */
const createDemo: DemoFactory = async ({ engine, gui }) => {
    const scene = new Scene(engine);
    addOrbitCamera(scene, [0, 27, -12], [0, 0, 0]).upperBetaLimit = 1.3;
    addDaylight(scene).shadows.dispose();

    const editor = new RiverEditor(scene);
    const toolSettings: ToolSettings = { tool: "move", size: 1.2, strength: 0.5 };
    attachPointerInput(editor, toolSettings);
    addControlPanel(gui, editor, toolSettings);
    await editor.pendingBake;
    addFloatingLeaves(editor.drifters, 150, 0.4);
    return { scene, inspectables: { water: editor.water, leaves: editor.drifters } };
};
export default createDemo;

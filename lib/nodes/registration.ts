import { RegisterClass } from "@babylonjs/core/Misc/typeStore.js";
import { DistortionOutputBlock } from "./distortionOutputBlock.js";
import { createEditorFrame } from "./editorFrame.js";
import { FlowTextureBlock } from "./flowTextureBlock.js";
import { FlowUvBlock } from "./flowUvBlock.js";
import { HeatHazeBlock } from "./heatHazeBlock.js";
import { SceneRefractionBlock } from "./sceneRefractionBlock.js";

const BLOCK_CLASSES = { FlowUvBlock, FlowTextureBlock, HeatHazeBlock, SceneRefractionBlock, DistortionOutputBlock };

const TOOLTIPS: Record<keyof typeof BLOCK_CLASSES, string> = {
    FlowUvBlock: "Two sets of flowing UVs and their weight",
    FlowTextureBlock: "A color or normal texture that flows",
    HeatHazeBlock: "Rising, churning noise at a position",
    SceneRefractionBlock: "The scene behind this pixel",
    DistortionOutputBlock: "Makes this the material of a haze emitter",
};

/** The `localStorage` key under which the editor keeps the names and the tooltips of its custom frames. */
const FRAME_LIST_KEY = "Custom-Frame-List";

/** Call it before loading a saved graph. A bundler removes the blocks that no code names, and Babylon then skips them with no message. */
export function RegisterDistortionBlocks(): void {
    for (const [className, BlockClass] of Object.entries(BLOCK_CLASSES)) RegisterClass(`BABYLON.${className}`, BlockClass);
}

/**
 * Lists the blocks under Custom Frames in a Node Material Editor that this page opens afterwards. The editor has no hook for third-party
 * blocks, so each is stored in `localStorage` as a frame of one block. Other frames are kept.
 */
export function AddDistortionBlocksToEditor(): void {
    RegisterDistortionBlocks();
    const frameList = JSON.parse(localStorage.getItem(FRAME_LIST_KEY) ?? "{}") as Record<string, string>;
    for (const [className, BlockClass] of Object.entries(BLOCK_CLASSES)) {
        const block = new BlockClass();
        const frameKey = `${block.name}Custom`;
        frameList[frameKey] = TOOLTIPS[className as keyof typeof BLOCK_CLASSES];
        localStorage.setItem(frameKey, JSON.stringify(createEditorFrame(block.name, frameList[frameKey], [[block]])));
    }
    localStorage.setItem(FRAME_LIST_KEY, JSON.stringify(frameList));
}

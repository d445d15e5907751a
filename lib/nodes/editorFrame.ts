import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";

/** A frame as the Node Material Editor exports and imports it: plain JSON. */
export interface EditorFrame {
    /** The serialized blocks. */
    blocks: object[];
    /** The position of each block, and the frame around them, in the editor's pixels. */
    editorData: { locations: object[]; frames: object[] };
}

// The layout, in the editor's pixels.
const CELL_WIDTH = 260;
const CELL_HEIGHT = 300;
const MARGIN_X = 30;
const MARGIN_Y = 100;
const FRAME_COLOR = [0.1, 0.35, 0.5];

/** Lays out `columns` of blocks from left to right, in a frame. */
export function createEditorFrame(name: string, comments: string, columns: NodeMaterialBlock[][]): EditorFrame {
    const blocks = columns.flat();
    const locations = columns.flatMap((columnBlocks, column) =>
        columnBlocks.map(({ uniqueId }, row) => ({
            blockId: uniqueId,
            x: MARGIN_X + column * CELL_WIDTH,
            y: MARGIN_Y + row * CELL_HEIGHT,
        })),
    );
    const width = columns.length * CELL_WIDTH;
    const height = 2 * MARGIN_Y + Math.max(...columns.map(({ length }) => length)) * CELL_HEIGHT;
    const frame = { name, comments, x: 0, y: 0, width, height, color: [...FRAME_COLOR], blocks: blocks.map(({ uniqueId }) => uniqueId) };
    return { blocks: blocks.map((block) => block.serialize() as object), editorData: { locations, frames: [frame] } };
}

// Makes `SceneSerializer` write each field once, into a table beside the materials and effects that refer to it.
import { tagGltfMeshes } from "../babylon/gltfMeshes.js";
import { wrapSceneSerializer, type SavedDocument } from "../babylon/sceneSerializerPatch.js";
import { FORMAT_VERSION } from "../core/savedFormat.js";
import type { FlowField } from "./flowField.js";
import { runWithAsyncEncoding } from "./savedArray.js";
import { FIELD_TABLE_KEY, type SavedFieldReference, type SavedFlowField } from "./savedFieldFormat.js";

type FieldTable = Map<FlowField, { tableIndex: number; savedField: SavedFlowField }>;

/** The table of the document that `SceneSerializer` is writing. It is set only during a synchronous call. */
let activeTable: FieldTable | null = null;

/** Returns a reference to the table entry of `field`, which `encodeField` creates on first use, or null if no document is being written. */
export function addToFieldTable(field: FlowField, encodeField: (field: FlowField) => SavedFlowField): SavedFieldReference | null {
    if (!activeTable) return null;
    if (!activeTable.has(field)) activeTable.set(field, { tableIndex: activeTable.size, savedField: encodeField(field) });
    return { version: FORMAT_VERSION, tableIndex: activeTable.get(field)!.tableIndex, width: field.width, height: field.height };
}

function collectFields<T>(table: FieldTable, serialize: () => T): T {
    const outerTable = activeTable;
    activeTable = table;
    try {
        return serialize();
    } finally {
        activeTable = outerTable;
    }
}

function attachTable(table: FieldTable, savedDocument: SavedDocument): SavedDocument {
    if (table.size > 0) savedDocument[FIELD_TABLE_KEY] = Array.from(table.values(), ({ savedField }) => savedField);
    return savedDocument;
}

wrapSceneSerializer({
    // Babylon writes the meshes before the post-processes and the drifters, so it is not yet known whether a field needs the tags.
    prepareScene: (scene) => tagGltfMeshes(scene.meshes),
    saveDocument(serialize) {
        const table: FieldTable = new Map();
        return attachTable(table, collectFields(table, serialize));
    },
    async saveDocumentAsync(serialize) {
        const table: FieldTable = new Map();
        return attachTable(table, await runWithAsyncEncoding(() => collectFields(table, serialize)));
    },
});

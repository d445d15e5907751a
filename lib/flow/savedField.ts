import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { isNodeSerialized, createNodeResolver, saveNodeReference, type NodeResolver, type SavedNode } from "../babylon/savedNodes.js";
import { memoizeByOwner } from "../core/memoizeByOwner.js";
import { FORMAT_VERSION, loadOrLogError } from "../core/savedFormat.js";
import { checkArray, checkBoolean, checkInteger, checkScene, throwInvalidArgument } from "../core/validation.js";
import { FlowField, MAX_FIELD_SIZE } from "./flowField.js";
import { hasTriangles } from "./meshGeometry.js";
import { checkEncodedLength, decodeArray, encodeArray } from "./savedArray.js";
import { FIELD_TABLE_KEY, migrateFlowField, type SavedFieldReference, type SavedFlowField } from "./savedFieldFormat.js";
import { addToFieldTable } from "./savedFieldTable.js";

/** The state of a load or a clone in progress. Babylon performs either synchronously, so it has ended by the next microtask. */
interface LoadBatch {
    /** The fields serialized or parsed so far, keyed by the saved object or by a string that identifies the field. */
    readonly fieldsByKey: Map<unknown, FlowField>;
    /** The table index of each field that `finishFlowFields` has yet to fill. */
    readonly pendingReferences: Map<FlowField, number>;
    /** The mesh references that `finishFlowFields` has yet to resolve. */
    readonly pendingSurfaces: Map<FlowField, SavedNode[]>;
}

const BYTES_PER_TEXEL = 8;

let lastFieldId = 0;
const getFieldId = memoizeByOwner<FlowField, number>(() => ++lastFieldId);

const getLoadBatch = memoizeByOwner<Scene, LoadBatch>(() => ({
    fieldsByKey: new Map(),
    pendingReferences: new Map(),
    pendingSurfaces: new Map(),
}));

/** Adds a field to its scene's batch. The first one schedules the end of the batch. */
function addToLoadBatch(key: unknown, field: FlowField): void {
    const { fieldsByKey } = getLoadBatch(field.scene);
    if (fieldsByKey.size === 0) queueMicrotask(() => finishFlowFields(field.scene));
    fieldsByKey.set(key, field);
}

function encodeField(field: FlowField): SavedFlowField {
    const { width, height, bounds, shore, openings } = field;
    return {
        version: FORMAT_VERSION,
        id: getFieldId(field),
        width,
        height,
        bounds: bounds && { ...bounds },
        flipsVOnGltfMeshes: field.flipsVOnGltfMeshes,
        surface: [field.surface ?? []].flat().filter(isNodeSerialized).map(saveNodeReference),
        data: encodeArray(field.data),
        shore: shore && encodeArray(shore),
        openings: openings && encodeArray(openings),
    };
}

/**
 * Serializes a field losslessly: its texels, its bounds, a baked field's `shore` and `openings`, and references to its surface meshes.
 * Under `SceneSerializer` those go into the document's field table, and the result is a reference.
 */
export function serializeFlowField(field: FlowField): SavedFlowField | SavedFieldReference {
    if (!(field instanceof FlowField)) throwInvalidArgument("field", "a FlowField", field);
    const reference = addToFieldTable(field, encodeField);
    if (reference) return reference;
    const saved = encodeField(field);
    addToLoadBatch(saved, field);
    return saved;
}

/** Reads the contents of `saved` into `field`, which has its size. */
function decodeField(saved: SavedFlowField, field: FlowField): void {
    const { bounds, surface, data, shore, openings } = saved;
    const texelCount = field.width * field.height;
    field.bounds = bounds ?? null;
    field.flipsVOnGltfMeshes = checkBoolean("flow.flipsVOnGltfMeshes", saved.flipsVOnGltfMeshes);
    if (checkArray("flow.surface", surface).length > 0) getLoadBatch(field.scene).pendingSurfaces.set(field, surface);
    decodeArray("flow.data", data, field.data);
    if (shore) field.shore = decodeArray("flow.shore", shore, new Float32Array(texelCount));
    if (openings) field.openings = decodeArray("flow.openings", openings, new Int8Array(texelCount));
}

/**
 * Parses the output of {@link serializeFlowField}. References to one field, or copies of it, that are parsed in the same batch return one
 * object, and a cloned material keeps its source's field. Babylon loads materials before meshes and before the field table, so
 * {@link finishFlowFields} assigns `surface`, and the contents of a referenced field.
 */
export function parseFlowField(data: unknown, scene: Scene): FlowField {
    const saved = migrateFlowField(data);
    const width = checkInteger("flow.width", saved.width, 1, MAX_FIELD_SIZE);
    const height = checkInteger("flow.height", saved.height, 1, MAX_FIELD_SIZE);
    const isReference = "tableIndex" in saved;
    if (!isReference) checkEncodedLength("flow.data", saved.data, BYTES_PER_TEXEL * width * height);

    const { fieldsByKey, pendingReferences } = getLoadBatch(checkScene(scene));
    const identity = isReference
        ? [saved.tableIndex]
        : [saved.id, saved.data.checksum, saved.bounds, saved.flipsVOnGltfMeshes, saved.surface];
    const key = JSON.stringify([width, height, ...identity]);
    const existingField = fieldsByKey.get(data) ?? fieldsByKey.get(key);
    if (existingField) return existingField;

    const field = new FlowField(scene, width, height);
    if (isReference) pendingReferences.set(field, checkInteger("flow.tableIndex", saved.tableIndex, 0, Number.MAX_SAFE_INTEGER));
    else decodeField(saved, field);
    addToLoadBatch(key, field);
    return field;
}

function resolveReference(field: FlowField, tableIndex: number, savedDocument: object | undefined): void {
    if (!savedDocument) {
        throw new Error(
            `its texels are in "${FIELD_TABLE_KEY}" of the file that SceneSerializer wrote. ` +
                "Call RegisterDistortionLoader(), and load that file with Babylon's scene loader.",
        );
    }
    const entry = checkArray(FIELD_TABLE_KEY, Reflect.get(savedDocument, FIELD_TABLE_KEY) as unknown[] | undefined)[tableIndex];
    if (!entry) throwInvalidArgument(`${FIELD_TABLE_KEY}[${tableIndex}]`, "a saved flow field", entry);
    const saved = migrateFlowField(entry) as SavedFlowField;
    checkEncodedLength("flow.data", saved.data, field.data.byteLength);
    decodeField(saved, field);
    field.upload();
}

function resolveSurface(field: FlowField, references: SavedNode[], findNode: NodeResolver): void {
    const meshes = references.map(findNode).filter(hasTriangles) as AbstractMesh[];
    const missingCount = references.length - meshes.length;
    if (missingCount > 0) {
        Logger.Warn(`babylon-distortion: ${missingCount} of the ${references.length} meshes in a saved flow.surface are not in the scene.`);
    }
    if (meshes.length > 0) field.surface ??= meshes.length > 1 ? meshes : meshes[0];
}

/**
 * Ends the scene's load batch: fills each referenced field from the field table, and assigns `surface` to each parsed field. A field whose
 * table entry is invalid is logged, and keeps zero velocity.
 * @param getDocument - Returns the file that is being loaded. It is called only if a field refers to its table.
 */
export function finishFlowFields(scene: Scene, getDocument?: () => object): void {
    const { fieldsByKey, pendingReferences, pendingSurfaces } = getLoadBatch(scene);
    fieldsByKey.clear();
    if (pendingReferences.size > 0 && !scene.isDisposed) {
        const savedDocument = getDocument?.();
        for (const [field, tableIndex] of pendingReferences) {
            loadOrLogError(`flow field ${tableIndex}`, () => resolveReference(field, tableIndex, savedDocument));
        }
    }
    if (pendingSurfaces.size > 0 && !scene.isDisposed) {
        const findNode = createNodeResolver(scene);
        for (const [field, references] of pendingSurfaces) resolveSurface(field, references, findNode);
    }
    pendingReferences.clear();
    pendingSurfaces.clear();
}

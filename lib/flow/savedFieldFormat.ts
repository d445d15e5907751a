// The structure of a saved flow field, and its migration from earlier formats.
import type { SavedNode } from "../babylon/savedNodes.js";
import { checkVersion } from "../core/savedFormat.js";
import { throwInvalidArgument } from "../core/validation.js";
import type { FlowBounds } from "./flowField.js";
import type { SavedArray } from "./savedArray.js";

/** The key of the field table in the output of `SceneSerializer`: an array with one {@link SavedFlowField} for each field. */
export const FIELD_TABLE_KEY = "distortionFields";

/** A flow field as JSON. Except for `version` and `id`, the keys are those of `FlowField`. */
export interface SavedFlowField<Texels = SavedArray> {
    /** The format version. */
    version: number;
    /** Equal in every saved copy of one field, so that the copies load as one object. */
    id: number;
    width: number;
    height: number;
    bounds: FlowBounds | null;
    flipsVOnGltfMeshes: boolean;
    surface: SavedNode[];
    data: Texels;
    shore: Texels | null;
    openings: Texels | null;
}

/** Refers to an entry of the field table. It has the size, because the field is created before Babylon gives access to the table. */
export interface SavedFieldReference extends Pick<SavedFlowField, "version" | "width" | "height"> {
    tableIndex: number;
}

/** Format 1 compressed an array as a whole. */
interface Format1Array {
    checksum: number;
    base64: string;
}

/** Format 1 had no field table, so each of its fields is a complete copy. It mapped a field onto every mesh in the same way. */
function migrateFromFormat1(saved: SavedFlowField<Format1Array>): SavedFlowField {
    const migrateArray = (array: Format1Array): SavedArray => ({ checksum: array?.checksum, chunks: [array?.base64] });
    const { data, shore, openings } = saved;
    return {
        ...saved,
        version: 2,
        flipsVOnGltfMeshes: false,
        data: migrateArray(data),
        shore: shore && migrateArray(shore),
        openings: openings && migrateArray(openings),
    };
}

/** Returns a saved field or reference in the current format, without changing `data`. Throws if its format is newer. */
export function migrateFlowField(data: unknown): SavedFlowField | SavedFieldReference {
    if (typeof data !== "object" || !data) throwInvalidArgument("flow", "a saved flow field", data);
    const { version } = data as SavedFlowField;
    checkVersion(version);
    return version === 1 ? migrateFromFormat1(data as SavedFlowField<Format1Array>) : (data as SavedFlowField | SavedFieldReference);
}

// The JSON that `ExportFlowFieldAsync` embeds in a PNG text chunk. It is all text, because image tools drop private chunks.
import { checkArray, checkBoolean, checkInteger, checkObject } from "../../../core/validation.js";
import { checkBounds, type FlowBounds, type FlowField } from "../../flowField.js";
import { resolveEncoding, type FlowEncodingOptions } from "../encoding.js";
import { restoreBakeLayers, saveBakeLayers, type SavedBakeLayers } from "./bakeLayers.js";
import { findSurface, saveSurfaceReferences, type SurfaceReference } from "./surfaceReferences.js";

const METADATA_VERSION = 2;

type EmbeddedEncoding = Pick<FlowEncodingOptions, "convention" | "maxSpeed" | "blue" | "alpha">;

/** Version 1 has only the encoding and `bounds`. */
export interface FlowMetadata extends EmbeddedEncoding {
    readonly version: number;
    readonly bounds?: FlowBounds | null;
    readonly flipsVOnGltfMeshes: boolean;
    readonly surface: SurfaceReference[];
    readonly bake: SavedBakeLayers | null;
}

/** Returns the metadata of `flow` as ASCII JSON, which reads the same in Latin-1 and UTF-8 text chunks. */
export async function serializeMetadata(flow: FlowField, encoding: EmbeddedEncoding): Promise<string> {
    const metadata: FlowMetadata = {
        version: METADATA_VERSION,
        ...encoding,
        bounds: flow.bounds,
        flipsVOnGltfMeshes: flow.flipsVOnGltfMeshes,
        surface: saveSurfaceReferences(flow),
        bake: await saveBakeLayers(flow),
    };
    return JSON.stringify(metadata).replace(/[^ -~]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Runs `read`, and attributes its errors to the file, so that they are not taken for errors in the caller's options. */
async function runMetadataReader<T>(read: () => T | Promise<T>): Promise<T> {
    try {
        return await read();
    } catch (cause) {
        throw new Error(`its embedded metadata is invalid: ${(cause as Error).message.replace("babylon-distortion: ", "")}`, { cause });
    }
}

/** Parses and validates the metadata of any version up to the current one. */
export async function parseMetadata(text: string): Promise<FlowMetadata> {
    const saved = await runMetadataReader(() => checkObject("its JSON", JSON.parse(text) as Partial<FlowMetadata>));
    const { version = 1, convention, maxSpeed, blue, alpha, bounds, flipsVOnGltfMeshes = false, surface, bake = null } = saved;
    if (version > METADATA_VERSION) {
        throw new Error(
            `its metadata has version ${version}, but this release reads versions up to ${METADATA_VERSION}. Update the package`,
        );
    }
    return runMetadataReader(() => {
        const encoding = { convention, maxSpeed, blue, alpha };
        resolveEncoding(encoding);
        return {
            version: checkInteger("version", version, 1, METADATA_VERSION),
            ...encoding,
            bounds: bounds && checkBounds(bounds),
            flipsVOnGltfMeshes: checkBoolean("flipsVOnGltfMeshes", flipsVOnGltfMeshes),
            surface: checkArray("surface", surface),
            bake,
        };
    });
}

/** Restores what the pixels do not hold: a bake's layers and, if `findsSurface`, the surface. */
export function restoreMetadata(
    metadata: FlowMetadata,
    field: FlowField,
    options: { flipV: boolean; findsSurface: boolean },
): Promise<void> {
    return runMetadataReader(async () => {
        if (metadata.bake) await restoreBakeLayers(metadata.bake, field, options.flipV);
        if (options.findsSurface) field.surface = findSurface(metadata.surface, field.scene);
    });
}

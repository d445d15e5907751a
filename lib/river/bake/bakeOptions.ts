import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Node } from "@babylonjs/core/node.js";
import type { FlowField } from "../../flow/flowField.js";

/** A region in which water enters or leaves: a disc, or a line segment across a channel. Heights are ignored. */
export type FlowOpening =
    | {
          /** The disc's center, in world space. */
          readonly position: Vector3;
          /** The disc's radius, in world units. */
          readonly radius: number;
      }
    | {
          /** One end of the segment, in world space. */
          readonly from: Vector3;
          /** The other end of the segment, in world space. */
          readonly to: Vector3;
      };

/** Options of `BakeFlowFieldAsync`. */
export interface BakeFlowFieldOptions {
    /**
     * The meshes that the water flows around. Each node includes its thin instances and its enabled descendants, so a glTF model's root
     * is sufficient. Default: none.
     */
    obstacles?: Node | readonly Node[];
    /** The terrain, which determines the depth, the banks and the islands. Default: none. */
    bed?: Node | readonly Node[];
    /** The depth where there is no bed, in world units. Foam has its full amount from a `speed` of this depth per second. Default 1. */
    depth?: number;
    /** The discharge-weighted mean speed, in world units per second. Default 1; with a `guide`, the default keeps the guide's speeds. */
    speed?: number;
    /**
     * The number of texels along the longer side, or along each side: from 16 to 8192, and at most 4096² in total. Texels are square.
     * Default: 512, or more where that is needed to resolve the width of the water.
     */
    size?: number | { width: number; height: number };
    /** Where water enters. By default, with no `outlets` or `guide` either, it flows along the surface's v from end to end. */
    inlets?: readonly FlowOpening[];
    /** Where water leaves. For the default, see `inlets`. */
    outlets?: readonly FlowOpening[];
    /**
     * A target velocity field, which the bake deflects around the banks and the obstacles. If it has no bounds, the surface's UVs map it.
     * Default: none.
     */
    guide?: FlowField;
    /** The strength of the eddies behind obstacles, from 0 to 2. Default 1. */
    wakes?: number;
    /** The amount of foam, from 0 to 4. Default 1. */
    foam?: number;
    /** Called with the completed fraction, which never decreases and ends at 1. Default: none. */
    onProgress?: (fraction: number) => void;
    /** Cancels the bake, which then rejects with the signal's reason. Default: none. */
    signal?: AbortSignal;
}

export const BAKE_OPTION_NAMES: (keyof BakeFlowFieldOptions)[] = [
    "obstacles",
    "bed",
    "depth",
    "speed",
    "size",
    "inlets",
    "outlets",
    "guide",
    "wakes",
    "foam",
    "onProgress",
    "signal",
];

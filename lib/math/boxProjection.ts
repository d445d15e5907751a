// The screen rectangle of an oriented box. Functions exchange typed arrays, because JavaScript engines allocate a fraction that is passed to a call.
import type { IVector3Like } from "@babylonjs/core/Maths/math.like.js";
import type { Box } from "./box.js";

export interface ProjectionParameters {
    /** The camera's world position. */
    readonly eye: Readonly<IVector3Like>;
    /** Four rows of four. They take a homogeneous position relative to `eye` to clip x, clip y, clip w and view depth. */
    readonly projectionRows: Float64Array;
    /** The view depths of the near and the far plane, in world units. */
    readonly nearDepth: number;
    readonly farDepth: number;
}

// The components of a projected vector, in the order of `projectionRows`.
const CLIP_X = 0;
const CLIP_Y = 1;
const CLIP_W = 2;
const DEPTH = 3;
const COMPONENT_COUNT = 4;

// The offsets of the half axes in a projected box. The center comes first.
const FIRST_AXIS = 4;
const SECOND_AXIS = 8;
const THIRD_AXIS = 12;

const CORNER_COUNT = 8;

/** A box whose clip w varies by less than this fraction is small for its distance, and is bounded closely enough without its corners. */
const SMALL_BOX_W_RANGE = 0.02;

// Scratch for one call of `projectBox`.
const scratchClipBox = new Float64Array(4 * COMPONENT_COUNT);
const scratchRadii = new Float64Array(COMPONENT_COUNT);
const scratchCorners = new Float64Array(CORNER_COUNT * COMPONENT_COUNT);

/** Writes the projected center and half axes of `box` to `clipBox`. */
function transformToClipSpace(box: Box, { eye, projectionRows: rows }: ProjectionParameters, clipBox: Float64Array): void {
    for (let vector = 0; vector < 4; vector++) {
        const isCenter = vector === 0;
        const x = box[3 * vector] - (isCenter ? eye.x : 0);
        const y = box[3 * vector + 1] - (isCenter ? eye.y : 0);
        const z = box[3 * vector + 2] - (isCenter ? eye.z : 0);
        for (let component = 0; component < COMPONENT_COUNT; component++) {
            const row = 4 * component;
            clipBox[COMPONENT_COUNT * vector + component] =
                x * rows[row] + y * rows[row + 1] + z * rows[row + 2] + (isCenter ? rows[row + 3] : 0);
        }
    }
}

/** Whether the whole box is outside the frustum plane on which `sign × component = w`. */
function isOutsidePlane(clipBox: Float64Array, component: number, sign: number): boolean {
    let minDistance = sign * clipBox[component] - clipBox[CLIP_W];
    for (let axis = FIRST_AXIS; axis <= THIRD_AXIS; axis += COMPONENT_COUNT) {
        minDistance -= Math.abs(sign * clipBox[axis + component] - clipBox[axis + CLIP_W]);
    }
    return minDistance > 0;
}

/** Bounds a box that is wholly past the near plane by interval arithmetic on its center and its `radii`. */
function boundByIntervals(clipBox: Float64Array, radii: Float64Array, rect: Float64Array): void {
    const minW = clipBox[CLIP_W] - radii[CLIP_W];
    const maxW = clipBox[CLIP_W] + radii[CLIP_W];
    for (let component = CLIP_X; component <= CLIP_Y; component++) {
        const low = clipBox[component] - radii[component];
        const high = clipBox[component] + radii[component];
        rect[component] = 0.5 + (0.5 * low) / (low < 0 ? minW : maxW);
        rect[component + 2] = 0.5 + (0.5 * high) / (high > 0 ? minW : maxW);
    }
}

/** Writes the eight corners to `corners`. Bit n of a corner's index gives the sign of half axis n. */
function computeCorners(clipBox: Float64Array, corners: Float64Array): void {
    for (let corner = 0; corner < CORNER_COUNT; corner++) {
        for (let component = 0; component < COMPONENT_COUNT; component++) {
            corners[COMPONENT_COUNT * corner + component] =
                clipBox[component] +
                (corner & 1 ? 1 : -1) * clipBox[FIRST_AXIS + component] +
                (corner & 2 ? 1 : -1) * clipBox[SECOND_AXIS + component] +
                (corner & 4 ? 1 : -1) * clipBox[THIRD_AXIS + component];
        }
    }
}

/** Extends `rect` to the point where the edge between two corners crosses the near plane, or to the corner itself if they are the same. */
function includeEdgePoint(corners: Float64Array, startCorner: number, endCorner: number, rect: Float64Array): void {
    const start = COMPONENT_COUNT * startCorner;
    const end = COMPONENT_COUNT * endCorner;
    const fraction = start === end ? 0 : corners[start + DEPTH] / (corners[start + DEPTH] - corners[end + DEPTH]);
    const w = corners[start + CLIP_W] + (corners[end + CLIP_W] - corners[start + CLIP_W]) * fraction;
    for (let component = CLIP_X; component <= CLIP_Y; component++) {
        const clipCoordinate = corners[start + component] + (corners[end + component] - corners[start + component]) * fraction;
        const coordinate = 0.5 + (0.5 * clipCoordinate) / w;
        rect[component] = Math.min(rect[component], coordinate);
        rect[component + 2] = Math.max(rect[component + 2], coordinate);
    }
}

/** Bounds the corners that are past the near plane, and the points where edges cross it. */
function boundByCorners(corners: Float64Array, rect: Float64Array): void {
    rect.fill(Infinity, 0, 2).fill(-Infinity, 2, 4);
    for (let corner = 0; corner < CORNER_COUNT; corner++) {
        if (corners[COMPONENT_COUNT * corner + DEPTH] >= 0) {
            includeEdgePoint(corners, corner, corner, rect);
            continue;
        }
        for (let axisBit = 1; axisBit < CORNER_COUNT; axisBit *= 2) {
            const neighbor = corner ^ axisBit;
            if (corners[COMPONENT_COUNT * neighbor + DEPTH] >= 0) includeEdgePoint(corners, corner, neighbor, rect);
        }
    }
}

/**
 * Writes to `rect` the left, bottom, right and top of the part of a world-space `box` that is past the near plane, from 0 to 1 across the
 * view. Returns false, early, for a box that is outside the frustum.
 */
export function projectBox(box: Box, projection: ProjectionParameters, rect: Float64Array): boolean {
    const clipBox = scratchClipBox;
    transformToClipSpace(box, projection, clipBox);
    if (isOutsidePlane(clipBox, CLIP_X, 1) || isOutsidePlane(clipBox, CLIP_X, -1)) return false;
    if (isOutsidePlane(clipBox, CLIP_Y, 1) || isOutsidePlane(clipBox, CLIP_Y, -1)) return false;

    // From here on, depth is measured from the near plane.
    clipBox[DEPTH] -= projection.nearDepth;
    const radii = scratchRadii;
    for (let component = 0; component < COMPONENT_COUNT; component++) {
        radii[component] =
            Math.abs(clipBox[FIRST_AXIS + component]) +
            Math.abs(clipBox[SECOND_AXIS + component]) +
            Math.abs(clipBox[THIRD_AXIS + component]);
    }
    const minDepth = clipBox[DEPTH] - radii[DEPTH];
    if (clipBox[DEPTH] + radii[DEPTH] < 0 || minDepth > projection.farDepth - projection.nearDepth) return false;

    if (minDepth >= 0 && radii[CLIP_W] < SMALL_BOX_W_RANGE * clipBox[CLIP_W]) {
        boundByIntervals(clipBox, radii, rect);
    } else {
        computeCorners(clipBox, scratchCorners);
        boundByCorners(scratchCorners, rect);
    }
    return true;
}

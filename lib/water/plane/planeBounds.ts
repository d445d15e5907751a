// The screen bounds of a level plane of water. Height is linear across the near and the far plane, so their corners determine the bounds.
import { EDGE_COUNT, LEFT, RIGHT, type RectSet } from "../../math/rectSet.js";
import type { CameraState } from "../../rendering/cameraState.js";

/** The bounds extend past the waterline by this fraction of the view, for the line that is drawn on it. */
const WATERLINE_MARGIN = 0.02;
/** Replaces an infinite far plane, in world units. */
const MAX_FAR_DEPTH = 1e12;

/** Scratch for one call of `collectPlaneBounds`. */
const scratchRect = new Float64Array(EDGE_COUNT);

/** Returns the world height of the point at the normalized device coordinates (x, y) and at the view depth `depth`. */
function getHeightAtNdc(cameraState: CameraState, x: number, y: number, depth: number): number {
    const { eye, rayStepRight, rayStepUp, projectionOffset, forward, isPerspective } = cameraState;
    return eye.y + (rayStepRight.y * x + rayStepUp.y * y + projectionOffset.y) * (isPerspective ? depth : 1) + forward.y * depth;
}

/** Returns the world height of the near plane's lowest corner. */
export function getMinNearPlaneHeight(cameraState: CameraState): number {
    const { rayStepRight, rayStepUp, nearDepth } = cameraState;
    return getHeightAtNdc(cameraState, rayStepRight.y > 0 ? -1 : 1, rayStepUp.y > 0 ? -1 : 1, nearDepth);
}

/** Extends `rect` to the part of the view's cross-section at `depth` that is below `planeHeight`. */
function includeSubmergedArea(cameraState: CameraState, planeHeight: number, depth: number, rect: Float64Array): void {
    for (let corner = 0; corner < 4; corner++) {
        const x = corner & 1 ? 1 : -1;
        const y = corner & 2 ? 1 : -1;
        const cornerHeight = getHeightAtNdc(cameraState, x, y, depth) - planeHeight;
        if (cornerHeight > 0) continue;
        // Follow the horizontal and the vertical edge from this corner, to the waterline or to the next corner.
        for (let axis = 0; axis < 2; axis++) {
            const isHorizontal = axis === 0;
            const neighborHeight = getHeightAtNdc(cameraState, isHorizontal ? -x : x, isHorizontal ? y : -y, depth) - planeHeight;
            const submergedFraction = neighborHeight > 0 ? cornerHeight / (cornerHeight - neighborHeight) + WATERLINE_MARGIN : 1;
            const side = isHorizontal ? x : y;
            const start = (side + 1) / 2;
            const end = start - side * submergedFraction;
            rect[axis] = Math.min(rect[axis], start, end);
            rect[axis + 2] = Math.max(rect[axis + 2], start, end);
        }
    }
}

/** Returns whether any part of the view is below `planeHeight` or looks into the water, and adds that part to `rects` if it is given. */
export function collectPlaneBounds(cameraState: CameraState, planeHeight: number, rects?: RectSet): boolean {
    const rect = scratchRect.fill(1, LEFT, RIGHT).fill(0, RIGHT, EDGE_COUNT);
    includeSubmergedArea(cameraState, planeHeight, cameraState.nearDepth, rect);
    includeSubmergedArea(cameraState, planeHeight, Math.min(cameraState.farDepth, MAX_FAR_DEPTH), rect);
    rects?.addRect(rect);
    return rect[LEFT] < rect[RIGHT];
}

// Oriented boxes in flat arrays. Emitters transform thousands of them in a frame, so nothing here allocates.
import type { IVector3Like } from "@babylonjs/core/Maths/math.like.js";

/** An oriented box as four vectors of x, y and z: its center, then its three half axes. */
export type Box = Float64Array;

export const BOX_LENGTH = 12;

/** Returns the index, in an axis-aligned box, of the half extent along `axis` (0 for x, 1 for y, 2 for z). */
function getHalfExtentIndex(axis: number): number {
    return 3 + 4 * axis;
}

export function createBox(): Box {
    return new Float64Array(BOX_LENGTH);
}

/** Sets the center and the half extent of an axis-aligned box along one axis. */
export function setBoxInterval(box: Box, axis: number, center: number, halfExtent: number): void {
    box[axis] = center;
    box[getHalfExtentIndex(axis)] = halfExtent;
}

/** Moves both faces of an axis-aligned box outward along one axis, by `distance`. */
export function expandBox(box: Box, axis: number, distance: number): void {
    box[getHalfExtentIndex(axis)] += distance;
}

export function setBoxFromCorners(box: Box, minimum: Readonly<IVector3Like>, maximum: Readonly<IVector3Like>): Box {
    box.fill(0);
    setBoxInterval(box, 0, (maximum.x + minimum.x) / 2, (maximum.x - minimum.x) / 2);
    setBoxInterval(box, 1, (maximum.y + minimum.y) / 2, (maximum.y - minimum.y) / 2);
    setBoxInterval(box, 2, (maximum.z + minimum.z) / 2, (maximum.z - minimum.z) / 2);
    return box;
}

/** Sets `box` to the axis-aligned cube that contains a sphere. */
export function setBoxFromSphere(box: Box, center: Readonly<IVector3Like>, radius: number): Box {
    box.fill(0);
    setBoxInterval(box, 0, center.x, radius);
    setBoxInterval(box, 1, center.y, radius);
    setBoxInterval(box, 2, center.z, radius);
    return box;
}

export function getBoxCenterToRef<T extends IVector3Like>(box: Box, result: T): T {
    result.x = box[0];
    result.y = box[1];
    result.z = box[2];
    return result;
}

/** Returns half the length of the box's projection onto the direction (x, y, z), which must have unit length. */
export function getBoxRadiusAlong(box: Box, x: number, y: number, z: number): number {
    let radius = 0;
    for (let offset = 3; offset < BOX_LENGTH; offset += 3) radius += Math.abs(x * box[offset] + y * box[offset + 1] + z * box[offset + 2]);
    return radius;
}

/** Applies the affine 4 by 4 matrix that starts at `matrices[matrixOffset]`. `result` may be `box`. */
export function transformBox(box: Box, matrices: ArrayLike<number>, matrixOffset: number, result: Box): Box {
    for (let offset = 0; offset < BOX_LENGTH; offset += 3) {
        const x = box[offset];
        const y = box[offset + 1];
        const z = box[offset + 2];
        const isCenter = offset === 0;
        for (let axis = 0; axis < 3; axis++) {
            const element = matrixOffset + axis;
            const translation = isCenter ? matrices[element + 12] : 0;
            result[offset + axis] = x * matrices[element] + y * matrices[element + 4] + z * matrices[element + 8] + translation;
        }
    }
    return result;
}

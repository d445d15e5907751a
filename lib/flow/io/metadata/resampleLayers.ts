// Fits a bake's `shore` and `openings` to an image that has been resized since its export.
import { Clamp, Lerp } from "@babylonjs/core/Maths/math.scalar.functions.js";

export interface GridSize {
    readonly width: number;
    readonly height: number;
}

/** Resamples bilinearly. At equal sizes it copies. */
export function resampleShore(shore: Float32Array, source: GridSize, target: GridSize): Float32Array {
    const result = new Float32Array(target.width * target.height);
    for (let row = 0; row < target.height; row++) {
        const y = Clamp(((row + 0.5) * source.height) / target.height - 0.5, 0, source.height - 1);
        const bottomStart = Math.floor(y) * source.width;
        const topStart = Math.ceil(y) * source.width;
        for (let column = 0; column < target.width; column++) {
            const x = Clamp(((column + 0.5) * source.width) / target.width - 0.5, 0, source.width - 1);
            const left = Math.floor(x);
            const right = Math.ceil(x);
            const bottom = Lerp(shore[bottomStart + left], shore[bottomStart + right], x - left);
            const top = Lerp(shore[topStart + left], shore[topStart + right], x - left);
            result[row * target.width + column] = Lerp(bottom, top, y - Math.floor(y));
        }
    }
    return result;
}

/** Marks every target texel that overlaps an opening, because filtering could lose an opening that is one texel thick. */
export function resampleOpenings(openings: Int8Array, source: GridSize, target: GridSize): Int8Array {
    const result = new Int8Array(target.width * target.height);
    for (let i = 0; i < openings.length; i++) {
        if (openings[i] === 0) continue;
        const column = i % source.width;
        const row = Math.floor(i / source.width);
        const left = Math.floor((column * target.width) / source.width);
        const right = Math.ceil(((column + 1) * target.width) / source.width);
        for (let y = Math.floor((row * target.height) / source.height); y < ((row + 1) * target.height) / source.height; y++) {
            result.fill(openings[i], y * target.width + left, y * target.width + right);
        }
    }
    return result;
}

import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";

/**
 * Writes to `result` the world position nearest to `eye` that a material's shader can represent exactly: a 32-bit float in the space that
 * a floating origin shifts. The shader subtracts this anchor from its positions, and offsets that the CPU derives from it cancel exactly.
 */
export function getShaderAnchorToRef(scene: Scene, eye: Vector3, result: Vector3): Vector3 {
    const origin = scene.floatingOriginOffset;
    return result.set(Math.fround(eye.x - origin.x), Math.fround(eye.y - origin.y), Math.fround(eye.z - origin.z)).addInPlace(origin);
}

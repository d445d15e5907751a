// Operations on three-component vectors in a Float64Array. Surface queries and advection use these in place of Babylon's `Vector3`
// because they loop over the axes by index, and must not allocate.

/** Scales `vector` to unit length. A zero vector stays zero. */
export function normalizeVector(vector: Float64Array): void {
    const scale = 1 / (Math.sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]) || 1);
    for (let axis = 0; axis < 3; axis++) vector[axis] *= scale;
}

/** Writes `a × b` to `result`, which must be neither `a` nor `b`. */
export function computeCrossProduct(a: Float64Array, b: Float64Array, result: Float64Array): void {
    result[0] = a[1] * b[2] - a[2] * b[1];
    result[1] = a[2] * b[0] - a[0] * b[2];
    result[2] = a[0] * b[1] - a[1] * b[0];
}

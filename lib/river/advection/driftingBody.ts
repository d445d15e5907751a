import type { SurfaceQuery } from "../../flow/surfaceQuery.js";
import { computeCrossProduct, normalizeVector } from "../../math/float64Vector.js";

/** The state of one drifting mesh or thin instance. Vectors are in world space. */
export class DriftingBody {
    /** The point on the surface. */
    readonly position = new Float64Array(3);
    /** The point at which it was added, and to which a seek returns it. */
    readonly initialPosition = new Float64Array(3);
    /** The translation that is rendered: `position`, offset along the normal. */
    readonly renderPosition = new Float64Array(3);

    /** An orthonormal basis. `up` converges to the surface's normal, and `forward` to the flow's direction. */
    readonly right = Float64Array.of(1, 0, 0);
    readonly up = Float64Array.of(0, 1, 0);
    readonly forward = Float64Array.of(0, 0, 1);

    /** The triangle under the body, as a search hint (0 if the field has no surface). -1 means that `position` must be projected first. */
    triangleIndex = -1;
    /** The time since it was last spawned, in seconds. */
    age = 0;
    /** Whether it has stopped at an outlet. */
    hasExited = false;
    /** From 0 to 1. It determines the frequency and the phase of the body's lateral drift. */
    readonly randomSeed: number;

    constructor(randomSeed: number) {
        this.randomSeed = randomSeed;
    }

    /**
     * Moves the body to the point that `query` found, and orthonormalizes its basis.
     * @param settings - `lift` is the offset along the normal, in world units. It applies only if the field has a surface.
     */
    updatePose({ surfacePoint, normal, triangleIndex }: SurfaceQuery, settings: { readonly lift: number }): void {
        const { right, up, forward } = this;
        const hasSurface = triangleIndex >= 0;
        this.triangleIndex = hasSurface ? triangleIndex : 0;
        for (let axis = 0; axis < 3; axis++) {
            this.position[axis] = surfacePoint[axis];
            this.renderPosition[axis] = surfacePoint[axis] + (hasSurface ? settings.lift * normal[axis] : 0);
        }
        normalizeVector(up);
        computeCrossProduct(up, forward, right);
        // If `forward` is parallel to `up`, any direction will do.
        if (!right[0] && !right[1] && !right[2]) right[0] = 1;
        normalizeVector(right);
        computeCrossProduct(right, up, forward);
    }

    /** Writes the basis and the translation to the 4 × 4 matrix at `result[offset]`. Its fourth column is left unchanged. */
    writeMatrix(result: Float32Array, offset: number): void {
        const { right, up, forward, renderPosition } = this;
        for (let axis = 0; axis < 3; axis++) {
            result[offset + axis] = right[axis];
            result[offset + 4 + axis] = up[axis];
            result[offset + 8 + axis] = forward[axis];
            result[offset + 12 + axis] = renderPosition[axis];
        }
    }
}

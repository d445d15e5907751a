/**
 * Reusable input and output of `FlowField.evaluateQuery`. All vectors are in world space. Hot loops pass this one object because
 * JavaScript engines box floating-point arguments and return values on the heap, but not the elements of a typed array.
 * @internal
 */
export class SurfaceQuery {
    /** Input: the position to evaluate. */
    readonly position = new Float64Array(3);
    /** Input: whether the nearest point is measured in the XZ plane only. */
    ignoreHeight = false;
    /** Input and output: the triangle found, or -1. The next query skips the search if its position still projects into that triangle. */
    triangleIndex = -1;

    /** Output: the nearest point of the surface. */
    readonly surfacePoint = new Float64Array(3);
    /** Output: the unit normal at `surfacePoint`. */
    readonly normal = new Float64Array(3);
    /** Output: the unit vector along which the surface's u increases. */
    readonly tangentU = new Float64Array(3);
    /** Output: the unit vector along which the surface's v increases. */
    readonly tangentV = new Float64Array(3);
    /** Output: the field's texture coordinates. */
    readonly uv = new Float64Array(2);
    /** Output: the velocity, in world units per second. */
    readonly velocity = new Float64Array(3);
}

// A lossless transform that makes `FlowField.shore` compressible. Image tools limit the size of a text chunk, and zlib hardly shrinks floats.
//
// A baked distance is `±sqrt(n) - 0.5` texels for an integer n, whose second difference along a row is piecewise constant. So each value
// is stored as that second difference, and as the difference between its bits and those of the distance that n predicts, which is zero
// for a bake. All arithmetic wraps at 32 bits.

/** The waterline's distance from the center of a shore texel, in texels. */
const WATERLINE_OFFSET = 0.5;

/** Returns the bit patterns of the float distances that `signedSquares` predict. */
function predictDistanceBits(signedSquares: Int32Array, texelSize: number): Int32Array {
    const distances = new Float32Array(signedSquares.length);
    for (let i = 0; i < distances.length; i++) {
        distances[i] = texelSize * (Math.sign(signedSquares[i]) * Math.sqrt(Math.abs(signedSquares[i])) - WATERLINE_OFFSET);
    }
    return new Int32Array(distances.buffer);
}

/** Returns the second differences, followed by the bit differences. `texelSize` is in world units. */
export function encodeShore(shore: Float32Array, texelSize: number): Int32Array<ArrayBuffer> {
    const { length } = shore;
    const encoded = new Int32Array(2 * length);
    for (let i = 0; i < length; i++) {
        const texelDistance = shore[i] / texelSize + WATERLINE_OFFSET;
        encoded[i] = Math.round(texelDistance * Math.abs(texelDistance));
    }
    const bits = new Int32Array(shore.buffer, shore.byteOffset, length);
    const predictedBits = predictDistanceBits(encoded.subarray(0, length), texelSize);
    for (let i = 0; i < length; i++) encoded[length + i] = bits[i] - predictedBits[i];
    for (let order = 0; order < 2; order++) {
        for (let i = length - 1; i > 0; i--) encoded[i] -= encoded[i - 1];
    }
    return encoded;
}

/** The inverse of {@link encodeShore}. */
export function decodeShore(encoded: Int32Array, texelSize: number): Float32Array {
    const length = encoded.length / 2;
    const signedSquares = encoded.slice(0, length);
    for (let order = 0; order < 2; order++) {
        for (let i = 1; i < length; i++) signedSquares[i] += signedSquares[i - 1];
    }
    const bits = predictDistanceBits(signedSquares, texelSize);
    for (let i = 0; i < length; i++) bits[i] += encoded[length + i];
    return new Float32Array(bits.buffer);
}

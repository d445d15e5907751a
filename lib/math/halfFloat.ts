/** The largest finite IEEE 754 half-precision value. */
export const MAX_HALF_FLOAT = 65504;

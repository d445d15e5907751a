const MODULUS = 2 ** 31 - 1;
const MULTIPLIER = 48_271;

/** Returns a Park–Miller generator of numbers in [0, 1). Generated textures are therefore the same on every machine. */
export function createSeededRandom(seed: number): () => number {
    // The seed is scrambled, because the first values for a small state would all be near zero.
    let state = ((seed * 1_000_003 + 123_456_789) % (MODULUS - 1)) + 1;
    return () => {
        state = (state * MULTIPLIER) % MODULUS;
        return state / MODULUS;
    };
}

// The built-in noise of the haze: a tiling 3D texture with two 2D vector fields, in red and green and in blue and alpha.
import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { ThinTexture } from "@babylonjs/core/Materials/Textures/thinTexture.js";
import { shareByOwner } from "../core/referenceCounting.js";
import { createSeededRandom } from "../math/random.js";
import { HAZE_NOISE_RANGE, HAZE_NOISE_SHEAR } from "./shaders/noise.js";

/** Texels along each axis. It must be a power of two. */
const SIZE = 32;
const CHANNEL_COUNT = 4;
const WAVE_COUNT = 20;
const SEED = 7;

/** Wavelengths per tile: the typical number, which `noiseSize` refers to, and the range, about an octave and a half. */
export const TYPICAL_WAVE_NUMBER = 4;
export const MAX_WAVE_NUMBER = 6;
const MIN_WAVE_NUMBER = 2;

/** The standard deviation of each decoded component. About one vector in twenty then reaches the length 1, where it is clamped. */
const STANDARD_DEVIATION = 0.41;

/** The byte value of a zero component. */
const ZERO_LEVEL = 127.5;

/** Returns a random wave vector whose length, after the shader's shear, is within the range, and which is not parallel to z. */
function sampleWaveVector(random: () => number): [x: number, y: number, z: number] {
    const sampleComponent = (): number => Math.round((2 * random() - 1) * MAX_WAVE_NUMBER);
    for (;;) {
        const [x, y, z] = [sampleComponent(), sampleComponent(), sampleComponent()];
        const length = Math.hypot(x + HAZE_NOISE_SHEAR[0] * z, y + HAZE_NOISE_SHEAR[1] * z, z);
        if (length >= MIN_WAVE_NUMBER && length <= MAX_WAVE_NUMBER && (x !== 0 || y !== 0)) return [x, y, z];
    }
}

/** Returns the four channels of one wave at each of `SIZE` phase steps. The second field leads the first by a quarter period. */
function tabulateWave(waveX: number, waveY: number, startStep: number): Float32Array {
    const amplitude = ((ZERO_LEVEL / HAZE_NOISE_RANGE) * STANDARD_DEVIATION) / Math.sqrt(WAVE_COUNT / 4);
    const lengthInPlane = Math.hypot(waveX, waveY);
    const table = new Float32Array(CHANNEL_COUNT * SIZE);
    for (let step = 0; step < SIZE; step++) {
        for (let channel = 0; channel < CHANNEL_COUNT; channel++) {
            const phaseStep = startStep + step + (channel < 2 ? 0 : SIZE / 4);
            const component = channel % 2 === 0 ? waveX : waveY;
            table[CHANNEL_COUNT * step + channel] = (amplitude * component * Math.cos((2 * Math.PI * phaseStep) / SIZE)) / lengthInPlane;
        }
    }
    return table;
}

/** Adds a tabulated wave to one row of texels. This loop is a function of its own, so that the JavaScript engine optimizes it early. */
function addWaveToRow(sums: Float32Array, row: number, table: Float32Array, firstStep: number, stepsPerTexel: number): void {
    for (let column = 0; column < SIZE; column++) {
        const source = CHANNEL_COUNT * ((firstStep + column * stepsPerTexel) & (SIZE - 1));
        const destination = CHANNEL_COUNT * (row * SIZE + column);
        sums[destination] += table[source];
        sums[destination + 1] += table[source + 1];
        sums[destination + 2] += table[source + 2];
        sums[destination + 3] += table[source + 3];
    }
}

/**
 * Returns the texels. The first field is the xy gradient of a sum of plane waves of equal amplitude, and the second that of the same waves
 * a quarter period later. The waves' directions are random, so rotating between the fields changes the pattern without moving it.
 */
export function generateNoiseTexels(): Uint8Array {
    const random = createSeededRandom(SEED);
    const sums = new Float32Array(CHANNEL_COUNT * SIZE ** 3).fill(ZERO_LEVEL);
    for (let wave = 0; wave < WAVE_COUNT; wave++) {
        const [waveX, waveY, waveZ] = sampleWaveVector(random);
        const table = tabulateWave(waveX, waveY, Math.floor(random() * SIZE));
        for (let z = 0; z < SIZE; z++) {
            for (let y = 0; y < SIZE; y++) addWaveToRow(sums, z * SIZE + y, table, waveY * y + waveZ * z, waveX);
        }
    }
    return new Uint8Array(new Uint8ClampedArray(sums).buffer);
}

function createNoiseVolume(engine: AbstractEngine): ThinTexture {
    const internalTexture = engine.createRawTexture3D(
        generateNoiseTexels(),
        SIZE,
        SIZE,
        SIZE,
        Constants.TEXTUREFORMAT_RGBA,
        false,
        false,
        Constants.TEXTURE_BILINEAR_SAMPLINGMODE,
        null,
        Constants.TEXTURETYPE_UNSIGNED_BYTE,
    );
    const texture = new ThinTexture(internalTexture);
    texture.anisotropicFilteringLevel = 1;
    return texture;
}

export const acquireNoiseVolume = shareByOwner(createNoiseVolume);

// Generates one tile of the water's pattern. Each loop over texels is a small function, which the JavaScript engine optimizes early.
import { Clamp } from "@babylonjs/core/Maths/math.scalar.functions.js";
import { createSeededRandom } from "../math/random.js";

/** Texels along each axis. It must be a power of two. */
export const PATTERN_SIZE = 256;

const TEXEL_COUNT = PATTERN_SIZE ** 2;
const HALF_SIZE = PATTERN_SIZE / 2;
const QUADRANT_TEXEL_COUNT = HALF_SIZE ** 2;
const SEED = 7;

const WAVE_COUNT = 64;
/** Wavelengths per tile of the longest wave, and the ratio of the shortest wave's to that. */
const MIN_WAVE_NUMBER = 3;
const WAVE_NUMBER_RATIO = 7;
/** A wave's slope is proportional to this power of its wave number. */
const SLOPE_SPECTRUM_EXPONENT = -0.35;
/** Successive waves differ in direction by this many radians, so that no band of wavelengths has a preferred direction. */
const GOLDEN_ANGLE = 2.4;
/** The range of slopes that a byte encodes, centered on zero. */
const SLOPE_RANGE = 12;

/** A layer of cellular noise: its cells per tile, and its domain warp in texels per unit of slope. */
interface CellLayer {
    readonly cellCount: number;
    readonly warp: number;
}

const FOAM_HOLES: CellLayer = { cellCount: 13, warp: 0.7 };
const FOAM_BUBBLES: CellLayer = { cellCount: 37, warp: 0.4 };
const FOAM_BUBBLE_WEIGHT = 0.55;
const CRUST_PLATES: CellLayer = { cellCount: 7, warp: 0.9 };

/** The histogram covers values from 0 to 2. */
const HISTOGRAM_BINS_PER_UNIT = 1024;
const HISTOGRAM_BIN_COUNT = 2 * HISTOGRAM_BINS_PER_UNIT;

/**
 * Adds a wave with `waveX` and `waveY` wavelengths per tile. Half a tile away a wave repeats or changes sign, by the parity of those
 * numbers. So it is summed over one quadrant only, into the one of four `paritySums` that has its parities.
 */
function addWave(
    paritySums: Float32Array,
    sineTable: Float32Array,
    waveX: number,
    waveY: number,
    phaseStep: number,
    amplitude: number,
): void {
    const start = ((waveX & 1) + 2 * (waveY & 1)) * QUADRANT_TEXEL_COUNT;
    for (let y = 0; y < HALF_SIZE; y++) {
        for (let x = 0; x < HALF_SIZE; x++) {
            paritySums[start + y * HALF_SIZE + x] += amplitude * sineTable[(waveX * x + waveY * y + phaseStep) & (PATTERN_SIZE - 1)];
        }
    }
}

/** Combines the four sums of `addWave` into the whole tile. */
function expandParitySums(paritySums: Float32Array): Float32Array {
    const tile = new Float32Array(TEXEL_COUNT);
    for (let y = 0; y < PATTERN_SIZE; y++) {
        for (let x = 0; x < PATTERN_SIZE; x++) {
            const index = (y % HALF_SIZE) * HALF_SIZE + (x % HALF_SIZE);
            const signX = x < HALF_SIZE ? 1 : -1;
            const signY = y < HALF_SIZE ? 1 : -1;
            const evenY = paritySums[index] + signX * paritySums[index + QUADRANT_TEXEL_COUNT];
            const oddY = paritySums[index + 2 * QUADRANT_TEXEL_COUNT] + signX * paritySums[index + 3 * QUADRANT_TEXEL_COUNT];
            tile[y * PATTERN_SIZE + x] = evenY + signY * oddY;
        }
    }
    return tile;
}

/** Returns the x and the y of the slope of a sum of waves, each of which has a whole number of wavelengths per tile. */
function generateSlopes(random: () => number): Float32Array[] {
    const sumsX = new Float32Array(TEXEL_COUNT);
    const sumsY = new Float32Array(TEXEL_COUNT);
    const sineTable = Float32Array.from({ length: PATTERN_SIZE }, (_, step) => Math.sin((2 * Math.PI * step) / PATTERN_SIZE));
    for (let wave = 0; wave < WAVE_COUNT; wave++) {
        const waveNumber = MIN_WAVE_NUMBER * WAVE_NUMBER_RATIO ** (wave / WAVE_COUNT);
        const directionX = Math.cos(GOLDEN_ANGLE * wave);
        const directionY = Math.sin(GOLDEN_ANGLE * wave);
        const waveX = Math.round(waveNumber * directionX);
        const waveY = Math.round(waveNumber * directionY);
        const phaseStep = Math.floor(PATTERN_SIZE * random());
        const amplitude = waveNumber ** SLOPE_SPECTRUM_EXPONENT;
        addWave(sumsX, sineTable, waveX, waveY, phaseStep, directionX * amplitude);
        addWave(sumsY, sineTable, waveX, waveY, phaseStep, directionY * amplitude);
    }
    return [expandParitySums(sumsX), expandParitySums(sumsY)];
}

/** Worley's cellular noise at each texel, in cells. */
interface CellularNoise {
    /** The distance to the nearest feature point. */
    readonly nearest: Float32Array;
    /** The distance to the second nearest minus that, which is zero on a cell's border. */
    readonly border: Float32Array;
}

/** Returns the x and y of one random point in each cell of 3 by 3 tiles, so that a search from the middle tile needs no wrapping. */
function generateFeaturePoints(random: () => number, cellCount: number): Float64Array {
    const jitter = Float32Array.from({ length: 2 * cellCount * cellCount }, random);
    const gridSize = 3 * cellCount;
    const points = new Float64Array(2 * gridSize * gridSize);
    for (let row = 0; row < gridSize; row++) {
        for (let column = 0; column < gridSize; column++) {
            const source = 2 * ((row % cellCount) * cellCount + (column % cellCount));
            const destination = 2 * (row * gridSize + column);
            points[destination] = column + jitter[source];
            points[destination + 1] = row + jitter[source + 1];
        }
    }
    return points;
}

/** Searches the 3 by 3 cells around (x, y), and writes the result to the texel `index` of `noise`. */
function evaluateCellularNoise(points: Float64Array, gridSize: number, x: number, y: number, noise: CellularNoise, index: number): void {
    let nearestSquared = Infinity;
    let secondSquared = Infinity;
    const centerColumn = Math.floor(x);
    const centerRow = Math.floor(y);
    for (let row = centerRow - 1; row <= centerRow + 1; row++) {
        for (let column = centerColumn - 1; column <= centerColumn + 1; column++) {
            const deltaX = points[2 * (row * gridSize + column)] - x;
            const deltaY = points[2 * (row * gridSize + column) + 1] - y;
            const distanceSquared = deltaX * deltaX + deltaY * deltaY;
            if (distanceSquared >= secondSquared) continue;
            secondSquared = Math.max(nearestSquared, distanceSquared);
            nearestSquared = Math.min(nearestSquared, distanceSquared);
        }
    }
    noise.nearest[index] = Math.sqrt(nearestSquared);
    noise.border[index] = Math.sqrt(secondSquared) - noise.nearest[index];
}

/** The noise's domain is warped by the ripples' slopes, which curves the cells' borders. */
function generateCellularNoise(random: () => number, { cellCount, warp }: CellLayer, [slopesX, slopesY]: Float32Array[]): CellularNoise {
    const points = generateFeaturePoints(random, cellCount);
    const noise = { nearest: new Float32Array(TEXEL_COUNT), border: new Float32Array(TEXEL_COUNT) };
    for (let index = 0; index < TEXEL_COUNT; index++) {
        const x = (((index % PATTERN_SIZE) + warp * slopesX[index]) / PATTERN_SIZE + 1) * cellCount;
        const y = ((Math.floor(index / PATTERN_SIZE) + warp * slopesY[index]) / PATTERN_SIZE + 1) * cellCount;
        evaluateCellularNoise(points, 3 * cellCount, x, y, noise, index);
    }
    return noise;
}

function getHistogramBin(value: number): number {
    return Math.floor(Clamp(value * HISTOGRAM_BINS_PER_UNIT, 0, HISTOGRAM_BIN_COUNT - 1));
}

/** Maps `values` in place to a uniform distribution from 0 to 1, so that a threshold equals the fraction of the area below it. */
function equalizeHistogram(values: Float32Array): Float32Array {
    const cumulativeCounts = new Uint32Array(HISTOGRAM_BIN_COUNT);
    for (let index = 0; index < TEXEL_COUNT; index++) cumulativeCounts[getHistogramBin(values[index])]++;
    for (let bin = 1; bin < HISTOGRAM_BIN_COUNT; bin++) cumulativeCounts[bin] += cumulativeCounts[bin - 1];
    for (let index = 0; index < TEXEL_COUNT; index++) values[index] = cumulativeCounts[getHistogramBin(values[index])] / TEXEL_COUNT;
    return values;
}

function writeChannel(texels: Uint8ClampedArray, channel: number, values: Float32Array, scale: number, offset: number): void {
    for (let index = 0; index < TEXEL_COUNT; index++) texels[4 * index + channel] = scale * values[index] + offset;
}

/** Returns RGBA bytes: the ripples' slope in red and green, foam in blue, and in alpha the crust, whose cracks are also the caustics. */
export function generatePatternTexels(): Uint8Array {
    const random = createSeededRandom(SEED);
    const slopes = generateSlopes(random);
    const foam = generateCellularNoise(random, FOAM_HOLES, slopes).nearest;
    const bubbles = generateCellularNoise(random, FOAM_BUBBLES, slopes).nearest;
    for (let index = 0; index < TEXEL_COUNT; index++) foam[index] += FOAM_BUBBLE_WEIGHT * bubbles[index];
    const crust = generateCellularNoise(random, CRUST_PLATES, slopes).border;

    const texels = new Uint8ClampedArray(4 * TEXEL_COUNT);
    writeChannel(texels, 0, slopes[0], 255 / SLOPE_RANGE, 127.5);
    writeChannel(texels, 1, slopes[1], 255 / SLOPE_RANGE, 127.5);
    writeChannel(texels, 2, equalizeHistogram(foam), 255, 0);
    writeChannel(texels, 3, equalizeHistogram(crust), 255, 0);
    return new Uint8Array(texels.buffer);
}

// Heuristics that detect a flow map exported with the wrong transfer function or value range.
import { createChannelReader } from "./channelReader.js";
import { MID_GRAY_LEVEL } from "./encoding.js";
import type { FlowImage } from "./image.js";

/** A pixel's red and green levels. */
type LevelPair = readonly number[];

const MAX_SAMPLES_PER_AXIS = 64;

// All in levels.
/** Mid-gray after sRGB encoding, and after sRGB decoding. */
const SRGB_ENCODED_MID_GRAY = 187.5;
const SRGB_DECODED_MID_GRAY = 55;
/** A sample below this is a signed velocity, not a rounding error. */
const NEGATIVE_THRESHOLD = -2;
const SAMPLE_TOLERANCE = 2.5;
const MEDIAN_TOLERANCE = 5;

/** A level is the map's neutral if it has more than this fraction of the samples, and more than this multiple of those at mid-gray. */
const MIN_NEUTRAL_FRACTION = 0.05;
const MIN_RATIO_TO_MID_GRAY = 4;
/** The median also counts as the neutral, if less than this fraction of the samples is at mid-gray. */
const MAX_MID_GRAY_FRACTION = 0.01;

/** Samples the image on a regular grid. */
function sampleLevels(image: FlowImage): LevelPair[] {
    const { width, height } = image;
    const readRed = createChannelReader(image, "r");
    const readGreen = createChannelReader(image, "g");
    const columnCount = Math.min(width, MAX_SAMPLES_PER_AXIS);
    const rowCount = Math.min(height, MAX_SAMPLES_PER_AXIS);
    const samples: LevelPair[] = [];
    for (let row = 0; row < rowCount; row++) {
        const y = Math.floor(((row + 0.5) * height) / rowCount);
        for (let column = 0; column < columnCount; column++) {
            const x = Math.floor(((column + 0.5) * width) / columnCount);
            samples.push([readRed(y * width + x), readGreen(y * width + x)]);
        }
    }
    return samples;
}

function isNearLevel(sample: LevelPair, level: number, tolerance: number): boolean {
    return sample.every((value) => Math.abs(value - level) <= tolerance);
}

function computeFractionAtLevel(samples: readonly LevelPair[], level: number): number {
    return samples.filter((sample) => isNearLevel(sample, level, SAMPLE_TOLERANCE)).length / samples.length;
}

function computeMedian(values: number[]): number {
    return values.sort((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** Describes the probable export error as the predicate of a warning, or returns null if there is no sign of one. */
export function diagnoseEncoding(image: FlowImage): string | null {
    const samples = sampleLevels(image);
    if (samples.some((sample) => Math.min(...sample) < NEGATIVE_THRESHOLD)) {
        return "contains negative values. If they are signed velocities, pass neutral: 0";
    }

    const median = [computeMedian(samples.map(([red]) => red)), computeMedian(samples.map(([, green]) => green))];
    const midGrayFraction = computeFractionAtLevel(samples, MID_GRAY_LEVEL);
    const isNeutralLevel = (level: number): boolean =>
        computeFractionAtLevel(samples, level) > Math.max(MIN_NEUTRAL_FRACTION, MIN_RATIO_TO_MID_GRAY * midGrayFraction) ||
        (midGrayFraction < MAX_MID_GRAY_FRACTION && isNearLevel(median, level, MEDIAN_TOLERANCE));

    if (isNeutralLevel(SRGB_ENCODED_MID_GRAY)) {
        return (
            "looks sRGB-encoded: its neutral value is near 188, not 128. It was probably exported as color and not as linear data. " +
            "Export it again, or pass srgb: true"
        );
    }
    if (isNeutralLevel(SRGB_DECODED_MID_GRAY)) {
        return "looks sRGB-decoded: its neutral value is near 55, not 128. It was probably read as color before it was saved";
    }
    return null;
}

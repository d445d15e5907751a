// Interpolates and resamples a river's path. Plain functions on plain data.
import { Lerp } from "@babylonjs/core/Maths/math.scalar.functions.js";

/** A point of the center line: `[x, y, z, width]`, in world units. All four components are interpolated alike. */
export type PathPoint = readonly number[];

/** The index of the width in a {@link PathPoint}. */
export const WIDTH_COMPONENT = 3;

/** Limits the sample spacing to the path's length over this number. */
const MAX_SAMPLE_COUNT = 20_000;
const SAMPLES_PER_WIDTH = 8;
const MIN_SAMPLES_PER_SEGMENT = 4;
/** The number of points per output sample with which arc length is measured. */
const ARC_LENGTH_OVERSAMPLING = 4;
/** Keeps a rounding error, which depends on the unit of length, from adding a sample to a segment. */
const SPACING_TOLERANCE = 1e-9;
const SMOOTHING_PASSES = 2;

/** Returns the 3D distance between two points. Width is ignored. */
export function computeDistance(a: PathPoint, b: PathPoint): number {
    return Math.hypot(b[0] - a[0], b[1] - a[1], b[2] - a[2]);
}

/** Returns the length of a polyline up to each of its points. */
export function computeArcLengths(points: readonly PathPoint[]): number[] {
    const arcLengths = [0];
    for (let i = 1; i < points.length; i++) arcLengths.push(arcLengths[i - 1] + computeDistance(points[i - 1], points[i]));
    return arcLengths;
}

function lerpPoints(a: PathPoint, b: PathPoint, fraction: number): PathPoint {
    return a.map((value, component) => Lerp(value, b[component], fraction));
}

/** Returns each component's change per unit of chord length. */
function computeSecant(start: PathPoint, end: PathPoint): PathPoint {
    const chordLength = computeDistance(start, end);
    return start.map((value, component) => (end[component] - value) / chordLength);
}

/**
 * Returns the spline's derivative at `points[index]`, by chord length. Each component is a harmonic mean of the adjacent secants (Fritsch
 * and Butland, 1984), which preserves monotonicity: the water neither rises before a waterfall nor dips after it. x and z share one
 * weight, so that the curve's shape does not depend on the orientation of those axes.
 */
function computeTangent(points: readonly PathPoint[], index: number): PathPoint {
    const previousSegment = Math.max(index - 1, 0);
    const nextSegment = Math.min(index, points.length - 2);
    const previousSecant = computeSecant(points[previousSegment], points[previousSegment + 1]);
    const nextSecant = computeSecant(points[nextSegment], points[nextSegment + 1]);
    return previousSecant.map((_, component) => {
        const isHorizontal = component === 0 || component === 2;
        const getMagnitude = (secant: PathPoint): number => (isHorizontal ? Math.hypot(secant[0], secant[2]) : Math.abs(secant[component]));
        const previousMagnitude = getMagnitude(previousSecant);
        const nextMagnitude = getMagnitude(nextSecant);
        return (
            (previousSecant[component] * nextMagnitude + nextSecant[component] * previousMagnitude) /
            (previousMagnitude + nextMagnitude || 1)
        );
    });
}

/** Evaluates a cubic Hermite segment at `intervalCount + 1` evenly spaced parameter values. The tangents are per unit of chord length. */
function evaluateHermiteSegment(
    start: PathPoint,
    startTangent: PathPoint,
    end: PathPoint,
    endTangent: PathPoint,
    intervalCount: number,
): PathPoint[] {
    const chordLength = computeDistance(start, end);
    return Array.from({ length: intervalCount + 1 }, (_, index) => {
        const t = index / intervalCount;
        const tangentWeight = chordLength * t * (1 - t);
        return lerpPoints(start, end, t * t * (3 - 2 * t)).map(
            (value, component) => value + tangentWeight * (startTangent[component] * (1 - t) - endTangent[component] * t),
        );
    });
}

/** Returns the points that divide a polyline into `intervalCount` parts of equal length, without its two ends. */
function resampleByArcLength(polyline: readonly PathPoint[], intervalCount: number): PathPoint[] {
    const arcLengths = computeArcLengths(polyline);
    const totalLength = arcLengths[polyline.length - 1];
    const samples: PathPoint[] = [];
    let next = 1;
    for (let interval = 1; interval < intervalCount; interval++) {
        const arcLength = (totalLength * interval) / intervalCount;
        while (arcLengths[next] < arcLength) next++;
        const fraction = (arcLength - arcLengths[next - 1]) / (arcLengths[next] - arcLengths[next - 1]);
        samples.push(lerpPoints(polyline[next - 1], polyline[next], fraction));
    }
    return samples;
}

/** One pass of Laplacian smoothing, which keeps the two ends fixed. */
function smoothPolyline(points: readonly PathPoint[]): PathPoint[] {
    return points.map((point, i) => {
        if (i === 0 || i === points.length - 1) return point;
        return lerpPoints(point, lerpPoints(points[i - 1], points[i + 1], 0.5), 0.5);
    });
}

/** Samples a monotone cubic spline through `controlPoints`, about eight times per river width, and rounds off sharp corners. */
export function sampleCenterLine(controlPoints: readonly PathPoint[]): PathPoint[] {
    const tangents = controlPoints.map((_, index) => computeTangent(controlPoints, index));
    const minSpacing = computeArcLengths(controlPoints)[controlPoints.length - 1] / MAX_SAMPLE_COUNT;
    let samples = [controlPoints[0]];
    for (let i = 1; i < controlPoints.length; i++) {
        const start = controlPoints[i - 1];
        const end = controlPoints[i];
        const chordLength = computeDistance(start, end);
        const minWidth = Math.min(start[WIDTH_COMPONENT], end[WIDTH_COMPONENT]);
        const spacing = Math.max(Math.min(minWidth / SAMPLES_PER_WIDTH, chordLength / MIN_SAMPLES_PER_SEGMENT), minSpacing);
        const intervalCount = Math.ceil((chordLength / spacing) * (1 - SPACING_TOLERANCE));
        const polyline = evaluateHermiteSegment(start, tangents[i - 1], end, tangents[i], ARC_LENGTH_OVERSAMPLING * intervalCount);
        for (const sample of resampleByArcLength(polyline, intervalCount)) samples.push(sample);
        samples.push(end);
    }
    for (let pass = 0; pass < SMOOTHING_PASSES; pass++) samples = smoothPolyline(samples);
    return samples;
}

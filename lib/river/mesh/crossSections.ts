// The horizontal cross sections of a ribbon along a center line. Plain functions on plain data.
import { Clamp } from "@babylonjs/core/Maths/math.scalar.functions.js";
import { computeDistance, WIDTH_COMPONENT, type PathPoint } from "./centerLine.js";

/** A horizontal line segment from bank to bank. */
export interface CrossSection {
    readonly center: PathPoint;
    /** The downstream direction perpendicular to it, in radians: 0 is +Z and π/2 is +X. */
    readonly heading: number;
    /** The distances from `center` to the banks, in world units. */
    leftExtent: number;
    rightExtent: number;
}

/** The segment between two consecutive samples of the center line. */
interface Segment {
    /** In radians, unwrapped: it differs from the previous segment's by at most π. */
    heading: number;
    /** The length in the XZ plane, or 0 on a waterfall. */
    readonly horizontalLength: number;
}

/** A segment whose horizontal length is at most this fraction of its length is a waterfall, and inherits its heading. */
const WATERFALL_HORIZONTAL_FRACTION = 0.2;

// In radians.
/** A larger turn between two segments is a reversal. */
const MAX_TURN_ANGLE = 3.1;
/** The maximum rotation of a cross section from the perpendicular of the path. */
const MAX_SKEW_ANGLE = 0.9;
/** The maximum difference between the headings of a cross section and an adjacent segment: slightly less than π/2. */
const MAX_SEGMENT_ANGLE = 1.56;

/** The half length of the window over which headings are averaged, in river widths. */
const HEADING_WINDOW_RADIUS = 0.75;
/** A cross section extends at most this fraction of the way to its intersection with a neighbor. */
const MAX_INTERSECTION_FRACTION = 0.95;
const EPSILON = 1e-9;

/** Returns the segments between `samples`, or null if every one is a waterfall. */
function computeSegments(samples: readonly PathPoint[]): Segment[] | null {
    const segments = samples.slice(1).map((end, i) => {
        const start = samples[i];
        const deltaX = end[0] - start[0];
        const deltaZ = end[2] - start[2];
        const horizontalLength = Math.hypot(deltaX, deltaZ);
        const hasHeading = horizontalLength > WATERFALL_HORIZONTAL_FRACTION * computeDistance(start, end);
        return { heading: Math.atan2(deltaX, deltaZ), horizontalLength: hasHeading ? horizontalLength : 0 };
    });
    let heading = segments.find(({ horizontalLength }) => horizontalLength > 0)?.heading;
    if (heading === undefined) return null;
    for (const segment of segments) {
        if (segment.horizontalLength > 0) heading += Math.atan2(Math.sin(segment.heading - heading), Math.cos(segment.heading - heading));
        segment.heading = heading;
    }
    return segments;
}

function hasReversal(segments: readonly Segment[]): boolean {
    return segments.some((segment, i) => i > 0 && Math.abs(segment.heading - segments[i - 1].heading) > MAX_TURN_ANGLE);
}

/** Creates a cross section at each sample, turned toward the mean heading around it, so that the sections fan out before a tight bend. */
function orientCrossSections(samples: readonly PathPoint[], segments: readonly Segment[]): CrossSection[] {
    // Prefix sums of the horizontal length and of the heading's integral over it, which give the mean heading over any window.
    const distances = [0];
    const headingIntegrals = [0];
    segments.forEach(({ heading, horizontalLength }, i) => {
        distances.push(distances[i] + horizontalLength);
        headingIntegrals.push(headingIntegrals[i] + horizontalLength * heading);
    });
    const totalDistance = distances[segments.length];

    function integrateHeading(distance: number): number {
        // Binary search for the last segment that starts at or before `distance`.
        let low = 0;
        let high = segments.length - 1;
        while (low < high) {
            const middle = Math.ceil((low + high) / 2);
            if (distances[middle] <= distance) low = middle;
            else high = middle - 1;
        }
        return headingIntegrals[low] + (distance - distances[low]) * segments[low].heading;
    }

    return samples.map((center, i) => {
        const width = center[WIDTH_COMPONENT];
        const previousHeading = segments[Math.max(i - 1, 0)].heading;
        const nextHeading = segments[Math.min(i, segments.length - 1)].heading;
        const bisectorHeading = (previousHeading + nextHeading) / 2;
        const windowRadius = Math.min(HEADING_WINDOW_RADIUS * width, distances[i], totalDistance - distances[i]);
        const meanHeading =
            windowRadius > EPSILON * width
                ? (integrateHeading(distances[i] + windowRadius) - integrateHeading(distances[i] - windowRadius)) / (2 * windowRadius)
                : bisectorHeading;
        const maxSkew = Math.min(MAX_SKEW_ANGLE, MAX_SEGMENT_ANGLE - Math.abs(nextHeading - bisectorHeading));
        const skew = Clamp(meanHeading - bisectorHeading, -maxSkew, maxSkew);
        // A skewed section is lengthened, which partly compensates for the width that it loses.
        const extent = width / 2 / Math.sqrt(Math.cos(skew));
        return { center, heading: bisectorHeading + skew, leftExtent: extent, rightExtent: extent };
    });
}

/** Shortens the inner side of each pair of adjacent sections, so that they do not intersect. */
function trimIntersections(sections: readonly CrossSection[], segments: readonly Segment[]): void {
    segments.forEach(({ heading, horizontalLength }, i) => {
        const upstream = sections[i];
        const downstream = sections[i + 1];
        const turnAngle = downstream.heading - upstream.heading;
        if (horizontalLength === 0 || Math.abs(turnAngle) < EPSILON) return;
        const innerExtent = Math.sin(turnAngle) > 0 ? "rightExtent" : "leftExtent";
        const trimSection = (section: CrossSection, neighbor: CrossSection): void => {
            // The law of sines, in the triangle of the two centers and the intersection.
            const intersectionDistance = (horizontalLength * Math.cos(heading - neighbor.heading)) / Math.abs(Math.sin(turnAngle));
            section[innerExtent] = Math.min(section[innerExtent], MAX_INTERSECTION_FRACTION * intersectionDistance);
        };
        trimSection(upstream, downstream);
        trimSection(downstream, upstream);
    });
}

/** Limits how fast the extents increase in the order of `sections`, so that a trimmed bank tapers gradually. */
function limitExtentGrowth(sections: readonly CrossSection[]): void {
    for (let i = 1; i < sections.length; i++) {
        const previous = sections[i - 1];
        const section = sections[i];
        const widthChange = Math.abs(previous.center[WIDTH_COMPONENT] - section.center[WIDTH_COMPONENT]);
        const maxGrowth = computeDistance(previous.center, section.center) + widthChange;
        section.leftExtent = Math.min(section.leftExtent, previous.leftExtent + maxGrowth);
        section.rightExtent = Math.min(section.rightExtent, previous.rightExtent + maxGrowth);
    }
}

/**
 * Computes a cross section at each sample. Adjacent sections never intersect, so no triangle between them is inverted.
 * @returns Null if the path has no horizontal extent, or reverses its direction.
 */
export function computeCrossSections(samples: readonly PathPoint[]): CrossSection[] | null {
    const segments = computeSegments(samples);
    if (!segments || hasReversal(segments)) return null;
    const sections = orientCrossSections(samples, segments);
    trimIntersections(sections, segments);
    limitExtentGrowth(sections);
    limitExtentGrowth([...sections].reverse());
    return sections;
}

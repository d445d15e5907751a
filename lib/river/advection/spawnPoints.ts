// Finds the points at which drifting bodies start.
import type { FlowField } from "../../flow/flowField.js";
import { SurfaceQuery } from "../../flow/surfaceQuery.js";

/** The maximum number of rejection-sampling attempts for one point. The last attempt is always accepted. */
const MAX_SAMPLING_ATTEMPTS = 200;
/** A sample is accepted if projection moves it horizontally by less than this fraction of its box's horizontal diagonal. */
const MAX_PROJECTION_FRACTION = 0.01;
/** The bits of a half float other than its sign. */
const HALF_FLOAT_MAGNITUDE_MASK = 0x7fff;

// Values of `FlowField.openings`.
const INFLOW_TEXEL = 1;
const INTERIOR_TEXEL = 0;

/** An axis-aligned box in world space. */
interface Box {
    readonly min: readonly number[];
    readonly max: readonly number[];
}

/** Evaluates `query` at the surface point above or below its position. A field without bounds may be vertical, so it uses the nearest. */
export function projectOntoSurface(flow: FlowField, query: SurfaceQuery): void {
    query.triangleIndex = -1;
    query.ignoreHeight = flow.bounds !== null;
    flow.evaluateQuery(query);
    query.ignoreHeight = false;
}

/** Evaluates `query` at the center of a texel of a field that has bounds. `height` is the y to use if the field has no surface. */
function projectTexelOntoSurface(flow: FlowField, texelIndex: number, height: number, query: SurfaceQuery): void {
    const { minX, minZ, maxX, maxZ } = flow.bounds!;
    query.position[0] = minX + (((texelIndex % flow.width) + 0.5) / flow.width) * (maxX - minX);
    query.position[1] = height;
    query.position[2] = minZ + ((Math.floor(texelIndex / flow.width) + 0.5) / flow.height) * (maxZ - minZ);
    projectOntoSurface(flow, query);
}

/** Returns the texels of a baked field that have `openingValue` in `openings`, a nonzero velocity, and over one texel of shore distance. */
function findSpawnTexels({ openings, shore, bounds, data, width }: FlowField, openingValue: number): number[] {
    const texelIndices: number[] = [];
    if (!openings || !shore || !bounds) return texelIndices;
    const texelSize = (bounds.maxX - bounds.minX) / width;
    for (let i = 0; i < openings.length; i++) {
        if (openings[i] !== openingValue) continue;
        const hasVelocity = ((data[4 * i] | data[4 * i + 1]) & HALF_FLOAT_MAGNITUDE_MASK) !== 0;
        if (hasVelocity && shore[i] > texelSize) texelIndices.push(i);
    }
    return texelIndices;
}

/** Returns the surface points at which water enters a baked field. `height` is their y if the field has no surface. */
export function findInletPoints(flow: FlowField, height: number): Float64Array[] {
    const query = new SurfaceQuery();
    return findSpawnTexels(flow, INFLOW_TEXEL).map((texelIndex) => {
        projectTexelOntoSurface(flow, texelIndex, height, query);
        return query.surfacePoint.slice();
    });
}

/** Returns the field's bounds at `height` or, if it has none, the bounding boxes of its surface. */
function getSamplingBoxes({ bounds, surface }: FlowField, height: number): Box[] {
    if (bounds) return [{ min: [bounds.minX, height, bounds.minZ], max: [bounds.maxX, height, bounds.maxZ] }];
    return [surface ?? []].flat().map((mesh) => {
        const { minimumWorld, maximumWorld } = mesh.getBoundingInfo().boundingBox;
        return { min: minimumWorld.asArray(), max: maximumWorld.asArray() };
    });
}

/** Creates a function that evaluates a query at a random point of the water. `height` is the point's y if the field has no surface. */
export function createSpawnSampler(flow: FlowField, random: () => number, height: number): (query: SurfaceQuery) => void {
    const pickRandom = <T>(items: readonly T[]): T => items[Math.floor(random() * items.length)];
    const texelIndices = findSpawnTexels(flow, INTERIOR_TEXEL);
    if (texelIndices.length > 0) return (query) => projectTexelOntoSurface(flow, pickRandom(texelIndices), height, query);

    const boxes = getSamplingBoxes(flow, height);
    return (query) => {
        const { position, surfacePoint } = query;
        for (let attempt = 0; attempt < MAX_SAMPLING_ATTEMPTS; attempt++) {
            const { min, max } = pickRandom(boxes);
            for (let axis = 0; axis < 3; axis++) position[axis] = min[axis] + random() * (max[axis] - min[axis]);
            projectOntoSurface(flow, query);
            // Reject samples beside the surface, whose projections would cluster on its edge.
            const projectionDistance = Math.hypot(position[0] - surfacePoint[0], position[2] - surfacePoint[2]);
            if (projectionDistance < MAX_PROJECTION_FRACTION * Math.hypot(max[0] - min[0], max[2] - min[2])) return;
        }
    };
}

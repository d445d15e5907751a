import { Clamp } from "@babylonjs/core/Maths/math.scalar.functions.js";
import type { FlowField } from "../../flow/flowField.js";
import type { SurfaceQuery } from "../../flow/surfaceQuery.js";

/** The maximum length of a substep, in texels (the Courant number). It keeps a point from tunneling through a wall or an outlet. */
const MAX_SUBSTEP_TEXELS = 0.7;
const MAX_SUBSTEP_COUNT = 256;
/** A longer substep, in texels, uses Heun's method. With the forward Euler method a point would spiral out of an eddy. */
const MAX_EULER_SUBSTEP_TEXELS = 0.25;
/** A field without bounds has no texel size in world units. A point is taken to cross this many of its texels per second. */
const UNBOUNDED_TEXEL_RATE = 4;

/** The minimum distance from a shore, in texels. The true waterline can be that far from the rasterized one. */
const SHORE_CLEARANCE_TEXELS = 0.6;
/** A substep is undone if it reduces the distance from a shore to less than this fraction of the clearance. */
const MIN_CLEARANCE_FRACTION = 0.8;
/** The speed away from a shore at zero distance from it, as a fraction of the flow's speed. */
const SHORE_REPULSION = 0.6;
/** A point has passed the surface's edge if projecting it onto the surface removes more than this fraction of its substep. */
const EDGE_EXIT_FRACTION = 0.8;

/** Reusable input of {@link Advector.advectPoint}. It is an object because floating-point arguments would be boxed on the heap. */
export class AdvectionStep {
    /** In seconds. A negative value moves upstream. */
    deltaTime = 0;
    /** The distance from a shore within which the point is repelled, in world units. */
    repulsionRadius = 0;
    /** The velocity to the right of the flow, as a fraction of the flow's speed. */
    lateralDrift = 0;
}

/** Reusable output of {@link sampleShore}. */
class ShoreSample {
    /** The signed distance to the shore, in world units. */
    distance = Infinity;
    /** The unit gradient of that distance, which points away from the shore. */
    normalX = 0;
    normalZ = 0;
}

/** Samples the field's shore distance and its gradient at `uv`, bilinearly. Without `shore` the distance is infinite. */
function sampleShore({ shore, width, height }: FlowField, uv: Float64Array, result: ShoreSample): void {
    if (!shore) {
        result.distance = Infinity;
        result.normalX = 0;
        result.normalZ = 0;
        return;
    }
    // The upper limits keep the next column and row in range. `| 0` truncates, and keeps the index arithmetic in 32-bit integers.
    const x = Clamp(uv[0] * width - 0.5, 0, width - 1.001);
    const y = Clamp(uv[1] * height - 0.5, 0, height - 1.001);
    const column = x | 0;
    const row = y | 0;
    const i = row * width + column;
    const mixedDifference = shore[i] - shore[i + 1] - shore[i + width] + shore[i + width + 1];
    const gradientX = shore[i + 1] - shore[i] + mixedDifference * (y - row);
    const gradientZ = shore[i + width] - shore[i] + mixedDifference * (x - column);
    const inverseLength = 1 / (Math.sqrt(gradientX * gradientX + gradientZ * gradientZ) + 1e-20);
    result.distance = shore[i] + (shore[i + 1] - shore[i]) * (x - column) + gradientZ * (y - row);
    result.normalX = gradientX * inverseLength;
    result.normalZ = gradientZ * inverseLength;
}

/** Returns the index of the texel that contains `uv`, clamped to the field. */
function getTexelIndex({ width, height }: FlowField, uv: Float64Array): number {
    const column = Clamp(uv[0] * width, 0, width - 1) | 0;
    const row = Clamp(uv[1] * height, 0, height - 1) | 0;
    return row * width + column;
}

function isOutsideUnitSquare(uv: Float64Array): boolean {
    return Math.max(Math.abs(uv[0] - 0.5), Math.abs(uv[1] - 0.5)) > 0.5;
}

/** Integrates the motion of points along a field's surface, without allocating. It keeps no state between calls. */
export class Advector {
    // Scratch for one `advectPoint` call.
    readonly #scratchShore = new ShoreSample();
    readonly #scratchStart = new Float64Array(3);
    readonly #scratchDisplacement = new Float64Array(3);

    /**
     * Moves a point with the flow, in adaptive substeps. Call `flow.prepareQueries` first.
     * @param query - On entry, `position` is the start and `triangleIndex` is a search hint. On return, the outputs describe the end point.
     * @returns False if the point has left through an outlet or over the field's edge.
     */
    advectPoint(flow: FlowField, query: SurfaceQuery, step: AdvectionStep): boolean {
        const { position, surfacePoint, velocity, uv } = query;
        const { bounds, openings, width, height } = flow;
        const shore = this.#scratchShore;
        const start = this.#scratchStart;
        const eulerDisplacement = this.#scratchDisplacement;
        const texelSize = bounds ? Math.min((bounds.maxX - bounds.minX) / width, (bounds.maxZ - bounds.minZ) / height) : 0;
        const timeSign = Math.sign(step.deltaTime);
        let remainingTime = Math.abs(step.deltaTime);
        flow.evaluateQuery(query);
        for (let substep = 0; remainingTime > 0 && substep < MAX_SUBSTEP_COUNT; substep++) {
            const speed = Math.sqrt(velocity[0] * velocity[0] + velocity[1] * velocity[1] + velocity[2] * velocity[2]);
            const texelsPerSecond = bounds ? speed / texelSize : Math.sign(speed) * UNBOUNDED_TEXEL_RATE;
            const substepTime = Math.min(remainingTime, MAX_SUBSTEP_TEXELS / texelsPerSecond);
            const substepLength = speed * substepTime;
            remainingTime -= substepTime;
            sampleShore(flow, uv, shore);
            const startShoreDistance = shore.distance;

            // Predictor: a forward Euler step. Corrector: the mean of the displacements at its two ends.
            for (let axis = 0; axis < 3; axis++) {
                start[axis] = surfacePoint[axis];
                eulerDisplacement[axis] = velocity[axis] * substepTime * timeSign;
                position[axis] = surfacePoint[axis] + eulerDisplacement[axis];
            }
            if (texelsPerSecond * substepTime > MAX_EULER_SUBSTEP_TEXELS) {
                flow.evaluateQuery(query);
                for (let axis = 0; axis < 3; axis++) {
                    position[axis] = start[axis] + (eulerDisplacement[axis] + velocity[axis] * substepTime * timeSign) / 2;
                }
            }

            // The repulsion also deflects a point from the stagnation point in front of an obstacle.
            const shoreRepulsion =
                step.repulsionRadius > 0 ? Clamp(1 - startShoreDistance / step.repulsionRadius) * SHORE_REPULSION * speed * substepTime : 0;
            position[0] += shoreRepulsion * shore.normalX + step.lateralDrift * eulerDisplacement[2];
            position[2] += shoreRepulsion * shore.normalZ - step.lateralDrift * eulerDisplacement[0];
            flow.evaluateQuery(query);

            // Test for an exit. In reverse time, the inlets are the exits.
            if (openings) {
                if (openings[getTexelIndex(flow, uv)] * timeSign < 0) return false;
            } else {
                let overshoot = 0;
                for (let axis = 0; axis < 3; axis++) overshoot += (position[axis] - surfacePoint[axis]) * eulerDisplacement[axis];
                if (overshoot > EDGE_EXIT_FRACTION * substepLength ** 2 || (bounds && isOutsideUnitSquare(uv))) return false;
            }

            // Resolve any penetration of the shore's clearance.
            sampleShore(flow, uv, shore);
            const penetration = SHORE_CLEARANCE_TEXELS * texelSize - shore.distance;
            if (penetration <= 0) continue;
            position[0] += penetration * shore.normalX;
            position[2] += penetration * shore.normalZ;
            flow.evaluateQuery(query);

            // In a gap that is too narrow, that correction penetrates the opposite shore. Undo the substep.
            sampleShore(flow, uv, shore);
            if (shore.distance >= Math.min(startShoreDistance, MIN_CLEARANCE_FRACTION * SHORE_CLEARANCE_TEXELS * texelSize)) continue;
            for (let axis = 0; axis < 3; axis++) position[axis] = start[axis];
            flow.evaluateQuery(query);
        }
        for (let axis = 0; axis < 3; axis++) position[axis] = surfacePoint[axis];
        return true;
    }
}

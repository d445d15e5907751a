import { Clamp } from "@babylonjs/core/Maths/math.scalar.functions.js";

const MAX_LEAF_TRIANGLES = 4;
/** Below this depth a node is split by triangle count, not by position. That bounds the tree's height for any mesh. */
const MAX_SPATIAL_SPLIT_DEPTH = 32;
const TRAVERSAL_STACK_SIZE = 2 * MAX_SPATIAL_SPLIT_DEPTH + 2;
/** A triangle is degenerate if the squared sine of the angle at its first vertex is no greater than this. */
const MIN_SINE_SQUARED = 1e-14;

// A node record: the node's range in the triangle order, and the index of its second child (0 in a leaf). The first child follows it.
const NODE_START = 0;
const NODE_END = 1;
const NODE_SECOND_CHILD = 2;
const NODE_STRIDE = 3;

// A bounding box record: the minimum x, y and z, then the maximum.
const BOX_MAX = 3;
const BOX_STRIDE = 6;

// The edges of a triangle ABC.
const EDGE_AB = 0;
const EDGE_AC = 1;
const EDGE_BC = 2;

/** Reusable output of {@link TriangleBvh.findNearestTriangle}: the closest point of a triangle ABC, in barycentric coordinates. */
export class TriangleHit {
    weightA = NaN;
    weightB = NaN;
    weightC = NaN;
    /** The squared distance from the query point. */
    distanceSquared = Infinity;
}

/** Builds the node records top-down, splitting at the midpoint of the centroids' longest axis. Permutes `triangleOrder` to match. */
function buildNodes(positions: Float64Array, indices: Uint32Array, triangleOrder: Uint32Array): Uint32Array {
    const nodes: number[] = [];

    /** Three times the centroid's coordinate. The factor does not affect comparisons. */
    function getCentroid(slot: number, axis: number): number {
        const first = 3 * triangleOrder[slot];
        return positions[3 * indices[first] + axis] + positions[3 * indices[first + 1] + axis] + positions[3 * indices[first + 2] + axis];
    }

    /** Moves the triangles below the splitting plane to the front of the range, and returns the first slot after them. */
    function partitionTriangles(start: number, end: number): number {
        let splitAxis = 0;
        let splitPosition = 0;
        let longestExtent = -1;
        for (let axis = 0; axis < 3; axis++) {
            let min = Infinity;
            let max = -Infinity;
            for (let slot = start; slot < end; slot++) {
                min = Math.min(min, getCentroid(slot, axis));
                max = Math.max(max, getCentroid(slot, axis));
            }
            if (max - min > longestExtent) {
                splitAxis = axis;
                splitPosition = (min + max) / 2;
                longestExtent = max - min;
            }
        }
        let splitSlot = start;
        for (let slot = start; slot < end; slot++) {
            if (getCentroid(slot, splitAxis) >= splitPosition) continue;
            [triangleOrder[splitSlot], triangleOrder[slot]] = [triangleOrder[slot], triangleOrder[splitSlot]];
            splitSlot++;
        }
        return splitSlot;
    }

    function buildSubtree(start: number, end: number, depth: number): void {
        const nodeOffset = nodes.length;
        nodes.push(start, end, 0);
        if (end - start <= MAX_LEAF_TRIANGLES) return;
        let splitSlot = partitionTriangles(start, end);
        if (splitSlot === start || splitSlot === end || depth > MAX_SPATIAL_SPLIT_DEPTH) splitSlot = Math.floor((start + end) / 2);
        buildSubtree(start, splitSlot, depth + 1);
        nodes[nodeOffset + NODE_SECOND_CHILD] = nodes.length / NODE_STRIDE;
        buildSubtree(splitSlot, end, depth + 1);
    }

    buildSubtree(0, triangleOrder.length, 0);
    return Uint32Array.from(nodes);
}

/** A bounding volume hierarchy of axis-aligned boxes over triangles, for closest-point queries. A query does not allocate. */
export class TriangleBvh {
    readonly #positions: Float64Array;
    readonly #indices: Uint32Array;
    /** Triangle indices, permuted so that each node covers a contiguous range. */
    readonly #triangleOrder: Uint32Array;
    readonly #nodes: Uint32Array;
    readonly #boxes: Float64Array;

    /** Scratch for one `findNearestTriangle` call: the traversal stack, and the squared distance to the box of each node on it. */
    readonly #stackNodes = new Uint32Array(TRAVERSAL_STACK_SIZE);
    readonly #stackDistances = new Float64Array(TRAVERSAL_STACK_SIZE);

    /** Keeps a reference to both arrays. Call {@link refitBoxes} after changing `positions`. */
    constructor(positions: Float64Array, indices: Uint32Array) {
        this.#positions = positions;
        this.#indices = indices;
        this.#triangleOrder = new Uint32Array(indices.length / 3).map((_, triangle) => triangle);
        this.#nodes = buildNodes(positions, indices, this.#triangleOrder);
        this.#boxes = new Float64Array((this.#nodes.length / NODE_STRIDE) * BOX_STRIDE);
        this.refitBoxes();
    }

    /** Recomputes the bounding boxes from `positions`, bottom-up. The topology is kept. */
    refitBoxes(): void {
        const nodes = this.#nodes;
        const boxes = this.#boxes;
        for (let node = nodes.length / NODE_STRIDE - 1; node >= 0; node--) {
            const secondChild = nodes[NODE_STRIDE * node + NODE_SECOND_CHILD];
            for (let axis = 0; axis < 3; axis++) {
                let min = Infinity;
                let max = -Infinity;
                if (secondChild !== 0) {
                    const firstBox = BOX_STRIDE * (node + 1) + axis;
                    const secondBox = BOX_STRIDE * secondChild + axis;
                    min = Math.min(boxes[firstBox], boxes[secondBox]);
                    max = Math.max(boxes[firstBox + BOX_MAX], boxes[secondBox + BOX_MAX]);
                } else {
                    for (let slot = nodes[NODE_STRIDE * node + NODE_START]; slot < nodes[NODE_STRIDE * node + NODE_END]; slot++) {
                        for (let corner = 0; corner < 3; corner++) {
                            const coordinate = this.#positions[3 * this.#indices[3 * this.#triangleOrder[slot] + corner] + axis];
                            min = Math.min(min, coordinate);
                            max = Math.max(max, coordinate);
                        }
                    }
                }
                boxes[BOX_STRIDE * node + axis] = min;
                boxes[BOX_STRIDE * node + BOX_MAX + axis] = max;
            }
        }
    }

    /**
     * Finds the triangle nearest to `point`, by depth-first branch and bound.
     * @param hintTriangle - A triangle to return without a search if `point` projects into its interior, or -1.
     * @param ignoreHeight - Measures distance in the XZ plane only.
     * @param hit - Receives the closest point.
     * @returns The triangle's index, or -1 if every triangle is degenerate.
     */
    findNearestTriangle(point: Float64Array, hintTriangle: number, ignoreHeight: boolean, hit: TriangleHit): number {
        // Stepping through the axes by 2 visits x and z only.
        const axisStep = ignoreHeight ? 2 : 1;
        const nodes = this.#nodes;
        const triangleOrder = this.#triangleOrder;
        const stackNodes = this.#stackNodes;
        const stackDistances = this.#stackDistances;
        let nearestTriangle = -1;
        hit.distanceSquared = Infinity;
        if (hintTriangle >= 0 && hintTriangle < triangleOrder.length && this.#updateHit(point, hintTriangle, axisStep, hit)) {
            if (hit.weightA > 0 && hit.weightB > 0 && hit.weightC > 0) return hintTriangle;
            nearestTriangle = hintTriangle;
        }

        stackNodes[0] = 0;
        stackDistances[0] = 0;
        let stackSize = 1;
        while (stackSize > 0) {
            stackSize--;
            const top = stackSize;
            if (stackDistances[top] >= hit.distanceSquared) continue;
            const node = stackNodes[top];
            const secondChild = nodes[NODE_STRIDE * node + NODE_SECOND_CHILD];
            if (secondChild === 0) {
                for (let slot = nodes[NODE_STRIDE * node + NODE_START]; slot < nodes[NODE_STRIDE * node + NODE_END]; slot++) {
                    if (this.#updateHit(point, triangleOrder[slot], axisStep, hit)) nearestTriangle = triangleOrder[slot];
                }
                continue;
            }
            // Push both children, with the nearer one on top.
            const firstChild = node + 1;
            this.#writeBoxDistance(point, secondChild, axisStep, stackDistances, top);
            this.#writeBoxDistance(point, firstChild, axisStep, stackDistances, top + 1);
            const secondDistance = stackDistances[top];
            if (secondDistance < stackDistances[top + 1]) {
                stackDistances[top] = stackDistances[top + 1];
                stackDistances[top + 1] = secondDistance;
                stackNodes[top] = firstChild;
                stackNodes[top + 1] = secondChild;
            } else {
                stackNodes[top] = secondChild;
                stackNodes[top + 1] = firstChild;
            }
            stackSize += 2;
        }
        return nearestTriangle;
    }

    /** Writes the squared distance from `point` to a node's box to `result[offset]`. Returning it would box the number on the heap. */
    #writeBoxDistance(point: Float64Array, node: number, axisStep: number, result: Float64Array, offset: number): void {
        const boxes = this.#boxes;
        const box = BOX_STRIDE * node;
        let distanceSquared = 0;
        for (let axis = 0; axis < 3; axis += axisStep) {
            const distance = Math.max(boxes[box + axis] - point[axis], point[axis] - boxes[box + BOX_MAX + axis], 0);
            distanceSquared += distance * distance;
        }
        result[offset] = distanceSquared;
    }

    /** Stores the triangle's closest point in `hit` if it is nearer than the one there, and returns whether it was. */
    #updateHit(point: Float64Array, triangle: number, axisStep: number, hit: TriangleHit): boolean {
        const positions = this.#positions;
        const indices = this.#indices;
        // Dot products among the edges AB and AC and the offset AP from vertex A to the point.
        let abDotAb = 0;
        let abDotAc = 0;
        let acDotAc = 0;
        let apDotAb = 0;
        let apDotAc = 0;
        let apDotAp = 0;
        for (let axis = 0; axis < 3; axis += axisStep) {
            const a = positions[3 * indices[3 * triangle] + axis];
            const ab = positions[3 * indices[3 * triangle + 1] + axis] - a;
            const ac = positions[3 * indices[3 * triangle + 2] + axis] - a;
            const ap = point[axis] - a;
            abDotAb += ab * ab;
            abDotAc += ab * ac;
            acDotAc += ac * ac;
            apDotAb += ap * ab;
            apDotAc += ap * ac;
            apDotAp += ap * ap;
        }
        const gramDeterminant = abDotAb * acDotAc - abDotAc * abDotAc;
        // The negated comparison also rejects NaN.
        if (!(gramDeterminant > MIN_SINE_SQUARED * abDotAb * acDotAc)) return false;

        // Project the point onto the triangle's plane, as A + s·AB + t·AC. If that is outside the triangle, test the three edges.
        let s = (apDotAb * acDotAc - apDotAc * abDotAc) / gramDeterminant;
        let t = (apDotAc * abDotAb - apDotAb * abDotAc) / gramDeterminant;
        const isInside = s >= 0 && t >= 0 && s + t <= 1;
        const candidateCount = isInside ? 1 : 3;
        let isUpdated = false;
        for (let edge = 0; edge < candidateCount; edge++) {
            if (!isInside) {
                if (edge === EDGE_AB) {
                    s = Clamp(apDotAb / abDotAb);
                    t = 0;
                } else if (edge === EDGE_AC) {
                    s = 0;
                    t = Clamp(apDotAc / acDotAc);
                } else {
                    t = Clamp((apDotAc - apDotAb + abDotAb - abDotAc) / (abDotAb - 2 * abDotAc + acDotAc));
                    s = 1 - t;
                }
            }
            const distanceSquared = apDotAp + s * (s * abDotAb - 2 * apDotAb) + t * (t * acDotAc - 2 * apDotAc) + 2 * s * t * abDotAc;
            if (distanceSquared >= hit.distanceSquared) continue;
            hit.weightA = edge === EDGE_BC ? 0 : 1 - s - t;
            hit.weightB = s;
            hit.weightC = t;
            hit.distanceSquared = distanceSquared;
            isUpdated = true;
        }
        return isUpdated;
    }
}

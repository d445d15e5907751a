import { Clamp } from "@babylonjs/core/Maths/math.scalar.functions.js";

/** More rectangles than this are merged, because each one costs a copy and a draw. */
export const MAX_RECT_COUNT = 16;

// The offsets of a rectangle's edges.
export const LEFT = 0;
export const BOTTOM = 1;
export const RIGHT = 2;
export const TOP = 3;
export const EDGE_COUNT = 4;

/** Two rectangles are merged if that adds less area than this fraction of the viewport, which costs as much as one more rectangle. */
const MAX_MERGE_OVERHEAD = 0.002;

/** In pixels. */
export interface PixelViewport {
    readonly x: number;
    readonly y: number;
    readonly width: number;
    readonly height: number;
}

/** A few rectangles that together contain every rectangle added to them. They may overlap. Edges run from 0 to 1 across a viewport. */
export class RectSet {
    count = 0;
    /** The four edges of each rectangle. There is room for one more, which holds a new rectangle until it is merged. */
    readonly edges = new Float64Array(EDGE_COUNT * (MAX_RECT_COUNT + 1));

    clear(): void {
        this.count = 0;
    }

    /** Makes the set cover the whole viewport. */
    fillViewport(): void {
        this.count = 1;
        this.edges.fill(0, LEFT, RIGHT).fill(1, RIGHT, EDGE_COUNT);
    }

    /** Whether one rectangle covers the whole viewport, so that adding more changes nothing. */
    get isFull(): boolean {
        const { edges } = this;
        return this.count === 1 && edges[RIGHT] - edges[LEFT] === 1 && edges[TOP] - edges[BOTTOM] === 1;
    }

    /** The sum of the rectangles' areas, as a fraction of the viewport. */
    get totalArea(): number {
        const { edges } = this;
        let area = 0;
        for (let offset = 0; offset < EDGE_COUNT * this.count; offset += EDGE_COUNT) {
            area += (edges[offset + RIGHT] - edges[offset + LEFT]) * (edges[offset + TOP] - edges[offset + BOTTOM]);
        }
        return area;
    }

    /** Adds the part inside the viewport of the rectangle at `source[sourceOffset]`. Returns false if that part is empty or NaN. */
    addRect(source: ArrayLike<number>, sourceOffset = 0): boolean {
        const { edges } = this;
        const added = EDGE_COUNT * this.count;
        for (let edge = 0; edge < EDGE_COUNT; edge++) edges[added + edge] = Clamp(source[sourceOffset + edge], 0, 1);
        const hasArea = edges[added + LEFT] < edges[added + RIGHT] && edges[added + BOTTOM] < edges[added + TOP];
        if (!hasArea) return false;
        for (let other = 0; other < added; other += EDGE_COUNT) {
            const containsX = edges[other + LEFT] <= edges[added + LEFT] && edges[other + RIGHT] >= edges[added + RIGHT];
            if (containsX && edges[other + BOTTOM] <= edges[added + BOTTOM] && edges[other + TOP] >= edges[added + TOP]) return true;
        }
        this.count++;
        // A merged rectangle is larger, and may now be worth merging with a third.
        let grown = added;
        while (grown >= 0) grown = this.#mergeWithBestPartner(grown);
        return true;
    }

    addRects(other: RectSet): void {
        for (let offset = 0; offset < EDGE_COUNT * other.count; offset += EDGE_COUNT) this.addRect(other.edges, offset);
    }

    /** Whether `rect` intersects any rectangle of the set. */
    intersectsRect(rect: ArrayLike<number>): boolean {
        const { edges } = this;
        for (let offset = 0; offset < EDGE_COUNT * this.count; offset += EDGE_COUNT) {
            const intersectsX = rect[LEFT] < edges[offset + RIGHT] && rect[RIGHT] > edges[offset + LEFT];
            if (intersectsX && rect[BOTTOM] < edges[offset + TOP] && rect[TOP] > edges[offset + BOTTOM]) return true;
        }
        return false;
    }

    /** Writes the rectangles to `result` in pixels, expanded by `padding` pixels, rounded outward and limited to `viewport`. */
    convertToPixels(viewport: PixelViewport, padding: number, result: RectSet): RectSet {
        const { edges } = this;
        const { x, y, width, height } = viewport;
        result.count = this.count;
        for (let offset = 0; offset < EDGE_COUNT * this.count; offset += EDGE_COUNT) {
            result.edges[offset + LEFT] = x + Math.max(Math.floor(edges[offset + LEFT] * width - padding), 0);
            result.edges[offset + BOTTOM] = y + Math.max(Math.floor(edges[offset + BOTTOM] * height - padding), 0);
            result.edges[offset + RIGHT] = x + Math.min(Math.ceil(edges[offset + RIGHT] * width + padding), width);
            result.edges[offset + TOP] = y + Math.min(Math.ceil(edges[offset + TOP] * height + padding), height);
        }
        return result;
    }

    /**
     * Merges the rectangle at `offset` with the partner that adds the least area, if that is cheap or the set is over its limit.
     * Returns the offset of the union if it is larger than the partner was, and otherwise -1.
     */
    #mergeWithBestPartner(offset: number): number {
        const { edges } = this;
        const left = edges[offset + LEFT];
        const bottom = edges[offset + BOTTOM];
        const right = edges[offset + RIGHT];
        const top = edges[offset + TOP];
        const area = (right - left) * (top - bottom);

        let partner = -1;
        let partnerGrows = false;
        let minOverhead = this.count > MAX_RECT_COUNT ? Infinity : MAX_MERGE_OVERHEAD;
        for (let other = 0; other < EDGE_COUNT * this.count; other += EDGE_COUNT) {
            const otherArea = (edges[other + RIGHT] - edges[other + LEFT]) * (edges[other + TOP] - edges[other + BOTTOM]);
            const unionWidth = Math.max(edges[other + RIGHT], right) - Math.min(edges[other + LEFT], left);
            const unionArea = unionWidth * (Math.max(edges[other + TOP], top) - Math.min(edges[other + BOTTOM], bottom));
            const overhead = unionArea - area - otherArea;
            if (other === offset || overhead >= minOverhead) continue;
            minOverhead = overhead;
            partner = other;
            partnerGrows = unionArea > otherArea;
        }
        if (partner < 0) return -1;

        // The union replaces the earlier of the two, and the last rectangle replaces the later.
        const union = Math.min(offset, partner);
        edges[union + LEFT] = Math.min(left, edges[partner + LEFT]);
        edges[union + BOTTOM] = Math.min(bottom, edges[partner + BOTTOM]);
        edges[union + RIGHT] = Math.max(right, edges[partner + RIGHT]);
        edges[union + TOP] = Math.max(top, edges[partner + TOP]);
        this.count--;
        edges.copyWithin(Math.max(offset, partner), EDGE_COUNT * this.count, EDGE_COUNT * (this.count + 1));
        return partnerGrows ? union : -1;
    }
}

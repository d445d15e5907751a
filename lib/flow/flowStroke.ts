import { checkComponents, checkNumber } from "../core/validation.js";
import { MAX_HALF_FLOAT } from "../math/halfFloat.js";
import { checkFlow, FlowChannel, type FlowField, type FlowRect } from "./flowField.js";

/** One application of a circular brush with a soft edge. */
export interface FlowDab {
    /** The u of the brush's center. The field spans 0 to 1. */
    readonly u: number;
    /** The v of the brush's center. The field spans 0 to 1. */
    readonly v: number;
    /** The brush's radius, as a fraction of the field's width. */
    readonly radius: number;
    /** The blend weight of the brush's value at its center, from 0 to 1. Default 1. */
    readonly strength?: number;
}

const VELOCITY_CHANNELS = [FlowChannel.x, FlowChannel.y];
/** In texels. A smaller brush could fall between texel centers. */
const MIN_BRUSH_RADIUS = 1;
/** The slope of the falloff ramp, per brush radius. 1.5 leaves the inner third of the radius at full strength. */
const FALLOFF_SLOPE = 1.5;
/** The spacing of the smoothing filter's 3 × 3 taps, as a fraction of the brush's radius. */
const SMOOTHING_TAP_SPACING = 0.15;

/** A dab in texel coordinates, where integers are texel centers. */
interface BrushFootprint {
    readonly centerX: number;
    readonly centerY: number;
    readonly radius: number;
    readonly strength: number;
    /** The bounding rectangle, clipped to the field. Its size is zero or negative if the dab is outside. */
    readonly rect: FlowRect;
}

/** A copy of consecutive texels of one row. */
interface RowSnapshot {
    readonly startColumn: number;
    texels: Uint16Array;
}

/** Validates `dab` and converts it to texel coordinates. */
function computeFootprint(dab: FlowDab, flow: FlowField): BrushFootprint {
    const { u, v } = checkComponents("dab", dab, "uv");
    const radius = Math.max(checkNumber("dab.radius", dab.radius, 0) * flow.width, MIN_BRUSH_RADIUS);
    const strength = checkNumber("dab.strength", dab.strength ?? 1, 0, 1);
    const centerX = u * flow.width - 0.5;
    const centerY = v * flow.height - 0.5;
    const x = Math.max(Math.ceil(centerX - radius), 0);
    const y = Math.max(Math.ceil(centerY - radius), 0);
    const width = Math.min(Math.floor(centerX + radius) + 1, flow.width) - x;
    const height = Math.min(Math.floor(centerY + radius) + 1, flow.height) - y;
    return { centerX, centerY, radius, strength, rect: { x, y, width, height } };
}

/** Calls `visit` for each of `channels` of each texel under the brush, with a blend weight that has a smoothstep falloff. */
function forEachBrushValue(
    { centerX, centerY, radius, strength, rect }: BrushFootprint,
    channels: readonly number[],
    visit: (column: number, row: number, channel: number, weight: number) => void,
): void {
    for (let row = rect.y; row < rect.y + rect.height; row++) {
        for (let column = rect.x; column < rect.x + rect.width; column++) {
            const ramp = Math.min(FALLOFF_SLOPE * (1 - Math.hypot(column - centerX, row - centerY) / radius), 1);
            if (ramp > 0) {
                const weight = strength * ramp * ramp * (3 - 2 * ramp);
                for (const channel of channels) visit(column, row, channel, weight);
            }
        }
    }
}

/** A sequence of brush dabs on a field, undone and redone as one. Each dab uploads only the rectangle that it modified. */
export class FlowStroke {
    /** The field that the stroke paints. */
    readonly flow: FlowField;

    /** By row index, the texels that {@link undo} and {@link redo} swap with the field's. */
    readonly #snapshots = new Map<number, RowSnapshot>();
    #isUndone = false;

    /** Starts an empty stroke on `flow`. */
    constructor(flow: FlowField) {
        this.flow = checkFlow(flow, flow?.scene);
    }

    /** Returns `"FlowStroke"`. */
    getClassName(): string {
        return "FlowStroke";
    }

    /** Blends the velocity toward `velocity`, in world units per second along u and v. */
    comb(dab: FlowDab, velocity: { readonly x: number; readonly y: number }): void {
        checkComponents("velocity", velocity, "xy");
        const x = checkNumber("velocity.x", velocity.x, -MAX_HALF_FLOAT, MAX_HALF_FLOAT);
        const y = checkNumber("velocity.y", velocity.y, -MAX_HALF_FLOAT, MAX_HALF_FLOAT);
        this.#applyDab(dab, VELOCITY_CHANNELS, (channel) => (channel === FlowChannel.x ? x : y));
    }

    /** Blurs the velocity and the foam with a box filter. */
    smooth(dab: FlowDab): void {
        const { flow } = this;
        const tapSpacing = Math.max(dab?.radius * flow.width * SMOOTHING_TAP_SPACING, 1);
        this.#applyDab(dab, [...VELOCITY_CHANNELS, FlowChannel.foam], (channel, column, row) => {
            let sum = 0;
            for (let tapY = -1; tapY <= 1; tapY++) {
                for (let tapX = -1; tapX <= 1; tapX++) {
                    const u = (column + 0.5 + tapX * tapSpacing) / flow.width;
                    const v = (row + 0.5 + tapY * tapSpacing) / flow.height;
                    sum += flow.sampleChannel(u, v, channel);
                }
            }
            return sum / 9;
        });
    }

    /** Blends the velocity toward zero. */
    still(dab: FlowDab): void {
        this.#applyDab(dab, VELOCITY_CHANNELS, () => 0);
    }

    /** Blends the foam toward `amount`, from 0 (none) to 1. Default 1. */
    foam(dab: FlowDab, amount = 1): void {
        checkNumber("amount", amount, 0, 1);
        this.#applyDab(dab, [FlowChannel.foam], () => amount);
    }

    /** Restores the field to its state before the stroke. Undo later strokes first. */
    undo(): void {
        if (!this.#isUndone) this.#swapSnapshots();
    }

    /** Applies an undone stroke again. */
    redo(): void {
        if (this.#isUndone) this.#swapSnapshots();
    }

    #applyDab(dab: FlowDab, channels: readonly number[], getTargetValue: (channel: number, column: number, row: number) => number): void {
        if (this.#isUndone) throw new Error("babylon-distortion: cannot paint with an undone FlowStroke. Call redo(), or create another.");
        const { flow } = this;
        const footprint = computeFootprint(dab, flow);
        const { rect } = footprint;
        if (rect.width <= 0 || rect.height <= 0) return;

        // Compute every value before writing any, because smoothing reads neighboring texels.
        const blendedValues = new Float32Array(rect.width * rect.height * channels.length);
        let writeIndex = 0;
        forEachBrushValue(footprint, channels, (column, row, channel, weight) => {
            blendedValues[writeIndex++] =
                flow.getTexel(column, row, channel) * (1 - weight) + getTargetValue(channel, column, row) * weight;
        });
        for (let row = rect.y; row < rect.y + rect.height; row++) this.#extendSnapshot(row, rect.x, rect.x + rect.width);
        let readIndex = 0;
        forEachBrushValue(footprint, channels, (column, row, channel) => flow.setTexel(column, row, channel, blendedValues[readIndex++]));
        flow.upload(rect);
    }

    /** Extends a row's snapshot to cover [startColumn, endColumn). Texels already in the snapshot keep their earlier values. */
    #extendSnapshot(row: number, startColumn: number, endColumn: number): void {
        const previous = this.#snapshots.get(row);
        if (previous) {
            startColumn = Math.min(startColumn, previous.startColumn);
            endColumn = Math.max(endColumn, previous.startColumn + previous.texels.length / 4);
        }
        const rowStart = row * this.flow.width;
        const texels = this.flow.data.slice(4 * (rowStart + startColumn), 4 * (rowStart + endColumn));
        if (previous) texels.set(previous.texels, 4 * (previous.startColumn - startColumn));
        this.#snapshots.set(row, { startColumn, texels });
    }

    /** Swaps the snapshots with the field's texels, and uploads their bounding rectangle. */
    #swapSnapshots(): void {
        const { flow } = this;
        let left = flow.width;
        let bottom = flow.height;
        let right = 0;
        let top = 0;
        for (const [row, snapshot] of this.#snapshots) {
            const { startColumn, texels } = snapshot;
            const start = 4 * (row * flow.width + startColumn);
            snapshot.texels = flow.data.slice(start, start + texels.length);
            flow.data.set(texels, start);
            left = Math.min(left, startColumn);
            right = Math.max(right, startColumn + texels.length / 4);
            bottom = Math.min(bottom, row);
            top = Math.max(top, row + 1);
        }
        this.#isUndone = !this.#isUndone;
        if (this.#snapshots.size > 0) flow.upload({ x: left, y: bottom, width: right - left, height: top - bottom });
    }
}

// The size of the noise that offsets the cross-fade of a flowing texture. It follows the unit of the scene.
import { FromHalfFloat } from "@babylonjs/core/Misc/halfFloat.js";
import { memoizeByOwner } from "../core/memoizeByOwner.js";
import { estimateUnitsPerMeter, getClipRangeScale } from "../core/worldScale.js";
import type { FlowField } from "./flowField.js";

// In meters per second.
const TYPICAL_FIELD_SPEED = 0.75;
const DEFAULT_STILL_SPEED = 0.02;
const MAX_SAMPLES_PER_SIDE = 128;

/**
 * The power of ten nearest to the mean of a field's nonzero speeds over the typical one, or 0 if it has none. It is measured once, so that
 * painting does not move the noise.
 */
const getSpeedScale = memoizeByOwner(({ data, width, height }: FlowField): number => {
    let speedSum = 0;
    let sampleCount = 0;
    for (let row = 0; row < height; row += Math.ceil(height / MAX_SAMPLES_PER_SIDE)) {
        for (let column = 0; column < width; column += Math.ceil(width / MAX_SAMPLES_PER_SIDE)) {
            const offset = 4 * (row * width + column);
            const speed = Math.hypot(FromHalfFloat(data[offset]), FromHalfFloat(data[offset + 1]));
            if (!(speed > 0 && speed < Infinity)) continue;
            speedSum += speed;
            sampleCount++;
        }
    }
    return sampleCount > 0 ? 10 ** Math.round(Math.log10(speedSum / sampleCount / TYPICAL_FIELD_SPEED)) : 0;
});

/** Estimates the world units per meter from the speeds of `flow`, the active camera's clip distances, and `stillSpeed` if there is one. */
export function estimateFlowUnitsPerMeter(flow: FlowField, stillSpeed?: number): number {
    const camera = flow.scene.activeCamera;
    const cameraScale = camera ? getClipRangeScale(camera) : 1;
    const speedScale = getSpeedScale(flow);
    if (stillSpeed === undefined) return speedScale || cameraScale;
    const stillScale = stillSpeed / DEFAULT_STILL_SPEED;
    return estimateUnitsPerMeter(stillScale, speedScale || stillScale, cameraScale);
}

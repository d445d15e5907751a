import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { Repeat } from "@babylonjs/core/Maths/math.scalar.functions.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { DistortionClock } from "../core/distortionClock.js";
import { PhaseIntegrator } from "../core/phaseIntegrator.js";
import { TYPICAL_WAVE_NUMBER } from "./noiseVolume.js";
import { HAZE_NOISE_PERIOD, turbulenceStruct } from "./shaders/noise.js";

export interface TurbulenceSettings {
    /** The size of a typical eddy, in world units. */
    readonly noiseSize: number;
    /** Rotations between the noise's two fields per second. */
    readonly churn: number;
}

/** Scratch for one call. */
const scratchUniforms = turbulenceStruct.createValues();

/** The motion of one emitter's noise through the world, and its change over time. */
export class Turbulence {
    readonly #offsetX = new PhaseIntegrator();
    readonly #offsetY = new PhaseIntegrator();
    readonly #offsetZ = new PhaseIntegrator();
    readonly #churnPhase = new PhaseIntegrator();

    /** Sets `turbulenceStruct`, for positions relative to the world position `origin`. `velocity` is in world units per second. */
    bindUniforms(
        effect: Effect,
        clock: DistortionClock,
        origin: Vector3,
        settings: TurbulenceSettings,
        velocity: Vector3,
        uniformName?: string,
    ): void {
        const tilesPerUnit = 1 / (TYPICAL_WAVE_NUMBER * settings.noiseSize);
        const angle = 2 * Math.PI * Repeat(this.#churnPhase.advancePhase(clock, settings.churn), 1);
        const { fields } = scratchUniforms;
        fields.origin.set(
            Repeat(origin.x * tilesPerUnit - this.#offsetX.advancePhase(clock, velocity.x * tilesPerUnit), HAZE_NOISE_PERIOD),
            Repeat(origin.y * tilesPerUnit - this.#offsetY.advancePhase(clock, velocity.y * tilesPerUnit), HAZE_NOISE_PERIOD),
            Repeat(origin.z * tilesPerUnit - this.#offsetZ.advancePhase(clock, velocity.z * tilesPerUnit), HAZE_NOISE_PERIOD),
        );
        fields.tilesPerUnit.set(tilesPerUnit);
        fields.churnRotation.set(Math.cos(angle), Math.sin(angle));
        scratchUniforms.bindToEffect(effect, uniformName);
    }
}

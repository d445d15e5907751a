import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import type { IVector3Like } from "@babylonjs/core/Maths/math.like.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { numberParameter, textureParameter, vectorParameter } from "../../core/parameters.js";
import type { CameraState } from "../../rendering/cameraState.js";
import type { MaskPass } from "../maskPass.js";
import { MAX_WAVE_NUMBER, TYPICAL_WAVE_NUMBER } from "../noiseVolume.js";
import { emitterStruct } from "../shaders/noise.js";
import { Turbulence } from "../turbulence.js";
import { HazeEmitter, type HazeEmitterOptions } from "./hazeEmitter.js";
import { TextureFlag } from "./textureFlags.js";

/** The shortest wavelength on screen, in view heights: 22 pixels at 1080p. The appearance is the same at every resolution and mask scale. */
const MIN_WAVELENGTH = 1 / 48;

/** The shortest wavelength is also at least this multiple of the peak shift. Otherwise the image would fold over itself. */
const MIN_WAVELENGTH_PER_SHIFT = 4;

// Scratch for one call of `bindNoise`.
const scratchVelocity = new Vector3();
const scratchUniforms = emitterStruct.createValues();

/** Initial values for the parameters of a {@link TurbulentEmitter}. */
export interface TurbulentEmitterOptions
    extends HazeEmitterOptions, Partial<Pick<TurbulentEmitter, "noiseSize" | "riseSpeed" | "churn" | "noiseTexture">> {
    /** The velocity of the noise, added to the manager's `wind`, in world units per second. Default (0, 0, 0). */
    wind?: IVector3Like;
}

/** An emitter whose distortion is noise that is fixed in world space and rises. */
export abstract class TurbulentEmitter extends HazeEmitter {
    /** The size of a typical eddy, in world units. Eddies that would be too small on screen are replaced by larger ones. Default 0.3. */
    @numberParameter({ min: 1e-9, max: 1e9, sliderMax: 2 }) accessor noiseSize = 0.3;
    /** The speed of the noise along +Y, in world units per second. Default 1.5. */
    @numberParameter({ min: -1e9, max: 1e9, sliderMax: 6 }) accessor riseSpeed = 1.5;
    /** How many times per second the pattern changes completely as it moves. Default 1. */
    @numberParameter({ min: 0, max: 100, sliderMax: 6 }) accessor churn = 1;
    /** The velocity of the noise, added to the manager's `wind`, in world units per second. Default (0, 0, 0). */
    @vectorParameter() accessor wind = new Vector3();
    /** A tiling texture that replaces the built-in noise: red shifts right and green up, with mid-gray as zero. Default null. */
    @textureParameter() accessor noiseTexture: BaseTexture | null = null;

    readonly #turbulence = new Turbulence();

    /** @internal */
    get maxShift(): number {
        return this.strength;
    }

    /** @internal */
    get maxBlurRadius(): number {
        return this.blur;
    }

    /** The `TextureFlag` of each texture that is set. @internal */
    protected get textureFlags(): number {
        return this.noiseTexture ? TextureFlag.USER_NOISE : 0;
    }

    /** @internal */
    protected get areTexturesReady(): boolean {
        return this.noiseTexture?.isReady() ?? true;
    }

    /**
     * Sets the inputs of `emitterNoiseChunk`. `gain` scales the shift and the blur, and `extraVelocity` is added to that of the noise.
     * @internal
     */
    protected bindNoise(effect: Effect, pass: MaskPass, cameraState: CameraState, gain = 1, extraVelocity = Vector3.ZeroReadOnly): void {
        const shift = this.strength * cameraState.zoom;
        const shortestWorldWavelength = (this.noiseSize * TYPICAL_WAVE_NUMBER) / MAX_WAVE_NUMBER;
        const { fields } = scratchUniforms;
        fields.maxShift.set(shift * gain);
        fields.blurRadius.set(this.blur * cameraState.zoom * gain);
        fields.minViewHeightsPerUnit.set(Math.max(MIN_WAVELENGTH, MIN_WAVELENGTH_PER_SHIFT * shift) / shortestWorldWavelength);
        scratchUniforms.bindToEffect(effect);
        effect.setTexture("hazeNoiseTexture", this.noiseTexture ?? pass.noiseVolume);

        const velocity = scratchVelocity.copyFrom(this.wind).addInPlace(this.masks.wind).addInPlace(extraVelocity);
        velocity.y += this.riseSpeed;
        this.#turbulence.bindUniforms(effect, this.masks.clock, cameraState.eye, this, velocity);
    }
}

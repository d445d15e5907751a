import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { Clamp } from "@babylonjs/core/Maths/math.scalar.functions.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { PixelViewport } from "../math/rectSet.js";
import type { CameraState } from "../rendering/cameraState.js";
import { convertToLinear, setLinearColor } from "./linearColor.js";
import { waterFoamStruct } from "./shaders/ripples.js";
import { waterViewStruct } from "./shaders/screenSpace.js";
import { WATER_DISPLAY_GAMMA, waterOpticsStruct } from "./shaders/shading.js";
import type { WaterLook } from "./waterLook.js";

/** The gamma that the shaders decode a gamma-space framebuffer with. */
const SHADER_GAMMA = 2;
/** Keeps a black channel of `shallowColor` from having an infinite logarithm. */
const MIN_TINT = 1e-4;
/** Keeps a `shoreFade` or a `foamDepth` of 0 from dividing by zero, in world units. */
const MIN_FADE_DEPTH = 1e-12;
/** Texels of the caustics per tile of the ripples, for selecting a mip level. It is above the true number, which blurs them slightly. */
const CAUSTICS_TEXELS_PER_TILE = 700;

// Scratch for one call of `bindView`.
const scratchStepRight = new Vector3();
const scratchStepUp = new Vector3();
const scratchOriginOffset = new Vector3();

/** Returns log2 of the transmittance over an optical path of `clarity`, which is the channel's tint times one half. */
function getLogTransmittance(tintChannel: number): number {
    return Math.log2(Clamp(convertToLinear(tintChannel), MIN_TINT, 1)) - 1;
}

/** Converts a water's parameters to the uniforms of its shading. */
export class WaterShadingUniforms {
    readonly #foam = waterFoamStruct.createValues();
    readonly #optics = waterOpticsStruct.createValues();
    readonly #view = waterViewStruct.createValues();

    constructor(private readonly parameters: WaterLook) {}

    /** Sets `waterFoamStruct`. */
    bindFoam(effect: Effect): void {
        const { parameters } = this;
        const { fields } = this.#foam;
        setLinearColor(fields.color, parameters.foamColor);
        setLinearColor(fields.emission, parameters.glowColor, parameters.glow);
        fields.gain.set(parameters.foam);
        fields.inverseDepth.set(1 / Math.max(parameters.foamDepth, MIN_FADE_DEPTH));
        fields.baseCoverage.set(parameters.foamCover);
        fields.crust.set(parameters.crust);
        this.#foam.bindToEffect(effect);
    }

    /** Sets `waterOpticsStruct`. `isGammaSpace` states that the target holds colors that have been through image processing. */
    bindOptics(effect: Effect, isGammaSpace: boolean): void {
        const { parameters } = this;
        const { fields } = this.#optics;
        const { r, g, b } = parameters.shallowColor;
        // The first factor compensates for the shaders' approximate gamma.
        const rate = (isGammaSpace ? SHADER_GAMMA / WATER_DISPLAY_GAMMA : 1) / parameters.clarity;
        fields.logTransmittance.set(rate * getLogTransmittance(r), rate * getLogTransmittance(g), rate * getLogTransmittance(b));
        fields.logScatteringTransmittance.set(-rate);
        setLinearColor(fields.deepColor, parameters.deepColor);
        setLinearColor(fields.skyColor, parameters.skyColor);
        fields.inverseShoreFade.set(1 / Math.max(parameters.shoreFade, MIN_FADE_DEPTH));
        fields.isGammaSpace.set(isGammaSpace);
        fields.caustics.set(parameters.caustics);
        fields.screenReflections.set(parameters.screenReflections);
        this.#optics.bindToEffect(effect);
    }

    /** Sets `waterViewStruct`, for the `viewport` of the framebuffer copy. */
    bindView(effect: Effect, cameraState: CameraState, { x, y, width, height }: PixelViewport): void {
        const { refraction, rippleSize } = this.parameters;
        const { viewHeightsPerUnit, depthCurve } = cameraState;
        const stepRight = cameraState.rayStepRight.scaleToRef(2 / width, scratchStepRight);
        const stepUp = cameraState.rayStepUp.scaleToRef(2 / height, scratchStepUp);
        const originOffset = scratchOriginOffset.copyFrom(cameraState.projectionOffset);
        stepRight.scaleAndAddToRef(-(x + width / 2), originOffset);
        stepUp.scaleAndAddToRef(-(y + height / 2), originOffset);

        const { fields } = this.#view;
        fields.pixelStepRight.copyFrom(stepRight);
        fields.pixelStepUp.copyFrom(stepUp);
        fields.originOffset.copyFrom(originOffset);
        fields.inverseStepLengthsSquared.set(1 / stepRight.lengthSquared(), 1 / stepUp.lengthSquared());
        fields.refractionScale.set(
            (refraction * viewHeightsPerUnit) / stepRight.length(),
            (refraction * viewHeightsPerUnit) / stepUp.length(),
        );
        fields.causticsTexelsPerPixel.set(CAUSTICS_TEXELS_PER_TILE / (rippleSize * viewHeightsPerUnit * height));
        fields.inverseDepthScale.set(depthCurve.denominatorScale / depthCurve.numeratorBias);
        fields.inverseDepthBias.set(depthCurve.denominatorBias / depthCurve.numeratorBias);
        this.#view.bindToEffect(effect);
    }
}

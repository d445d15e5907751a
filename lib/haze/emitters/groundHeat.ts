import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { applyConstructorOptions, numberParameter } from "../../core/parameters.js";
import { createBox, setBoxFromSphere, setBoxInterval } from "../../math/box.js";
import { projectBox } from "../../math/boxProjection.js";
import { BOTTOM, EDGE_COUNT, TOP, type RectSet } from "../../math/rectSet.js";
import type { CameraState } from "../../rendering/cameraState.js";
import type { ShaderVariant } from "../../rendering/shaderVariantCache.js";
import type { MaskPass } from "../maskPass.js";
import { groundHeatProgram, groundLayerStruct, MIRAGE_EDGE_NOISE, UNDISTORTED_FRACTION } from "../shaders/groundHeat.js";
import { registerEmitterSerializer } from "./emitterSerializer.js";
import type { HazeEmitterOwner } from "./hazeEmitter.js";
import { getTextureDefines, isTextureLoading, TextureFlag } from "./textureFlags.js";
import { TurbulentEmitter, type TurbulentEmitterOptions } from "./turbulentEmitter.js";

/** Initial values for the parameters of a {@link GroundHeat}. */
export interface GroundHeatOptions
    extends TurbulentEmitterOptions, Partial<Pick<GroundHeat, "level" | "height" | "distance" | "mirageAngle">> {}

/** Indexed by texture flags. */
const VARIANTS: ShaderVariant[] = [0, TextureFlag.USER_NOISE].map((textureFlags) => ({
    program: groundHeatProgram,
    defines: getTextureDefines(textureFlags).join("\n"),
}));

/** An upper bound for the view heights per radian, at the default field of view. */
const VIEW_HEIGHTS_PER_RADIAN = 1.5;

/** The layer is bounded as if it ended at this multiple of its `distance`, which is indistinguishable from the horizon. */
const LAYER_EXTENT_FACTOR = 1e4;

// Scratch for one call.
const scratchBox = createBox();
const scratchProjection = { eye: new Vector3(), projectionRows: new Float64Array(16), nearDepth: 0, farDepth: Infinity };
const scratchUniforms = groundLayerStruct.createValues();

/** A layer of hot air over level ground, out to the horizon. Its distortion grows with distance, and it mirrors the sky at grazing angles. */
export class GroundHeat extends TurbulentEmitter {
    /** The world height of the ground. Default 0. */
    @numberParameter({ min: -1e9, max: 1e9, sliderMax: 10 }) accessor level = 0;
    /** The thickness of the hot layer above the ground, in world units. Default 4. */
    @numberParameter({ min: 1e-9, max: 1e9, sliderMax: 20 }) accessor height = 4;
    /** The distance at which the distortion approaches its full strength, in world units. The first 15% are undistorted. Default 60. */
    @numberParameter({ min: 1e-9, max: 1e9, sliderMax: 300 }) accessor distance = 60;
    /** The grazing angle below which the ground is a mirror, in radians from 0 to 0.06. Default 0: no mirage. */
    @numberParameter({ min: 0, max: 0.06 }) accessor mirageAngle = 0;

    /** The layer's bounds for the current camera. */
    readonly #screenRect = new Float64Array(EDGE_COUNT);

    /** @internal */
    constructor(masks: HazeEmitterOwner, options: GroundHeatOptions) {
        super(masks);
        applyConstructorOptions(this, options);
    }

    /** Returns `"GroundHeat"`. */
    getClassName(): string {
        return "GroundHeat";
    }

    /** @internal */
    get renderingGroupId(): number {
        return this.masks.renderingGroupId;
    }

    /** @internal */
    override get maxShift(): number {
        return this.strength + 2 * this.mirageAngle * (1 + MIRAGE_EDGE_NOISE) * VIEW_HEIGHTS_PER_RADIAN;
    }

    /** @internal */
    collectScreenBounds(cameraState: CameraState, rects: RectSet): boolean {
        const hasMirage = this.enabled && this.mirageAngle > 0;
        if (!(this.isActive || hasMirage) || !this.areTexturesReady) return false;
        setBoxFromSphere(scratchBox, cameraState.eye, LAYER_EXTENT_FACTOR * this.distance);
        setBoxInterval(scratchBox, 1, this.level + this.height / 2, this.height / 2);
        // The camera's projection, with the end of the undistorted range as its near plane.
        scratchProjection.eye.copyFrom(cameraState.eye);
        scratchProjection.projectionRows.set(cameraState.projectionRows);
        scratchProjection.nearDepth = UNDISTORTED_FRACTION * this.distance;
        return projectBox(scratchBox, scratchProjection, this.#screenRect) && rects.addRect(this.#screenRect);
    }

    /** @internal */
    precompileShaders(pass: MaskPass): boolean {
        return pass.shaders.hasFinishedCompiling(VARIANTS[this.textureFlags]) && !isTextureLoading(this.noiseTexture);
    }

    /** @internal */
    drawMask(pass: MaskPass, cameraState: CameraState): void {
        const effect = pass.bindVariant(VARIANTS[this.textureFlags]);
        if (!effect) return;
        this.bindNoise(effect, pass, cameraState);
        effect.setMatrix("eyeRelativeViewProjection", cameraState.viewProjection);
        const { fields } = scratchUniforms;
        fields.eyeHeight.set(cameraState.eye.y - this.level);
        fields.thickness.set(this.height);
        fields.saturationDistance.set(this.distance);
        fields.mirageAngle.set(cameraState.isPerspective ? this.mirageAngle : 0);
        scratchUniforms.bindToEffect(effect);
        pass.quad.bindRect(effect, 0, Math.max(this.#screenRect[BOTTOM], 0), 1, Math.min(this.#screenRect[TOP], 1));
        pass.quad.drawQuad(effect);
    }
}

registerEmitterSerializer("GroundHeat", { createEmitter: (masks, options) => new GroundHeat(masks, options) });

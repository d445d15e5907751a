import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { Repeat } from "@babylonjs/core/Maths/math.scalar.functions.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { DistortionClock } from "../../core/distortionClock.js";
import { PhaseIntegrator } from "../../core/phaseIntegrator.js";
import { getShaderAnchorToRef } from "../../rendering/shaderAnchor.js";
import type { FlowBounds, FlowField } from "../flowField.js";
import { estimateFlowUnitsPerMeter } from "../phaseNoiseScale.js";
import { FLOW_NOISE_PERIOD, flowParametersStruct } from "../shaders/flowField.js";
import type { flowTextureModeStruct } from "../shaders/flowingTexture.js";
import { FLOW_PERIOD } from "../shaders/twoPhaseBlend.js";

export interface FlowTiming {
    /** The duration of a cycle, in seconds. */
    readonly cycle: number;
    /** The factor on the field's velocity. */
    readonly speed: number;
    /** In world units per second, for a host that has this parameter. */
    readonly stillSpeed?: number;
}

/** The phase of one flowing surface, and its `flowParametersStruct`, which is computed in double precision. */
export class FlowBinding {
    readonly uniforms = flowParametersStruct.createValues();
    /** The anchor of the last update, in the shader's world space. */
    readonly shaderAnchor = new Vector3();

    readonly #phase = new PhaseIntegrator();
    readonly #scratchAnchor = new Vector3();

    /** Updates the uniforms for a shader whose positions are relative to the world position `anchor`. `defaultBounds` apply if `flow` has none. */
    updateUniforms(flow: FlowField, anchor: Vector3, { cycle, speed }: FlowTiming, defaultBounds: FlowBounds | null = null): void {
        const { scene } = flow;
        const bounds = flow.bounds ?? defaultBounds;
        const { fields } = this.uniforms;
        const { x, z } = anchor;
        fields.anchor.copyFrom(anchor.subtractToRef(scene.floatingOriginOffset, this.shaderAnchor));
        fields.hasBounds.set(bounds !== null);
        fields.flipsVOnGltfMeshes.set(flow.flipsVOnGltfMeshes);
        if (bounds) {
            const sizeX = bounds.maxX - bounds.minX;
            const sizeZ = bounds.maxZ - bounds.minZ;
            fields.boundsScale.set(1 / sizeX, 1 / sizeZ);
            fields.boundsOffset.set((x - bounds.minX) / sizeX, (z - bounds.minZ) / sizeZ);
        }
        fields.phase.set(Repeat(this.#phase.advancePhase(DistortionClock.For(scene), 1 / cycle), FLOW_PERIOD));
        fields.cycle.set(cycle);
        fields.speed.set(speed);
    }

    /** Updates the uniforms for a material that follows `flow`, with the anchor at the active camera. */
    updateForActiveCamera(flow: FlowField, timing: FlowTiming): void {
        const { scene } = flow;
        const eye = scene.activeCamera?.globalPosition ?? scene.floatingOriginOffset;
        const anchor = getShaderAnchorToRef(scene, eye, this.#scratchAnchor);
        this.updateUniforms(flow, anchor, timing);

        // Only `evaluateSurfaceFlow` reads these. Water maps its phase noise by its own pattern.
        const metersPerUnit = 1 / estimateFlowUnitsPerMeter(flow, timing.stillSpeed);
        const { x, y, z } = anchor.scaleInPlace(metersPerUnit);
        const { fields } = this.uniforms;
        fields.metersPerUnit.set(metersPerUnit);
        fields.wrappedAnchor.set(Repeat(x, FLOW_NOISE_PERIOD), Repeat(y, FLOW_NOISE_PERIOD), Repeat(z, FLOW_NOISE_PERIOD));
    }
}

type FlowTextureModeValues = ReturnType<typeof flowTextureModeStruct.createValues>;

/** Sets `mode` for a `texture` that fades to its static form below `stillSpeed`, in world units per second. */
export function setFlowTextureMode(mode: FlowTextureModeValues, texture: BaseTexture | null | undefined, stillSpeed: number): void {
    const internalTexture = texture?.getInternalTexture();
    const samplingMode = internalTexture?.samplingMode;
    const samplesMipmaps = samplingMode !== Constants.TEXTURE_NEAREST_LINEAR && samplingMode !== Constants.TEXTURE_LINEAR_NEAREST;
    const clampsU = texture?.wrapU === Constants.TEXTURE_CLAMP_ADDRESSMODE;
    const clampsV = texture?.wrapV === Constants.TEXTURE_CLAMP_ADDRESSMODE;
    mode.fields.inverseStillSpeed.set(1 / stillSpeed);
    mode.fields.clampedAxes.set(clampsU ? 1 : 0, clampsV ? 1 : 0);
    mode.fields.hasMipmaps.set(!!internalTexture?.generateMipMaps && samplesMipmaps);
}

import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { Repeat } from "@babylonjs/core/Maths/math.scalar.functions.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { DistortionClock } from "../core/distortionClock.js";
import type { Reference } from "../core/referenceCounting.js";
import { checkFlow, FlowChannel, type FlowBounds, type FlowField } from "../flow/flowField.js";
import { FlowBinding } from "../flow/material/flowBinding.js";
import { serializeFlowField } from "../flow/savedField.js";
import { FLOW_TEXTURE_NAME } from "../flow/shaders/flowField.js";
import type { MaterialSurface } from "./material/materialSurface.js";
import { acquirePatternTexture } from "./patternTexture.js";
import { RippleRings, type RippleOptions } from "./rippleRings.js";
import { WATER_PATTERN_PERIOD, waterRipplesStruct } from "./shaders/ripples.js";
import { estimateWaterUnitsPerMeter, type WaterLook } from "./waterLook.js";
import { WaterShadingUniforms } from "./waterShadingUniforms.js";
import { warnOfUnknownOptions } from "../core/unknownOptions.js";

/** How a host maps a field that has no bounds: by the UVs of its meshes, or by bounds of its own. */
interface FieldMapping {
    readonly surface?: MaterialSurface;
    readonly defaultBounds?: FlowBounds;
}

/** One body of water, whichever host draws it: its field, its rings and its parameters, and the uniforms that follow from them. */
export class WaterBody {
    readonly rings: RippleRings;
    readonly shadingUniforms: WaterShadingUniforms;

    readonly #patternTexture: Reference<RawTexture>;
    readonly #flowBinding = new FlowBinding();
    readonly #rippleUniforms = waterRipplesStruct.createValues();
    #flow: FlowField;

    /** `parameters` is the host, so that a subclass's override of one takes effect. */
    constructor(
        readonly scene: Scene,
        flow: FlowField,
        private readonly parameters: WaterLook,
        private readonly mapping: FieldMapping,
    ) {
        this.#flow = checkFlow(flow, scene);
        const getVelocityToRef = (position: Vector3, result: Vector3): Vector3 =>
            this.#getFieldVelocityToRef(position, result).scaleInPlace(parameters.speed);
        this.rings = new RippleRings(DistortionClock.For(scene), getVelocityToRef);
        this.shadingUniforms = new WaterShadingUniforms(parameters);
        this.#patternTexture = acquirePatternTexture(scene.getEngine());
    }

    get flow(): FlowField {
        return this.#flow;
    }

    set flow(flow: FlowField) {
        this.#flow = checkFlow(flow, this.scene);
    }

    addRipple(position: Vector3, options?: RippleOptions): void {
        warnOfUnknownOptions("addRipple", options, ["strength", "radius", "duration"]);
        this.rings.addRing(position, options);
        this.mapping.surface?.invalidateMeshes();
    }

    #getFieldVelocityToRef(position: Vector3, result: Vector3): Vector3 {
        const flow = this.#flow;
        if (flow.bounds) return flow.velocityAtToRef(position, result);
        const { surface, defaultBounds: bounds } = this.mapping;
        const surfaceIndex = surface?.getIndex();
        if (surfaceIndex) return flow.velocityOnSurfaceToRef(surfaceIndex, position, result);
        if (!bounds) return result.setAll(0);
        const u = (position.x - bounds.minX) / (bounds.maxX - bounds.minX);
        const v = (position.z - bounds.minZ) / (bounds.maxZ - bounds.minZ);
        return result.set(flow.sampleChannel(u, v, FlowChannel.x), 0, flow.sampleChannel(u, v, FlowChannel.y));
    }

    /** Sets the inputs of `waterRipplesChunk`, for a shader whose positions are relative to the world position `anchor`. */
    bindRipples(effect: Effect, anchor: Vector3, tilesPerUnit = 1 / this.parameters.rippleSize, showsRings = true): void {
        const { parameters } = this;
        this.#flowBinding.updateUniforms(this.#flow, anchor, parameters, this.mapping.defaultBounds);
        this.#flowBinding.uniforms.bindToEffect(effect);
        effect.setTexture(FLOW_TEXTURE_NAME, this.#flow.texture);
        effect.setTexture("waterPatternTexture", this.#patternTexture.value);

        const ringCount = showsRings ? this.rings.updateUniformArray(anchor) : 0;
        if (ringCount > 0) effect.setArray4("waterRings", this.rings.uniformArray);
        const { fields } = this.#rippleUniforms;
        fields.patternOrigin.set(
            Repeat(anchor.x * tilesPerUnit, WATER_PATTERN_PERIOD),
            Repeat(anchor.y * tilesPerUnit, WATER_PATTERN_PERIOD),
            Repeat(anchor.z * tilesPerUnit, WATER_PATTERN_PERIOD),
        );
        fields.tilesPerUnit.set(tilesPerUnit);
        fields.unitsPerMeter.set(estimateWaterUnitsPerMeter(parameters));
        fields.ringCount.set(ringCount);
        fields.rippleStrength.set(parameters.rippleStrength);
        fields.calm.set(parameters.calm);
        fields.refraction.set(parameters.refraction);
        this.#rippleUniforms.bindToEffect(effect);
        this.shadingUniforms.bindFoam(effect);
    }

    /** Returns what a host saves besides its parameters. */
    serializeState(): { flow: object; rings: object[] } {
        return { flow: serializeFlowField(this.#flow), rings: this.rings.serializeRings() };
    }

    dispose(): void {
        this.#patternTexture.release();
    }
}

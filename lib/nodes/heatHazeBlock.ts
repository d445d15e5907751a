import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { NodeMaterialBlockConnectionPointTypes as PortType } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockConnectionPointTypes.js";
import { NodeMaterialModes } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialModes.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { ThinTexture } from "@babylonjs/core/Materials/Textures/thinTexture.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { RegisterClass } from "@babylonjs/core/Misc/typeStore.js";
import { DistortionClock } from "../core/distortionClock.js";
import { numberParameter, vectorParameter } from "../core/parameters.js";
import type { Reference } from "../core/referenceCounting.js";
import { estimateUnitsPerMeter, getClipRangeScale } from "../core/worldScale.js";
import { acquireNoiseVolume } from "../haze/noiseVolume.js";
import { turbulenceStruct } from "../haze/shaders/noise.js";
import { Turbulence } from "../haze/turbulence.js";
import { CameraState } from "../rendering/cameraState.js";
import { getShaderAnchorToRef } from "../rendering/shaderAnchor.js";
import { cameraChunk } from "../rendering/shaders/camera.js";
import { getConnectedValue, type BlockWriter } from "./blockWriter.js";
import { DistortionBlock } from "./distortionBlock.js";
import { editorSlider } from "./editorSlider.js";
import { heatHazeBlockChunk } from "./shaders/blocks.js";

/** In a post-process, the noise is sampled at this view depth, in meters. */
const SCREEN_NOISE_DEPTH = 5;
const DEFAULT_NOISE_SIZE = 0.3;
const DEFAULT_RISE_SPEED = 1.5;

// Scratch for one call of `bind`.
const scratchAnchor = new Vector3();
const scratchShaderAnchor = new Vector3();
const scratchVelocity = new Vector3();

/** The rising, changing noise of the haze emitters, at a position. */
export class HeatHazeBlock extends DistortionBlock {
    /** The peak length of {@link offset}, in the units of whatever it is added to. Default 0.004. */
    @editorSlider("Strength", 0, 0.05) @numberParameter({ min: 0, max: 1e9, sliderMax: 0.05 }) accessor strength = 0.004;
    /** The size of a typical eddy, in the units of {@link position}. Default 0.3. */
    @editorSlider("Noise size", 0.001, 2) @numberParameter({ min: 1e-9, max: 1e9, sliderMax: 2 }) accessor noiseSize = DEFAULT_NOISE_SIZE;
    /** The speed of the noise along +Y, in those units per second. Default 1.5. */
    @editorSlider("Rise speed", -6, 6) @numberParameter({ min: -1e9, max: 1e9, sliderMax: 6 }) accessor riseSpeed = DEFAULT_RISE_SPEED;
    /** How many times per second the pattern changes completely as it moves. Default 1. */
    @editorSlider("Churn", 0, 6) @numberParameter({ min: 0, max: 100, sliderMax: 6 }) accessor churn = 1;
    /** The velocity of the noise besides {@link riseSpeed}, in those units per second. Default (0, 0, 0). */
    @vectorParameter() accessor wind = new Vector3();

    /** A world position, or any 2D coordinate. Default: the mesh, the particle, or in a post-process the point 5 meters ahead. */
    readonly position = this.addInput("position", PortType.Vector3, PortType.Vector2, PortType.Vector4);
    /** The factor on both outputs. Default 1. */
    readonly amount = this.addInput("amount", PortType.Float);

    /** The noise times {@link strength}, to add to UVs or for a `SceneRefractionBlock`. */
    readonly offset = this.addOutput("offset", PortType.Vector2);
    /** The noise itself, with a length of at most 1, for a `DistortionOutputBlock`. */
    readonly push = this.addOutput("push", PortType.Vector2);

    readonly #turbulence = new Turbulence();
    readonly #cameraState = new CameraState();
    #noiseVolume: Reference<ThinTexture> | undefined;
    // From the last build.
    #coordinateSpace: "world" | "screen" | "planar" = "world";
    #strengthUniform = "";
    #turbulenceUniform = "";
    #anchorUniform = "";
    #depthUniform = "";

    /** Creates the block with the default parameters. */
    constructor(name = "HeatHaze") {
        super(name, [heatHazeBlockChunk]);
    }

    /** Returns `"HeatHazeBlock"`. */
    override getClassName(): string {
        return "HeatHazeBlock";
    }

    #selectCoordinateSpace({ mode }: NodeMaterial): "world" | "screen" | "planar" {
        const connectedType = this.position.connectedPoint?.type;
        if (connectedType) return connectedType === PortType.Vector2 ? "planar" : "world";
        if (mode === NodeMaterialModes.PostProcess) return "screen";
        return mode === NodeMaterialModes.ProceduralTexture ? "planar" : "world";
    }

    /** Returns the expression for the position, relative to the anchor. */
    #emitPosition(writer: BlockWriter): string {
        switch (this.#coordinateSpace) {
            case "screen": {
                const depth = writer.declareUniform("depth", "float");
                this.#depthUniform = depth.name;
                writer.includeChunks([cameraChunk]);
                return `getPositionAtNdc(${writer.emitDefaultUv()} * 2.0 - 1.0, ${depth.value})`;
            }
            case "planar":
                return `vec3(${getConnectedValue(this.position) ?? writer.emitDefaultUv()}, 0.0)`;
            case "world":
                this.#anchorUniform = writer.declareUniform("anchor", "vec3").name;
                return writer.emitAnchoredPosition(this.position, this.#anchorUniform);
        }
    }

    /** @internal */
    protected writeMainCode(writer: BlockWriter): void {
        const strength = writer.declareUniform("strength", "float");
        const turbulence = writer.declareStructUniform(turbulenceStruct);
        this.#strengthUniform = strength.name;
        this.#turbulenceUniform = turbulence.name;
        this.#coordinateSpace = this.#selectCoordinateSpace(writer.material);
        const noise = `sampleFilteredHazeNoise(${this.#emitPosition(writer)}, ${turbulence.value})`;
        writer.writeOutput(this.push, `${noise} * ${getConnectedValue(this.amount) ?? "1.0"}`);
        writer.writeOutput(this.offset, `${this.push.associatedVariableName} * ${strength.value}`);
    }

    /** @internal */
    override bind(effect: Effect, material: NodeMaterial): void {
        const scene = material.getScene();
        const space = this.#coordinateSpace;
        const camera = space === "planar" ? null : scene.activeCamera;
        const anchor = camera ? getShaderAnchorToRef(scene, camera.globalPosition, scratchAnchor) : Vector3.ZeroReadOnly;
        if (space === "world")
            effect.setVector3(this.#anchorUniform, anchor.subtractToRef(scene.floatingOriginOffset, scratchShaderAnchor));
        if (space === "screen" && camera) {
            this.#cameraState.updateFromCamera(camera).bindUniforms(effect);
            const sizeScale = this.noiseSize / DEFAULT_NOISE_SIZE;
            const speedScale = Math.abs(this.riseSpeed) / DEFAULT_RISE_SPEED || sizeScale;
            const unitsPerMeter = estimateUnitsPerMeter(sizeScale, speedScale, getClipRangeScale(camera));
            effect.setFloat(this.#depthUniform, SCREEN_NOISE_DEPTH * unitsPerMeter);
        }

        this.#noiseVolume ??= acquireNoiseVolume(scene.getEngine());
        effect.setTexture("hazeNoiseTexture", this.#noiseVolume.value);
        effect.setFloat(this.#strengthUniform, this.strength);
        const velocity = scratchVelocity.copyFrom(this.wind).addInPlaceFromFloats(0, this.riseSpeed, 0);
        this.#turbulence.bindUniforms(effect, DistortionClock.For(scene), anchor, this, velocity, this.#turbulenceUniform);
    }

    /** Frees the block's resources. */
    override dispose(): void {
        this.#noiseVolume?.release();
        this.#noiseVolume = undefined;
        super.dispose();
    }
}

RegisterClass("BABYLON.HeatHazeBlock", HeatHazeBlock);

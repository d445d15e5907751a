import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { NodeMaterialBlockConnectionPointTypes as PortType } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockConnectionPointTypes.js";
import { NodeMaterialModes } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialModes.js";
import type { NodeMaterial, NodeMaterialDefines } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { hasGltfUvs } from "../babylon/gltfMeshes.js";
import { numberParameter } from "../core/parameters.js";
import { CreateFlowField } from "../flow/createFlowField.js";
import { checkFlow, type FlowField } from "../flow/flowField.js";
import { FlowBinding } from "../flow/material/flowBinding.js";
import { parseFlowField, serializeFlowField } from "../flow/savedField.js";
import { flowParametersStruct } from "../flow/shaders/flowField.js";
import type { ShaderChunk } from "../rendering/shaderChunk.js";
import { getConnectedValue, type BlockWriter } from "./blockWriter.js";
import { DistortionBlock } from "./distortionBlock.js";
import { editorSlider } from "./editorSlider.js";
import { flowBlockChunk } from "./shaders/blocks.js";

/** The velocity of a block that has neither a field nor a connected velocity, in units per second along u and v. */
const DEFAULT_VELOCITY = [0.25, 0];

/** The base class of the blocks that evaluate the flow at a fragment, from a field or from a connected vector. */
export abstract class FlowBlock extends DistortionBlock {
    /** The factor on the velocity. Default 1. */
    @editorSlider("Speed", -4, 4) @numberParameter({ min: -1000, max: 1000, sliderMax: 4 }) accessor speed = 1;
    /** The seconds until a layer of the pattern restarts. Default 1.5. */
    @editorSlider("Cycle", 0.05, 6) @numberParameter({ min: 0.05, max: 600, sliderMax: 6 }) accessor cycle = 1.5;

    /** The coordinates that flow. Default: those of the mesh, the particle or the screen. */
    readonly uv = this.addInput("uv", PortType.Vector2);
    /** Replaces {@link flow}, in units of {@link uv} per second. Default: the field. */
    readonly velocity = this.addInput("velocity", PortType.Vector2);
    /** The time in seconds. Default: the scene's `DistortionClock`. */
    readonly time = this.addInput("time", PortType.Float);
    /** An offset to the time of the cross-fade, in cycles. Default 0. */
    readonly phase = this.addInput("phase", PortType.Float);
    /** The fragment's position on the field. Default: the mesh's surface. A post-process or a particle maps the field to its UVs. */
    readonly worldPosition = this.addInput("worldPosition", PortType.Vector4, PortType.Vector3);
    /** The normal of the slope that a field with bounds follows. Default: the mesh's normal. */
    readonly worldNormal = this.addInput("worldNormal", PortType.Vector4, PortType.Vector3);

    readonly #binding = new FlowBinding();
    #flow: FlowField | null = null;
    // The fields that the block has created, and so disposes of.
    #defaultFlow: FlowField | undefined;
    #loadedFlow: FlowField | undefined;
    // The names from the last build. The last two are undefined if the shader does not use them.
    #parametersUniform = "";
    #anchorUniform: string | undefined;
    #fieldTexture: string | undefined;

    /** @internal */
    protected constructor(name: string, ...chunks: ShaderChunk[]) {
        super(name, [flowBlockChunk, ...chunks]);
    }

    /** The field to follow while {@link velocity} is not connected. Default null: the pattern moves along u at 0.25 units per second. */
    get flow(): FlowField | null {
        return this.#flow;
    }

    set flow(flow: FlowField | null) {
        this.#flow = flow === null ? null : checkFlow(flow, this.material?.getScene() ?? flow?.scene);
    }

    /** @internal */
    protected writeMainCode(writer: BlockWriter): void {
        const uniform = writer.declareStructUniform(flowParametersStruct);
        this.#parametersUniform = uniform.name;
        this.#anchorUniform = undefined;
        this.#fieldTexture = undefined;
        const time = getConnectedValue(this.time);
        const parameters = writer.declareLocal("FlowParameters", time ? `overrideFlowTime(${uniform.value}, ${time})` : uniform.value);
        const phaseOffset = getConnectedValue(this.phase) ?? "0.0";
        const velocity = getConnectedValue(this.velocity);

        if (velocity) {
            const uv = getConnectedValue(this.uv) ?? writer.emitDefaultUv();
            const flowSample = `evaluatePlanarFlow(FlowTexel(${velocity}, 0.0, ${phaseOffset}), ${uv}, ${parameters})`;
            this.writeOutputs(writer, writer.declareLocal("FlowSample", flowSample), uv);
        } else {
            // The field is mapped by the default UVs, whichever UVs flow.
            const defaultUv = writer.emitDefaultUv();
            const flowSample = this.#emitFieldSample(writer, defaultUv, parameters, phaseOffset);
            this.writeOutputs(writer, writer.declareLocal("FlowSample", flowSample), getConnectedValue(this.uv) ?? defaultUv);
        }
    }

    /** Returns the expression for the `FlowSample` of the field. */
    #emitFieldSample(writer: BlockWriter, defaultUv: string, parameters: string, phaseOffset: string): string {
        const fieldTexture = writer.declareTexture("blockField");
        this.#fieldTexture = fieldTexture;
        const formatTexel = (uv: string): string =>
            `addFlowPhaseOffset(decodeFlowTexel(${writer.getSampleExpression(fieldTexture, uv)}), ${phaseOffset})`;
        const hasSurface = writer.material.mode === NodeMaterialModes.Material || this.worldPosition.isConnected;
        if (!hasSurface) return `evaluatePlanarFlow(${formatTexel(defaultUv)}, ${defaultUv}, ${parameters})`;

        writer.state.sharedData.blocksWithDefines.push(this);
        this.#anchorUniform = writer.declareUniform("anchor", "vec3").name;
        const position = writer.declareLocal("vec3", writer.emitAnchoredPosition(this.worldPosition, this.#anchorUniform));
        const fieldUv = writer.declareLocal("vec2", `getFlowFieldUv(${position}, ${defaultUv}, ${parameters})`);
        const normal = `normalize(${getConnectedValue(this.worldNormal) ?? writer.emitWorldNormal()}.xyz)`;
        return `evaluateSurfaceFlow(${formatTexel(fieldUv)}, ${position}, ${fieldUv}, ${normal}, ${parameters})`;
    }

    /** `flowSample` is the name of the fragment's `FlowSample`, and `uv` the expression for the coordinates that flow. @internal */
    protected abstract writeOutputs(writer: BlockWriter, flowSample: string, uv: string): void;

    #getDefaultFlow(scene: Scene): FlowField {
        this.#defaultFlow ??= CreateFlowField(scene, () => DEFAULT_VELOCITY, { size: 1 });
        return this.#defaultFlow;
    }

    /** @internal */
    override prepareDefines(defines: NodeMaterialDefines, _material: NodeMaterial, mesh?: AbstractMesh): void {
        defines.setValue("FLOW_GLTF_UVS", !!mesh && hasGltfUvs(mesh), true);
    }

    /** @internal */
    override bind(effect: Effect, material: NodeMaterial): void {
        const flow = this.#flow ?? this.#getDefaultFlow(material.getScene());
        this.#binding.updateForActiveCamera(flow, this);
        this.#binding.uniforms.bindToEffect(effect, this.#parametersUniform);
        if (this.#anchorUniform) effect.setVector3(this.#anchorUniform, this.#binding.shaderAnchor);
        if (this.#fieldTexture) effect.setTexture(this.#fieldTexture, flow.texture);
    }

    /** @internal */
    protected override serializeSettings(): object {
        return { ...super.serializeSettings(), flow: this.#flow && serializeFlowField(this.#flow) };
    }

    /** @internal */
    protected override parseExtraSettings({ flow }: { flow?: unknown }, scene: Scene): void {
        this.#flow = flow ? parseFlowField(flow, scene) : null;
        if (this.#flow) this.#loadedFlow = this.#flow;
    }

    /** Frees the textures of the fields that the block created. A field that others share creates its texture again when they draw. */
    override dispose(): void {
        this.#defaultFlow?.dispose();
        this.#loadedFlow?.dispose();
        super.dispose();
    }
}

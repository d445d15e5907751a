import type { Material } from "@babylonjs/core/Materials/material.js";
import type { MaterialDefines } from "@babylonjs/core/Materials/materialDefines.js";
import { MaterialPluginBase } from "@babylonjs/core/Materials/materialPluginBase.js";
import type { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import type { UniformBuffer } from "@babylonjs/core/Materials/uniformBuffer.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { RegisterClass } from "@babylonjs/core/Misc/typeStore.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { hasGltfUvs } from "../../babylon/gltfMeshes.js";
import { attachPlugin, requestUvsAndNormals } from "../../babylon/materialPlugins.js";
import { DistortionClock } from "../../core/distortionClock.js";
import { addInspectorControls } from "../../core/inspector.js";
import { loadEntrySettings } from "../../core/loadSettings.js";
import { applyConstructorOptions, applyOptions, booleanParameter, numberParameter } from "../../core/parameters.js";
import { loadOrLogError, type SavedEntry } from "../../core/savedFormat.js";
import { saveEntry } from "../../core/saveSettings.js";
import { checkBoolean, throwInvalidArgument } from "../../core/validation.js";
import { getLanguageName } from "../../rendering/shaderChunk.js";
import { checkFlow, type FlowField } from "../flowField.js";
import { parseFlowField, serializeFlowField } from "../savedField.js";
import { FLOW_TEXTURE_NAME, flowParametersStruct } from "../shaders/flowField.js";
import { flowTextureModeStruct } from "../shaders/flowingTexture.js";
import { getFlowmapPluginCode, getModeUniformName } from "../shaders/flowmapPlugin.js";
import { FlowBinding, setFlowTextureMode } from "./flowBinding.js";

const PLUGIN_NAME = "FlowmapPlugin";
/** Babylon's own plugins have lower values, and so inject their code first. */
const PLUGIN_PRIORITY = 200;

/** For each kind of texture, the properties that hold it in Babylon's materials. */
const TEXTURE_PROPERTIES = {
    color: ["albedoTexture", "baseColorTexture", "baseTexture", "diffuseTexture"],
    normal: ["bumpTexture", "geometryNormalTexture", "normalTexture"],
    emissive: ["emissiveTexture", "emissionColorTexture"],
    opacity: ["opacityTexture", "geometryOpacityTexture"],
};

const TEXTURE_SLOTS = Object.entries(TEXTURE_PROPERTIES).map(([kind, properties]) => ({
    kind: kind as keyof typeof TEXTURE_PROPERTIES,
    properties,
    uniformName: getModeUniformName(kind),
}));

const BUFFER_UNIFORMS = [
    { name: flowParametersStruct.uniformName, type: "mat4", size: 16 },
    ...TEXTURE_SLOTS.map(({ uniformName }) => ({ name: uniformName, type: "vec4", size: 4 })),
];

/** Scratch for one texture in `bindForSubMesh`. */
const scratchMode = flowTextureModeStruct.createValues();

function checkMaterial(material: Material): Material {
    if (typeof material?.getScene !== "function" || !TEXTURE_PROPERTIES.color.some((property) => property in material)) {
        throwInvalidArgument("material", "a Standard, PBR or OpenPBR material", material);
    }
    if (material.getClassName() === "FlowWaterMaterial") {
        throw new Error(`babylon-distortion: material "${material.name}" is water, which takes no FlowmapPlugin. Set its flow instead.`);
    }
    if (material.pluginManager?.getPlugin(PLUGIN_NAME)) {
        throw new Error(`babylon-distortion: material "${material.name}" already has a FlowmapPlugin. Set that plugin's flow instead.`);
    }
    return material;
}

function findTexture(material: Material, properties: readonly string[]): BaseTexture | null | undefined {
    const textures = material as unknown as Record<string, BaseTexture | null | undefined>;
    let texture;
    for (const property of properties) texture ??= textures[property];
    return texture;
}

/** The field, and initial values for the parameters of a {@link FlowmapPlugin}. */
export interface FlowmapPluginOptions extends Partial<
    Pick<FlowmapPlugin, "enabled" | "speed" | "cycle" | "stillSpeed" | "color" | "normal" | "emissive" | "opacity">
> {
    /** The field that the textures follow. */
    flow: FlowField;
}

/** Makes the color, normal, emissive and opacity textures of a Standard, PBR or OpenPBR material flow along a field. */
export class FlowmapPlugin extends MaterialPluginBase {
    /** The factor on the field's velocity. Default 1. */
    @numberParameter({ min: -1000, max: 1000, sliderMax: 4 }) accessor speed = 1;
    /** The seconds until a layer of the texture restarts. A longer cycle cross-fades more slowly, and stretches more in bends. Default 1.5. */
    @numberParameter({ min: 0.05, max: 600, sliderMax: 6 }) accessor cycle = 1.5;
    /** The speed below which the textures fade to their static form, in world units per second. Default 0.02. */
    @numberParameter({ min: 1e-12, max: 1e9, sliderMax: 0.5 }) accessor stillSpeed = 0.02;
    /** Whether the diffuse, albedo or base color texture flows. Default true. */
    @booleanParameter() accessor color = true;
    /** Whether the normal map flows. Default true. */
    @booleanParameter() accessor normal = true;
    /** Whether the emissive texture flows. Default true. */
    @booleanParameter() accessor emissive = true;
    /** Whether the opacity texture flows. Set it to false for a mask that outlines the banks. Default true. */
    @booleanParameter() accessor opacity = true;

    readonly #material: Material;
    readonly #binding = new FlowBinding();
    #flow: FlowField | null = null;
    #enabled = true;

    /** Attaches to `material`. Without `options`, which is how Babylon clones and parses a plugin, it is inactive until it has a {@link flow}. */
    constructor(material: Material, options?: FlowmapPluginOptions) {
        // Babylon cannot remove a plugin from a material, so it is attached only after every option has been accepted.
        super(checkMaterial(material), PLUGIN_NAME, PLUGIN_PRIORITY, { FLOWMAP: false, FLOW_GLTF_UVS: false }, false);
        this.#material = material;
        if (options !== undefined) {
            this.flow = checkFlow(options?.flow, material.getScene());
            this.enabled = options.enabled ?? true;
            applyConstructorOptions(this, options, ["flow", "enabled"]);
        }
        // The clock must exist before the first frame, in order to advance in it.
        DistortionClock.For(material.getScene());
        attachPlugin(this);
        addInspectorControls(material, () => [this]);
        material.markDirty(true);
    }

    /** The field that the textures follow. With null they are static. */
    get flow(): FlowField | null {
        return this.#flow;
    }

    set flow(flow: FlowField | null) {
        this.#setState(flow === null ? null : checkFlow(flow, this.#material.getScene()), this.#enabled);
    }

    /** While it is false, the material draws with Babylon's own shader. Default true. */
    get enabled(): boolean {
        return this.#enabled;
    }

    set enabled(enabled: boolean) {
        this.#setState(this.#flow, checkBoolean("enabled", enabled));
    }

    get #isActive(): boolean {
        return this.#enabled && this.#flow !== null;
    }

    #setState(flow: FlowField | null, enabled: boolean): void {
        const wasActive = this.#isActive;
        this.#flow = flow;
        this.#enabled = enabled;
        // Unlike marking the defines dirty, this also affects a frozen material.
        if (wasActive !== this.#isActive) this.#material.markDirty(true);
    }

    /** Returns `"FlowmapPlugin"`. */
    override getClassName(): string {
        return PLUGIN_NAME;
    }

    /** @internal */
    override isCompatible(): boolean {
        return true;
    }

    /** @internal */
    override prepareDefinesBeforeAttributes(defines: MaterialDefines, _scene: Scene, mesh: AbstractMesh): void {
        defines.FLOWMAP = this.#isActive;
        defines.FLOW_GLTF_UVS = this.#isActive && hasGltfUvs(mesh);
        if (this.#isActive) requestUvsAndNormals(defines);
    }

    /** The GLSL declarations are for engines without uniform buffers. @internal */
    override getUniforms() {
        const declarations = BUFFER_UNIFORMS.map(({ name, type }) => `uniform ${type} ${name};`).join("\n");
        return { ubo: BUFFER_UNIFORMS, vertex: declarations, fragment: declarations };
    }

    /** @internal */
    override getSamplers(samplers: string[]): void {
        samplers.push(FLOW_TEXTURE_NAME);
    }

    /** @internal */
    override getCustomCode(stage: string, language?: ShaderLanguage): Record<string, string> {
        return getFlowmapPluginCode(stage, getLanguageName(language));
    }

    /** @internal */
    override bindForSubMesh(buffer: UniformBuffer): void {
        // A disabled plugin binds too, because Babylon draws with the previous shader until the new one has compiled.
        if (!this.#flow) return;
        this.#binding.updateForActiveCamera(this.#flow, this);
        this.#binding.uniforms.writeToBuffer(buffer);
        buffer.setTexture(FLOW_TEXTURE_NAME, this.#flow.texture);
        for (const { kind, properties, uniformName } of TEXTURE_SLOTS) {
            const stillSpeed = this.#enabled && this[kind] ? this.stillSpeed : Infinity;
            setFlowTextureMode(scratchMode, findTexture(this.#material, properties), stillSpeed);
            scratchMode.writeToBuffer(buffer, uniformName);
        }
    }

    /** Copies the settings to the `plugin` of a cloned material, which shares the field. */
    override copyTo(plugin: FlowmapPlugin): void {
        applyOptions(plugin, this);
        plugin.#setState(this.#flow, this.#enabled);
    }

    /** Returns the settings and the field as JSON. */
    override serialize(): Record<string, unknown> {
        const flow = this.#flow && serializeFlowField(this.#flow);
        return { ...(super.serialize() as object), ...saveEntry(this), enabled: this.#enabled, flow };
    }

    /** Reads what {@link serialize} returned. An invalid entry is logged, and leaves the material's textures static. */
    override parse(source: object, scene: Scene, rootUrl: string): void {
        super.parse(source, scene, rootUrl);
        loadOrLogError(`the FlowmapPlugin of material "${this.#material.name}"`, () => {
            const saved = source as SavedEntry & { enabled?: boolean; flow?: unknown };
            applyOptions(this, loadEntrySettings(saved, scene, rootUrl));
            this.enabled = saved.enabled ?? true;
            this.flow = saved.flow === null ? null : parseFlowField(saved.flow, scene);
        });
    }
}

export function registerFlowmapPlugin(): void {
    RegisterClass(`BABYLON.${PLUGIN_NAME}`, FlowmapPlugin);
}

registerFlowmapPlugin();

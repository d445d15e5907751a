import { Constants } from "@babylonjs/core/Engines/constants.js";
// A saved PBR material includes these two classes, which Babylon can parse only if they are imported.
import "@babylonjs/core/Materials/colorCurves.js";
import "@babylonjs/core/Materials/imageProcessingConfiguration.js";
import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
import type { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import { SerializationHelper } from "@babylonjs/core/Misc/decorators.serialization.js";
import { RegisterClass } from "@babylonjs/core/Misc/typeStore.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { overridePrivateAlbedo } from "../../babylon/exportedAlbedo.js";
import { clonePlugins, parsePlugins } from "../../babylon/materialPlugins.js";
import { addInspectorControls } from "../../core/inspector.js";
import { loadEntrySettings } from "../../core/loadSettings.js";
import { applyConstructorOptions, checkOptions } from "../../core/parameters.js";
import type { Reference } from "../../core/referenceCounting.js";
import { loadOrLogError, SECTION_KEY, type SavedEntry } from "../../core/savedFormat.js";
import { saveEntry } from "../../core/saveSettings.js";
import { checkScene } from "../../core/validation.js";
import { checkFlow, FlowField } from "../../flow/flowField.js";
import { parseFlowField } from "../../flow/savedField.js";
import { acquireRefractionPass, type RefractionPass } from "../../rendering/refraction/refractionPass.js";
import { WaterBody } from "../waterBody.js";
import { withWaterBody } from "../waterHost.js";
import type { WaterSettings } from "../waterLook.js";
import { MaterialSurface } from "./materialSurface.js";
import { getMeanWaterColor } from "./meanColor.js";
import { WaterPlugin } from "./waterPlugin.js";

const REGISTERED_NAME = "BABYLON.FlowWaterMaterial";
const DEFAULT_ROUGHNESS = 0.08;
const WATER_INDEX_OF_REFRACTION = 1.33;

/** The field, and initial values for the parameters of a {@link FlowWaterMaterial}. */
export interface FlowWaterOptions extends WaterSettings {
    /** The field that the water follows. */
    flow: FlowField;
}

interface SavedWaterMaterial {
    name: string;
    stencil?: object;
    [SECTION_KEY]: SavedEntry & { flow: unknown; rings: unknown };
}

/**
 * Lit, flowing water with refraction, absorption and foam, on a mesh of any slope. It is a `PBRMaterial`, so lights, shadows, fog, the
 * environment, `reflectionTexture` and `roughness` (default 0.08) work as usual. It needs no render list, and the scene is drawn once.
 */
export class FlowWaterMaterial extends withWaterBody(PBRMaterial) {
    readonly #refractionPass: Reference<RefractionPass>;
    readonly #plugin: WaterPlugin;
    #isPreparingShader = false;
    #isBinding = false;

    /** Adds the material to `scene`. An invalid option throws, and leaves the scene unchanged. */
    constructor(name: string, scene: Scene, options: FlowWaterOptions) {
        checkFlow(options?.flow, checkScene(scene));
        checkOptions(new.target, options);
        super(name, scene);
        this.body = new WaterBody(scene, options.flow, this, { surface: new MaterialSurface(this) });
        this.#refractionPass = acquireRefractionPass(scene);
        this.#refractionPass.value.materials.set(this, () => this.screenReflections > 0);
        applyConstructorOptions(this, options, ["flow"]);
        addInspectorControls(this, () => [this]);

        this.metallic = 0;
        this.roughness = DEFAULT_ROUGHNESS;
        this.indexOfRefraction = WATER_INDEX_OF_REFRACTION;
        this.backFaceCulling = false;
        this.forceDepthWrite = true;
        this.alphaMode = Constants.ALPHA_LAYER_ACCUMULATE;
        // A smooth dielectric gains nothing from the BRDF lookup table, which would cost a sampler and a sample.
        this.environmentBRDFTexture = null;
        this.#plugin = new WaterPlugin(this, this.#refractionPass.value);
        // The shader computes the water's color, and `albedoColor` only tints it. An exported material has no such shader.
        overridePrivateAlbedo(this, (tint) => (this.#isBinding ? tint : getMeanWaterColor(this, tint)));
    }

    /** Returns `"FlowWaterMaterial"`. */
    override getClassName(): string {
        return "FlowWaterMaterial";
    }

    /** Water is queued with the transparent meshes, but its shader is compiled as an opaque one, without depth peeling. @internal */
    override needAlphaBlendingForMesh(): boolean {
        return !this.#isPreparingShader;
    }

    /** @internal */
    override isReadyForSubMesh(mesh: AbstractMesh, subMesh: SubMesh, useInstances?: boolean): boolean {
        this.#plugin.updateShaderVariant();
        this.#isPreparingShader = true;
        const isReady = super.isReadyForSubMesh(mesh, subMesh, useInstances);
        this.#isPreparingShader = false;
        return isReady;
    }

    /** @internal */
    override bindForSubMesh(world: Matrix, mesh: Mesh, subMesh: SubMesh): void {
        this.#isBinding = true;
        super.bindForSubMesh(world, mesh, subMesh);
        this.#isBinding = false;
    }

    /** Returns a material that shares the field, and has parameters and rings of its own. */
    override clone(name: string, cloneTexturesOnlyOnce = true): FlowWaterMaterial {
        const createClone = (): FlowWaterMaterial => new FlowWaterMaterial(name, this.getScene(), this);
        const clone = SerializationHelper.Clone(createClone, this, { cloneTexturesOnlyOnce });
        clone.id = name;
        clone.name = name;
        this.stencil.copyTo(clone.stencil);
        clonePlugins(this, clone);
        return clone;
    }

    /** Returns the material as JSON, with its field and its rings. */
    override serialize(): object {
        const section = { ...saveEntry(this), ...this.body.serializeState() };
        return { ...(super.serialize() as object), customType: REGISTERED_NAME, [SECTION_KEY]: section };
    }

    /** Reads what {@link serialize} returned. An invalid entry is logged, and gives still water with the default parameters. */
    static override Parse(source: object, scene: Scene, rootUrl: string): FlowWaterMaterial {
        const { name, stencil, [SECTION_KEY]: section } = source as SavedWaterMaterial;
        const loadedMaterial = loadOrLogError(`material "${name}"`, () => {
            const settings = loadEntrySettings(section, scene, rootUrl);
            return new FlowWaterMaterial(name, scene, { ...settings, flow: parseFlowField(section.flow, scene) });
        });
        loadedMaterial?.body.rings.parseRings(section.rings);
        const material = loadedMaterial ?? new FlowWaterMaterial(name, scene, { flow: new FlowField(scene, 1, 1) });
        SerializationHelper.Parse(() => material, source, scene, rootUrl);
        if (stencil) material.stencil.parse(stencil, scene, rootUrl);
        parsePlugins(source, material, rootUrl);
        return material;
    }

    /** Frees the material's resources. Its field is not disposed of, because other objects may share it. */
    override dispose(forceDisposeEffect?: boolean, forceDisposeTextures?: boolean): void {
        this.#refractionPass.value.materials.delete(this);
        this.#refractionPass.release();
        this.body.dispose();
        super.dispose(forceDisposeEffect, forceDisposeTextures);
    }
}

export function registerFlowWaterMaterial(): void {
    RegisterClass(REGISTERED_NAME, FlowWaterMaterial);
}

registerFlowWaterMaterial();

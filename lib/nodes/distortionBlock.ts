import type { NodeMaterialBlockConnectionPointTypes as PortType } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockConnectionPointTypes.js";
import { NodeMaterialBlockTargets } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockTargets.js";
import { NodeMaterialModes } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialModes.js";
import type { NodeMaterialConnectionPoint as Port } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import type { NodeMaterialBuildState } from "@babylonjs/core/Materials/Node/nodeMaterialBuildState.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { NodeBlock } from "../babylon/nodeBlock.js";
import { applyOptions } from "../core/parameters.js";
import { checkVersion, FORMAT_VERSION, loadOrLogError } from "../core/savedFormat.js";
import { saveEntry } from "../core/saveSettings.js";
import { assembleShader, collectInputNames, type ShaderChunk } from "../rendering/shaderChunk.js";
import { BlockWriter } from "./blockWriter.js";

/** Matches the name of each function, struct and constant in WGSL code. The GLSL code has the same names. */
const GLOBAL_NAME_PATTERN = /(?<=^(?:fn|struct|const) )\w+/gm;

/** The base class of the library's blocks. Each runs in the fragment shader, and all of its inputs are optional. */
export abstract class DistortionBlock extends NodeBlock {
    readonly #chunks: readonly ShaderChunk[];

    /** `chunks` hold the functions that the block calls. @internal */
    protected constructor(name: string, chunks: readonly ShaderChunk[], isOutput = false) {
        super(name, NodeMaterialBlockTargets.Fragment, isOutput);
        this.#chunks = chunks;
    }

    /** @internal */
    protected addInput(name: string, type: PortType, ...otherAcceptedTypes: PortType[]): Port {
        const port = this.registerInput(name, type, true).inputs.at(-1)!;
        port.acceptedConnectionPointTypes.push(...otherAcceptedTypes);
        return port;
    }

    /** @internal */
    protected addOutput(name: string, type: PortType): Port {
        return this.registerOutput(name, type).outputs.at(-1)!;
    }

    /** @internal */
    protected getReservedNames(): string[] {
        const globalNames = assembleShader({ dependencies: this.#chunks }, "wgsl").match(GLOBAL_NAME_PATTERN) ?? [];
        const { uniforms, samplers } = collectInputNames(this.#chunks);
        return [...globalNames, ...uniforms, ...samplers];
    }

    /** @internal */
    protected buildShaderCode(state: NodeMaterialBuildState): void {
        const writer = new BlockWriter(state);
        writer.includeChunks(this.#chunks);
        state.sharedData.bindableBlocks.push(this);
        this.writeMainCode(writer);
    }

    /** Writes the block's part of `main`. @internal */
    protected abstract writeMainCode(writer: BlockWriter): void;

    /** Fails the build of any material but a mesh's. @internal */
    protected requireMeshMaterial({ material, state }: BlockWriter): void {
        if (material.mode === NodeMaterialModes.Material) return;
        state.sharedData.raiseBuildError(`babylon-distortion: ${this.getClassName()} works only in a mesh's material.`);
    }

    /** @internal */
    protected serializeSettings(): object {
        return { version: FORMAT_VERSION, ...saveEntry(this).settings };
    }

    /** Restores saved settings. If they are newer or invalid, it logs an error and the rest of the graph loads. */
    parse(settings: object, scene: Scene): void {
        loadOrLogError(`${this.getClassName()} "${this.name}"`, () => {
            checkVersion((settings as { version: number })?.version);
            applyOptions(this, settings);
            this.parseExtraSettings?.(settings, scene);
        });
    }

    /** Restores the settings that are not parameters. @internal */
    protected parseExtraSettings?(settings: object, scene: Scene): void;
}

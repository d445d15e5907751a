import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { NodeMaterialBlockConnectionPointTypes as PortType } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockConnectionPointTypes.js";
import { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { NodeMaterialConnectionPoint } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import type { NodeMaterialBuildState } from "@babylonjs/core/Materials/Node/nodeMaterialBuildState.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { BUILD_STATE_MEMBERS, hasPrivateMembers, NODE_BLOCK_MEMBERS, NODE_MATERIAL_MEMBERS } from "./privateMembers.js";

const COMPONENT_COUNTS: Partial<Record<PortType, number>> = {
    [PortType.Vector2]: 2,
    [PortType.Vector3]: 3,
    [PortType.Color3]: 3,
    [PortType.Vector4]: 4,
    [PortType.Color4]: 4,
};

/** Declares each output of `block` as a global constant of zero. It uses only public members. */
function declareZeroOutputs(block: NodeMaterialBlock, state: NodeMaterialBuildState): void {
    for (const output of block.outputs) {
        const name = `distortionZero${block.uniqueId}${output.name}`;
        const componentCount = COMPONENT_COUNTS[output.type];
        const glslType = componentCount ? `vec${componentCount}` : "float";
        const wgslType = componentCount ? `vec${componentCount}f` : "f32";
        const isWgsl = state.shaderLanguage === ShaderLanguage.WGSL;
        output.associatedVariableName = name;
        state.functions[name] = isWgsl ? `const ${name} = ${wgslType}();` : `const ${glslType} ${name} = ${glslType}(0.0);`;
    }
}

/** Overrides the internal methods that a node material block must implement, and exposes ordinary ones to its subclasses. */
export abstract class NodeBlock extends NodeMaterialBlock {
    /** The material of the last build. @internal */
    protected material: NodeMaterial | null = null;

    /** Whether this Babylon release has the private members that a block requires. It is set by `initialize`. @internal */
    protected isCompatible = false;

    #isDeclaredInGeneratedCode = false;
    #hidesInputsOnce = false;

    /** Restores the block's settings from a saved graph or from generated code. */
    abstract parse(settings: object, scene: Scene): void;

    /** Returns the block's part of a saved graph, which `parse` reads. @internal */
    protected abstract serializeSettings(): object;

    /** Writes the block's shader code. @internal */
    protected abstract buildShaderCode(state: NodeMaterialBuildState): void;

    /** Returns the names that the block's code declares, which no variable of the graph may use. @internal */
    protected abstract getReservedNames(): readonly string[];

    /** @internal */
    override initialize(state: NodeMaterialBuildState): void {
        const material = state.sharedData.nodeMaterial;
        this.material = material;
        this.isCompatible =
            hasPrivateMembers(new NodeMaterialBlock(""), NODE_BLOCK_MEMBERS) &&
            hasPrivateMembers(material, NODE_MATERIAL_MEMBERS) &&
            hasPrivateMembers(state, BUILD_STATE_MEMBERS);
        if (this.isCompatible) for (const name of this.getReservedNames()) state._excludeVariableName(name);
        const needsWgsl = material.getScene().getEngine().isWebGPU && material.shaderLanguage !== ShaderLanguage.WGSL;
        if (needsWgsl) void this.#switchToWgsl(material, state);
    }

    /**
     * Babylon builds GLSL by default even on WebGPU, through a transpiler from a CDN that cannot pass a texture to a function. Blocks load
     * their includes when they are initialized, and some already have been, so the build waits while all are initialized again.
     */
    async #switchToWgsl(material: NodeMaterial, state: NodeMaterialBuildState): Promise<void> {
        const waitForIncludes = (): Promise<unknown> => {
            const loadingBlocks = material.attachedBlocks.filter((block) => block !== this && !block.codeIsReady);
            return Promise.all(loadingBlocks.map((block) => new Promise((resolve) => block.onCodeIsReadyObservable.addOnce(resolve))));
        };
        material.shaderLanguage = ShaderLanguage.WGSL;
        this._codeIsReady = false;
        // The remaining blocks are initialized in the current task.
        await Promise.resolve().then(waitForIncludes);
        for (const block of material.attachedBlocks) block.initialize(state);
        await waitForIncludes();
        this._codeIsReady = true;
        if (material.attachedBlocks.length) this.onCodeIsReadyObservable.notifyObservers(this);
    }

    /** @internal */
    protected override _buildBlock(state: NodeMaterialBuildState): this {
        if (this.isCompatible) this.buildShaderCode(state);
        return this;
    }

    /** On an incompatible Babylon release the outputs are zero, so that the rest of the graph still compiles. @internal */
    override build(state: NodeMaterialBuildState, activeBlocks: NodeMaterialBlock[]): boolean {
        if (!this.isCompatible) declareZeroOutputs(this, state);
        return super.build(state, activeBlocks);
    }

    /** Returns the block as JSON, with its settings. */
    override serialize(): Record<string, unknown> {
        return { ...(super.serialize() as object), settings: this.serializeSettings() };
    }

    /** @internal */
    override _deserialize(savedBlock: { settings: object; inputs?: object[] }, scene: Scene, rootUrl: string): void {
        super._deserialize(savedBlock, scene, rootUrl);
        this.parse(savedBlock.settings, scene);
        this.#hidesInputsOnce = !savedBlock.inputs?.some((input) => "targetBlockId" in input);
    }

    /**
     * Babylon's parser restores connections only downstream of blocks that have no inputs, so it would lose those of a block whose inputs
     * are all unconnected. Such a block reports no inputs to the parser's single query.
     * @internal
     */
    override get inputs(): NodeMaterialConnectionPoint[] {
        if (!this.#hidesInputsOnce) return super.inputs;
        this.#hidesInputsOnce = false;
        return [];
    }

    /** @internal */
    override clone(scene: Scene, rootUrl?: string): NodeMaterialBlock | null {
        const clone = super.clone(scene, rootUrl) as NodeBlock;
        clone.#hidesInputsOnce = false;
        return clone;
    }

    /** @internal */
    protected override _dumpPropertiesCode(): string {
        const parseCall = `${this._codeVariableName}.parse(${JSON.stringify(this.serializeSettings())}, nodeMaterial.getScene());\n`;
        return super._dumpPropertiesCode() + parseCall;
    }

    /** @internal */
    override _dumpCode(uniqueNames: string[], dumpedBlocks: NodeMaterialBlock[]): string {
        const className = this.getClassName();
        this.#isDeclaredInGeneratedCode = true;
        return super._dumpCode(uniqueNames, dumpedBlocks).replace(`new BABYLON.${className}(`, `new BABYLONDISTORTION.${className}(`);
    }

    /**
     * Babylon declares only the blocks that it can reach from an `InputBlock`, and a graph of unconnected inputs has none.
     * @internal
     */
    override _dumpCodeForOutputConnections(dumpedBlocks: NodeMaterialBlock[]): string {
        if (dumpedBlocks.includes(this)) return "";
        const usedNames = ["const", "var", "let", ...(this.material?.attachedBlocks ?? []).map((block) => block._codeVariableName)];
        const declarations = this.#isDeclaredInGeneratedCode ? "" : this._dumpCode(usedNames, []);
        this.#isDeclaredInGeneratedCode = false;
        return declarations + super._dumpCodeForOutputConnections(dumpedBlocks);
    }
}

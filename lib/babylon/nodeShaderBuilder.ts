// Babylon builds a node material through members that it marks as internal, and offers no others to a third-party block.
import { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import { NodeMaterialBlockConnectionPointTypes as PortType } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockConnectionPointTypes.js";
import { NodeMaterialModes } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialModes.js";
import { NodeMaterialSystemValues } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialSystemValues.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { NodeMaterialConnectionPoint as Port } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import type { NodeMaterialBuildState } from "@babylonjs/core/Materials/Node/nodeMaterialBuildState.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";

/** Returns the output that is connected to the input `inputName` of the block that owns `port`. */
function getUpstreamPort(port: Port | null | undefined, inputName: string): Port | null | undefined {
    return port?.ownerBlock.getInputByName(inputName)?.connectedPoint;
}

/** Builds an input block that is not part of the graph, and returns the name of its value. */
function buildHiddenInput(block: InputBlock, state: NodeMaterialBuildState): string {
    block.build(state, []);
    return block.associatedVariableName;
}

/** The fragment shader of a node material, while it is being built. Expressions that go in and come out are valid in both languages. */
export class NodeShaderBuilder {
    readonly material: NodeMaterial;
    readonly isWgsl: boolean;

    constructor(readonly state: NodeMaterialBuildState) {
        this.material = state.sharedData.nodeMaterial;
        this.isWgsl = state.shaderLanguage === ShaderLanguage.WGSL;
    }

    /** Returns a name that nothing else in the shader has. */
    createUniqueName(prefix: string): string {
        return this.state._getFreeVariableName(prefix);
    }

    /** Returns the expression that reads the uniform `name`. */
    getUniformExpression(name: string): string {
        return this.isWgsl ? `uniforms.${name}` : name;
    }

    /** Adds `code` before `main`, unless the same code is there already. */
    protected addDefinition(code: string): void {
        this.state.functions[code] = code;
    }

    /** Lists uniforms and samplers for the material's effect. */
    protected addInputNames(uniforms: readonly string[], samplers: readonly string[]): void {
        const { state } = this;
        state.uniforms.push(...uniforms.filter((name) => !state.uniforms.includes(name)));
        state.samplers.push(...samplers.filter((name) => !state.samplers.includes(name)));
    }

    /** Adds `statement` to `main`, at the position of the block that is being built. */
    protected writeStatement(statement: string): void {
        this.state.compilationString += `${statement}\n`;
    }

    /** Declares the variable of the output `port`, with the value `expression`. */
    writeOutput(port: Port, expression: string): void {
        this.writeStatement(`${this.state._declareOutput(port)} = ${expression};`);
    }

    /** Adds `code` to `main`, after the code of every block. */
    appendToMain(code: string): void {
        this.state._injectAtEnd += code;
    }

    /** Returns the expression that samples the first mip level of `textureName` at `uv`. */
    getSampleExpression(textureName: string, uv: string): string {
        return this.state._generateTextureSampleLOD(uv, textureName, "0.0");
    }

    #emitAttribute(name: string, state = this.state._vertexState): string {
        return buildHiddenInput(new InputBlock(name).setAsAttribute(name), state);
    }

    /** Passes the vertex shader's `expression` to the fragment shader. Where `requiredDefine` is not defined, it passes `fallback`. */
    #emitVarying(type: PortType, expression: string, requiredDefine?: string, fallback?: string): string {
        const vertexState = this.state._vertexState;
        const name = this.createUniqueName("vDistortion");
        const varying = vertexState._getVaryingName(name);
        const assignment = `${varying} = ${expression};\n`;
        vertexState._emitVaryingFromString(name, type);
        vertexState.compilationString += requiredDefine
            ? `#ifdef ${requiredDefine}\n${assignment}#else\n${varying} = ${fallback};\n#endif\n`
            : assignment;
        return this.state._getVaryingName(name);
    }

    /** Returns the first UVs of the mesh, the UVs of the particle, or the screen position from 0 to 1. */
    emitDefaultUv(): string {
        const { mode } = this.material;
        if (mode === NodeMaterialModes.Particle) return this.#emitAttribute("particle_uv", this.state);
        if (mode !== NodeMaterialModes.Material)
            return this.#emitVarying(PortType.Vector2, `${this.#emitAttribute("position2d")} * 0.5 + 0.5`);
        return this.#emitVarying(PortType.Vector2, this.#emitAttribute("uv"), "UV1", "vec2(0.0)");
    }

    /** Finds the vector that the graph multiplies by the view-projection matrix. It includes skinning, instancing and displacement. */
    #findWorldPositionPort(): Port | null | undefined {
        const clipPosition = this.material._vertexOutputNodes[0]?.inputs[0].connectedPoint;
        const matrixBlock = getUpstreamPort(clipPosition, "transform")?.ownerBlock as InputBlock | undefined;
        return matrixBlock?.systemValue === NodeMaterialSystemValues.ViewProjection ? getUpstreamPort(clipPosition, "vector") : null;
    }

    /** Transforms a vertex attribute to world space. `homogeneousW` is 1.0 for a position and 0.0 for a direction. */
    #emitWorldAttribute(attribute: string, homogeneousW: string): string {
        const worldMatrix =
            getUpstreamPort(this.#findWorldPositionPort(), "transform")?.associatedVariableName ??
            buildHiddenInput(new InputBlock("world").setAsSystemValue(NodeMaterialSystemValues.World), this.state._vertexState);
        return `(${worldMatrix} * vec4(${this.#emitAttribute(attribute)}, ${homogeneousW}))`;
    }

    /** Returns the mesh's world-space normal, which is not normalized. */
    emitWorldNormal(): string {
        const up = "vec3(0.0, 1.0, 0.0)";
        if (this.material.mode !== NodeMaterialModes.Material) return up;
        return this.#emitVarying(PortType.Vector3, `${this.#emitWorldAttribute("normal", "0.0")}.xyz`, "NORMAL", up);
    }

    /**
     * Returns the position at `input`, or else that of the mesh or the particle, minus the `vec3` uniform `anchorUniform`. Where possible
     * the vertex shader subtracts it: far from the origin, the precision of an interpolated float is coarser than a pixel.
     */
    emitAnchoredPosition(input: Port, anchorUniform: string): string {
        const subtractAnchor = (position: string): string => `(${position}.xyz - ${this.getUniformExpression(anchorUniform)})`;
        const connectedValue = input.connectedPoint?.associatedVariableName;
        const isFragmentValue = connectedValue === input.associatedVariableName;
        if (isFragmentValue) return subtractAnchor(connectedValue);
        if (this.material.mode === NodeMaterialModes.Particle) return subtractAnchor(this.#emitAttribute("particle_positionw", this.state));
        this.state._vertexState._emitUniformFromString(anchorUniform, PortType.Vector3);
        const position =
            connectedValue ?? this.#findWorldPositionPort()?.associatedVariableName ?? this.#emitWorldAttribute("position", "1.0");
        return this.#emitVarying(PortType.Vector3, subtractAnchor(position));
    }

    /** Removes the graph's depth output where `define` is defined. WebGPU rejects a shader that writes depth to a target that has none. */
    disableDepthOutput(define: string): void {
        const { state } = this;
        this.material.onBuildObservable.addOnce(() => {
            state._builtCompilationString = state._builtCompilationString.replace(/.*\.fragDepth =.*/, `#ifndef ${define}\n$&\n#endif`);
        });
    }
}

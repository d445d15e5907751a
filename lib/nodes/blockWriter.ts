import type { NodeMaterialConnectionPoint as Port } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import { NodeShaderBuilder } from "../babylon/nodeShaderBuilder.js";
import { assembleShader, collectChunks, collectInputNames, type ShaderChunk, type ValueType } from "../rendering/shaderChunk.js";
import type { FieldTypes, UniformStruct } from "../rendering/uniformStruct.js";

/** A uniform of one block. A graph may hold several blocks of a class, so its name is generated. */
export interface BlockUniform {
    readonly name: string;
    /** The expression for its value. */
    readonly value: string;
}

/** Writes the library's shader chunks, and calls to their functions, into a node material. */
export class BlockWriter extends NodeShaderBuilder {
    /** Adds `chunks` and their dependencies before `main`. A chunk that another block has added is not repeated. */
    includeChunks(chunks: readonly ShaderChunk[]): void {
        for (const chunk of collectChunks(chunks)) {
            // `collectChunks` lists a chunk after its dependencies.
            const code = assembleShader({ ...chunk, dependencies: [] }, this.isWgsl ? "wgsl" : "glsl");
            if (code) this.addDefinition(code);
        }
        const { uniforms, samplers } = collectInputNames(chunks);
        this.addInputNames(uniforms, samplers);
    }

    declareUniform(baseName: string, type: ValueType): BlockUniform {
        const name = this.createUniqueName(`u_block_${baseName}`);
        this.includeChunks([{ uniforms: { [name]: type } }]);
        return { name, value: this.getUniformExpression(name) };
    }

    /** The block's chunks must include the struct's `unpackChunk`. */
    declareStructUniform(struct: UniformStruct<FieldTypes>): BlockUniform {
        const { name, value } = this.declareUniform(struct.name, struct.packedType);
        return { name, value: `unpack${struct.name}(${value})` };
    }

    /** Declares a 2D texture of one block, and returns its name. */
    declareTexture(baseName: string): string {
        const name = this.createUniqueName(baseName);
        this.includeChunks([{ textures: { [name]: "2d" } }]);
        return name;
    }

    /** Returns the arguments that pass the texture `name` to a function. */
    formatTextureArguments(name: string): string {
        return this.isWgsl ? `${name}, ${name}Sampler` : name;
    }

    /** Evaluates `expression` once, and returns the name of its value. */
    declareLocal(glslType: string, expression: string): string {
        const name = this.createUniqueName("blockValue");
        this.writeStatement(`${this.isWgsl ? "let" : glslType} ${name} = ${expression};`);
        return name;
    }
}

/** Returns the name of the value that is connected to `input`, if any. */
export function getConnectedValue(input: Port): string | undefined {
    return input.isConnected ? input.associatedVariableName : undefined;
}

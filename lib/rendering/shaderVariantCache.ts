import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import { DrawWrapper } from "@babylonjs/core/Materials/drawWrapper.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { enableDrawWrapper } from "../babylon/drawing.js";
import { getShaderLanguage, type ShaderProgram } from "./shaderChunk.js";

/** A program with one set of defines. */
export interface ShaderVariant {
    readonly program: ShaderProgram;
    /** `#define` lines. */
    readonly defines: string;
    /** The bounds of Babylon's indexed `#include` directives. */
    readonly indexParameters?: object;
}

/** Compiled shader variants. Each is kept until `clear`, so that an emitter does not compile again what an earlier one used. */
export class ShaderVariantCache {
    /** By the fragment shader's name, then by the defines. Two levels avoid building a key string in every draw. */
    readonly #drawWrappers = new Map<string, Map<string, DrawWrapper>>();

    constructor(private readonly engine: AbstractEngine) {}

    #createDrawWrapper({ program, defines, indexParameters }: ShaderVariant): DrawWrapper {
        const { engine } = this;
        const options = {
            attributes: [...program.attributes],
            uniformsNames: [...program.uniforms],
            samplers: [...program.samplers],
            uniformBuffersNames: [],
            defines,
            indexParameters,
            fallbacks: null,
            onCompiled: null,
            onError: null,
            shaderLanguage: getShaderLanguage(engine),
        };
        const drawWrapper = new DrawWrapper(engine);
        drawWrapper.effect = engine.createEffect({ vertex: program.vertex, fragment: program.fragment }, options, engine);
        return drawWrapper;
    }

    /** Starts the compilation on first use. */
    #getDrawWrapper(variant: ShaderVariant): DrawWrapper {
        let wrappersByDefines = this.#drawWrappers.get(variant.program.fragment);
        if (!wrappersByDefines) {
            wrappersByDefines = new Map<string, DrawWrapper>();
            this.#drawWrappers.set(variant.program.fragment, wrappersByDefines);
        }
        let drawWrapper = wrappersByDefines.get(variant.defines);
        if (!drawWrapper) {
            drawWrapper = this.#createDrawWrapper(variant);
            wrappersByDefines.set(variant.defines, drawWrapper);
        }
        return drawWrapper;
    }

    /** Whether the compilation of `variant` has ended, with success or with an error that Babylon has logged. */
    hasFinishedCompiling(variant: ShaderVariant): boolean {
        const effect = this.#getDrawWrapper(variant).effect!;
        return effect.isReady() || effect.getCompilationError() !== "";
    }

    isReady(variant: ShaderVariant): boolean {
        return this.#getDrawWrapper(variant).effect!.isReady();
    }

    /** Makes `variant` current and returns its effect, or returns null while it compiles. */
    bindVariant(variant: ShaderVariant): Effect | null {
        const drawWrapper = this.#getDrawWrapper(variant);
        if (!drawWrapper.effect!.isReady()) return null;
        enableDrawWrapper(this.engine, drawWrapper);
        return drawWrapper.effect;
    }

    clear(): void {
        for (const wrappersByDefines of this.#drawWrappers.values()) {
            for (const drawWrapper of wrappersByDefines.values()) drawWrapper.dispose(true);
        }
        this.#drawWrappers.clear();
    }
}

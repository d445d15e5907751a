import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { textureParameter } from "../../core/parameters.js";
import { isTextureLoading, TextureFlag } from "./textureFlags.js";
import { TurbulentEmitter, type TurbulentEmitterOptions } from "./turbulentEmitter.js";

/** Initial values for the parameters of a {@link TexturedEmitter}. */
export interface TexturedEmitterOptions extends TurbulentEmitterOptions, Partial<Pick<TexturedEmitter, "maskTexture" | "vectorMap">> {
    /** Whether the mesh or the particles are still drawn as usual. Default false. */
    visible?: boolean;
}

/** An emitter that has UVs: a mesh or a particle system. */
export abstract class TexturedEmitter extends TurbulentEmitter {
    /** A texture whose red times alpha scales the distortion: opaque white is full strength. Default null. */
    @textureParameter() accessor maskTexture: BaseTexture | null = null;
    /** A texture of shifts that replaces the noise: red along u and green along v, with mid-gray as zero, scaled by alpha. Default null. */
    @textureParameter() accessor vectorMap: BaseTexture | null = null;

    /** @internal */
    protected override get textureFlags(): number {
        return super.textureFlags | (this.maskTexture ? TextureFlag.MASK_TEXTURE : 0) | (this.vectorMap ? TextureFlag.VECTOR_MAP : 0);
    }

    /** @internal */
    protected override get areTexturesReady(): boolean {
        return super.areTexturesReady && (this.maskTexture?.isReady() ?? true) && (this.vectorMap?.isReady() ?? true);
    }

    /** @internal */
    protected get isAnyTextureLoading(): boolean {
        return [this.noiseTexture, this.maskTexture, this.vectorMap].some(isTextureLoading);
    }

    /** Sets the inputs of `texturedEmitterChunk`. @internal */
    protected bindTextures(effect: Effect): void {
        if (this.maskTexture) {
            effect.setTexture("maskTexture", this.maskTexture);
            effect.setMatrix("maskTextureMatrix", this.maskTexture.getTextureMatrix());
        }
        if (this.vectorMap) {
            effect.setTexture("vectorMap", this.vectorMap);
            effect.setMatrix("vectorMapMatrix", this.vectorMap.getTextureMatrix());
        }
    }
}

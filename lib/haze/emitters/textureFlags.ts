import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";

/** One bit for each optional texture of an emitter. The key is the define that enables it in the shader. */
export const TextureFlag = { USER_NOISE: 1, MASK_TEXTURE: 2, VECTOR_MAP: 4 } as const;

export const TEXTURE_FLAG_BIT_COUNT = Object.keys(TextureFlag).length;

export function getTextureDefines(textureFlags: number): string[] {
    return Object.entries(TextureFlag).flatMap(([define, flag]) => (textureFlags & flag ? `#define ${define}` : []));
}

/** Whether `texture` will become ready. One that has failed to load or has been disposed of never will. */
export function isTextureLoading(texture: BaseTexture | null): boolean {
    return !!texture?.getScene() && !texture.isReady() && !texture.loadingError;
}

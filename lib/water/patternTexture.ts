import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { shareByOwner } from "../core/referenceCounting.js";
import { generatePatternTexels, PATTERN_SIZE } from "./patternTexels.js";

/** Water is mostly seen at a grazing angle, where each of its four samples costs this many times as much. */
const ANISOTROPY = 2;

/** Generated once, on first use. */
let cachedTexels: Uint8Array | undefined;

function createPatternTexture(engine: AbstractEngine): RawTexture {
    cachedTexels ??= generatePatternTexels();
    const texture = RawTexture.CreateRGBATexture(cachedTexels, PATTERN_SIZE, PATTERN_SIZE, engine, true);
    texture.name = "water pattern";
    texture.anisotropicFilteringLevel = ANISOTROPY;
    texture.wrapU = Constants.TEXTURE_WRAP_ADDRESSMODE;
    texture.wrapV = Constants.TEXTURE_WRAP_ADDRESSMODE;
    return texture;
}

/** Acquires the pattern that all water on an engine shares. */
export const acquirePatternTexture = shareByOwner(createPatternTexture);

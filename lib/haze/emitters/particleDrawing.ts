// Draws a particle system into the mask with Babylon's own particle vertex shaders.
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { ParticleSystem } from "@babylonjs/core/Particles/particleSystem.js";
import { endInstancedDraw } from "../../babylon/drawing.js";
import { getColorGradientTexture, getParticleBuffers, getParticleCount, isGpuSystem } from "../../babylon/particles.js";
import { memoizeByOwner } from "../../core/memoizeByOwner.js";
import type { CameraState } from "../../rendering/cameraState.js";
import type { ShaderVariant } from "../../rendering/shaderVariantCache.js";
import { particleProgram } from "../shaders/particle.js";
import { getTextureDefines, TEXTURE_FLAG_BIT_COUNT } from "./textureFlags.js";

/** The defines of a system that its vertex shader reads. The others select how it is colored. */
const VERTEX_DEFINES = /BILLBOARD|ANIMATESHEET|COLORGRADIENTS|LOCAL|EMITTER/;

/** One bit for each setting of a system that the shader is compiled for. */
const SystemFlag = { spriteAlphaOnly: 1, billboard: 2, spriteSheet: 4, local: 8, colorGradients: 16 } as const;
const SYSTEM_FLAG_BIT_COUNT = Object.keys(SystemFlag).length;

const SPRITE_VERTEX_COUNT = 4;

// Scratch for one call.
const scratchMatrix = new Matrix();
const scratchVector = new Vector3();

function createVariant(system: ParticleSystem, textureFlags: number, usesAlphaOnly: boolean): ShaderVariant {
    const systemDefines: string[] = [];
    system.fillDefines(systemDefines, system.blendMode);
    const defines = [...systemDefines.filter((line) => VERTEX_DEFINES.test(line)), ...getTextureDefines(textureFlags)];
    if (usesAlphaOnly) defines.push("#define SPRITE_ALPHA_ONLY");
    const vertex = isGpuSystem(system) ? "gpuRenderParticles" : "particles";
    // The variant cache identifies a variant by its fragment shader and its defines.
    defines.push(`#define ${vertex}Vertex`);

    const uniforms = [...particleProgram.uniforms];
    const attributes: string[] = [];
    const samplers = [...particleProgram.samplers];
    system.fillUniformsAttributesAndSamplerNames(uniforms, attributes, samplers);
    return { program: { ...particleProgram, vertex, uniforms, attributes, samplers }, defines: defines.join("\n") };
}

const getVariantsByKey = memoizeByOwner<ParticleSystem, Map<number, ShaderVariant>>(() => new Map());

/** Returns the variant of the particle shader for the current settings of `system`. Looking up a known one allocates nothing. */
export function getParticleVariant(system: ParticleSystem, textureFlags: number, usesAlphaOnly: boolean): ShaderVariant {
    let systemFlags = usesAlphaOnly ? SystemFlag.spriteAlphaOnly : 0;
    if (system.isBillboardBased) systemFlags |= SystemFlag.billboard;
    if (system.isAnimationSheetEnabled) systemFlags |= SystemFlag.spriteSheet;
    if (system.isLocal) systemFlags |= SystemFlag.local;
    if (getColorGradientTexture(system)) systemFlags |= SystemFlag.colorGradients;
    let key = system.billboardMode;
    key = (key << SYSTEM_FLAG_BIT_COUNT) | systemFlags;
    key = (key << TEXTURE_FLAG_BIT_COUNT) | textureFlags;

    const variants = getVariantsByKey(system);
    if (!variants.has(key)) variants.set(key, createVariant(system, textureFlags, usesAlphaOnly));
    return variants.get(key)!;
}

/** Sets the uniforms of Babylon's CPU or GPU particle vertex shader. */
function bindVertexUniforms(effect: Effect, system: ParticleSystem, { camera }: CameraState): void {
    const scene = camera.getScene();
    effect.setMatrix("view", scene.getViewMatrix());
    effect.setMatrix("projection", scene.getProjectionMatrix());
    effect.setMatrix("invView", scene.getViewMatrix().invertToRef(scratchMatrix));
    effect.setVector2("translationPivot", system.translationPivot);
    effect.setVector3("eyePosition", camera.globalPosition.subtractToRef(scene.floatingOriginOffset, scratchVector));

    const { width, height } = system.particleTexture!.getBaseSize();
    const cellWidth = system.spriteCellWidth / width;
    const cellHeight = system.spriteCellHeight / height;
    if (!isGpuSystem(system)) {
        effect.setFloat3("particlesInfos", cellWidth, cellHeight, cellWidth);
        return;
    }

    effect.setFloat3("sheetInfos", cellWidth, cellHeight, 1 / cellWidth);
    effect.setVector3("worldOffset", system.worldOffset.subtractToRef(scene.floatingOriginOffset, scratchVector));
    effect.setDirectColor4("colorDead", system.colorDead);
    const emitter = system.emitter!;
    const emitterWorld =
        "getWorldMatrix" in emitter ? emitter.getWorldMatrix() : Matrix.TranslationToRef(emitter.x, emitter.y, emitter.z, scratchMatrix);
    effect.setMatrix("emitterWM", emitterWorld);
    const colorGradients = getColorGradientTexture(system);
    if (colorGradients) effect.setTexture("colorGradientSampler", colorGradients);
}

export function canDrawParticles(system: ParticleSystem): boolean {
    return system.isReady() && !!getParticleBuffers(system);
}

/** Draws the particles of `system` with `effect`, which must be current. */
export function drawParticles(effect: Effect, system: ParticleSystem, cameraState: CameraState): void {
    const engine = effect.getEngine();
    effect.setTexture("diffuseSampler", system.particleTexture);
    bindVertexUniforms(effect, system, cameraState);
    engine.setState(false);
    engine.bindBuffers(getParticleBuffers(system)!, null, effect);
    engine.drawArraysType(Constants.MATERIAL_TriangleStripDrawMode, 0, SPRITE_VERTEX_COUNT, getParticleCount(system));
    endInstancedDraw(engine);
}

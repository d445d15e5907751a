import type { IObserver } from "@babylonjs/core/Misc/observable.js";
import type { IParticleSystem } from "@babylonjs/core/Particles/IParticleSystem.js";
import type { ParticleSystem } from "@babylonjs/core/Particles/particleSystem.js";
import { getParticleCount, isSystemDisposed, setParticlesHidden } from "../../babylon/particles.js";
import { findSavedParticleSystem, saveParticleSystemReference, type SavedParticleSystem } from "../../babylon/savedNodes.js";
import { removeObservers } from "../../core/observers.js";
import { applyConstructorOptions, booleanParameter } from "../../core/parameters.js";
import { throwMissingReference } from "../../core/savedFormat.js";
import { checkObject, throwInvalidArgument } from "../../core/validation.js";
import type { RectSet } from "../../math/rectSet.js";
import type { CameraState } from "../../rendering/cameraState.js";
import type { ShaderVariant } from "../../rendering/shaderVariantCache.js";
import type { MaskPass } from "../maskPass.js";
import { registerEmitterSerializer } from "./emitterSerializer.js";
import type { HazeEmitterOwner } from "./hazeEmitter.js";
import { ParticleBounds } from "./particleBounds.js";
import { canDrawParticles, drawParticles, getParticleVariant } from "./particleDrawing.js";
import { TexturedEmitter, type TexturedEmitterOptions } from "./texturedEmitter.js";
import { isTextureLoading } from "./textureFlags.js";

/** Initial values for the parameters of a {@link ParticleEmitter}. */
export type ParticleEmitterOptions = TexturedEmitterOptions;

/** The value of `ParticleSystem.BLENDMODE_STANDARD`. Importing that class would add it to every bundle. */
const BLEND_MODE_STANDARD = 1;

function usesSpriteAsVectorMap({ vectorMap, system }: ParticleEmitter): boolean {
    return !!vectorMap && vectorMap === system.particleTexture;
}

/** Haze from each particle of a CPU or GPU system. It has the sprite's shape, fades with the particle's alpha and rotates with it. */
export class ParticleEmitter extends TexturedEmitter {
    /** Whether the particles are still drawn as usual, so that a flame can be its own haze. Default false. */
    @booleanParameter({ onChange: (emitter: ParticleEmitter) => emitter.updateVisibility() }) accessor visible = false;

    /** The system that was passed to `addParticles`. */
    readonly system: IParticleSystem;

    /** The same object. `IParticleSystem` lacks some of the members that CPU and GPU systems share. */
    readonly #system: ParticleSystem;
    readonly #bounds: ParticleBounds;
    readonly #observers: IObserver[] = [];

    /** @internal */
    constructor(masks: HazeEmitterOwner, system: IParticleSystem, options: ParticleEmitterOptions) {
        super(masks);
        const { scene } = masks;
        if (typeof system?.fillDefines !== "function") throwInvalidArgument("system", "a ParticleSystem or a GPUParticleSystem", system);
        if (isSystemDisposed(system) || system.getScene() !== scene) {
            throw new Error(`babylon-distortion: system "${system.name}" is disposed or belongs to another scene.`);
        }
        this.system = system;
        this.#system = system as ParticleSystem;
        this.#bounds = new ParticleBounds(this.#system);
        // The campfire preset, which suits particles too, has a mesh's `softness`.
        applyConstructorOptions(this, options, ["softness"]);
        this.#observers.push(
            system.onDisposeObservable.add(() => this.dispose()),
            scene.onAfterRenderObservable.add(() => this.#bounds.trackEmitter()),
        );
        this.updateVisibility();
    }

    /** Returns `"ParticleEmitter"`. */
    getClassName(): string {
        return "ParticleEmitter";
    }

    /** The rendering group of the system. Later groups are not distorted. */
    get renderingGroupId(): number {
        return this.system.renderingGroupId;
    }

    /** Not a private name, because a decorator calls it from outside the class. @internal */
    updateVisibility(): void {
        // The system is left alone until every option has been accepted, and after disposal.
        const isAttached = this.#observers.length > 0;
        if (isAttached) setParticlesHidden(this.system, this, !this.visible);
    }

    /** @internal */
    collectScreenBounds(cameraState: CameraState, rects: RectSet): boolean {
        const { system } = this;
        const { emitter } = system;
        if (!this.masks.scene.particlesEnabled || !system.isStarted() || !emitter) return false;
        if ("isEnabled" in emitter && !emitter.isEnabled()) return false;
        if (!this.isActive || !(system.layerMask & cameraState.camera.layerMask) || getParticleCount(system) === 0) return false;
        if (!this.masks.scene.particleSystems.includes(system)) return false;
        return this.areTexturesReady && this.#bounds.collectScreenBounds(cameraState, rects);
    }

    #getVariant(): ShaderVariant {
        const usesAlphaOnly = this.system.blendMode === BLEND_MODE_STANDARD || usesSpriteAsVectorMap(this);
        return getParticleVariant(this.#system, this.textureFlags, usesAlphaOnly);
    }

    /** @internal */
    precompileShaders(pass: MaskPass): boolean {
        const { system } = this;
        if (this.isAnyTextureLoading || isTextureLoading(system.particleTexture)) return false;
        if (!system.emitter || !system.particleTexture?.isReady()) return true;
        // Babylon loads its particle shaders on demand, and a system is ready once it has.
        return system.isReady() && pass.shaders.hasFinishedCompiling(this.#getVariant());
    }

    /** @internal */
    drawMask(pass: MaskPass, cameraState: CameraState): void {
        const effect = canDrawParticles(this.#system) ? pass.bindVariant(this.#getVariant()) : null;
        if (!effect) return;
        this.bindNoise(effect, pass, cameraState);
        this.bindTextures(effect);
        drawParticles(effect, this.#system, cameraState);
    }

    /** @internal */
    protected override detachFromScene(): void {
        removeObservers(this.#observers);
        setParticlesHidden(this.system, this, false);
    }
}

registerEmitterSerializer<ParticleEmitter, { system: SavedParticleSystem & { spriteIsVectorMap: boolean } }>("ParticleEmitter", {
    serializeData(emitter) {
        const reference = saveParticleSystemReference(emitter.system, emitter.masks.scene);
        return reference && { system: { ...reference, spriteIsVectorMap: usesSpriteAsVectorMap(emitter) } };
    },
    createEmitter(masks, options, data, { particleSystems }) {
        const { id, spriteIsVectorMap } = checkObject("system", data.system);
        const system = findSavedParticleSystem(data.system, particleSystems) ?? throwMissingReference("particle system", id);
        return new ParticleEmitter(masks, system, spriteIsVectorMap ? { ...options, vectorMap: system.particleTexture } : options);
    },
});

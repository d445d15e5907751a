import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { FactorGradient } from "@babylonjs/core/Misc/gradients.js";
import type { ParticleSystem } from "@babylonjs/core/Particles/particleSystem.js";
import { isGpuSystem } from "../../babylon/particles.js";
import { createBox, setBoxFromCorners, setBoxFromSphere } from "../../math/box.js";
import type { RectSet } from "../../math/rectSet.js";
import type { CameraState } from "../../rendering/cameraState.js";

/** The settings of Babylon's emitter types that limit how far a particle can travel. */
interface EmitterType {
    radius?: number;
    height?: number;
    angle?: number;
    minEmitBox?: Vector3;
    maxEmitBox?: Vector3;
    direction1?: Vector3;
    direction2?: Vector3;
    directionRandomizer?: number;
    getClassName(): string;
}

/** The emitter types whose start positions have no known bounds. */
const UNBOUNDED_EMITTER_TYPES = /^(Custom|Mesh)/;

// Scratch for one call.
const scratchBox = createBox();
const scratchPoint = new Vector3();
const scratchMinimum = new Vector3();
const scratchMaximum = new Vector3();

/** Returns the largest magnitude in `gradients`, or `defaultFactor` if there are none. */
function getMaxFactor(gradients: readonly FactorGradient[] | null, defaultFactor: number): number {
    if (!gradients?.length) return defaultFactor;
    let maxFactor = 0;
    for (const { factor1, factor2 } of gradients) maxFactor = Math.max(maxFactor, Math.abs(factor1), Math.abs(factor2 ?? 0));
    return maxFactor;
}

/** Returns the length of the longest vector in the box between two corners, or 0 if one is missing. */
function getMaxLength(first?: Vector3, second?: Vector3): number {
    if (!first || !second) return 0;
    return Math.hypot(
        Math.max(Math.abs(first.x), Math.abs(second.x)),
        Math.max(Math.abs(first.y), Math.abs(second.y)),
        Math.max(Math.abs(first.z), Math.abs(second.z)),
    );
}

/** Returns the distance from a particle's position to the farthest corner of its sprite, per unit of size. */
function getSpriteRadius({ translationPivot }: ParticleSystem): number {
    return Math.SQRT1_2 + 2 * translationPivot.length();
}

function getMaxLifetime(system: ParticleSystem): number {
    return system.maxLifeTime * getMaxFactor(system.getLifeTimeGradients(), 1);
}

function getEmitterMesh({ emitter }: ParticleSystem): AbstractMesh | null {
    return "getWorldMatrix" in emitter! ? emitter : null;
}

/** Returns the largest distance of any part of a particle from its emitter, without gravity. */
function getMaxParticleDistance(system: ParticleSystem): number {
    const type = system.particleEmitterType as EmitterType;
    const scaling = getEmitterMesh(system)?.absoluteScaling;
    const maxScaling = scaling ? Math.max(Math.abs(scaling.x), Math.abs(scaling.y), Math.abs(scaling.z)) : 1;
    const coneHeight = type.angle ? type.radius! / Math.tan(type.angle / 2) : 0;
    const startDistance = (type.radius ?? 0) + (type.height ?? 0) + Math.abs(coneHeight) + getMaxLength(type.minEmitBox, type.maxEmitBox);
    const directionLength = getMaxLength(type.direction1, type.direction2) || 1 + 2 * (type.directionRandomizer ?? 0);
    const emitPower = Math.max(Math.abs(system.minEmitPower), Math.abs(system.maxEmitPower));
    const travelDistance = getMaxFactor(system.getVelocityGradients(), 1) * getMaxLifetime(system) * directionLength * emitPower;
    const size = getMaxFactor(system.getSizeGradients(), system.maxSize) * getMaxFactor(system.getStartSizeGradients(), 1);
    return maxScaling * (startDistance + travelDistance + size * Math.max(system.maxScaleX, system.maxScaleY) * getSpriteRadius(system));
}

/** The bounds of the positions that an emitter has had. */
class PathBounds {
    readonly minimum = new Vector3().setAll(Infinity);
    readonly maximum = new Vector3().setAll(-Infinity);

    addPoint(point: Vector3): void {
        this.minimum.minimizeInPlace(point);
        this.maximum.maximizeInPlace(point);
    }
}

/** Computes the screen bounds of a particle system. */
export class ParticleBounds {
    /** Where a GPU system's emitter has been during the current period of one particle lifetime, and during the previous one. */
    #currentPath = new PathBounds();
    #previousPath = new PathBounds();
    #periodTime = 0;

    constructor(private readonly system: ParticleSystem) {}

    /** Call once per frame, in view or not, because particles stay where a moving emitter released them. */
    trackEmitter(): void {
        const { system } = this;
        if (!system.emitter || !isGpuSystem(system)) return;
        this.#periodTime += system.updateSpeed * (system.getScene()?.getAnimationRatio() ?? 1);
        if (this.#periodTime > getMaxLifetime(system)) {
            this.#periodTime = 0;
            this.#previousPath = this.#currentPath;
            this.#currentPath = new PathBounds();
        }
        this.#recordEmitterPosition();
    }

    #recordEmitterPosition(): void {
        this.#currentPath.addPoint(getEmitterMesh(this.system)?.getAbsolutePosition() ?? (this.system.emitter as Vector3));
    }

    /** Adds to `rects` the parts of the view that the particles may cover. Returns false for none. */
    collectScreenBounds(cameraState: CameraState, rects: RectSet): boolean {
        return isGpuSystem(this.system)
            ? this.#collectEstimatedBounds(cameraState, rects)
            : this.#collectParticleBounds(cameraState, rects);
    }

    #collectParticleBounds(cameraState: CameraState, rects: RectSet): boolean {
        const { system } = this;
        const spriteRadius = getSpriteRadius(system);
        let isVisible = false;
        for (const { position, size, scale } of system.particles) {
            const radius = spriteRadius * Math.abs(size) * Math.max(Math.abs(scale.x), Math.abs(scale.y));
            const center = position.addToRef(system.worldOffset, scratchPoint);
            if (cameraState.addBoxBounds(setBoxFromSphere(scratchBox, center, radius), rects)) isVisible = true;
            if (isVisible && rects.isFull) break;
        }
        return isVisible;
    }

    /** GPU particles cannot be read back, so their bounds follow from the settings. Forces with no such limit fill the view. */
    #collectEstimatedBounds(cameraState: CameraState, rects: RectSet): boolean {
        const { system } = this;
        const hasUnboundedForce = system.noiseTexture || system.flowMap || system.attractors?.length;
        if (hasUnboundedForce || UNBOUNDED_EMITTER_TYPES.test(system.particleEmitterType.getClassName())) {
            rects.fillViewport();
            return true;
        }

        this.#recordEmitterPosition();
        const distance = getMaxParticleDistance(system);
        const minimum = scratchMinimum.copyFrom(this.#currentPath.minimum).minimizeInPlace(this.#previousPath.minimum);
        const maximum = scratchMaximum.copyFrom(this.#currentPath.maximum).maximizeInPlace(this.#previousPath.maximum);
        minimum.addInPlace(system.worldOffset).addInPlaceFromFloats(-distance, -distance, -distance);
        maximum.addInPlace(system.worldOffset).addInPlaceFromFloats(distance, distance, distance);

        const gravityFactor = (getMaxFactor(system.getVelocityGradients(), 1) * getMaxLifetime(system) ** 2) / 2;
        minimum.minimizeInPlace(system.gravity.scaleToRef(gravityFactor, scratchPoint).addInPlace(minimum));
        maximum.maximizeInPlace(system.gravity.scaleToRef(gravityFactor, scratchPoint).addInPlace(maximum));
        return cameraState.addBoxBounds(setBoxFromCorners(scratchBox, minimum, maximum), rects);
    }
}

import { Plane } from "@babylonjs/core/Maths/math.plane.js";
import { Clamp } from "@babylonjs/core/Maths/math.scalar.functions.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import { SmartArray } from "@babylonjs/core/Misc/smartArray.js";
import type { IParticleSystem } from "@babylonjs/core/Particles/IParticleSystem.js";
import type { RenderingGroup } from "@babylonjs/core/Rendering/renderingGroup.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { ISpriteManager } from "@babylonjs/core/Sprites/spriteManager.js";
import { createClippedSubMesh, isClippedSubMesh, type ClippedSubMesh } from "../../babylon/clippedSubMesh.js";
import { ClipPlanePass } from "../../babylon/clipPlanePass.js";
import { drawTransparentSubMeshes, getParticleQueue, getSpriteQueue, getTransparentQueue } from "../../babylon/renderingGroups.js";
import { RenderQueueFilter } from "../../babylon/renderQueueFilter.js";
import { memoizeByOwner } from "../../core/memoizeByOwner.js";
import { createBox, getBoxCenterToRef, getBoxRadiusAlong, setBoxFromSphere } from "../../math/box.js";
import type { CameraState } from "../cameraState.js";
import { findNearestSurfacePlane, flipPlane, type RefractiveSurfaces } from "./nearestSurface.js";
import { getInstanceCount, getVisibleInstance, getWorldBoxToRef } from "./subMeshBounds.js";

/** The largest number of particles or sprites whose positions are averaged. */
const MAX_PARTICLE_SAMPLES = 32;
/** The length scale of particles or sprites is their size, limited to the range from 1 to this multiple of `clipRangeScale`. */
const MAX_PARTICLE_SCALE_RATIO = 10;
/** The radius that is assumed for a particle system or a sprite manager, as a multiple of its length scale. */
const PARTICLE_CLOUD_RADIUS = 1;
/** How far behind the surface the center of particles or sprites must be to count as submerged, as a multiple of their length scale. */
const MIN_PARTICLE_DEPTH = 0.05;
/** How far a mesh must extend to a side of the surface to count as being on it, as a multiple of `clipRangeScale`. */
const MIN_MESH_EXTENT = 1e-3;
/** A submerged mesh of at least this opacity writes depth, so that the water's color is computed from its distance. */
const MIN_DEPTH_WRITING_OPACITY = 0.5;

// Scratch. Each is used within one call of one method.
const scratchBox = createBox();
const scratchPlane = new Plane(0, 1, 0, 0);
const scratchCenter = new Vector3();
const scratchCentroid = new Vector3();

function copyPlane(source: Plane, destination: Plane): Plane {
    destination.normal.copyFrom(source.normal);
    destination.d = source.d;
    return destination;
}

/**
 * Finds the transparent objects that lie behind a refractive surface, and draws them before it, so that it tints and refracts them. The
 * surface near each object is approximated by a plane. A mesh that crosses it is drawn in two clipped parts. A particle system or a sprite
 * manager is classified by its centroid.
 */
export class SubmergedGeometryPass {
    readonly #meshFilter = new RenderQueueFilter<SubMesh>();
    readonly #particleFilter = new RenderQueueFilter<IParticleSystem>();
    readonly #spriteFilter = new RenderQueueFilter<ISpriteManager>();
    readonly #proxyFilter = new RenderQueueFilter<SubMesh>();
    readonly #clipPass: ClipPlanePass;
    readonly #getClippedParts: (subMesh: SubMesh) => { farPart: ClippedSubMesh; nearPart: ClippedSubMesh };

    // The rendering group in progress: the parts to draw before and after the surfaces, and the queue that the latter were added to.
    readonly #farParts = new SmartArray<SubMesh>(0);
    readonly #nearParts = new SmartArray<SubMesh>(0);
    #transparentQueue: SmartArray<SubMesh> | null = null;

    /** The caller updates `cameraState` and `surfaces` before each {@link drawSubmergedObjects}. */
    constructor(
        private readonly scene: Scene,
        private readonly cameraState: CameraState,
        private readonly surfaces: RefractiveSurfaces,
    ) {
        this.#clipPass = new ClipPlanePass(scene);
        this.#getClippedParts = memoizeByOwner((subMesh: SubMesh) => ({
            farPart: createClippedSubMesh(subMesh, this.#clipPass),
            nearPart: createClippedSubMesh(subMesh, this.#clipPass),
        }));
    }

    /** Draws the submerged objects of `group`, and removes them from its queues until {@link restoreQueues}. */
    drawSubmergedObjects(group: RenderingGroup): void {
        const spriteManagers = this.#spriteFilter.extractEntries(getSpriteQueue(group), this.#isSpriteManagerSubmerged);
        for (let index = 0; index < spriteManagers.length; index++) spriteManagers.data[index].render();
        const particleSystems = this.#particleFilter.extractEntries(getParticleQueue(group), this.#isParticleSystemSubmerged);
        for (let index = 0; index < particleSystems.length; index++) particleSystems.data[index].render();

        // Depth peeling gives transparent meshes shaders that work only in its own passes.
        if (this.scene.useOrderIndependentTransparency) return;
        const queue = getTransparentQueue(group);
        this.#transparentQueue = queue;
        this.#meshFilter.extractEntries(queue, this.#splitSubMesh);
        for (let index = 0; index < this.#nearParts.length; index++) queue.push(this.#nearParts.data[index]);
        drawTransparentSubMeshes(group, this.#farParts);
    }

    restoreQueues(): void {
        if (this.#nearParts.length > 0) {
            this.#proxyFilter.extractEntries(this.#transparentQueue!, isClippedSubMesh);
            this.#proxyFilter.discardEntries();
        }
        this.#transparentQueue = null;
        this.#farParts.reset();
        this.#nearParts.reset();
        this.#meshFilter.restoreEntries();
        this.#particleFilter.restoreEntries();
        this.#spriteFilter.restoreEntries();
    }

    dispose(): void {
        this.#clipPass.dispose();
    }

    readonly #isSpriteManagerSubmerged = (manager: ISpriteManager): boolean =>
        this.scene.spritesEnabled && this.#isCentroidSubmerged(manager.layerMask, manager.sprites, manager.sprites[0]?.height ?? 0);

    readonly #isParticleSystemSubmerged = (system: IParticleSystem): boolean => {
        const { layerMask, emitter, isLocal, maxSize, particles } = system as IParticleSystem & { particles?: { position: Vector3 }[] };
        if (!this.scene.particlesEnabled || !emitter) return false;
        if (particles && !isLocal) return this.#isCentroidSubmerged(layerMask, particles, maxSize);
        return this.#isPointSubmerged(layerMask, emitter instanceof Vector3 ? emitter : emitter.absolutePosition, maxSize);
    };

    #isCentroidSubmerged(layerMask: number, particles: readonly { position: Vector3 }[], particleSize: number): boolean {
        if (particles.length === 0) return false;
        const stride = Math.ceil(particles.length / MAX_PARTICLE_SAMPLES);
        const sum = scratchCentroid.setAll(0);
        for (let index = 0; index < particles.length; index += stride) sum.addInPlace(particles[index].position);
        return this.#isPointSubmerged(layerMask, sum.scaleInPlace(1 / Math.ceil(particles.length / stride)), particleSize);
    }

    #isPointSubmerged(layerMask: number, point: Vector3, particleSize: number): boolean {
        const { cameraState, surfaces } = this;
        if (!(layerMask & cameraState.camera.layerMask)) return false;
        const lengthScale = Clamp(particleSize, cameraState.clipRangeScale, MAX_PARTICLE_SCALE_RATIO * cameraState.clipRangeScale);
        const box = setBoxFromSphere(scratchBox, point, PARTICLE_CLOUD_RADIUS * lengthScale);
        return (
            findNearestSurfacePlane(surfaces, box, cameraState, scratchPlane) &&
            scratchPlane.dotCoordinate(point) < -MIN_PARTICLE_DEPTH * lengthScale
        );
    }

    /** Adds the parts of `subMesh` to the far and the near list. Returns false for a submesh that stays in Babylon's queue. */
    readonly #splitSubMesh = (subMesh: SubMesh): boolean => {
        const plane = scratchPlane;
        const minExtent = MIN_MESH_EXTENT * this.cameraState.clipRangeScale;
        let extendsBehind = false;
        let extendsInFront = false;
        for (let index = 0; index < getInstanceCount(subMesh) && !(extendsBehind && extendsInFront); index++) {
            const instance = getVisibleInstance(subMesh, index);
            if (!instance) continue;
            const box = getWorldBoxToRef(subMesh, instance, scratchBox);
            if (!findNearestSurfacePlane(this.surfaces, box, this.cameraState, plane)) continue;
            const distance = plane.dotCoordinate(getBoxCenterToRef(box, scratchCenter));
            const radius = getBoxRadiusAlong(box, plane.normal.x, plane.normal.y, plane.normal.z);
            extendsBehind ||= distance - radius < -minExtent;
            extendsInFront ||= distance + radius > minExtent;
        }
        if (!extendsBehind || (extendsInFront && !this.#clipPass.canDrawSubMesh(subMesh, plane))) return false;

        const { farPart, nearPart } = this.#getClippedParts(subMesh);
        if (extendsInFront) {
            copyPlane(plane, farPart.clipPlane);
            flipPlane(copyPlane(plane, nearPart.clipPlane));
            this.#nearParts.push(nearPart);
        } else {
            farPart.clipPlane.normal.setAll(0);
        }
        const opacity = subMesh.getMaterial()!.alpha * subMesh.getMesh().visibility;
        farPart.forceDepthWrite = opacity >= MIN_DEPTH_WRITING_OPACITY && opacity < 1;
        this.#farParts.push(farPart);
        return true;
    };
}

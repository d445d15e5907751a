import type { Animation } from "@babylonjs/core/Animations/animation.js";
import type { IVector3Like } from "@babylonjs/core/Maths/math.like.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { SerializationHelper } from "@babylonjs/core/Misc/decorators.serialization.js";
import type { IObserver } from "@babylonjs/core/Misc/observable.js";
import type { IParticleSystem } from "@babylonjs/core/Particles/IParticleSystem.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { DistortionClock } from "../core/distortionClock.js";
import { observeContextLoss, removeObservers } from "../core/observers.js";
import { applyConstructorOptions, choiceParameter, vectorParameter } from "../core/parameters.js";
import { ReferenceCounted, type Reference } from "../core/referenceCounting.js";
import type { SavedEnvelope, SavedSettings } from "../core/savedFormat.js";
import { getSaveObservable, saveSettings } from "../core/saveSettings.js";
import { checkScene } from "../core/validation.js";
import { serializeEmitter, type SavedEmitter } from "./emitters/emitterSerializer.js";
import { GroundHeat, type GroundHeatOptions } from "./emitters/groundHeat.js";
import type { HazeEmitter, HazeEmitterOwner } from "./emitters/hazeEmitter.js";
import { MeshEmitter, type MeshEmitterOptions } from "./emitters/meshEmitter.js";
import { ParticleEmitter, type ParticleEmitterOptions } from "./emitters/particleEmitter.js";
import { Shockwave, type ShockwaveOptions } from "./emitters/shockwave.js";
import { ShockwaveBatch } from "./emitters/shockwaveBatch.js";
import { MaskPass } from "./maskPass.js";
import type { MaskSource } from "./maskSource.js";

/** Initial values for the parameters of a {@link MaskRenderTargetManager}. */
export interface MaskRenderTargetManagerOptions extends Partial<Pick<MaskRenderTargetManager, "scale" | "renderingGroupId">> {
    /** The velocity that is added to the noise of every emitter, in world units per second. Default (0, 0, 0). */
    wind?: IVector3Like;
}

export interface SavedMaskManager {
    id: number;
    settings: SavedSettings;
    emitters: SavedEmitter[];
}

/** The id of the scene's shared manager in a saved scene. */
export const SHARED_MANAGER_ID = 0;

const sharedManagers = new WeakMap<Scene, MaskRenderTargetManager>();
let managerCount = 0;

/**
 * Holds a scene's distortion emitters, and the downscaled mask that they are drawn into. It begins each frame in
 * `scene.onBeforeRenderObservable`. The mask is drawn later, for each camera that has a haze, so that it does not lag application code.
 */
export class MaskRenderTargetManager implements HazeEmitterOwner {
    /** Returns the manager that the effects of `scene` share unless they are given another. */
    static For(scene: Scene): MaskRenderTargetManager {
        if (!sharedManagers.has(scene)) sharedManagers.set(scene, new MaskRenderTargetManager(scene));
        return sharedManagers.get(scene)!;
    }

    /** The size of the mask along each axis, as a fraction of the view's: 1, 0.5 or 0.25. Default 0.25. */
    @choiceParameter([1, 0.5, 0.25]) accessor scale = 0.25;
    /** The velocity that is added to the noise of every emitter, in world units per second. Default (0, 0, 0). */
    @vectorParameter() accessor wind = new Vector3();
    /** The rendering group after which shockwaves and ground heat distort, from 0 to 3. Default 0. */
    @choiceParameter([0, 1, 2, 3]) accessor renderingGroupId = 0;

    /** The animations for `scene.beginAnimation(masks, …)`. Default: none. */
    animations: Animation[] = [];

    /** The scene of the emitters. */
    readonly scene: Scene;
    /** The clock of that scene. */
    readonly clock: DistortionClock;
    /** Everything that draws into the mask. @internal */
    readonly sources: MaskSource[];

    /** Each emitter, with the array from which it is drawn. */
    readonly #drawLists = new Map<HazeEmitter, object[]>();
    readonly #shockwaveBatch = new ShockwaveBatch(this);
    readonly #pass: MaskPass;
    readonly #passReferences = new ReferenceCounted(
        () => this.#pass,
        () => this.#releaseGpuResources(),
    );
    readonly #observers: IObserver[];
    readonly #id = ++managerCount;

    /** Creates a manager besides the shared one, for an effect that shows emitters of its own. */
    constructor(scene: Scene, options: MaskRenderTargetManagerOptions = {}) {
        this.scene = checkScene(scene);
        applyConstructorOptions(this, options);
        this.clock = DistortionClock.For(scene);
        this.sources = [this.#shockwaveBatch];
        this.#pass = new MaskPass(scene);
        this.#observers = [
            scene.onBeforeRenderObservable.add(() => this.#shockwaveBatch.disposeEndedShockwaves()),
            getSaveObservable(scene).add((section) => section.masks.push(this.#serializeManager(section))),
            scene.onDisposeObservable.add(() => this.dispose()),
            ...observeContextLoss(scene.getEngine(), () => this.#releaseGpuResources()),
        ];
    }

    /** Returns `"MaskRenderTargetManager"`. */
    getClassName(): string {
        return "MaskRenderTargetManager";
    }

    /** Whether {@link dispose} has been called. */
    get isDisposed(): boolean {
        return this.#observers.length === 0;
    }

    /** The manager's id in a saved scene. @internal */
    get savedId(): number {
        return sharedManagers.get(this.scene) === this ? SHARED_MANAGER_ID : this.#id;
    }

    /** Every emitter that has not been disposed of, oldest first. */
    get emitters(): HazeEmitter[] {
        return [...this.#drawLists.keys()];
    }

    /** Turns a mesh, an instance or a hierarchy into haze, and hides it. */
    addMesh(mesh: TransformNode, options: MeshEmitterOptions = {}): MeshEmitter {
        return this.registerEmitter(() => new MeshEmitter(this, mesh, options));
    }

    /** Turns the particles of a CPU or GPU system into haze, and hides them. */
    addParticles(system: IParticleSystem, options: ParticleEmitterOptions = {}): ParticleEmitter {
        return this.registerEmitter(() => new ParticleEmitter(this, system, options));
    }

    /** Starts a shockwave at a world `position`. It removes itself when it has ended. */
    addShockwave(position: IVector3Like, options: ShockwaveOptions = {}): Shockwave {
        return this.registerEmitter(() => new Shockwave(this, position, options));
    }

    /** Adds a layer of hot air over level ground, out to the horizon. */
    addGroundHeat(options: GroundHeatOptions = {}): GroundHeat {
        return this.registerEmitter(() => new GroundHeat(this, options));
    }

    /** Adds the emitter from `createEmitter`, which must be a `Shockwave` or implement `MaskSource`. @internal */
    registerEmitter<Emitter extends HazeEmitter>(createEmitter: () => Emitter): Emitter {
        if (this.isDisposed) throw new Error("babylon-distortion: this MaskRenderTargetManager is disposed.");
        const emitter = createEmitter();
        const drawList: object[] = emitter instanceof Shockwave ? this.#shockwaveBatch.shockwaves : this.sources;
        drawList.push(emitter);
        this.#drawLists.set(emitter, drawList);
        return emitter;
    }

    /** @internal */
    unregisterEmitter(emitter: HazeEmitter): void {
        const drawList = this.#drawLists.get(emitter);
        drawList?.splice(drawList.lastIndexOf(emitter), 1);
        this.#drawLists.delete(emitter);
    }

    /** The mask's GPU resources are freed with the last reference. @internal */
    acquireMaskPass(): Reference<MaskPass> {
        return this.#passReferences.acquireReference();
    }

    #serializeManager(envelope: SavedEnvelope): SavedMaskManager {
        const emitters = this.emitters.flatMap((emitter) => serializeEmitter(emitter, envelope) ?? []);
        const savedManager = { id: this.savedId, settings: saveSettings(this, envelope), emitters };
        SerializationHelper.AppendSerializedAnimations(this, savedManager);
        return savedManager;
    }

    #releaseGpuResources(): void {
        this.#shockwaveBatch.releaseBuffers();
        this.#pass.releaseResources();
    }

    /** Disposes of every emitter and frees the mask. */
    dispose(): void {
        for (const emitter of this.emitters.reverse()) emitter.dispose();
        removeObservers(this.#observers);
        this.#releaseGpuResources();
        if (sharedManagers.get(this.scene) === this) sharedManagers.delete(this.scene);
    }
}

import type { IObserver } from "@babylonjs/core/Misc/observable.js";
import type { Particle } from "@babylonjs/core/Particles/particle.js";
import type { ParticleSystem } from "@babylonjs/core/Particles/particleSystem.js";
import type { IDisposable, Scene } from "@babylonjs/core/scene.js";
import { addParticleUpdateHook } from "../../babylon/particleUpdateHook.js";
import { saveParticleSystemReference, type SavedParticleSystem } from "../../babylon/savedNodes.js";
import { DistortionClock } from "../../core/distortionClock.js";
import { memoizeByOwner } from "../../core/memoizeByOwner.js";
import { removeObservers } from "../../core/observers.js";
import { applyConstructorOptions, booleanParameter, numberParameter } from "../../core/parameters.js";
import type { SavedSection, SavedSettings } from "../../core/savedFormat.js";
import { getSaveObservable, saveSettings } from "../../core/saveSettings.js";
import { checkChoice, checkScene, throwInvalidArgument } from "../../core/validation.js";
import { checkFlow, type FlowField } from "../../flow/flowField.js";
import { serializeFlowField } from "../../flow/savedField.js";
import { SurfaceQuery } from "../../flow/surfaceQuery.js";
import { AdvectionStep, Advector } from "./advector.js";

/** Initial values of the {@link ParticleCurrent} properties of the same names. */
export type ParticleCurrentOptions = Partial<Pick<ParticleCurrent, "strength" | "floating">>;

/** A {@link ParticleCurrent} in a saved scene. */
export interface SavedParticleCurrent {
    settings: SavedSettings;
    flow: object;
    system: SavedParticleSystem;
}

const getSceneCurrents = memoizeByOwner<Scene, Set<ParticleCurrent>>(() => new Set());

/** Adds a field's velocity to the motion of a CPU particle system, driven by the scene's `DistortionClock`. */
export class ParticleCurrent implements IDisposable {
    /** Returns the currents of `scene` that have not been disposed of, oldest first. They include those that were loaded with it. */
    static GetAll(scene: Scene): ParticleCurrent[] {
        return [...getSceneCurrents(checkScene(scene))];
    }

    /** The factor on the field's velocity. Default 1. */
    @numberParameter({ min: 0, max: 100, sliderMax: 2 }) accessor strength = 1;
    /**
     * Whether particles are constrained to the surface and expire at an outlet, as for foam. Otherwise they are not projected onto it, as
     * for mist. Default false.
     */
    @booleanParameter() accessor floating = false;

    /** The particle system that it moves. */
    readonly system: ParticleSystem;
    /** Whether it came from a saved scene. The loader sets it once all of the file's currents exist. @internal */
    isLoaded = false;

    readonly #advector = new Advector();
    readonly #removeHook: () => void;
    readonly #observers: IObserver[];
    #flow: FlowField;

    /**
     * Attaches `flow`, which must have bounds or a surface with UVs, to `system`, which must be a world-space CPU particle system. It replaces
     * the currents that `system` was loaded with, and adds to any others.
     */
    constructor(system: ParticleSystem, flow: FlowField, options: ParticleCurrentOptions = {}) {
        if (typeof system?.updateFunction !== "function") throwInvalidArgument("system", "a CPU ParticleSystem", system);
        checkChoice("system.isLocal", system.isLocal, [false]);
        this.#flow = checkFlow(flow, system.getScene()!);
        flow.prepareQueries();
        applyConstructorOptions(this, options);
        const clock = DistortionClock.For(flow.scene);
        // Scratch for one update.
        const query = new SurfaceQuery();
        const step = new AdvectionStep();
        this.#removeHook = addParticleUpdateHook(system, (particles) => {
            this.#flow.prepareQueries();
            step.deltaTime = clock.deltaTime * this.strength;
            for (let i = 0; i < particles.length; i++) this.#advectParticle(particles[i], step, query);
        });
        this.system = system;
        const currents = getSceneCurrents(flow.scene);
        for (const current of currents) {
            if (current.isLoaded && current.system === system) current.dispose();
        }
        currents.add(this);
        this.#observers = [
            getSaveObservable(flow.scene).add((section) => this.#saveToSection(section)),
            system.onDisposeObservable.add(() => this.dispose()),
        ];
    }

    /** Returns `"ParticleCurrent"`. */
    getClassName(): string {
        return "ParticleCurrent";
    }

    /** The field that moves the particles. After a new bake, assign it. */
    get flow(): FlowField {
        return this.#flow;
    }

    set flow(flow: FlowField) {
        checkFlow(flow, this.#flow.scene).prepareQueries();
        this.#flow = flow;
    }

    /** Detaches from the particle system. Neither the system nor the field is disposed. Disposing the system does the same. */
    dispose(): void {
        this.#removeHook();
        removeObservers(this.#observers);
        getSceneCurrents(this.#flow.scene).delete(this);
    }

    #saveToSection(section: SavedSection): void {
        const system = saveParticleSystemReference(this.system, this.#flow.scene);
        if (!system) return;
        const saved: SavedParticleCurrent = { settings: saveSettings(this, section), flow: serializeFlowField(this.#flow), system };
        (section.particleCurrents ??= []).push(saved);
    }

    #advectParticle(particle: Particle, step: AdvectionStep, query: SurfaceQuery): void {
        const { position } = particle;
        const { surfacePoint, velocity } = query;
        query.position[0] = position.x;
        query.position[1] = position.y;
        query.position[2] = position.z;
        query.triangleIndex = -1;
        if (this.floating) {
            const isInField = this.#advector.advectPoint(this.#flow, query, step);
            if (!isInField) particle.age = particle.lifeTime;
            position.x = surfacePoint[0];
            position.y = surfacePoint[1];
            position.z = surfacePoint[2];
        } else {
            this.#flow.evaluateQuery(query);
            position.x += velocity[0] * step.deltaTime;
            position.y += velocity[1] * step.deltaTime;
            position.z += velocity[2] * step.deltaTime;
        }
    }
}

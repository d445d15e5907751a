import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Observable, type IObserver } from "@babylonjs/core/Misc/observable.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { DistortionClock } from "../../core/distortionClock.js";
import { memoizeByOwner } from "../../core/memoizeByOwner.js";
import { removeObservers } from "../../core/observers.js";
import { applyConstructorOptions, booleanParameter, numberParameter } from "../../core/parameters.js";
import type { SavedSection } from "../../core/savedFormat.js";
import { getSaveObservable, saveSettings } from "../../core/saveSettings.js";
import { isNodeInFile } from "../../core/sceneMembership.js";
import { checkInteger, checkNode, checkNumber, checkScene, throwInvalidArgument } from "../../core/validation.js";
import { checkFlow, type FlowField } from "../../flow/flowField.js";
import type { FlowSurface } from "../../flow/meshGeometry.js";
import { serializeFlowField } from "../../flow/savedField.js";
import { SurfaceQuery } from "../../flow/surfaceQuery.js";
import { createSeededRandom } from "../../math/random.js";
import { AdvectionStep, Advector } from "./advector.js";
import { NodeGroup, ThinInstanceGroup, type DrifterGroup } from "./drifterGroups.js";
import type { DriftingBody } from "./driftingBody.js";
import { MAX_THIN_INSTANCES, serializeDrifterGroup, type SavedDrifters } from "./savedDrifters.js";
import { createSpawnSampler, findInletPoints, projectOntoSurface } from "./spawnPoints.js";
import { warnOfUnknownOptions } from "../../core/unknownOptions.js";

/** Initial values of the {@link FlowDrifters} properties of the same names. */
export type FlowDriftersOptions = Partial<Pick<FlowDrifters, "radius" | "lift" | "turning" | "wander" | "loop">>;

/** The rate at which a body's up axis converges to the surface's normal, per second. */
const TILT_RATE = 14;
/** A bias toward the right, as a fraction of the speed. It lets a body that faces exactly upstream turn around. */
const TURN_BIAS = 1e-3;
/** A body's lateral drift is a sinusoid. Its angular frequency is this plus its random seed, in radians per second. */
const MIN_WANDER_FREQUENCY = 0.5;
/** The range of that sinusoid's random phase, in radians. */
const WANDER_PHASE_RANGE = 100;
/** A prime, so that stepping through the inlet points by it visits every one, in a scattered order. */
const INLET_STRIDE = 104_729;

const getSceneDrifters = memoizeByOwner<Scene, Set<FlowDrifters>>(() => new Set());

/**
 * Moves meshes and thin instances with a field, driven by the scene's `DistortionClock`. They follow the surface, turn with the flow and,
 * on a baked field, avoid the banks and obstacles. Setting the clock's time returns them to their initial positions.
 */
export class FlowDrifters {
    /** Returns the drifters of `scene` that have not been disposed of, oldest first. They include those that were loaded with it. */
    static GetAll(scene: Scene): FlowDrifters[] {
        return [...getSceneDrifters(checkScene(scene))];
    }

    /** The distance from a bank or an obstacle within which a body is repelled, in world units. Default 0.3. */
    @numberParameter({ min: 0, max: 1e9, sliderMax: 2 }) accessor radius = 0.3;
    /** The height of a body's origin above the field's surface, in world units. Default 0.01. */
    @numberParameter({ min: -1e9, max: 1e9, sliderMax: 1 }) accessor lift = 0.01;
    /** The rate at which a body's +Z axis turns toward the flow, per world unit traveled. Default 1.5. */
    @numberParameter({ min: 0, max: 1e9, sliderMax: 10 }) accessor turning = 1.5;
    /** The amplitude of a body's lateral drift, as a fraction of its speed. It keeps bodies off a common streamline. Default 0.12. */
    @numberParameter({ min: 0, max: 1 }) accessor wander = 0.12;
    /** Whether a body that exits respawns at an inlet, or at its initial position if there is none. Otherwise it stops. Default true. */
    @booleanParameter() accessor loop = true;

    /**
     * Notified when a body exits through an outlet or over the field's edge. `index` is the index of the thin instance, or 0 for a body
     * from {@link addMesh}. The event object is reused.
     */
    readonly onOutletObservable = new Observable<{ mesh: TransformNode; index: number }>();

    readonly #advector = new Advector();
    readonly #random = createSeededRandom(1);
    readonly #sceneObservers: IObserver[];
    readonly #disposeObservers = new Map<DrifterGroup, IObserver>();
    /** Replaced, never mutated, because an observer may add or remove a group while {@link advance} iterates. */
    #groups: readonly DrifterGroup[] = [];
    #flow: FlowField;
    /** The field's surface at the last {@link advance}. `#inletPoints` and the bodies' triangle indices refer to it. */
    #surface: FlowSurface | null = null;
    #inletPoints: Float64Array[] | null = null;
    #inletIndex = 0;
    /** The clock's `seeks` when the bodies were last reset. */
    #seekCount: number;

    // Scratch. A public method passes these to the private ones, and reads nothing from them that an earlier call wrote.
    readonly #scratchQuery = new SurfaceQuery();
    readonly #scratchStep = new AdvectionStep();
    readonly #scratchEvent = { mesh: null as unknown as TransformNode, index: 0 };

    /** Creates an empty set of drifters on `flow`, which must have bounds or a surface with UVs. */
    constructor(flow: FlowField, options: FlowDriftersOptions = {}) {
        this.#flow = checkFlow(flow, flow?.scene);
        flow.prepareQueries();
        applyConstructorOptions(this, options);
        const { scene } = flow;
        const clock = DistortionClock.For(scene);
        this.#seekCount = clock.seeks;
        this.#sceneObservers = [
            scene.onBeforeRenderObservable.add(() => {
                this.#resetBodiesAfterSeek(clock);
                this.advance(clock.deltaTime);
            }),
            getSaveObservable(scene).add((section) => {
                this.#resetBodiesAfterSeek(clock);
                (section.drifters ??= []).push(this.#serializeDrifters(section));
            }),
            scene.onDisposeObservable.add(() => this.dispose()),
        ];
        getSceneDrifters(scene).add(this);
    }

    /** Returns `"FlowDrifters"`. */
    getClassName(): string {
        return "FlowDrifters";
    }

    /** The meshes that it moves, or whose thin instances it moves, in the order in which they were added. */
    get meshes(): TransformNode[] {
        return this.#groups.map(({ node }) => node);
    }

    /** The field that moves the bodies. After a new bake, assign it: the bodies continue from their current positions. */
    get flow(): FlowField {
        return this.#flow;
    }

    set flow(flow: FlowField) {
        checkFlow(flow, this.#flow.scene).prepareQueries();
        this.#flow = flow;
        this.#inletPoints = null;
    }

    /**
     * Adds a mesh, an instance or a model's root, starting at its current position. Set its position at any time to move it. Any other
     * `FlowDrifters` stops moving it.
     */
    addMesh(mesh: TransformNode): void {
        if (!mesh?.position) throwInvalidArgument("mesh", "a mesh or a TransformNode", mesh);
        this.#removeFromAllDrifters(mesh);
        const group = new NodeGroup(mesh, this.#random());
        group.readTransforms();
        this.#addGroup(group, (query) => this.#projectPoint(group.bodies[0].position, query));
    }

    /**
     * Replaces a mesh's thin instances with new ones at random points of the water. Any other `FlowDrifters` stops moving it.
     * @param mesh - The mesh to instance.
     * @param count - The number of instances, from 1 to 200,000.
     * @param options - The variation of their size.
     */
    addThinInstances(
        mesh: Mesh,
        count: number,
        options: {
            /** Each instance's scale is random within 1 ± `sizeSpread`. From 0 to 1. Default 0.25. */
            sizeSpread?: number;
        } = {},
    ): void {
        warnOfUnknownOptions("addThinInstances", options, ["sizeSpread"]);
        const { sizeSpread = 0.25 } = options;
        if (!mesh?.thinInstanceSetBuffer) throwInvalidArgument("mesh", "a Mesh", mesh);
        checkInteger("count", count, 1, MAX_THIN_INSTANCES);
        checkNumber("sizeSpread", sizeSpread, 0, 1);
        this.#removeFromAllDrifters(mesh);
        const sampleSpawnPoint = createSpawnSampler(this.#flow, this.#random, mesh.getAbsolutePosition().y);
        this.#addGroup(new ThinInstanceGroup(mesh, count, this.#random, sizeSpread), sampleSpawnPoint);
    }

    /** Stops moving a mesh, and removes the thin instances that {@link addThinInstances} created. Disposing the mesh does the same. */
    remove(mesh: TransformNode): void {
        const group = this.#groups.find(({ node }) => node === mesh);
        if (!group) return;
        this.#groups = this.#groups.filter((other) => other !== group);
        this.#disposeObservers.get(group)?.remove(true);
        this.#disposeObservers.delete(group);
        group.dispose();
    }

    /** Advances every body by `seconds`. This is called automatically each frame, with the clock's `deltaTime`. */
    advance(seconds: number): void {
        const query = this.#scratchQuery;
        const step = this.#scratchStep;
        // `checkNumber` allocates until it is optimized, so it runs only to report the error.
        if (!Number.isFinite(seconds)) checkNumber("seconds", seconds);
        step.deltaTime = seconds;
        this.#flow.prepareQueries();
        const hasFieldChanged = !this.#inletPoints || this.#flow.surface !== this.#surface;
        if (hasFieldChanged) {
            // A field with no surface has no height, so its inlets take that of the last body.
            const fallbackHeight = this.#groups.at(-1)?.bodies.at(-1)?.position[1] ?? 0;
            this.#inletPoints = findInletPoints(this.#flow, fallbackHeight);
            this.#surface = this.#flow.surface;
        }
        const groups = this.#groups;
        for (let groupIndex = 0; groupIndex < groups.length; groupIndex++) {
            const group = groups[groupIndex];
            group.readTransforms();
            for (let bodyIndex = 0; bodyIndex < group.bodies.length; bodyIndex++) {
                const body = group.bodies[bodyIndex];
                if (hasFieldChanged) body.triangleIndex = -1;
                if (body.hasExited) continue;
                const isInField = this.#advectBody(body, step, query);
                if (isInField) continue;
                if (this.loop) this.#respawnBody(body, seconds > 0, query);
                else body.hasExited = true;
                this.#notifyOutlet(group.node, bodyIndex);
                // An observer may have moved the node.
                group.readTransforms();
            }
            if (this.#groups.includes(group)) group.writeTransforms();
        }
    }

    /** Removes every mesh and observer. The field is not disposed. */
    dispose(): void {
        removeObservers(this.#sceneObservers);
        for (const { node } of this.#groups) this.remove(node);
        this.onOutletObservable.clear();
        getSceneDrifters(this.#flow.scene).delete(this);
    }

    /** Adds the groups of a saved scene, whose bodies continue from their saved state. @internal */
    restoreState(groups: readonly DrifterGroup[], inletIndex: number): void {
        const query = this.#scratchQuery;
        this.#inletIndex = inletIndex;
        for (const group of groups) {
            for (const body of group.bodies) {
                this.#projectPoint(body.position, query);
                body.updatePose(query, this);
            }
            this.#registerGroup(group);
        }
    }

    #serializeDrifters(section: SavedSection): SavedDrifters {
        const groups = this.#groups.filter(({ node }) => isNodeInFile(node));
        for (const group of groups) group.readTransforms();
        return {
            settings: saveSettings(this, section),
            flow: serializeFlowField(this.#flow),
            inletIndex: this.#inletIndex,
            groups: groups.map(serializeDrifterGroup),
        };
    }

    /** A mesh that two sets of drifters moved would have the sum of their velocities. */
    #removeFromAllDrifters(mesh: TransformNode): void {
        const { scene } = this.#flow;
        this.remove(checkNode("mesh", mesh, scene));
        for (const drifters of getSceneDrifters(scene)) drifters.remove(mesh);
    }

    /** `findSpawnPoint` is called once per body, and must evaluate the query at that body's initial position. */
    #addGroup(group: DrifterGroup, findSpawnPoint: (query: SurfaceQuery) => void): void {
        const query = this.#scratchQuery;
        this.#flow.prepareQueries();
        for (const body of group.bodies) {
            findSpawnPoint(query);
            body.initialPosition.set(query.surfacePoint);
            this.#spawnBodyFacingDownstream(body, query);
        }
        this.#registerGroup(group);
    }

    #registerGroup(group: DrifterGroup): void {
        const disposeObserver = group.node.onDisposeObservable.add(() => this.remove(group.node));
        this.#disposeObservers.set(group, disposeObserver);
        this.#groups = [...this.#groups, group];
        group.writeTransforms();
    }

    #resetBodiesAfterSeek({ seeks }: DistortionClock): void {
        if (this.#seekCount === seeks) return;
        this.#seekCount = seeks;
        const query = this.#scratchQuery;
        this.#inletIndex = 0;
        for (const group of this.#groups) {
            for (const body of group.bodies) {
                this.#projectPoint(body.initialPosition, query);
                this.#spawnBodyFacingDownstream(body, query);
            }
            group.writeTransforms();
        }
    }

    #notifyOutlet(mesh: TransformNode, index: number): void {
        const event = this.#scratchEvent;
        event.mesh = mesh;
        event.index = index;
        this.onOutletObservable.notifyObservers(event);
    }

    /** Evaluates `query` at the projection of `point` onto the surface. */
    #projectPoint(point: Float64Array, query: SurfaceQuery): void {
        query.position.set(point);
        projectOntoSurface(this.#flow, query);
    }

    /** Moves a body to the next inlet point. If there is none, or time runs backward, moves it to its initial position. */
    #respawnBody(body: DriftingBody, isTimeForward: boolean, query: SurfaceQuery): void {
        const inletPoints = this.#inletPoints!;
        if (inletPoints.length > 0 && isTimeForward) {
            this.#inletIndex = (this.#inletIndex + INLET_STRIDE) % inletPoints.length;
            this.#projectPoint(inletPoints[this.#inletIndex], query);
        } else {
            this.#projectPoint(body.initialPosition, query);
        }
        this.#spawnBody(body, query);
    }

    #spawnBodyFacingDownstream(body: DriftingBody, query: SurfaceQuery): void {
        if (this.turning > 0 && query.velocity.some(Boolean)) body.forward.set(query.velocity);
        this.#spawnBody(body, query);
    }

    /** Restarts a body at the point that `query` found. */
    #spawnBody(body: DriftingBody, query: SurfaceQuery): void {
        body.age = 0;
        body.hasExited = false;
        body.up.set(query.normal);
        body.updatePose(query, this);
    }

    /** Moves and turns a body by `step.deltaTime`, overwriting the other fields of `step`. Returns false if the body has exited. */
    #advectBody(body: DriftingBody, step: AdvectionStep, query: SurfaceQuery): boolean {
        const { position, normal, velocity } = query;
        const elapsedTime = Math.abs(step.deltaTime);
        body.age += elapsedTime;
        step.repulsionRadius = this.radius;
        step.lateralDrift =
            this.wander * Math.sin(body.age * (MIN_WANDER_FREQUENCY + body.randomSeed) + WANDER_PHASE_RANGE * body.randomSeed);
        if (body.triangleIndex < 0) {
            this.#projectPoint(body.position, query);
            position.set(query.surfacePoint);
        } else {
            for (let axis = 0; axis < 3; axis++) position[axis] = body.position[axis];
            query.triangleIndex = this.#surface ? body.triangleIndex : -1;
        }
        const isInField = this.#advector.advectPoint(this.#flow, query, step);

        // Blend the axes toward their targets. `updatePose` normalizes them.
        const turnWeight = this.turning * elapsedTime;
        const turnBias = TURN_BIAS * Math.sqrt(velocity[0] * velocity[0] + velocity[1] * velocity[1] + velocity[2] * velocity[2]);
        for (let axis = 0; axis < 3; axis++) {
            body.up[axis] += normal[axis] * TILT_RATE * elapsedTime;
            body.forward[axis] += (velocity[axis] + turnBias * body.right[axis]) * turnWeight;
        }
        body.updatePose(query, this);
        return isInField;
    }
}

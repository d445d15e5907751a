// The saved form of drifting meshes and thin instances.
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { saveNodeReference, type NodeResolver, type SavedNode } from "../../babylon/savedNodes.js";
import { throwMissingReference, type SavedSettings } from "../../core/savedFormat.js";
import { checkBoolean, checkComponents, checkInteger, checkObject, throwInvalidArgument } from "../../core/validation.js";
import { decodeArray, encodeArray, type SavedArray } from "../../flow/savedArray.js";
import { NodeGroup, ThinInstanceGroup, type DrifterGroup } from "./drifterGroups.js";
import type { DriftingBody } from "./driftingBody.js";

/** The maximum number of thin instances of one mesh. */
export const MAX_THIN_INSTANCES = 200_000;

/** A saved body is these vectors, followed by `randomSeed`, `age` and `hasExited`. Its other members follow from them. */
const BODY_VECTORS = ["position", "initialPosition", "up", "forward"] as const;
const SCALAR_OFFSET = 3 * BODY_VECTORS.length;
const VALUES_PER_BODY = SCALAR_OFFSET + 3;
const VARIATIONS_PER_INSTANCE = 3;

interface SavedThinInstances {
    count: number;
    variations: SavedArray;
    /** The mesh's settings from before it had the instances. */
    alwaysSelectAsActiveMesh: boolean;
    doNotSyncBoundingInfo: boolean;
}

/** It has `pitchAndRoll` for a single node, or else `thinInstances`. */
interface SavedDrifterGroup {
    mesh: SavedNode;
    /** `VALUES_PER_BODY` doubles for each body. */
    bodies: SavedArray;
    pitchAndRoll?: { x: number; y: number; z: number; w: number };
    thinInstances?: SavedThinInstances;
}

/** A `FlowDrifters` in a saved scene. */
export interface SavedDrifters {
    settings: SavedSettings;
    flow: object;
    inletIndex: number;
    groups: SavedDrifterGroup[];
}

function packBodies(bodies: readonly DriftingBody[]): Float64Array {
    const values = new Float64Array(VALUES_PER_BODY * bodies.length);
    bodies.forEach((body, bodyIndex) => {
        const offset = VALUES_PER_BODY * bodyIndex;
        for (let i = 0; i < BODY_VECTORS.length; i++) values.set(body[BODY_VECTORS[i]], offset + 3 * i);
        values.set([body.randomSeed, body.age, Number(body.hasExited)], offset + SCALAR_OFFSET);
    });
    return values;
}

function unpackBodies(values: Float64Array, bodies: readonly DriftingBody[]): void {
    bodies.forEach((body, bodyIndex) => {
        const bodyValues = values.subarray(VALUES_PER_BODY * bodyIndex);
        for (let i = 0; i < BODY_VECTORS.length; i++) body[BODY_VECTORS[i]].set(bodyValues.subarray(3 * i, 3 * i + 3));
        const [randomSeed, age, hasExited] = bodyValues.subarray(SCALAR_OFFSET);
        Object.assign(body, { randomSeed, age, hasExited: hasExited !== 0 });
    });
}

export function serializeDrifterGroup(group: DrifterGroup): SavedDrifterGroup {
    const saved = { mesh: saveNodeReference(group.node), bodies: encodeArray(packBodies(group.bodies)) };
    if (group instanceof ThinInstanceGroup) {
        const { bodies, variations, originalSettings } = group;
        return { ...saved, thinInstances: { count: bodies.length, variations: encodeArray(variations), ...originalSettings } };
    }
    const { x, y, z, w } = (group as NodeGroup).pitchAndRoll;
    return { ...saved, pitchAndRoll: { x, y, z, w } };
}

function createNodeGroup(node: TransformNode, { pitchAndRoll }: SavedDrifterGroup): NodeGroup {
    const { x, y, z, w } = checkComponents("pitchAndRoll", pitchAndRoll!, "xyzw");
    const group = new NodeGroup(node, 0);
    group.pitchAndRoll.set(x, y, z, w);
    return group;
}

function createThinInstanceGroup(mesh: Mesh, saved: SavedThinInstances): ThinInstanceGroup {
    if (!mesh.thinInstanceSetBuffer) throwInvalidArgument("mesh", "a Mesh", mesh);
    const variations = decodeArray("variations", saved.variations, new Float32Array(VARIATIONS_PER_INSTANCE * saved.count));
    Object.assign(mesh, {
        alwaysSelectAsActiveMesh: checkBoolean("alwaysSelectAsActiveMesh", saved.alwaysSelectAsActiveMesh),
        doNotSyncBoundingInfo: checkBoolean("doNotSyncBoundingInfo", saved.doNotSyncBoundingInfo),
    });
    const group = new ThinInstanceGroup(mesh, saved.count, () => 0, 0);
    group.variations.set(variations);
    return group;
}

/** Creates the group of a saved mesh. Its bodies have yet to be projected onto the field's surface. */
export function parseDrifterGroup(saved: SavedDrifterGroup, findNode: NodeResolver): DrifterGroup {
    const { mesh, bodies, thinInstances } = checkObject("the entry", saved);
    const node = findNode(checkObject("mesh", mesh)) ?? throwMissingReference("mesh", mesh.id);
    const bodyCount = thinInstances ? checkInteger("count", thinInstances.count, 1, MAX_THIN_INSTANCES) : 1;
    const bodyValues = decodeArray("bodies", bodies, new Float64Array(VALUES_PER_BODY * bodyCount));
    const group = thinInstances ? createThinInstanceGroup(node as Mesh, thinInstances) : createNodeGroup(node, saved);
    unpackBodies(bodyValues, group.bodies);
    return group;
}

// Adapters between the state of drifting bodies and Babylon's transforms: one for a node, and one for a mesh's thin instances.
import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import "@babylonjs/core/Meshes/thinInstanceMesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { getCurrentWorldMatrix } from "../../flow/meshGeometry.js";
import { DriftingBody } from "./driftingBody.js";

/** The bodies that one node renders. */
export interface DrifterGroup {
    readonly node: TransformNode;
    readonly bodies: readonly DriftingBody[];
    /** Copies any position that the app has assigned to the bodies. */
    readTransforms(): void;
    /** Copies the bodies' poses to the node. */
    writeTransforms(): void;
    /** Restores the node's settings, and removes any thin instances. */
    dispose(): void;
}

// Scratch for one `writeTransforms` call.
const scratchPose = new Matrix();
const scratchWorldToLocal = new Matrix();
const scratchLinearTransform = new Matrix();
const scratchRotation = new Quaternion();
/** Its fourth column is always (0, 0, 0, 1). */
const scratchPoseElements = Float32Array.from(Matrix.Identity().m);

/** A single node. It keeps its initial pitch and roll, so that a plane that was rotated to be horizontal stays horizontal. */
export class NodeGroup implements DrifterGroup {
    readonly node: TransformNode;
    readonly bodies: readonly [DriftingBody];

    readonly pitchAndRoll: Quaternion;
    /** The output to use if the app clears the node's `rotationQuaternion`. */
    readonly #fallbackRotation: Quaternion;
    readonly #lastWrittenPosition = new Vector3(NaN, NaN, NaN);

    constructor(node: TransformNode, randomSeed: number) {
        const { x: pitch, y: yaw, z: roll } = node.rotationQuaternion?.toEulerAngles() ?? node.rotation;
        node.rotationQuaternion ??= Quaternion.FromEulerAngles(pitch, yaw, roll);
        const body = new DriftingBody(randomSeed);
        body.forward.set([Math.sin(yaw), 0, Math.cos(yaw)]);
        this.node = node;
        this.bodies = [body];
        this.pitchAndRoll = Quaternion.FromEulerAngles(pitch, 0, roll);
        this.#fallbackRotation = node.rotationQuaternion;
    }

    readTransforms(): void {
        if (this.#lastWrittenPosition.equals(this.node.position)) return;
        const body = this.bodies[0];
        const worldElements = getCurrentWorldMatrix(this.node).m;
        for (let axis = 0; axis < 3; axis++) body.position[axis] = worldElements[12 + axis];
        body.triangleIndex = -1;
        body.hasExited = false;
    }

    writeTransforms(): void {
        const { node } = this;
        const body = this.bodies[0];
        body.writeMatrix(scratchPoseElements, 0);
        Matrix.FromArrayToRef(scratchPoseElements, 0, scratchPose);
        Vector3.FromArrayToRef(body.renderPosition, 0, node.position);
        if (node.parent) {
            getCurrentWorldMatrix(node.parent).invertToRef(scratchWorldToLocal);
            Vector3.TransformCoordinatesToRef(node.position, scratchWorldToLocal, node.position);
            scratchPose.multiplyToRef(scratchWorldToLocal, scratchPose).decompose(undefined, scratchRotation);
        } else {
            Quaternion.FromRotationMatrixToRef(scratchPose, scratchRotation);
        }
        scratchRotation.multiplyToRef(this.pitchAndRoll, node.rotationQuaternion ?? this.#fallbackRotation);
        this.#lastWrittenPosition.copyFrom(node.position);
    }

    dispose(): void {
        // The node keeps its last transform.
    }
}

/** Thin instances of a mesh. Each has the mesh's scaling and rotation, and a random yaw and scale of its own. */
export class ThinInstanceGroup implements DrifterGroup {
    readonly node: Mesh;
    readonly bodies: readonly DriftingBody[];

    /** Three values per instance: scale × cos(yaw), scale × sin(yaw), and scale. */
    readonly variations: Float32Array;
    readonly #matrices: Float32Array;
    readonly originalSettings: Pick<Mesh, "alwaysSelectAsActiveMesh" | "doNotSyncBoundingInfo">;

    /** Scales are uniformly distributed within 1 ± `sizeSpread`. */
    constructor(mesh: Mesh, count: number, random: () => number, sizeSpread: number) {
        this.node = mesh;
        this.bodies = Array.from({ length: count }, () => new DriftingBody(random()));
        this.variations = new Float32Array(3 * count);
        this.#matrices = new Float32Array(16 * count);
        for (let i = 0; i < count; i++) {
            const yaw = 2 * Math.PI * random();
            const scale = 1 + sizeSpread * (2 * random() - 1);
            this.variations.set([scale * Math.cos(yaw), scale * Math.sin(yaw), scale], 3 * i);
            this.#matrices[16 * i + 15] = 1;
        }
        this.originalSettings = {
            alwaysSelectAsActiveMesh: mesh.alwaysSelectAsActiveMesh,
            doNotSyncBoundingInfo: mesh.doNotSyncBoundingInfo,
        };
        // The instances cover the whole river, and updating their bounds every frame would cost more than drawing them.
        mesh.alwaysSelectAsActiveMesh = true;
        mesh.doNotSyncBoundingInfo = true;
        mesh.thinInstanceSetBuffer("matrix", this.#matrices, 16, false);
    }

    readTransforms(): void {
        // The app cannot move individual instances.
    }

    writeTransforms(): void {
        const { node: mesh, bodies } = this;
        const matrices = this.#matrices;
        const variations = this.variations;
        const worldMatrix = getCurrentWorldMatrix(mesh);
        const hasTransform = !worldMatrix.isIdentity();
        if (hasTransform) {
            worldMatrix.invertToRef(scratchWorldToLocal);
            scratchLinearTransform.copyFrom(worldMatrix).setTranslationFromFloats(0, 0, 0);
        }
        for (let i = 0; i < bodies.length; i++) {
            const offset = 16 * i;
            bodies[i].writeMatrix(matrices, offset);
            const scaledCosine = variations[3 * i];
            const scaledSine = variations[3 * i + 1];
            const scale = variations[3 * i + 2];
            for (let axis = 0; axis < 3; axis++) {
                const right = matrices[offset + axis];
                const forward = matrices[offset + 8 + axis];
                matrices[offset + axis] = scaledCosine * right - scaledSine * forward;
                matrices[offset + 4 + axis] *= scale;
                matrices[offset + 8 + axis] = scaledSine * right + scaledCosine * forward;
            }
            if (!hasTransform) continue;
            // Babylon applies the mesh's world matrix after an instance's. Cancel it, and apply its scaling and rotation first instead.
            Matrix.FromArrayToRef(matrices, offset, scratchPose);
            scratchLinearTransform.multiplyToRef(scratchPose, scratchPose).multiplyToArray(scratchWorldToLocal, matrices, offset);
        }
        mesh.thinInstanceBufferUpdated("matrix");
    }

    dispose(): void {
        Object.assign(this.node, this.originalSettings);
        if (!this.node.isDisposed()) this.node.thinInstanceSetBuffer("matrix", null);
    }
}

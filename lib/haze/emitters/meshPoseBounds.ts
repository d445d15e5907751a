// The local-space bounds of a mesh under morph targets, a skeleton or baked vertex animation.
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { Clamp } from "@babylonjs/core/Maths/math.scalar.functions.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { FromHalfFloat } from "@babylonjs/core/Misc/halfFloat.js";
import type { FloatArray } from "@babylonjs/core/types.js";
import { getRawTexels } from "../../babylon/sceneHooks.js";
import { createBox, expandBox, getBoxRadiusAlong, setBoxFromCorners, transformBox, type Box } from "../../math/box.js";

export const MATRIX_LENGTH = 16;
const TEXEL_LENGTH = 4;

// Scratch. Each is used within one call of one function.
const scratchRestBox = createBox();
const scratchBoneBox = createBox();
const scratchMinimum = new Vector3();
const scratchMaximum = new Vector3();

/** By a morph target's positions. */
const maxMorphDisplacements = new WeakMap<FloatArray, number[]>();

/** Returns the largest distance along each axis between a vertex of `source` and its position in a morph target. */
function getMaxMorphDisplacement(targetPositions: FloatArray, source: Mesh): number[] {
    let displacement = maxMorphDisplacements.get(targetPositions);
    if (!displacement) {
        displacement = [0, 0, 0];
        const restPositions = source.getVerticesData("position")!;
        for (let index = 0; index < restPositions.length; index++) {
            displacement[index % 3] = Math.max(displacement[index % 3], Math.abs(targetPositions[index] - restPositions[index]));
        }
        maxMorphDisplacements.set(targetPositions, displacement);
    }
    return displacement;
}

/** Writes the bounds of `source` before skinning to `result`. Each morph target counts with at least `minInfluence`. */
function getMorphedBoxToRef(source: Mesh, minInfluence: number, result: Box): Box {
    const { morphTargetManager: manager, skeleton } = source;
    // The bounding info of a deformed mesh may be that of an earlier pose, and a level of detail reports its master's.
    const { minimum, maximum } = manager || skeleton || source.isBlocked ? source.geometry!.extend : source.getRawBoundingInfo();
    setBoxFromCorners(result, minimum, maximum);
    for (let index = 0; manager && index < manager.numTargets; index++) {
        const target = manager.getTarget(index);
        const influence = Math.max(Math.abs(target.influence), minInfluence);
        const positions = influence ? target.getPositions() : null;
        if (!positions) continue;
        const displacement = getMaxMorphDisplacement(positions, source);
        for (let axis = 0; axis < 3; axis++) expandBox(result, axis, influence * displacement[axis]);
    }
    return result;
}

/** Grows the axis-aligned bounds from `minimum` to `maximum` to contain `box`. */
function includeBox(box: Box, minimum: Vector3, maximum: Vector3): void {
    const radiusX = getBoxRadiusAlong(box, 1, 0, 0);
    const radiusY = getBoxRadiusAlong(box, 0, 1, 0);
    const radiusZ = getBoxRadiusAlong(box, 0, 0, 1);
    minimum.minimizeInPlaceFromFloats(box[0] - radiusX, box[1] - radiusY, box[2] - radiusZ);
    maximum.maximizeInPlaceFromFloats(box[0] + radiusX, box[1] + radiusY, box[2] + radiusZ);
}

/**
 * A skinned vertex is a convex combination of its positions under single bones, so it lies within the bounds of `box` under each. The
 * first bone's matrix starts at `matrices[offset]`. `result` may be `box`.
 */
function getSkinnedBoxToRef(box: Box, matrices: Float32Array, offset: number, boneCount: number, result: Box): Box {
    const minimum = scratchMinimum.setAll(Infinity);
    const maximum = scratchMaximum.setAll(-Infinity);
    for (let bone = 0; bone < boneCount; bone++) {
        includeBox(transformBox(box, matrices, offset + MATRIX_LENGTH * bone, scratchBoneBox), minimum, maximum);
    }
    return setBoxFromCorners(result, minimum, maximum);
}

/** Writes the bounds of `source` in the current pose of its morph targets and its skeleton to `result`. */
export function getPosedBoxToRef(source: Mesh, result: Box): Box {
    const { skeleton } = source;
    getMorphedBoxToRef(source, 0, result);
    if (!skeleton?.bones.length || !source.useBones) return result;
    // The scene prepares only the skeletons of the meshes that it draws.
    skeleton.prepare();
    return getSkinnedBoxToRef(result, skeleton.getTransformMatrices(source), 0, skeleton.bones.length, result);
}

/** The bounds of a mesh in each clip of a baked animation. They cover a whole clip, so that an instance costs one look-up per frame. */
export class BakedBounds {
    readonly #frameBoxes: Box[] = [];
    /** By `startFrame * frameCount + endFrame`. */
    readonly #clipBoxes = new Map<number, Box>();

    /** Each frame is a row of `rowLength` elements in `texels`. */
    constructor(
        readonly restBox: Box,
        readonly texels: ArrayBufferView,
        rowLength: number,
        boneCount: number,
    ) {
        const matrices = texels instanceof Uint16Array ? new Float32Array(texels).map(FromHalfFloat) : (texels as Float32Array);
        for (let offset = 0; offset < matrices.length; offset += rowLength) {
            this.#frameBoxes.push(getSkinnedBoxToRef(restBox, matrices, offset, boneCount, createBox()));
        }
    }

    /** Returns the bounds over the frames from `startFrame` to `endFrame`, inclusive. */
    getClipBox(startFrame: number, endFrame: number): Box {
        const frameCount = this.#frameBoxes.length;
        const first = Clamp(Math.floor(Math.min(startFrame, endFrame)), 0, frameCount - 1);
        const last = Clamp(Math.ceil(Math.max(startFrame, endFrame)), 0, frameCount - 1);
        const key = first * frameCount + last;
        if (!this.#clipBoxes.has(key)) {
            const minimum = scratchMinimum.setAll(Infinity);
            const maximum = scratchMaximum.setAll(-Infinity);
            for (let frame = first; frame <= last; frame++) includeBox(this.#frameBoxes[frame], minimum, maximum);
            this.#clipBoxes.set(key, setBoxFromCorners(createBox(), minimum, maximum));
        }
        return this.#clipBoxes.get(key)!;
    }
}

const bakedBoundsByMesh = new WeakMap<Mesh, BakedBounds>();

function areBoxesEqual(first: Box, second: Box): boolean {
    for (let index = 0; index < first.length; index++) if (first[index] !== second[index]) return false;
    return true;
}

/** Returns the bounds of `source` under the animation in `texture`, or null if its texels are only on the GPU. */
export function getBakedBounds(source: Mesh, texture: BaseTexture): BakedBounds | null {
    const texels = getRawTexels(texture);
    if (!texels) return null;
    // With every morph target at full influence, the box does not change while the targets are animated.
    const restBox = getMorphedBoxToRef(source, 1, scratchRestBox);
    let bounds = bakedBoundsByMesh.get(source);
    if (bounds?.texels !== texels || !areBoxesEqual(bounds.restBox, restBox)) {
        const rowLength = TEXEL_LENGTH * texture.getSize().width;
        bounds = new BakedBounds(restBox.slice(), texels, rowLength, Math.min(source.skeleton!.bones.length, rowLength / MATRIX_LENGTH));
        bakedBoundsByMesh.set(source, bounds);
    }
    return bounds;
}

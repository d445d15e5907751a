import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Geometry } from "@babylonjs/core/Meshes/geometry.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { endInstancedDraw } from "../../babylon/drawing.js";
import { memoizeByOwner } from "../../core/memoizeByOwner.js";
import type { CameraState } from "../../rendering/cameraState.js";
import { meshShapeStruct } from "../shaders/mesh.js";
import { analyzeMeshShape, type MeshShape } from "./meshShape.js";
import { bindDeformers } from "./meshVariant.js";

// Scratch for one call.
const scratchWorld = new Matrix();
const scratchUniforms = meshShapeStruct.createValues();

export const getGeometryShape = memoizeByOwner((geometry: Geometry) =>
    analyzeMeshShape(geometry.getVerticesData("position")!, geometry.getVerticesData("normal")),
);

/** Sets `meshShapeStruct`. */
export function bindMeshShape(effect: Effect, shape: MeshShape, softness: number, refraction: number): void {
    const { boundsCenter, boundsScale, roundness, taper } = shape;
    const { fields } = scratchUniforms;
    fields.boundsCenter.set(boundsCenter[0], boundsCenter[1], boundsCenter[2]);
    fields.boundsScale.set(boundsScale[0], boundsScale[1], boundsScale[2]);
    fields.roundness.set(roundness[0], roundness[1], roundness[2]);
    fields.bottomRadius.set(taper[0]);
    fields.topRadius.set(taper[1]);
    fields.softness.set(softness);
    fields.refraction.set(refraction);
    scratchUniforms.bindToEffect(effect);
}

/** Draws `mesh` with the geometry of `source` and with `effect`, which must be current. A solid volume is drawn by its back faces. */
export function drawMeshGeometry(effect: Effect, cameraState: CameraState, mesh: AbstractMesh, source: Mesh, isVolume: boolean): void {
    const engine = mesh.getEngine();
    const geometry = source.geometry!;
    const world = mesh.getWorldMatrix();
    const { eye } = cameraState;
    scratchWorld.copyFrom(world).setTranslationFromFloats(world.m[12] - eye.x, world.m[13] - eye.y, world.m[14] - eye.z);
    effect.setMatrix("eyeRelativeWorld", scratchWorld);
    effect.setMatrix("eyeRelativeViewProjection", cameraState.viewProjection);
    bindDeformers(mesh, source, effect);

    const { isFlat, isSheet } = getGeometryShape(geometry);
    const isClockwise = (source.material?.sideOrientation ?? source.sideOrientation) === Constants.MATERIAL_ClockWiseSideOrientation;
    const isMirrored = world.determinant() < 0;
    const cullsBackFaces = !isVolume || isFlat;
    engine.setState(!isSheet, 0, false, isClockwise !== isMirrored, cullsBackFaces);

    const indexBuffer = source.isUnIndexed ? null : geometry.getIndexBuffer();
    const instanceCount = source.hasThinInstances ? source.thinInstanceCount : undefined;
    engine.bindBuffers(geometry.getVertexBuffers()!, indexBuffer, effect);
    if (indexBuffer) engine.drawElementsType(Constants.MATERIAL_TriangleFillMode, 0, geometry.getTotalIndices(), instanceCount);
    else engine.drawArraysType(Constants.MATERIAL_TriangleFillMode, 0, geometry.getTotalVertices(), instanceCount);
    if (instanceCount) endInstancedDraw(engine);
}

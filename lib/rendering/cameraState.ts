import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { Frustum } from "@babylonjs/core/Maths/math.frustum.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { RenderingManager } from "@babylonjs/core/Rendering/renderingManager.js";
import { getClipRangeScale } from "../core/worldScale.js";
import type { Box } from "../math/box.js";
import { projectBox, type ProjectionParameters } from "../math/boxProjection.js";
import { EDGE_COUNT, type RectSet } from "../math/rectSet.js";
import { cameraStruct } from "./shaders/camera.js";

/** Babylon's default vertical field of view, in radians. Shifts are specified at it. */
const DEFAULT_FIELD_OF_VIEW = 0.8;
const DEFAULT_FOCAL_LENGTH = 1 / Math.tan(DEFAULT_FIELD_OF_VIEW / 2);

/** Replaces a `minZ` of 0, as a multiple of `clipRangeScale`. */
const DEFAULT_NEAR_DEPTH = 1e-4;

// Scratch for one call.
const scratchMatrix = new Matrix();
const scratchRect = new Float64Array(EDGE_COUNT);

/**
 * One camera's view and projection for one frame. Shaders get positions relative to the eye, subtracted on the CPU in double precision, so
 * nothing depends on the distance from the origin or on Babylon's floating origin. A depth is a positive distance along the view axis.
 */
export class CameraState implements ProjectionParameters {
    camera!: Camera;
    /** The manager that draws the camera's meshes, if it is not the scene's. */
    renderingManager: RenderingManager | null = null;

    readonly eye = new Vector3();
    readonly projectionRows = new Float64Array(16);
    nearDepth = 0;
    farDepth = 0;
    /** The size of the clip range relative to Babylon's default, in world units. Tolerances that are lengths are multiples of it. */
    clipRangeScale = 1;
    /** The magnification relative to the default field of view. Shifts are multiplied by it. */
    zoom = 1;
    /** Transforms a position relative to the eye to clip space. */
    readonly viewProjection = new Matrix();
    /** The world-space frustum, for a fast first test of bounding spheres. */
    readonly frustumPlanes = Frustum.GetPlanes(Matrix.Identity());
    /** A depth-buffer value d is the depth `(numeratorScale·d + numeratorBias) / (denominatorScale·d + denominatorBias)`. */
    readonly depthCurve = { numeratorScale: 0, numeratorBias: 0, denominatorScale: 0, denominatorBias: 0 };

    // These have the meanings of the fields of `cameraStruct`.
    readonly rayStepRight = new Vector3();
    readonly rayStepUp = new Vector3();
    readonly projectionOffset = new Vector3();
    readonly forward = new Vector3();
    isPerspective = true;
    viewHeightsPerUnit = 1;

    readonly #uniforms = cameraStruct.createValues();

    /** The default matrices are those that the scene is being drawn with. They include jitter and mirroring, which the camera's do not. */
    updateFromCamera(camera: Camera, view = camera.getScene().getViewMatrix(), projection = camera.getScene().getProjectionMatrix()): this {
        const { m } = projection;
        const isPerspective = m[15] === 0;
        const orthographicSign = camera.getScene().useRightHandedSystem ? -1 : 1;
        const handednessSign = isPerspective ? Math.sign(m[11]) : orthographicSign;
        // An orthographic camera may have a negative `minZ`. Its eye is moved back, so that every depth is positive.
        const clipRangeScale = getClipRangeScale(camera);
        const eyeOffset = isPerspective || camera.minZ > 0 ? 0 : clipRangeScale - camera.minZ;

        this.camera = camera;
        this.isPerspective = isPerspective;
        this.clipRangeScale = clipRangeScale;
        this.nearDepth = camera.minZ + eyeOffset > 0 ? camera.minZ + eyeOffset : DEFAULT_NEAR_DEPTH * clipRangeScale;
        this.farDepth = camera.maxZ ? camera.maxZ + eyeOffset : Infinity;
        this.zoom = isPerspective ? Math.abs(m[5]) / DEFAULT_FOCAL_LENGTH : 1;
        this.#updateRays(view, projection, handednessSign, eyeOffset);
        this.#updateProjectionRows(view, projection, handednessSign, eyeOffset);
        this.#updateDepthCurve(projection, handednessSign, eyeOffset);
        Frustum.GetPlanesToRef(view.multiplyToRef(projection, scratchMatrix), this.frustumPlanes);
        return this;
    }

    #updateRays(view: Matrix, { m: projection }: Matrix, handednessSign: number, eyeOffset: number): void {
        const { rayStepRight, rayStepUp, projectionOffset, forward, isPerspective } = this;
        const world = view.invertToRef(scratchMatrix).m;
        rayStepRight.fromArray(world, 0).scaleInPlace(1 / projection[0]);
        rayStepUp.fromArray(world, 4).scaleInPlace(1 / projection[5]);
        forward.fromArray(world, 8).scaleInPlace(handednessSign);
        // The normalized device coordinates of the view axis.
        const axisX = isPerspective ? handednessSign * projection[8] : projection[12];
        const axisY = isPerspective ? handednessSign * projection[9] : projection[13];
        rayStepUp.scaleAndAddToRef(-axisY, rayStepRight.scaleToRef(-axisX, projectionOffset));
        forward.scaleAndAddToRef(-eyeOffset, this.eye.fromArray(world, 12));
        this.viewHeightsPerUnit = Math.abs(projection[5]) / 2;

        const { fields } = this.#uniforms;
        fields.rayStepRight.copyFrom(rayStepRight);
        fields.rayStepUp.copyFrom(rayStepUp);
        fields.projectionOffset.copyFrom(projectionOffset);
        fields.forward.copyFrom(forward);
        fields.isPerspective.set(isPerspective);
        fields.viewHeightsPerUnit.set(this.viewHeightsPerUnit);
        fields.aspectRatio.set(Math.abs(projection[5] / projection[0]));
        fields.nearDepth.set(this.nearDepth);
    }

    #updateProjectionRows(view: Matrix, projection: Matrix, handednessSign: number, eyeOffset: number): void {
        const eyeRelativeView = scratchMatrix.copyFrom(view).setTranslationFromFloats(0, 0, -handednessSign * eyeOffset);
        const viewProjection = eyeRelativeView.multiplyToRef(projection, this.viewProjection).m;
        const rows = this.projectionRows;
        for (let column = 0; column < 4; column++) {
            rows[column] = viewProjection[4 * column];
            rows[4 + column] = viewProjection[4 * column + 1];
            rows[8 + column] = viewProjection[4 * column + 3];
            rows[12 + column] = column < 3 ? handednessSign * view.m[4 * column + 2] : 0;
        }
    }

    /** Inverts the projection matrix itself, which covers reverse, infinite and orthographic depth alike. */
    #updateDepthCurve({ m: projection }: Matrix, handednessSign: number, eyeOffset: number): void {
        // Normalized device z is `ndcScale·d + ndcBias`.
        const { isNDCHalfZRange } = this.camera.getEngine();
        const ndcScale = isNDCHalfZRange ? 1 : 2;
        const ndcBias = isNDCHalfZRange ? 0 : -1;
        const denominatorScale = ndcScale * projection[11];
        const denominatorBias = ndcBias * projection[11] - projection[10];
        // Shaders clamp the denominator from below, so it must be positive within the depth range.
        const sign = 0.5 * denominatorScale + denominatorBias < 0 ? -1 : 1;
        const curve = this.depthCurve;
        curve.numeratorScale = sign * (-handednessSign * ndcScale * projection[15] + eyeOffset * denominatorScale);
        curve.numeratorBias = sign * (handednessSign * (projection[14] - ndcBias * projection[15]) + eyeOffset * denominatorBias);
        curve.denominatorScale = sign * denominatorScale;
        curve.denominatorBias = sign * denominatorBias;
    }

    /** Adds to `rects` the part of the view that a world-space `box` may cover. Returns false if it covers none. */
    addBoxBounds(box: Box, rects: RectSet): boolean {
        return projectBox(box, this, scratchRect) && rects.addRect(scratchRect);
    }

    /** Sets the uniform of `cameraChunk`. */
    bindUniforms(effect: Effect): void {
        this.#uniforms.bindToEffect(effect);
    }
}

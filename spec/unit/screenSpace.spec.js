import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import * as fc from "fast-check";
import { createBox } from "../../lib/math/box.js";
import { projectBox } from "../../lib/math/boxProjection.js";
import { MAX_RECT_COUNT, RectSet } from "../../lib/math/rectSet.js";
import { CameraState } from "../../lib/rendering/cameraState.js";
import { checkProperty, createNullScene } from "../support/unit.js";

const numberInRange = (min, max) => fc.integer({ min: 0, max: 1e6 }).map((step) => min + ((max - min) * step) / 1e6);
const numbersInRange = (count, min, max) => fc.array(numberInRange(min, max), { minLength: count, maxLength: count });
const listRects = ({ count, edges }) => Array.from({ length: count }, (_, index) => [...edges.subarray(4 * index, 4 * index + 4)]);
const containsRect = (outer, inner) => outer[0] <= inner[0] && outer[1] <= inner[1] && outer[2] >= inner[2] && outer[3] >= inner[3];

describe("RectSet", () => {
    const rect = fc
        .tuple(numberInRange(0, 0.9), numberInRange(0, 0.9), numberInRange(0.001, 0.1), numberInRange(0.001, 0.1))
        .map(([x, y, w, h]) => [x, y, x + w, y + h]);

    test("covers every added rectangle with at most MAX_RECT_COUNT rectangles", () => {
        checkProperty(fc.array(rect, { maxLength: 200, size: "max" }), (added) => {
            const set = new RectSet();
            for (const addedRect of added) set.addRect(addedRect);
            expect(set.count).toBeLessThanOrEqual(MAX_RECT_COUNT);
            expect(added.filter((addedRect) => !listRects(set).some((mergedRect) => containsRect(mergedRect, addedRect)))).toEqual([]);
        });
    });

    test("does not merge opposite corners, and rejects a rectangle that is outside the viewport or has a NaN", () => {
        const set = new RectSet();
        const addResults = [
            [0, 0, 0.1, 0.1],
            [0.9, 0.9, 1.5, 1.5],
            [2, 0, 3, 1],
            [NaN, 0, 1, 1],
        ].map((addedRect) => set.addRect(addedRect));
        expect(addResults).toEqual([true, true, false, false]);
        expect(set.totalArea).toBeCloseTo(0.02);
    });

    test("rounds outward to whole pixels inside the viewport", () => {
        const size = fc.integer({ min: 1, max: 999 });
        checkProperty(rect, size, size, numberInRange(0, 9), (added, width, height, padding) => {
            const set = new RectSet();
            set.addRect(added);
            const [pixels] = listRects(set.convertToPixels({ x: 7, y: 3, width, height }, padding, new RectSet()));
            expect(pixels.every(Number.isInteger)).toBe(true);
            expect(containsRect([7, 3, 7 + width, 3 + height], pixels)).toBe(true);
            expect(
                containsRect(
                    pixels,
                    added.map((edge, side) => (side % 2 ? 3 + edge * height : 7 + edge * width)),
                ),
            ).toBe(true);
        });
    });
});

describe.each([false, true])("CameraState, right-handed: %s", (rightHanded) => {
    const CAMERA_SETUPS = {
        perspective: () => {},
        infinite: ({ camera }) => (camera.maxZ = 0),
        reverse: ({ engine }) => (engine.useReverseDepthBuffer = true),
        orthographic: ({ camera }) =>
            Object.assign(camera, { mode: 1, minZ: -20, maxZ: 100, orthoLeft: -4, orthoRight: 9, orthoBottom: -5, orthoTop: 3 }),
    };

    describe.each(Object.keys(CAMERA_SETUPS))("%s", (setupName) => {
        function createCameraState() {
            const context = createNullScene({ rightHanded });
            const { scene, camera } = context;
            camera.position.set(2, 3, -9);
            camera.setTarget(Vector3.Zero());
            CAMERA_SETUPS[setupName](context);
            scene.updateTransformMatrix(true);
            const toNdc = (point) => Vector3.TransformCoordinates(point, scene.getTransformMatrix());
            return { cameraState: new CameraState().updateFromCamera(camera), toNdc };
        }

        test("the depth curve and the rays invert the projection", () => {
            const { cameraState, toNdc } = createCameraState();
            checkProperty(numbersInRange(3, -5, 5), (position) => {
                const ndc = toNdc(new Vector3(...position));
                const bufferDepth = (ndc.z + 1) / 2;
                const { depthCurve, rayStepRight, rayStepUp, projectionOffset, forward, eye } = cameraState;
                const denominator = depthCurve.denominatorScale * bufferDepth + depthCurve.denominatorBias;
                const depth = (depthCurve.numeratorScale * bufferDepth + depthCurve.numeratorBias) / denominator;
                expect(denominator).toBeGreaterThan(0);
                const lateralOffset = rayStepRight.scale(ndc.x).add(rayStepUp.scale(ndc.y)).add(projectionOffset);
                const reconstructed = lateralOffset
                    .scale(cameraState.isPerspective ? depth : 1)
                    .add(forward.scale(depth))
                    .add(eye);
                expect(Vector3.Distance(reconstructed, new Vector3(...position))).toBeLessThan(0.01);
            });
        });

        test("a box's rectangle contains each of its visible points, even if the box crosses the near plane", () => {
            const { cameraState, toNdc } = createCameraState();
            const { eye, forward, nearDepth } = cameraState;
            let visibleCount = 0;
            checkProperty(
                numbersInRange(3, -9, 9),
                numbersInRange(9, -1, 1),
                fc.constantFrom(0.03, 8),
                numbersInRange(3, -1, 1),
                (center, axes, size, weights) => {
                    const box = createBox();
                    box.set([...center, ...axes.map((value) => size * value)]);
                    const point = new Vector3(
                        ...[0, 1, 2].map((axis) => weights.reduce((sum, weight, i) => sum + weight * box[3 + 3 * i + axis], center[axis])),
                    );
                    const { x, y } = toNdc(point);
                    if (Math.max(Math.abs(x), Math.abs(y)) > 1 || point.subtract(eye).dot(forward) < nearDepth) return;
                    visibleCount++;
                    const rect = new Float64Array(4);
                    expect(projectBox(box, cameraState, rect)).toBe(true);
                    const [u, v] = [(x + 1) / 2, (y + 1) / 2];
                    expect(containsRect(rect, [u + 1e-5, v + 1e-5, u - 1e-5, v - 1e-5])).toBe(true);
                },
            );
            expect(visibleCount).toBeGreaterThan(10);
        });
    });
});

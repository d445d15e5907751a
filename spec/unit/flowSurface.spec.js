import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { CreateSphere } from "@babylonjs/core/Meshes/Builders/sphereBuilder.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import * as fc from "fast-check";
import { CreateFlowField } from "../../lib/flow/createFlowField.js";
import { TriangleBvh, TriangleHit } from "../../lib/math/triangleBvh.js";
import { checkProperty, createNullScene } from "../support/unit.js";

const createDecimalArbitrary = (min, max) => fc.integer({ min: 1000 * min, max: 1000 * max }).map((thousandths) => thousandths / 1000);
const createVectorArbitrary = (min, max) =>
    fc.tuple(createDecimalArbitrary(min, max), createDecimalArbitrary(min, max), createDecimalArbitrary(min, max));

test("a surface's UVs map the field under any rotated, scaled or mirrored parent", () => {
    const { scene } = createNullScene();
    const surface = CreateGround("water", { width: 2, height: 2, subdivisions: 6 }, scene);
    const parent = (surface.parent = new TransformNode("parent", scene));
    const flow = CreateFlowField(scene, (u, v) => [2 * u, -v], { surface });
    const interiorCoordinate = createDecimalArbitrary(0.1, 0.9);
    checkProperty(
        createVectorArbitrary(-3, 3),
        createVectorArbitrary(0.2, 5),
        fc.boolean(),
        interiorCoordinate,
        interiorCoordinate,
        (rotation, scaling, isMirrored, u, v) => {
            parent.rotation.set(...rotation);
            parent.scaling.set(...scaling).x *= isMirrored ? -1 : 1;
            parent.position.set(...scaling).scaleInPlace(10);
            const worldMatrix = parent.computeWorldMatrix(true);
            const getWorldAxis = (x, z) => Vector3.TransformNormal(new Vector3(x, 0, z), worldMatrix).normalize();
            const expected = getWorldAxis(2, 0)
                .scale(2 * u)
                .add(getWorldAxis(0, 1).scale(-v));
            const position = Vector3.TransformCoordinates(new Vector3(2 * u - 1, 0.3, 2 * v - 1), worldMatrix);
            expect(Vector3.Distance(flow.velocityAt(position), expected)).toBeLessThan(0.005);
        },
    );
});

test("with bounds, the velocity is tangent to a slope and keeps its magnitude", () => {
    const { scene } = createNullScene();
    const surface = CreateGround("water", { width: 4, height: 4 }, scene);
    const flow = CreateFlowField(scene, () => [0, 2], { surface, bounds: { minX: -2, minZ: -2, maxX: 2, maxZ: 2 } });
    for (const slope of [0, 0.5, Math.PI / 2]) {
        surface.rotation.x = slope;
        const expected = new Vector3(0, -2 * Math.sin(slope), 2 * Math.cos(slope));
        expect(Vector3.Distance(flow.velocityAt(Vector3.Zero()), expected)).toBeLessThan(1e-3);
    }
});

test("the BVH finds the same distance as a brute-force search", () => {
    const mesh = CreateSphere("sphere", { segments: 6, diameterX: 3 }, createNullScene().scene);
    const positions = Float64Array.from(mesh.getVerticesData("position"));
    const indices = Uint32Array.from(mesh.getIndices());
    const bvh = new TriangleBvh(positions, indices);
    const getVertex = (i) => Vector3.FromArray(positions, 3 * indices[i]);
    checkProperty(createVectorArbitrary(-2, 2), (point) => {
        let minSampleDistance = Infinity;
        for (let i = 0; i < indices.length; i += 3) {
            const [a, b, c] = [getVertex(i), getVertex(i + 1), getVertex(i + 2)];
            // Samples on the triangle give an upper bound on its distance, accurate to their spacing.
            for (let s = 0; s <= 4; s++) {
                for (let t = 0; s + t <= 4; t++) {
                    const sample = a
                        .scale(1 - (s + t) / 4)
                        .addInPlace(b.scale(s / 4))
                        .addInPlace(c.scale(t / 4));
                    minSampleDistance = Math.min(minSampleDistance, Vector3.Distance(sample, new Vector3(...point)));
                }
            }
        }
        const hit = new TriangleHit();
        bvh.findNearestTriangle(Float64Array.from(point), -1, false, hit);
        expect(Math.sqrt(Math.abs(hit.distanceSquared))).toBeLessThan(minSampleDistance + 1e-6);
        expect(Math.sqrt(Math.abs(hit.distanceSquared))).toBeGreaterThan(minSampleDistance - 0.1);
    });
});

test("an unmapped field, and an invalid surface, position or rectangle, throw errors that name them", () => {
    const { scene } = createNullScene();
    const flow = CreateFlowField(scene, () => [1, 0]);
    expect(() => flow.velocityAt(Vector3.Zero())).toThrow(/requires bounds or a surface/);
    expect(() => (flow.surface = new TransformNode("empty", scene))).toThrow(/surface must be a mesh/);
    expect(() => (flow.surface = CreateGround("other", {}, createNullScene().scene))).toThrow(/another scene/);
    flow.surface = CreateGround("water", {}, scene);
    expect(() => flow.velocityAt(new Vector3(0, NaN, 0))).toThrow(/position.y/);
    expect(() => flow.upload({ x: 60, y: 0, width: 5, height: 1 })).toThrow(/rect.width/);
});

import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import * as fc from "fast-check";
import { CreateFlowField } from "../../lib/flow/createFlowField.js";
import { checkProperty, createNullScene } from "../support/unit.js";

test("a linear field is interpolated between its texels, at any size", () => {
    const { scene } = createNullScene();
    const sideLength = fc.integer({ min: 4, max: 40 });
    const interiorCoordinate = fc.double({ min: 0.125, max: 0.875, noNaN: true });
    checkProperty(sideLength, sideLength, interiorCoordinate, interiorCoordinate, (width, height, u, v) => {
        const flow = CreateFlowField(scene, (x, y) => [x - y, 2 * y], { size: { width, height } });
        expect(flow.sampleUv(u, v).x).toBeCloseTo(u - v, 2);
        expect(flow.sampleUv(u, v).y).toBeCloseTo(2 * v, 2);
    });
});

test("bounds map u to +X and v to +Z", () => {
    const flow = CreateFlowField(createNullScene().scene, (u, v) => [u, -v], { bounds: { minX: 10, minZ: -4, maxX: 20, maxZ: 4 } });
    expect(flow.velocityAt(new Vector3(12.5, 7, 2)).equalsWithEpsilon(new Vector3(0.25, 0, -0.75), 1e-3)).toBe(true);
});

test.each([
    [() => [NaN, 0], {}, /velocity\(.*\)\[0\]/],
    [() => undefined, {}, /velocity\(/],
    [() => [0, 0], { size: -1 }, /size/],
    [() => [0, 0], { size: 1e6 }, /size/],
    [() => [0, 0], { bounds: { minX: 0, minZ: 0, maxX: 0, maxZ: 1 } }, /bounds.maxX/],
])("invalid input %# throws an error that names it", (velocity, options, message) => {
    expect(() => CreateFlowField(createNullScene().scene, velocity, options)).toThrow(message);
});

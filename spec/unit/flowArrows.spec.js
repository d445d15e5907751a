import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { CreateFlowArrows, CreateFlowField } from "../../lib/index.js";
import { createNullScene } from "../support/unit.js";

/** Returns each arrow's world-space midpoint and shaft vector. An arrow has five vertices. */
function readArrowShafts(mesh) {
    const positions = mesh.getVerticesData("position");
    return Array.from({ length: positions.length / 15 }, (_, i) => {
        const [tail, tip] = [0, 3].map((offset) => Vector3.FromArray(positions, 15 * i + offset).add(mesh.position));
        return { midpoint: Vector3.Center(tail, tip), shaft: tip.subtract(tail) };
    });
}

test("arrows cover the bounds once, point along the flow, and lengthen with its speed", () => {
    const bounds = { minX: 1e5, minZ: 0, maxX: 1e5 + 10, maxZ: 10 };
    const flow = CreateFlowField(createNullScene().scene, (u) => [0, u < 0.5 ? -1 : -3], { bounds });
    const arrows = readArrowShafts(CreateFlowArrows(flow, { count: 100, level: 2 }));
    expect(arrows).toHaveLength(100);
    for (const { midpoint, shaft } of arrows) {
        expect(midpoint.y).toBeCloseTo(2.03);
        expect(shaft.asArray()).toEqual([0, 0, expect.closeTo(midpoint.x < 1e5 + 5 ? -0.433 : -0.9)]);
    }
});

test.each([0.6, Math.PI / 2])("arrows lie in a surface tilted by %f, along its UVs", (tilt) => {
    const { scene } = createNullScene();
    const surface = CreateGround("fall", { width: 4, height: 12, subdivisions: 5 }, scene);
    surface.rotation.x = tilt;
    const downhill = new Vector3(0, -Math.sin(tilt), Math.cos(tilt));
    const flow = CreateFlowField(scene, () => [0, 2], { surface });
    const arrows = readArrowShafts(CreateFlowArrows(flow, { count: 200 }));
    expect(Math.abs(arrows.length - 200)).toBeLessThan(50);
    for (const { midpoint, shaft } of arrows) {
        expect(shaft.normalize().dot(downhill)).toBeCloseTo(1, 4);
        expect(Math.abs(midpoint.dot(downhill.cross(Vector3.Right())))).toBeLessThan(0.02);
    }
});

test("a field with neither bounds nor a surface, or an invalid count, throws", () => {
    const flow = CreateFlowField(createNullScene().scene, () => [0, 0]);
    expect(() => CreateFlowArrows(flow)).toThrow(/bounds or a surface/);
    expect(() => CreateFlowArrows(flow, { count: 1e9 })).toThrow(/count must be/);
});

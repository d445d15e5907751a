import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import * as fc from "fast-check";
import { CreateRiver } from "../../lib/index.js";
import { checkProperty, createNullScene } from "../support/unit.js";

const createPoint = (x, y, z) => new Vector3(x, y, z);

/** Returns the center vertex and the width of each row of the ribbon, starting at the source. */
function readVertexRows(mesh) {
    const [positions, normals, uvs] = ["position", "normal", "uv"].map((kind) => mesh.getVerticesData(kind));
    const rows = [];
    for (let i = 0; i < uvs.length / 2; i++) {
        if (uvs[2 * i] === 0) rows.push([]);
        rows.at(-1).push({ position: Vector3.FromArray(positions, 3 * i), normal: Vector3.FromArray(normals, 3 * i), v: uvs[2 * i + 1] });
    }
    return rows.map((row) => ({ ...row[(row.length - 1) / 2], width: Vector3.Distance(row[0].position, row.at(-1).position) }));
}

test("the ribbon interpolates its points and widths, faces up, and has v proportional to arc length", () => {
    const [path, width] = [
        [createPoint(0, 0, 0), createPoint(3, 0, 6), createPoint(0, 0, 30)],
        [2, 3, 5],
    ];
    const rows = readVertexRows(CreateRiver("river", { path, width, uvLength: 2 }, createNullScene().scene));
    path.forEach((point, i) => {
        expect(rows.find((row) => Vector3.Distance(row.position, point) < 0.06).width).toBeCloseTo(width[i], 1);
    });
    rows.slice(1).forEach((row, i) => {
        expect(row.v - rows[i].v).toBeCloseTo(Vector3.Distance(row.position, rows[i].position) / 2, 4);
        expect(row.normal.y).toBeCloseTo(1);
    });
});

test("no triangle is inverted, at any bend radius", () => {
    const { scene } = createNullScene();
    const segment = fc.record({ turnDegrees: fc.integer({ min: -170, max: 170 }), length: fc.integer({ min: 1, max: 12 }) });
    checkProperty(fc.array(segment, { minLength: 2, maxLength: 5 }), fc.integer({ min: 1, max: 10 }), (segments, width) => {
        let heading = 0;
        const path = [Vector3.Zero()];
        for (const { turnDegrees, length } of segments) {
            heading += (turnDegrees * Math.PI) / 180;
            path.push(path.at(-1).add(createPoint(length * Math.sin(heading), 0, length * Math.cos(heading))));
        }
        const mesh = CreateRiver("river", { path, width }, scene);
        const [positions, indices] = [mesh.getVerticesData("position"), mesh.getIndices()];
        let minSignedArea = Infinity;
        for (let i = 0; i < indices.length; i += 3) {
            const [a, b, c] = [0, 1, 2].map((corner) => 3 * indices[i + corner]);
            minSignedArea = Math.min(
                minSignedArea,
                (positions[b] - positions[a]) * (positions[c + 2] - positions[a + 2]) -
                    (positions[c] - positions[a]) * (positions[b + 2] - positions[a + 2]),
            );
        }
        expect(minSignedArea).toBeGreaterThan(0);
    });
});

test.each([0, 0.2, 1.5])("a waterfall of horizontal length %d has a rounded crest, and keeps its width", (horizontalLength) => {
    const path = [
        createPoint(0, 5, -10),
        createPoint(0, 5, 0),
        createPoint(horizontalLength / 20, 0, horizontalLength),
        createPoint(0, 0, 10),
    ];
    const rows = readVertexRows(CreateRiver("river", { path, width: 4 }, createNullScene().scene));
    rows.slice(1).forEach((row, i) => {
        expect(row.position.y).toBeLessThanOrEqual(rows[i].position.y + 1e-9);
        expect(row.position.z).toBeGreaterThanOrEqual(rows[i].position.z - 1e-9);
        expect(Vector3.Dot(row.normal, rows[i].normal)).toBeGreaterThan(Math.cos(0.7));
        expect(row.width).toBeCloseTo(4, 1);
    });
});

test.each([
    [{ path: [createPoint(1, 2, 3), createPoint(1, 2, 3)], width: 1 }, /distinct points/],
    [{ path: [createPoint(0, 5, 0), createPoint(0, 0, 0)], width: 1 }, /path must advance/],
    [{ path: [createPoint(0, 0, 0), createPoint(0, 0, 5), createPoint(0, 0, 1)], width: 1 }, /must not reverse its direction/],
    [{ path: [createPoint(0, 0, 0), createPoint(NaN, 0, 1)], width: 1 }, /path\[1\].x/],
    [{ path: [createPoint(0, 0, 0), createPoint(0, 0, 1)], width: 0 }, /width/],
    [{ path: [createPoint(0, 0, 0), createPoint(0, 0, 1)], width: [1] }, /width.length/],
    [{ width: 1 }, /path must be/],
])("invalid input %# throws an error that names it, and creates no mesh", (options, message) => {
    const { scene } = createNullScene();
    expect(() => CreateRiver("river", options, scene)).toThrow(message);
    expect(scene.meshes).toHaveLength(0);
});

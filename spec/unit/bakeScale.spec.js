import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import * as fc from "fast-check";
import { estimateUnitsPerMeter, getClipRangeScale } from "../../lib/core/worldScale.js";
import { BakeFlowFieldAsync, CreateFlowField, CreateRiver, FlowChannel, FlowDrifters } from "../../lib/index.js";
import { createBoulders, createTerrain } from "../support/rivers.js";
import { checkProperty, createNullScene } from "../support/unit.js";

const createPoint = (x, z) => new Vector3(x, 0, z);

/** Creates a winding river. `getPoint(distance, offset)` is the point `offset` beside its center line. `heading` is in radians from +Z. */
function createLongRiver(scene, { length, heading = 0, getWidth = () => 8 }) {
    const getPoint = (distance, offset = 0) => {
        const x = 30 * Math.sin(distance / 80) + offset;
        return createPoint(x * Math.cos(heading) + distance * Math.sin(heading), distance * Math.cos(heading) - x * Math.sin(heading));
    };
    const distances = Array.from({ length: length / 25 + 1 }, (_, index) => 25 * index);
    const path = distances.map((distance) => getPoint(distance));
    return { river: CreateRiver("river", { path, width: distances.map(getWidth) }, scene), getPoint };
}

function createDrifterNodes(drifters, positions) {
    return positions.map((position) => {
        const node = Object.assign(new TransformNode("drifter", drifters.flow.scene), { position });
        drifters.addMesh(node);
        return node;
    });
}

/** Returns how many drifters reach an outlet within `timeout` seconds. */
function countArrivals(flow, startPositions, timeout) {
    const drifters = new FlowDrifters(flow, { loop: false });
    let arrivalCount = 0;
    drifters.onOutletObservable.add(() => arrivalCount++);
    createDrifterNodes(drifters, startPositions);
    for (let time = 0; time < timeout && arrivalCount < startPositions.length; time++) drifters.advance(1);
    return arrivalCount;
}

describe("the default size", () => {
    test.each([
        ["2 km", { length: 2000 }, 1.1e6],
        ["5 km", { length: 5000 }, 1.1e6],
        ["5 km on a diagonal", { length: 5000, heading: Math.PI / 4 }, 3.5e6],
        ["2 km that narrows to 1.5 m", { length: 2000, heading: 0.1, getWidth: (distance) => (distance === 1000 ? 1.5 : 8) }, 4.2e6],
    ])("lets drifters travel all of a winding river of %s", async (_, shape, maxTexelCount) => {
        const { river, getPoint } = createLongRiver(createNullScene().scene, shape);
        const flow = await BakeFlowFieldAsync(river);
        const startPositions = [-3, 0, 3].map((offset) => getPoint(10, offset));

        expect(countArrivals(flow, startPositions, 1.3 * shape.length)).toBe(3);
        expect(flow.width * flow.height).toBeLessThan(maxTexelCount);
    });

    test("resolves the gaps beside the rocks of a long river", async () => {
        const { scene } = createNullScene();
        const { river, getPoint } = createLongRiver(scene, { length: 1500, heading: Math.PI / 4 });
        const rockCenters = Array.from({ length: 20 }, (_, index) => getPoint(100 + 65 * index));
        const obstacles = createBoulders(
            scene,
            rockCenters.map(({ x, z }) => [x, z, 1.2]),
        );
        const flow = await BakeFlowFieldAsync(river, { obstacles });

        expect(
            countArrivals(
                flow,
                [-3, 0, 3].map((offset) => getPoint(10, offset)),
                2500,
            ),
        ).toBe(3);
    });

    test("follows a channel that the bed cuts under a wide surface", async () => {
        const { scene } = createNullScene();
        const bed = createTerrain(scene, 2000, 2, (x) => Math.abs(x) / 4 - 1);
        const flow = await BakeFlowFieldAsync(CreateGround("water", { width: 100, height: 2000 }, scene), { bed });

        expect((flow.bounds.maxX - flow.bounds.minX) / flow.width).toBeLessThan(8 / 10);
        expect(countArrivals(flow, [createPoint(2, -990)], 3000)).toBe(1);
    });

    test("is 512 for a short river, and at most the device's largest texture", async () => {
        const { engine, scene } = createNullScene();
        expect((await BakeFlowFieldAsync(createLongRiver(scene, { length: 100 }).river)).height).toBe(512);
        engine.getCaps().maxTextureSize = 4096;
        expect((await BakeFlowFieldAsync(createLongRiver(scene, { length: 5000 }).river)).height).toBe(4096);
    });
});

describe("an error names the cause of a failed bake", () => {
    const createStraightRiver = (scene, startZ = -15, endZ = 15) =>
        CreateRiver("river", { path: [createPoint(0, startZ), createPoint(0, endZ)], width: 8 }, scene);
    const createDam = (scene, z) =>
        Object.assign(CreateBox("dam", { width: 20, height: 4, depth: 2 }, scene), { position: createPoint(0, z) });
    const [inlets, outlets] = [-14, 14].map((z) => [{ position: createPoint(0, z), radius: 1 }]);
    const size = 64;

    test.each([
        [
            "a coarse size",
            (scene) => [createLongRiver(scene, { length: 5000 }).river, { size: 512 }],
            /size gives 11 x 512 texels of 9.8\d+ world units, and the water is less than 2.5 texels wide/,
        ],
        [
            "a surface past the limit",
            (scene) => [createLongRiver(scene, { length: 5000, getWidth: () => 1 }).river],
            /surface is too long for its width. It spans 6\d.* x 500\d world units/,
        ],
        [
            "an obstacle",
            (scene) => [createStraightRiver(scene), { obstacles: createDam(scene, 5) }],
            /obstacles blocks it near x = \S+, z = (4|3\.9\d*)\./,
        ],
        [
            "the bed",
            (scene) => [createStraightRiver(scene), { bed: createDam(scene, 5), obstacles: createBoulders(scene, [[0, -5, 1]]), size }],
            /bed rises above surface near x = \S+, z = 3\./,
        ],
        [
            "a bed above all of the water",
            (scene) => [createStraightRiver(scene), { bed: createTerrain(scene, 40, 1, () => 1) }],
            /bed is above all of surface/,
        ],
        [
            "a covered end",
            (scene) => [createStraightRiver(scene), { bed: createDam(scene, 14.5), size: 256 }],
            /no open edge at its maximum v, or bed covers that edge/,
        ],
        [
            "a gap in the surface",
            (scene) => [[createStraightRiver(scene, -15, 0), createStraightRiver(scene, 3, 15)], { inlets, outlets, size }],
            /surface is interrupted near x = \S+, z = -0\./,
        ],
        ["no outlets", (scene) => [createStraightRiver(scene), { inlets, size }], /outlets is empty or undefined/],
        [
            "an inlet inside an obstacle",
            (scene) => [createStraightRiver(scene), { inlets, outlets, obstacles: createBoulders(scene, [[0, -14, 3]]), size }],
            /inlets\[0\].* x = 0, z = -14, is inside obstacles/,
        ],
    ])("%s", async (_, createArguments, message) => {
        await expect(BakeFlowFieldAsync(...createArguments(createNullScene().scene))).rejects.toThrow(message);
    });
});

describe.each([100, 0.001])("at %d world units per meter", (unitsPerMeter) => {
    /** Bakes a slow river with a fall and a rock. Returns its vertices, its texels and the poses of its drifters, all in meters. */
    async function simulateRiver(scale) {
        const { scene } = createNullScene();
        const createScaled = (...components) => new Vector3(...components).scale(scale);
        const path = [createScaled(0, 1, -15), createScaled(3, 1, -4), createScaled(3, 0, -3), createScaled(0, 0, 15)];
        const river = CreateRiver("river", { path, width: 6 * scale }, scene);
        const obstacles = createBoulders(scene, [[2 * scale, 4 * scale, 0.8 * scale]]);
        const flow = await BakeFlowFieldAsync(river, { obstacles, depth: 0.8 * scale, speed: 0.6 * scale });
        const drifters = new FlowDrifters(flow, { radius: 0.3 * scale, lift: 0.01 * scale, turning: 1.5 / scale });
        const nodes = createDrifterNodes(
            drifters,
            [-1, 0, 1].map((x) => createScaled(x, 1, -13)),
        );
        for (let step = 0; step < 1000; step++) drifters.advance(1 / 30);
        const readChannel = (channel, divisor) => Array.from(flow.shore, (_, index) => flow.getTexel(index, 0, channel) / divisor);
        return {
            vertices: Array.from(river.getVerticesData("position"), (value) => value / scale),
            velocityX: readChannel(FlowChannel.x, scale),
            velocityZ: readChannel(FlowChannel.y, scale),
            foam: readChannel(FlowChannel.foam, 1),
            shore: Array.from(flow.shore, (distance) => distance / scale),
            poses: nodes.flatMap((node) => [...node.position.scale(1 / scale).asArray(), ...node.rotationQuaternion.asArray()]),
        };
    }

    const getMaxDifference = (first, second) => first.reduce((max, value, index) => Math.max(max, Math.abs(value - second[index])), 0);

    test("the river mesh, the bake and the drifters match those in meters", async () => {
        const [expected, actual] = [await simulateRiver(1), await simulateRiver(unitsPerMeter)];
        expect(expected.foam.some((foam) => foam > 0.3)).toBe(true);
        for (const name of Object.keys(expected)) {
            expect([name, actual[name].length]).toEqual([name, expected[name].length]);
            expect({ [name]: getMaxDifference(expected[name], actual[name]) }).toEqual({ [name]: expect.closeTo(0, 1.5) });
        }
    });

    test("a drifter on a field that is mapped by UVs follows the path that it does in meters", () => {
        const simulateEddy = (scale) => {
            const { scene } = createNullScene();
            const surface = CreateGround("water", { width: 10 * scale, height: 10 * scale }, scene);
            const flow = CreateFlowField(scene, (u, v) => [(5 - 10 * v) * scale, (10 * u - 5) * scale], { surface });
            const drifters = new FlowDrifters(flow, { wander: 0, lift: 0 });
            const [node] = createDrifterNodes(drifters, [createPoint(3 * scale, 0)]);
            drifters.advance(Math.PI);
            return node.position.scale(1 / scale);
        };
        expect(Vector3.Distance(simulateEddy(1), createPoint(-3, 0))).toBeLessThan(0.1);
        expect(Vector3.Distance(simulateEddy(unitsPerMeter), simulateEddy(1))).toBeLessThan(0.01);
    });

    test("the estimate of the unit scales with its inputs", () => {
        const ratio = fc.double({ min: 0.01, max: 100, noNaN: true });
        checkProperty(fc.tuple(ratio, ratio, ratio), (ratios) => {
            const scaledEstimate = estimateUnitsPerMeter(...ratios.map((value) => value * unitsPerMeter));
            expect(scaledEstimate / estimateUnitsPerMeter(...ratios) / unitsPerMeter).toBeCloseTo(1, 9);
        });
        checkProperty(fc.integer({ min: -9, max: 9 }), fc.constantFrom(0, 10, 5000, Infinity), (minZ, maxZ) => {
            fc.pre(minZ > 0 || (maxZ > 0 && maxZ < Infinity));
            const scaledResult = getClipRangeScale({ minZ: minZ * unitsPerMeter, maxZ: maxZ * unitsPerMeter });
            expect(scaledResult / getClipRangeScale({ minZ, maxZ }) / unitsPerMeter).toBeCloseTo(1, 9);
        });
    });
});

test("the estimate of the unit ignores one outlier, and is continuous", () => {
    checkProperty(fc.double({ min: 1e-6, max: 1e6, noNaN: true }), (ratio) => {
        expect(estimateUnitsPerMeter(0.5, ratio, 2)).toBe(1);
        expect(estimateUnitsPerMeter(1.01 * ratio, 1.01 * ratio, 1) / estimateUnitsPerMeter(ratio, ratio, 1)).toBeLessThan(1.06);
    });
});

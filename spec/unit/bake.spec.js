import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateCylinder } from "@babylonjs/core/Meshes/Builders/cylinderBuilder.js";
import { CreateDisc } from "@babylonjs/core/Meshes/Builders/discBuilder.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { CreatePlane } from "@babylonjs/core/Meshes/Builders/planeBuilder.js";
import "@babylonjs/core/Meshes/instancedMesh.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import * as fc from "fast-check";
import { BakeFlowFieldAsync, CreateFlowField, CreateRiver } from "../../lib/index.js";
import { runCoroutineSync } from "../../lib/babylon/coroutines.js";
import { readBakeInput } from "../../lib/river/bake/bakeInput.js";
import { FLUID } from "../../lib/river/bake/grid.js";
import { createFittedGrid } from "../../lib/river/bake/gridFitting.js";
import { runBakePipeline } from "../../lib/river/bake/pipeline.js";
import { createBoulders, createSBend, createTerrain } from "../support/rivers.js";
import { checkProperty, createNullScene } from "../support/unit.js";

const createPoint = (x, z, y = 0) => new Vector3(x, y, z);
const createDecimalArbitrary = (min, max) => fc.integer({ min: 1000 * min, max: 1000 * max }).map((thousandths) => thousandths / 1000);
const createStraightRiver = (scene, width = 8) => CreateRiver("river", { path: [createPoint(0, -15), createPoint(0, 15)], width }, scene);

function getTexelIndex({ bounds, width, height }, x, z) {
    const row = Math.floor(((z - bounds.minZ) / (bounds.maxZ - bounds.minZ)) * height);
    return row * width + Math.floor(((x - bounds.minX) / (bounds.maxX - bounds.minX)) * width);
}
const getShoreDistance = (flow, x, z) => flow.shore[getTexelIndex(flow, x, z)];
const getFoam = (flow, x, z) => flow.getTexel(getTexelIndex(flow, x, z), 0, 2);

/** Returns the discharge through each row of texels from `startZ` to `endZ`, for a depth of 1, using only the field's public data. */
function measureDischarges(flow, startZ, endZ) {
    const rows = [startZ, endZ].map((z) => Math.floor(getTexelIndex(flow, 0, z) / flow.width));
    const cellSize = (flow.bounds.maxX - flow.bounds.minX) / flow.width;
    return Array.from({ length: rows[1] - rows[0] }, (_, index) => {
        let sum = 0;
        for (let x = 0; x < flow.width; x++)
            if (flow.shore[(rows[0] + index) * flow.width + x] > 0) sum += flow.getTexel(x, rows[0] + index, 1);
        return sum * cellSize;
    });
}

/** Bakes synchronously. Returns the maximum divergence of any fluid cell and a flux sampler, both relative to the maximum face flux. */
function bakeGrid(surface, options) {
    const input = readBakeInput([surface], options);
    const grid = createFittedGrid(input.surfaces, options.size);
    const { width, cellTypes, fluxX, fluxZ } = grid;
    runCoroutineSync(runBakePipeline(grid, input, new Uint16Array(4 * cellTypes.length)));
    let maxDivergence = 0;
    let maxFlux = 0;
    cellTypes.forEach((cellType, i) => {
        maxFlux = Math.max(maxFlux, Math.abs(fluxX[i]), Math.abs(fluxZ[i]));
        if (cellType === FLUID) maxDivergence = Math.max(maxDivergence, Math.abs(fluxX[i] - fluxX[i - 1] + fluxZ[i] - fluxZ[i - width]));
    });
    const getRelativeFlux = (x, z) => {
        const i = Math.floor((z - grid.minZ) / grid.cellSize) * width + Math.floor((x - grid.minX) / grid.cellSize);
        return { x: fluxX[i] / maxFlux, z: fluxZ[i] / maxFlux };
    };
    return { relativeDivergence: maxDivergence / maxFlux, getRelativeFlux };
}

describe("analytic solutions", () => {
    test("flow past a cylinder is within 3% of potential flow at 1.5 radii and beyond", async () => {
        const { scene } = createNullScene();
        const pier = CreateCylinder("pier", { diameter: 2, height: 4, tessellation: 96 }, scene);
        const flow = await BakeFlowFieldAsync(CreateGround("water", { width: 30, height: 30 }, scene), {
            obstacles: pier,
            wakes: 0,
            size: 768,
        });
        let maxRelativeError = 0;
        for (const radius of [1.5, 2, 3, 5, 8]) {
            for (let angle = 0; angle < 2 * Math.PI; angle += 0.05) {
                const expected = createPoint(-Math.sin(2 * angle) / radius ** 2, 1 - Math.cos(2 * angle) / radius ** 2);
                const actual = flow.velocityAt(createPoint(radius * Math.sin(angle), radius * Math.cos(angle)));
                maxRelativeError = Math.max(maxRelativeError, Vector3.Distance(actual, expected) / expected.length());
            }
        }

        expect(maxRelativeError).toBeLessThan(0.03);
    });

    test.each([0, 1])("discharge along an S-bend with 20 rocks is constant within 1%, with wakes at %d", async (wakes) => {
        const { river, obstacles } = createSBend(createNullScene().scene);
        const discharges = measureDischarges(await BakeFlowFieldAsync(river, { obstacles, wakes, size: 256 }), -16, 16);

        expect(Math.min(...discharges)).toBeGreaterThan(5);
        expect(Math.max(...discharges) / Math.min(...discharges)).toBeLessThan(1.01);
    });

    test("half the width, or half the depth, doubles the speed", async () => {
        const { scene } = createNullScene();
        const narrowingRiver = CreateRiver("river", { path: [-30, -8, 8, 30].map((z) => createPoint(0, z)), width: [8, 8, 4, 4] }, scene);
        const bed = createTerrain(scene, 40, 40, (_, z) => (z < 0 ? -1 : -0.5));
        for (const flow of [
            await BakeFlowFieldAsync(narrowingRiver, { size: 244 }),
            await BakeFlowFieldAsync(createStraightRiver(scene), { bed, size: 128 }),
        ]) {
            expect(flow.velocityAt(createPoint(0, 14)).z / flow.velocityAt(createPoint(0, -14)).z).toBeCloseTo(2, 0.8);
        }
    });
});

describe("properties", () => {
    const size = fc.record({ width: fc.integer({ min: 40, max: 70 }), height: fc.integer({ min: 40, max: 90 }) });

    test("the two reaches of a hairpin flow in opposite directions and are divergence-free, at any grid size", () => {
        const { scene } = createNullScene();
        checkProperty(createDecimalArbitrary(4.5, 9), size, (gap, size) => {
            const path = [
                createPoint(0, 0),
                createPoint(0, 8),
                createPoint(0, 12),
                createPoint(gap / 2, 12 + gap / 2),
                createPoint(gap, 12),
                createPoint(gap, 8),
                createPoint(gap, 0),
            ];
            const { relativeDivergence, getRelativeFlux } = bakeGrid(CreateRiver("river", { path, width: 3 }, scene), { size });
            expect(relativeDivergence).toBeLessThan(1e-3);
            expect(getRelativeFlux(0, 5).z).toBeGreaterThan(0.3);
            expect(getRelativeFlux(gap, 5).z).toBeLessThan(-0.3);
        });
    });

    test("a wall of zero thickness blocks the flow at any angle, and a gap beside it passes the whole discharge", () => {
        const { scene } = createNullScene();
        const water = CreateGround("water", { width: 10, height: 20 }, scene);
        const obstacles = CreatePlane("wall", { width: 1, height: 2 }, scene);
        checkProperty(
            fc.oneof(createDecimalArbitrary(-0.8, 0.8), fc.constantFrom(0, Math.PI / 4)),
            createDecimalArbitrary(-2, 2),
            size,
            (angle, z, size) => {
                obstacles.position.z = z;
                obstacles.rotation.y = angle;
                obstacles.scaling.x = 20;
                expect(() => bakeGrid(water, { obstacles, size })).toThrow(/no path from an inlet to an outlet/);
                obstacles.scaling.x = 6;
                const { relativeDivergence, getRelativeFlux } = bakeGrid(water, { obstacles, size });
                expect(relativeDivergence).toBeLessThan(1e-3);
                expect(getRelativeFlux(4.2, z).z).toBeGreaterThan(getRelativeFlux(0, -8).z);
            },
        );
    });

    test("an enclosed region is stagnant without a guide, and circulates without divergence with one", () => {
        const { scene } = createNullScene();
        const water = CreateGround("water", { width: 16, height: 16 }, scene);
        const obstacles = CreateCylinder("ring", { diameter: 7, height: 2, cap: 0 }, scene);
        const guide = CreateFlowField(scene, (u, v) => [0.5 - v, u - 0.5], { size: 8 });
        checkProperty(createDecimalArbitrary(-2, 2), createDecimalArbitrary(-2, 2), size, (x, z, size) => {
            obstacles.position.set(x, 0, z);
            expect(bakeGrid(water, { obstacles, size }).getRelativeFlux(x + 2, z).z).toBeCloseTo(0, 10);
            const { relativeDivergence, getRelativeFlux } = bakeGrid(water, { obstacles, size, guide, inlets: [] });
            expect(relativeDivergence).toBeLessThan(1e-3);
            expect(getRelativeFlux(x + 2, z).z).toBeGreaterThan(0.05);
        });
    });
});

describe("features", () => {
    test("an obstacle has recirculation and foam downstream, and a signed shore distance around it", async () => {
        const { scene } = createNullScene();
        const options = { obstacles: createBoulders(scene, [[0, 0, 1]]), size: 256 };
        const flow = await BakeFlowFieldAsync(createStraightRiver(scene), options);
        expect(flow.velocityAt(createPoint(0, 2)).z).toBeLessThan(-0.1);
        expect(
            (await BakeFlowFieldAsync(createStraightRiver(scene), { ...options, wakes: 0 })).velocityAt(createPoint(0, 2)).z,
        ).toBeGreaterThan(0.5);
        expect(getFoam(flow, 0, 4)).toBeGreaterThan(0.1);
        expect(getFoam(flow, 0, -4)).toBeLessThan(0.01);
        expect(getShoreDistance(flow, 0, -3)).toBeCloseTo(2, 0.5);
        expect(getShoreDistance(flow, 0, 0)).toBeCloseTo(-1, 0.5);
    });

    test("the flow divides around an island of the bed", async () => {
        const { scene } = createNullScene();
        const bed = createTerrain(scene, 40, 80, (x, z) => 2 * Math.exp(-(x * x) / 3 - (z * z) / 30) - 1);
        const flow = await BakeFlowFieldAsync(createStraightRiver(scene, 10), { bed, size: 128 });
        expect(getShoreDistance(flow, 0, 0)).toBeLessThan(-1);
        expect(flow.velocityAt(createPoint(-3, -5)).x).toBeLessThan(-0.05);
        expect(flow.velocityAt(createPoint(3, -5)).x).toBeGreaterThan(0.05);
    });

    test("a tributary adds its discharge", async () => {
        const { scene } = createNullScene();
        const tributary = CreateRiver("tributary", { path: [createPoint(-16, -8), createPoint(0, 0)], width: 4 }, scene);
        const flow = await BakeFlowFieldAsync([createStraightRiver(scene), tributary], { size: 192 });
        const [upstream, downstream] = [-13, 10].map((z) => measureDischarges(flow, z, z + 1)[0]);
        const tributaryDischarge = 4 * flow.velocityAt(createPoint(-10, -5)).length();
        expect(tributaryDischarge).toBeGreaterThan(2);
        expect(downstream / (upstream + tributaryDischarge)).toBeCloseTo(1, 1);
    });

    test("a waterfall has a high downward speed and foam", async () => {
        const path = [createPoint(0, -15, 4), createPoint(0, 0, 4), createPoint(0, 1), createPoint(0, 15)];
        const flow = await BakeFlowFieldAsync(CreateRiver("river", { path, width: 5 }, createNullScene().scene), { size: 128 });
        expect(flow.velocityAt(createPoint(0, 0.5, 2)).y).toBeLessThan(-2);
        expect(getFoam(flow, 0, 2)).toBeGreaterThan(0.3);
        expect(getFoam(flow, 0, -3)).toBeLessThan(0.01);
    });

    test("instances, thin instances and a model's mirrored parts block the water, and a bridge does not", async () => {
        const { scene } = createNullScene();
        const [source, thinInstanceSource, part] = createBoulders(scene, [
            [50, 0, 1],
            [0, 0, 1],
            [0, -5, 1],
        ]);
        const instance = source.createInstance("instance");
        instance.position.set(0, 0, -10);
        thinInstanceSource.thinInstanceSetBuffer(
            "matrix",
            Float32Array.of(...Matrix.Translation(-2, 0, -5).m, ...Matrix.Translation(2, 0, 0).m),
        );
        const model = (part.parent = new TransformNode("model", scene));
        model.scaling.z = -1;
        const bridge = CreateBox("bridge", { width: 12, height: 0.3, depth: 2 }, scene);
        bridge.position.set(0, 1, 10);
        const flow = await BakeFlowFieldAsync(createStraightRiver(scene), {
            obstacles: [instance, thinInstanceSource, model, bridge],
            size: 128,
        });
        for (const [x, z] of [
            [0, -10],
            [-2, -5],
            [2, 0],
            [0, 5],
        ])
            expect(getShoreDistance(flow, x, z)).toBeLessThan(-0.5);
        expect(getShoreDistance(flow, 0, 10)).toBeGreaterThan(3);
    });

    test("a lake flows from its inlet to its outlet, or along its guide", async () => {
        const { scene } = createNullScene();
        const lake = CreateDisc("lake", { radius: 10 }, scene);
        lake.rotation.x = Math.PI / 2;
        const [inlets, outlets] = [[{ position: createPoint(10, 0), radius: 2 }], [{ from: createPoint(-9, -5), to: createPoint(-9, 5) }]];
        expect((await BakeFlowFieldAsync(lake, { inlets, outlets, size: 96 })).velocityAt(createPoint(0, 0)).x).toBeLessThan(-0.3);
        const guide = CreateFlowField(scene, () => [0.5, 0], { size: 2 });
        expect((await BakeFlowFieldAsync(lake, { guide, size: 96 })).velocityAt(createPoint(0, 0)).x).toBeCloseTo(0.5, 0.8);
    });
});

describe("scheduling and validation", () => {
    test("a bake is deterministic, yields to timers, and reports monotonic progress", async () => {
        const { river, obstacles } = createSBend(createNullScene().scene);
        const fractions = [];
        let tickCount = 0;
        const timer = setInterval(() => tickCount++, 1);
        const first = await BakeFlowFieldAsync(river, { obstacles, onProgress: (fraction) => fractions.push(fraction) });
        clearInterval(timer);
        const second = await BakeFlowFieldAsync(river, { obstacles });
        expect(Buffer.from(first.data.buffer).equals(Buffer.from(second.data.buffer))).toBe(true);
        expect(fractions).toEqual([...fractions].sort((a, b) => a - b));
        expect(fractions.at(-1)).toBe(1);
        expect(Math.min(tickCount, fractions.length - 1)).toBeGreaterThan(0);
    });

    test("aborting, or disposing the scene, rejects the bake", async () => {
        const { scene } = createNullScene();
        const controller = new AbortController();
        const onProgress = () => controller.abort();
        await expect(BakeFlowFieldAsync(createStraightRiver(scene), { signal: controller.signal, onProgress })).rejects.toThrow(/abort/);
        await expect(BakeFlowFieldAsync(createStraightRiver(scene), { size: 1024, onProgress: () => scene.dispose() })).rejects.toThrow(
            /disposed/,
        );
    });

    test.each([
        [{ size: 8193 }, /size must be .* to 8192, but is 8193/],
        [{ size: 8192 }, /size must give at most 16777216 texels, but is 8192, which gives 2188 x 8192/],
        [{ size: { width: 64, height: 9000 } }, /size.height/],
        [{ speed: NaN }, /speed/],
        [{ obstacles: ["rock"] }, /obstacles must be/],
        [{ guide: {} }, /FlowField/],
        [{ inlets: [{ position: createPoint(0, 0) }] }, /inlets\[0\].radius/],
        [{ inlets: [{ position: createPoint(90, 0), radius: 1 }] }, /inlets\[0\] does not overlap any water cell/],
        [{ inlets: [{ position: createPoint(0, 0), radius: 1 }] }, /no path from an inlet to an outlet/],
    ])("invalid options %# reject with an error that names the cause", async (options, message) => {
        await expect(BakeFlowFieldAsync(createStraightRiver(createNullScene().scene), options)).rejects.toThrow(message);
    });
});

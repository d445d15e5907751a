import { BACKENDS, usePage } from "../support/page.js";

const runInPage = usePage();

describe.each(BACKENDS)("shockwaves on %s", (backend) => {
    test("a shockwave displaces outward ahead of its front and inward behind it, and is removed when it ends", async () => {
        const result = await runInPage(async (backend) => {
            const testScene = await testHarness.createHazeScene({ backend, backdrop: "coordinates" });
            testScene.masks.addShockwave(BABYLON.Vector3.Zero(), { radius: 4, duration: 1, width: 0.4 });
            testScene.clock.time += 0.25;
            const images = await testScene.captureHazePair();
            // The front is at 4 × 0.25^0.4 = 2.3 units, which is 67 pixels.
            const measureAtRadius = (radius) =>
                testHarness.measureDisplacement(...images, (x, y) => Math.abs(x - 160 - radius) < 3 && Math.abs(y - 120) < 4).x;
            testScene.clock.time += 1;
            testScene.renderFrame();
            return {
                displacements: [20, 55, 80, 120].map(measureAtRadius),
                emitterCount: testScene.masks.emitters.length,
                mode: testScene.haze.activeMode,
            };
        }, backend);
        const [center, behind, ahead, outside] = result.displacements;
        expect([center, outside, result.emitterCount, result.mode]).toEqual([0, 0, 0, "idle"]);
        expect(behind).toBeLessThan(-3);
        expect(ahead).toBeGreaterThan(3);
    });

    test("50 shockwaves are all rendered, in either creation order", async () => {
        const result = await runInPage(async (backend) => {
            const testScene = await testHarness.createHazeScene({ backend, width: 640, height: 360 });
            const positions = Array.from(
                { length: 50 },
                (_, index) => new BABYLON.Vector3(1.4 * (index % 10) - 6.3, 1.4 * Math.floor(index / 10) - 2.8, 0),
            );
            const renderShockwaves = async (orderedPositions) => {
                for (const emitter of testScene.masks.emitters) emitter.dispose();
                for (const position of orderedPositions)
                    testScene.masks.addShockwave(position, { radius: 0.5, width: 0.6 }).startTime -= 0.3;
                return testScene.captureHazePair();
            };
            const [before, forward] = await renderShockwaves(positions);
            const [, backward] = await renderShockwaves(positions.toReversed());
            const createDiscPredicate =
                ({ x: worldX, y: worldY }) =>
                (x, y) =>
                    Math.hypot(x - 320 - 42.6 * worldX, y - 180 + 42.6 * worldY) < 25;
            const minDisplacedCount = Math.min(
                ...positions.map(
                    (position) =>
                        testHarness.diffImages(before, forward, { tolerance: 30, includesPixel: createDiscPredicate(position) }).count,
                ),
            );
            return { minDisplacedCount, orderMismatchCount: testHarness.diffImages(forward, backward, { tolerance: 2 }).count };
        }, backend);
        expect(result.minDisplacedCount).toBeGreaterThan(100);
        expect(result.orderMismatchCount).toBe(0);
    });

    test("a strong shockwave crossing each screen edge causes no streaks, black pixels or wrapping", async () => {
        const results = await runInPage(async (backend) => {
            const testScene = await testHarness.createHazeScene({ backend, backdrop: "coordinates" });
            const results = [];
            for (const radius of [3.6, 4.4, 5.2, 6]) {
                const shockwave = testScene.masks.addShockwave(BABYLON.Vector3.Zero(), {
                    radius: radius / 0.1 ** 0.4,
                    duration: 1,
                    strength: 0.06,
                    width: 0.5,
                });
                shockwave.startTime -= 0.1;
                const [before, after] = await testScene.captureHazePair();
                shockwave.dispose();
                // The distance from each edge at which the pixels 0, 4 and 8 pixels from that edge were sampled.
                const edgeScanlines = [(i) => [i, 100], (i) => [319 - i, 100], (i) => [150, i], (i) => [150, 239 - i]];
                const sourceOffsets = edgeScanlines.map((getScanlinePixel, side) =>
                    [0, 4, 8].map((distance) => {
                        const [pixelX, pixelY] = getScanlinePixel(distance);
                        const displacement = testHarness.measureDisplacement(before, after, (x, y) => x === pixelX && y === pixelY);
                        return distance + [-displacement.x, displacement.x, displacement.y, -displacement.y][side];
                    }),
                );
                results.push({ sourceOffsets, peak: testHarness.measureDisplacement(before, after).peak });
            }
            return results;
        }, backend);
        for (const { sourceOffsets, peak } of results) {
            expect(peak).toBeGreaterThan(10);
            // The right edge is a wrap pixel of the coordinate backdrop, which decodes to NaN.
            for (const [offsetAtEdge, offsetAt4, offsetAt8] of sourceOffsets) {
                expect(offsetAtEdge || 0).toBe(0);
                expect(offsetAt4).toBeGreaterThanOrEqual(1.75);
                expect(offsetAt8 - offsetAt4).toBeGreaterThan(0.3);
            }
        }
    });

    test("a shockwave centered behind the camera renders only the part in front of the camera", async () => {
        const result = await runInPage(async (backend) => {
            const testScene = await testHarness.createHazeScene({ backend });
            const measureShockwave = async (position, options) => {
                const shockwave = testScene.masks.addShockwave(new BABYLON.Vector3(...position), { duration: 1, ...options });
                shockwave.startTime -= 0.5;
                const difference = testHarness.diffImages(...(await testScene.captureHazePair()));
                shockwave.dispose();
                return difference;
            };
            return {
                behindCamera: await measureShockwave([0, 0, -18], { radius: 4 }),
                ring: await measureShockwave([0, -2, -14], { radius: 18, shape: "ring" }),
                sphere: await measureShockwave([8, 0, -10], { radius: 9.7, width: 0.08 }),
            };
        }, backend);
        expect(result.behindCamera.count).toBe(0);
        expect(Math.min(result.ring.count, result.sphere.count)).toBeGreaterThan(3000);
        expect(result.ring.top).toBeGreaterThan(140);
        expect(result.sphere.x).toBeGreaterThan(170);
    });
});

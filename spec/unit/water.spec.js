import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { Observable } from "@babylonjs/core/Misc/observable.js";
import * as fc from "fast-check";
import { getParameters } from "../../lib/core/parameters.js";
import { RectSet } from "../../lib/math/rectSet.js";
import { CameraState } from "../../lib/rendering/cameraState.js";
import { CreateFlowField, FlowmapWaterPostProcess, FlowWaterMaterial, WaterPresets } from "../../lib/index.js";
import { collectPlaneBounds } from "../../lib/water/plane/planeBounds.js";
import { RippleRings } from "../../lib/water/rippleRings.js";
import { checkProperty, createNullScene } from "../support/unit.js";

const doubleInRange = (min, max) => fc.double({ min, max, noNaN: true });
const waitForNextTask = () => new Promise((resolve) => setTimeout(resolve));

/** Babylon frees effects and removes observers in later tasks and frames. */
async function flushDeferredCleanup({ engine }) {
    await waitForNextTask();
    engine.endFrame();
    await waitForNextTask();
}

function createFlowScene() {
    const context = createNullScene();
    return { ...context, flow: CreateFlowField(context.scene, () => [1, 0], { size: 2 }) };
}

function countResources({ engine, scene }) {
    const observers = [engine, scene].flatMap((owner) => Object.values(owner).filter((value) => value instanceof Observable));
    return {
        observers: observers.reduce((sum, observable) => sum + observable.observers.length, 0),
        textures: engine.getLoadedTexturesCache().length,
        materials: scene.materials.length,
    };
}

test("invalid input throws an error that names the parameter, and leaks nothing", async () => {
    const context = createFlowScene();
    const { scene, camera, flow } = context;
    const water = new FlowWaterMaterial("water", scene, { flow });
    const before = countResources(context);
    expect(() => new FlowWaterMaterial("water", scene)).toThrow(/flow must be a FlowField/);
    expect(() => new FlowWaterMaterial("water", scene, { flow, clarity: NaN })).toThrow(/clarity must be/);
    expect(() => new FlowWaterMaterial("water", createNullScene().scene, { flow })).toThrow(/another scene/);
    expect(() => new FlowmapWaterPostProcess("water", camera)).toThrow(/flow must be a FlowField/);
    expect(() => new FlowmapWaterPostProcess("water", camera, { flow, level: NaN })).toThrow(/level must be/);
    expect(() => new FlowmapWaterPostProcess("water", camera, { flow, strength: -1 })).toThrow(/strength must be/);
    expect(() => (water.rippleSize = 0)).toThrow(/rippleSize must be/);
    expect(() => water.addRipple(new Vector3(0, NaN, 0))).toThrow(/position.y must be/);
    expect(() => water.addRipple(Vector3.Zero(), { duration: -1 })).toThrow(/duration must be/);
    await flushDeferredCleanup(context);
    expect(countResources(context)).toEqual(before);
});

test("a clone has the same settings and field, and shares no Color3", () => {
    const { scene, flow } = createFlowScene();
    const water = new FlowWaterMaterial("water", scene, { flow, ...WaterPresets.swamp, speed: 2 });
    water.roughness = 0.3;
    const clone = water.clone("clone");
    expect(clone).toBeInstanceOf(FlowWaterMaterial);
    expect([clone.name, clone.roughness, clone.flow === flow]).toEqual(["clone", 0.3, true]);
    for (const { name } of getParameters(water)) expect(clone[name]).toEqual(water[name]);
    clone.deepColor = Color3.Red();
    expect(water.deepColor).toEqual(WaterPresets.swamp.deepColor);
});

test("assigning a preset overwrites every setting of the previous one", () => {
    const { scene, flow } = createFlowScene();
    const [defaultWater, reassignedWater] = [{}, WaterPresets.lava].map(
        (preset) => new FlowWaterMaterial("water", scene, { flow, ...preset }),
    );
    Object.assign(reassignedWater, WaterPresets.river);
    for (const { name } of getParameters(defaultWater)) expect(reassignedWater[name]).toEqual(defaultWater[name]);
});

test("disposing waters, meshes and cameras in any order, 1,000 times, leaks nothing", async () => {
    const context = createFlowScene();
    const { scene, flow } = context;
    const createAndDispose = (iteration) => {
        const camera = new FreeCamera("camera", new Vector3(0, 3, -10), scene);
        const mesh = CreateGround("water", {}, scene);
        const material = (mesh.material = new FlowWaterMaterial("water", scene, { flow }));
        const disposables = [
            camera,
            mesh,
            material,
            new FlowmapWaterPostProcess("water", camera, { flow, level: iteration % 2 ? 0 : null }),
            material,
        ];
        if (iteration % 50 === 0) scene.render();
        for (let step = 0; step < 5; step++) disposables[(iteration + step * (1 + (iteration % 4))) % 5].dispose();
    };
    void flow.texture;
    createAndDispose(0);
    await flushDeferredCleanup(context);
    const before = countResources(context);
    expect(
        scene
            .getEngine()
            .getLoadedTexturesCache()
            .filter(({ width, generateMipMaps }) => width === 256 && generateMipMaps),
    ).toEqual([]);
    for (let iteration = 1; iteration <= 1000; iteration++) createAndDispose(iteration);
    await flushDeferredCleanup(context);
    expect(countResources(context)).toEqual(before);
});

test("a ring follows a vortex, and its position does not depend on the frame times", () => {
    checkProperty(fc.array(doubleInRange(0, 2), { maxLength: 20 }), doubleInRange(0, 1.9), (frameTimes, endTime) => {
        const getCenterAfter = (times) => {
            const clock = { time: 0 };
            const rings = new RippleRings(clock, ({ x, z }, result) => result.set(-z, 0, x));
            rings.addRing(new Vector3(2, 0, 0));
            for (clock.time of times) rings.updateUniformArray(Vector3.Zero());
            return rings.uniformArray.slice(0, 2);
        };
        const [x, z] = getCenterAfter([endTime]);
        expect(getCenterAfter([...frameTimes, endTime])).toEqual([x, z]);
        expect(Math.hypot(x - 2 * Math.cos(endTime), z - 2 * Math.sin(endTime))).toBeLessThan(0.005);
    });
});

test("the screen bounds of a water plane contain every pixel whose ray is under it or intersects it", () => {
    const { camera } = createNullScene();
    const angle = doubleInRange(-3.2, 3.2);
    checkProperty(doubleInRange(-3, 3), angle, angle, doubleInRange(0, 1), doubleInRange(0, 1), (height, pitch, roll, u, v) => {
        camera.position.y = height;
        camera.rotation.set(pitch, 1, roll);
        const cameraState = new CameraState().updateFromCamera(camera, camera.getViewMatrix(true), camera.getProjectionMatrix());
        const rects = new RectSet();
        collectPlaneBounds(cameraState, 0, rects);
        const tangent = Math.tan(camera.fov / 2);
        const ray = camera.getDirection(
            new Vector3((2 * u - 1) * tangent * camera.getEngine().getAspectRatio(camera), (2 * v - 1) * tangent, 1),
        );
        if (Math.min(height + ray.y * camera.minZ, height + ray.y * camera.maxZ) > -0.01) return;
        const [left, bottom, right, top] = rects.edges;
        expect([rects.count, u >= left && u <= right && v >= bottom && v <= top]).toEqual([1, true]);
    });
});

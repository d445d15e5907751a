import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { ParticleSystem } from "@babylonjs/core/Particles/particleSystem.js";
import { getThinInstanceMatrices } from "../../lib/babylon/meshes.js";
import { BakeFlowFieldAsync, CreateFlowField, CreateRiver, DistortionClock, FlowDrifters, ParticleCurrent } from "../../lib/index.js";
import { createSBend } from "../support/rivers.js";
import { createNullScene } from "../support/unit.js";

const bounds = { minX: -10, minZ: -10, maxX: 10, maxZ: 10 };

function getInstanceWorldMatrices(mesh) {
    const matrices = getThinInstanceMatrices(mesh);
    return Array.from({ length: mesh.thinInstanceCount }, (_, i) => Matrix.FromArray(matrices, 16 * i).multiply(mesh.getWorldMatrix()));
}

test("of 300 bodies, 95% reach the outlet of an S-bend with 20 rocks, and none enters a rock", async () => {
    const { scene } = createNullScene();
    const { river, obstacles, rockCircles, getCenterX } = createSBend(scene);
    const drifters = new FlowDrifters(await BakeFlowFieldAsync(river, { obstacles, size: 256 }), { loop: false });
    const bodies = Array.from({ length: 300 }, (_, i) => {
        const body = new TransformNode("body", scene);
        body.position.set(getCenterX(-17) + 8 * (i / 299 - 0.5), 0, -17);
        drifters.addMesh(body);
        return body;
    });
    let exitCount = 0;
    let minClearance = Infinity;
    drifters.onOutletObservable.add(({ mesh }) => {
        if (mesh.position.z > 15) exitCount++;
    });
    for (let time = 0; time < 120 && exitCount < 300; time += 0.1) {
        drifters.advance(0.1);
        for (const { position } of bodies) {
            for (const [x, z, radius] of rockCircles)
                minClearance = Math.min(minClearance, Math.sqrt((position.x - x) ** 2 + (position.z - z) ** 2) - radius);
        }
    }

    expect(exitCount).toBeGreaterThanOrEqual(285);
    expect(minClearance).toBeGreaterThan(0);
});

test.each([30, 144])("a parented mesh follows the flow's speed and direction at %d Hz", (frameRate) => {
    const { scene } = createNullScene();
    const drifters = new FlowDrifters(
        CreateFlowField(scene, (u, v) => [20 * (0.5 - v), 20 * (u - 0.5)], { bounds }),
        { wander: 0, turning: 5 },
    );
    const boat = CreateBox("boat", {}, scene);
    boat.parent = new TransformNode("parent", scene);
    boat.parent.rotation.y = 1;
    boat.parent.scaling.setAll(2);
    boat.setAbsolutePosition(new Vector3(4, 1, 0));
    drifters.addMesh(boat);
    for (let frame = 0; frame < 2 * frameRate; frame++) drifters.advance(1 / frameRate);
    boat.computeWorldMatrix(true);
    expect(Vector3.Distance(boat.absolutePosition, new Vector3(4 * Math.cos(2), 1, 4 * Math.sin(2)))).toBeLessThan(0.05);
    expect(Vector3.Dot(boat.forward, new Vector3(-Math.sin(2), 0, Math.cos(2)))).toBeGreaterThan(0.98);
});

test.each([0, 1])("thin instances descend a waterfall of horizontal length %d, and respawn at the inlet", async (horizontalLength) => {
    const { scene } = createNullScene();
    const path = [new Vector3(0, 4, -8), new Vector3(0, 4, 0), new Vector3(0, 0, horizontalLength), new Vector3(0, 0, 8)];
    const drifters = new FlowDrifters(await BakeFlowFieldAsync(CreateRiver("river", { path, width: 4 }, scene), { size: 96 }));
    const leaf = CreateBox("leaf", {}, scene);
    leaf.position.x = 30;
    leaf.scaling.setAll(0.1);
    drifters.addThinInstances(leaf, 40, { sizeSpread: 0 });
    const exitedIndices = new Set();
    drifters.onOutletObservable.add(({ index }) => exitedIndices.add(index));
    for (let frame = 0; frame < 600; frame++) drifters.advance(0.05);
    expect(exitedIndices.size).toBe(40);
    for (const matrix of getInstanceWorldMatrices(leaf)) {
        const { x, y, z } = matrix.getTranslation();
        expect(Math.abs(x)).toBeLessThan(2);
        if (Math.abs(z) > 3) expect(y).toBeCloseTo(z < 0 ? 4.01 : 0.01, 1);
        expect(Math.cbrt(matrix.determinant())).toBeCloseTo(0.1, 3);
    }
});

test("the clock advances the bodies, a seek resets them, and dispose removes the observers and instances", async () => {
    const { scene } = createNullScene();
    const clock = DistortionClock.For(scene);
    scene.useConstantAnimationDeltaTime = true;
    const surface = CreateGround("water", { width: 20, height: 20 }, scene);
    const leaf = CreateBox("leaf", {}, scene);
    const countObservers = () =>
        [scene.onBeforeRenderObservable, scene.onDisposeObservable, leaf.onDisposeObservable].map(
            (observable) => observable.observers.length,
        );
    const initialObserverCounts = countObservers();
    const drifters = new FlowDrifters(
        CreateFlowField(scene, () => [1, 0], { surface }),
        { wander: 0 },
    );
    drifters.addThinInstances(leaf, 1);
    const startX = getInstanceWorldMatrices(leaf)[0].m[12];
    for (let frame = 0; frame < 10; frame++) scene.onBeforeRenderObservable.notifyObservers(scene);
    expect(getInstanceWorldMatrices(leaf)[0].m[12] - startX).toBeCloseTo(0.16, 3);
    Object.assign(clock, { time: 3, speed: 0 });
    scene.onBeforeRenderObservable.notifyObservers(scene);
    expect(getInstanceWorldMatrices(leaf)[0].m[12]).toBeCloseTo(startX, 5);
    drifters.dispose();
    await new Promise((resolve) => setTimeout(resolve));
    expect(countObservers()).toEqual(initialObserverCounts);
    expect(leaf.hasThinInstances).toBe(false);
});

test.each([false, true])("particles are advected until the ParticleCurrent is disposed (floating: %s)", (floating) => {
    const { scene } = createNullScene();
    scene.useConstantAnimationDeltaTime = true;
    const system = Object.assign(new ParticleSystem("mist", 1, scene), { emitter: new Vector3(0, 2, 0), minLifeTime: 9, maxLifeTime: 9 });
    Object.assign(system, { manualEmitCount: 1, minEmitPower: 0, maxEmitPower: 0 }).createPointEmitter(Vector3.Zero(), Vector3.Zero());
    const surface = CreateGround("water", { width: 20, height: 20 }, scene);
    const current = new ParticleCurrent(
        system,
        CreateFlowField(scene, () => [0, 2], { surface }),
        { floating },
    );
    const simulateFrames = (frameCount) => {
        for (let frame = 0; frame < frameCount; frame++) {
            scene.onBeforeRenderObservable.notifyObservers(scene);
            system.animate(true);
        }
        return system.particles[0].position;
    };
    system.start();
    expect(Vector3.Distance(simulateFrames(11), new Vector3(0, floating ? 0 : 2, 0.32))).toBeLessThan(1e-3);
    current.dispose();
    expect(simulateFrames(5).z).toBeCloseTo(0.32, 3);
});

test("invalid input throws an error that names it", () => {
    const { scene } = createNullScene();
    const flow = CreateFlowField(scene, () => [1, 0], { bounds });
    expect(() => new FlowDrifters(Promise.resolve(flow))).toThrow(/flow must be a FlowField/);
    expect(() => new FlowDrifters(CreateFlowField(scene, () => [1, 0]))).toThrow(
        /requires bounds or a surface with UVs, but bounds is null and surface is null/,
    );
    expect(() => new FlowDrifters(flow, { radius: -1 })).toThrow(/radius/);
    expect(() => new FlowDrifters(flow).addThinInstances(CreateBox("leaf", {}, scene), 1e9)).toThrow(/count/);
    expect(() => new ParticleCurrent({}, flow)).toThrow(/CPU ParticleSystem/);
});

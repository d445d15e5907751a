import { Repeat } from "@babylonjs/core/Maths/math.scalar.functions.js";
import { jest } from "@jest/globals";
import * as fc from "fast-check";
import { DistortionClock } from "../../lib/core/distortionClock.js";
import { PhaseIntegrator } from "../../lib/core/phaseIntegrator.js";
import { checkProperty, createNullScene } from "../support/unit.js";

describe("DistortionClock", () => {
    test("advances once per frame at its speed, however many cameras there are", () => {
        const { scene, engine, camera } = createNullScene();
        scene.activeCameras = [camera, new camera.constructor("second", camera.position, scene)];
        engine.getDeltaTime = () => 20;
        const clock = DistortionClock.For(scene);
        clock.speed = 2;
        for (let frame = 0; frame < 5; frame++) scene.render();
        expect(clock.time).toBeCloseTo(0.2, 12);
        expect(DistortionClock.For(scene)).toBe(clock);
    });

    /** Creates a clock whose engine frames last 20 ms. */
    function createTimedScene() {
        const { scene, engine, camera } = createNullScene();
        engine.getDeltaTime = () => 20;
        const runFrame = (renderCount) => {
            engine.beginFrame();
            for (let index = 0; index < renderCount; index++) scene.render();
            engine.endFrame();
        };
        return { scene, engine, camera, runFrame, clock: DistortionClock.For(scene) };
    }

    test("time and the sum of deltaTime equal the engine's time, for any number of renders in each frame", () => {
        const { scene, clock, runFrame } = createTimedScene();
        let deltaTimeSum = 0;
        scene.onBeforeRenderObservable.add(() => (deltaTimeSum += clock.deltaTime));
        runFrame(1);
        checkProperty(fc.array(fc.nat(3), { maxLength: 8 }), (renderCounts) => {
            clock.time = deltaTimeSum = 0;
            for (const renderCount of [...renderCounts, 1]) runFrame(renderCount);
            expect(clock.time).toBeCloseTo(0.02 * (renderCounts.length + 1), 12);
            expect(deltaTimeSum).toBeCloseTo(clock.time, 12);
        });
    });

    test("skips the frames before the first render, and limits a step to one second", () => {
        const { clock, runFrame } = createTimedScene();
        const times = [0, 1].map(() => {
            for (let frame = 0; frame < 100; frame++) runFrame(0);
            runFrame(1);
            return clock.time;
        });
        expect(times).toEqual([0.02, 1.02]);
    });

    test("a constant step is added once per engine frame, and once per render outside a frame", () => {
        const { scene, clock, runFrame } = createTimedScene();
        scene.useConstantAnimationDeltaTime = true;
        runFrame(3);
        expect(clock.time).toBeCloseTo(0.016, 12);
        scene.render();
        scene.render();
        expect(clock.time).toBeCloseTo(0.048, 12);
    });

    test("a render between the frames of a render loop adds no time", () => {
        const { scene, engine, clock, runFrame } = createTimedScene();
        engine.runRenderLoop(() => {});
        runFrame(1);
        scene.render();
        runFrame(1);
        engine.stopRenderLoop();
        expect(clock.time).toBeCloseTo(0.04, 12);
    });

    test("follows real time in an application that never calls beginFrame", () => {
        const { scene } = createNullScene();
        const clock = DistortionClock.For(scene);
        const nowSpy = jest.spyOn(performance, "now");
        for (const now of [1000, 1030, 1100]) {
            nowSpy.mockReturnValue(now);
            scene.render();
        }
        nowSpy.mockRestore();
        expect(clock.time).toBeCloseTo(0.1, 12);
    });

    test("removes its engine observers with the scene", () => {
        const { scene, engine } = createTimedScene();
        scene.dispose();
        expect([engine.onBeginFrameObservable.hasObservers(), engine.onEndFrameObservable.hasObservers()]).toEqual([false, false]);
    });

    test("rejects a non-finite value with an error that names the property, and keeps the previous value", () => {
        const clock = DistortionClock.For(createNullScene().scene);
        expect(() => (clock.time = NaN)).toThrow(/time must be a finite number/);
        expect(() => (clock.speed = Infinity)).toThrow(/speed/);
        expect([clock.time, clock.speed]).toEqual([0, 1]);
    });
});

describe("PhaseIntegrator", () => {
    const rate = fc.double({ min: -50, max: 50, noNaN: true });
    const time = fc.double({ min: 0, max: 3e6, noNaN: true });

    test("does not jump when the rate changes, and restarts from rate × time on a seek", () => {
        checkProperty(rate, rate, time, (oldRate, newRate, now) => {
            const integrator = new PhaseIntegrator();
            const phaseAtChange = integrator.advancePhase({ time: now, seeks: 0 }, oldRate);
            expect(integrator.advancePhase({ time: now, seeks: 0 }, newRate)).toBeCloseTo(phaseAtChange, 6);
            expect(integrator.advancePhase({ time: now + 1, seeks: 0 }, newRate) - phaseAtChange).toBeCloseTo(newRate, 5);
            expect(integrator.advancePhase({ time: now, seeks: 1 }, newRate)).toBeCloseTo(newRate * now, 6);
        });
    });

    test("Repeat wraps a phase into the period, at any rate and time", () => {
        checkProperty(rate, time, (speed, now) => {
            const wrapped = Repeat(speed * now, 16);
            expect(Math.abs(wrapped - 8)).toBeLessThanOrEqual(8);
            expect(Math.cos((Math.PI * (speed * now - wrapped)) / 8)).toBeCloseTo(1, 6);
        });
    });
});

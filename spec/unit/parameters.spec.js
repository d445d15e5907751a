import "@babylonjs/core/Animations/animatable.js";
import { Animation } from "@babylonjs/core/Animations/animation.js";
import { AnimationEvent } from "@babylonjs/core/Animations/animationEvent.js";
import { FrameGraph } from "@babylonjs/core/FrameGraph/frameGraph.js";
import { getParameters } from "../../lib/core/parameters.js";
import * as library from "../../lib/index.js";
import { createNullScene } from "../support/unit.js";

function createFixtures() {
    const { scene, camera } = createNullScene();
    scene.useConstantAnimationDeltaTime = true;
    return { scene, camera, flow: library.CreateFlowField(scene, () => [1, 0], { size: 2 }) };
}

/** A frame graph imports a shader asynchronously, which jest allows only while a test is running. */
async function createFrameGraph(scene) {
    const frameGraph = new FrameGraph(scene);
    await new Promise((resolve) => setTimeout(resolve));
    return frameGraph;
}

describe.each([
    ["HeatHazePostProcess", "intensity", ({ camera }) => [camera, {}]],
    ["FrameGraphHeatHazeTask", "intensity", async ({ scene }) => [await createFrameGraph(scene), {}]],
    ["FlowmapWaterPostProcess", "clarity", ({ camera, flow }) => [camera, { flow }]],
    ["FrameGraphFlowmapWaterTask", "clarity", async ({ scene, flow }) => [await createFrameGraph(scene), { flow }]],
    ["FlowWaterMaterial", "clarity", ({ scene, flow }) => [scene, { flow }]],
])("%s", (className, parameterName, getArguments) => {
    test("has no parameter as an own property", async () => {
        const host = new library[className]("host", ...(await getArguments(createFixtures())));
        const names = getParameters(host).map(({ name }) => name);
        expect(names).toContain(parameterName);
        expect(names.filter((name) => Object.hasOwn(host, name))).toEqual([]);
    });

    test(`a subclass can override ${parameterName}, which is still validated and receives the constructor's option`, async () => {
        const assignedValues = [];
        class Subclass extends library[className] {
            get [parameterName]() {
                return 2 * super[parameterName];
            }
            set [parameterName](value) {
                super[parameterName] = value;
                assignedValues.push(value);
            }
        }
        const [parent, options] = await getArguments(createFixtures());
        const host = new Subclass("host", parent, { ...options, [parameterName]: 1.5 });
        expect(host[parameterName]).toBe(3);
        expect(() => (host[parameterName] = -1)).toThrow(`${parameterName} must be`);
        expect(assignedValues).toEqual([1.5]);
        expect(getParameters(host).filter(({ name }) => name === parameterName)).toHaveLength(1);
    });
});

describe("validation during an animation", () => {
    function createAnimatedHaze(endValue) {
        const { scene, camera } = createFixtures();
        const haze = new library.HeatHazePostProcess("haze", camera);
        const animation = new Animation("fade", "intensity", 60, Animation.ANIMATIONTYPE_FLOAT);
        animation.setKeys([
            { frame: 0, value: 1 },
            { frame: 10, value: endValue },
        ]);
        haze.animations = [animation];
        const renderFrames = () => Array.from({ length: 20 }, () => (scene.render(), haze.intensity));
        return { scene, haze, animation, renderFrames };
    }

    test("an out-of-range assignment throws inside onAnimationEnd and inside an animation event", () => {
        const { scene, haze, animation, renderFrames } = createAnimatedHaze(2);
        const messages = [];
        const assignOutOfRange = () => {
            try {
                haze.intensity = 99;
            } catch (error) {
                messages.push(error.message);
            }
        };
        animation.addEvent(new AnimationEvent(5, assignOutOfRange, true));
        scene.beginAnimation(haze, 0, 10, false, 1, assignOutOfRange);
        expect(renderFrames().at(-1)).toBe(2);
        expect(messages).toEqual(Array(2).fill(expect.stringMatching(/intensity must be .* but is 99/)));
    });

    test.each([
        ["an animation", (scene, haze) => scene.beginAnimation(haze, 0, 10)],
        ["a weighted animation", (scene, haze) => scene.beginWeightedAnimation(haze, 0, 10, 0.8)],
    ])("%s that leaves the range is clamped", (_, beginAnimation) => {
        const { scene, haze, renderFrames } = createAnimatedHaze(50);
        beginAnimation(scene, haze);
        expect(Math.max(...renderFrames())).toBe(10);
        expect(() => (haze.intensity = 11)).toThrow(/intensity must be/);
    });
});

import "@babylonjs/core/Animations/animatable.js";
import { Animation } from "@babylonjs/core/Animations/animation.js";
import { ElasticEase } from "@babylonjs/core/Animations/easing.js";
import "@babylonjs/core/Culling/ray.js";
import { ShaderStore } from "@babylonjs/core/Engines/shaderStore.js";
import "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { MeshBuilder } from "@babylonjs/core/Meshes/meshBuilder.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { PassPostProcess } from "@babylonjs/core/PostProcesses/passPostProcess.js";
import { PostProcess } from "@babylonjs/core/PostProcesses/postProcess.js";
import { getParameters } from "../../lib/core/parameters.js";
import { analyzeMeshShape } from "../../lib/haze/emitters/meshShape.js";
import { HazePresets, HeatHazePostProcess, MaskRenderTargetManager } from "../../lib/index.js";
import { generateNoiseTexels } from "../../lib/haze/noiseVolume.js";
import { createNullScene } from "../support/unit.js";

function createHazeScene(options) {
    const context = createNullScene();
    const haze = new HeatHazePostProcess("haze", context.camera, options);
    return { ...context, haze, masks: haze.masks, box: MeshBuilder.CreateBox("box", { size: 3 }, context.scene) };
}

test("the haze is a PostProcess with shaders in both stores, and its activeMode follows its emitters on NullEngine", async () => {
    const { scene, haze, box } = createHazeScene();
    expect(haze).toBeInstanceOf(PostProcess);
    for (const shaderName of [haze.getEffectName(), "heatHaze"]) {
        expect(ShaderStore.ShadersStore[`${shaderName}FragmentShader`]).toContain("gl_FragColor");
        expect(ShaderStore.ShadersStoreWGSL[`${shaderName}FragmentShader`]).toContain("@fragment");
    }
    const fire = haze.masks.addMesh(box, HazePresets.campfire);
    await haze.whenReadyAsync();
    const modes = [true, false].map((enabled) => {
        fire.enabled = enabled;
        scene.render();
        return haze.activeMode;
    });
    expect(modes).toEqual(["region", "idle"]);
});

test("only a full-screen effect is in the chain, and changing mode leaves no null entries", () => {
    const { scene, camera, haze } = createHazeScene();
    const pass = new PassPostProcess("pass", 1, camera);
    expect(camera._postProcesses).toEqual([pass]);
    for (let iteration = 0; iteration < 51; iteration++) {
        haze.mode = iteration % 2 ? "region" : "fullscreen";
        scene.render();
    }
    expect(camera._postProcesses.map((postProcess) => postProcess?.name)).toEqual(["pass", "haze"]);
});

test.each([
    [/scale must be one of/, ({ scene }) => new MaskRenderTargetManager(scene, { scale: -1 })],
    [/scale must be one of/, ({ masks }) => (masks.scale = 1e9)],
    [/intensity must be a finite number/, ({ camera }) => new HeatHazePostProcess("bad", camera, { intensity: NaN })],
    [/mode must be one of/, ({ camera }) => new HeatHazePostProcess("bad", camera, { mode: "fast" })],
    [/camera must be/, () => new HeatHazePostProcess("bad", null)],
    [/masks is disposed or belongs/, ({ camera }) => new HeatHazePostProcess("bad", camera, { masks: createHazeScene().masks })],
    [/strength must be a finite number from 0 to 0.1, but is NaN/, ({ masks, box }) => masks.addMesh(box, { strength: NaN })],
    [/wind.y must be/, ({ masks, box }) => masks.addMesh(box, { wind: { x: 0, y: NaN, z: 0 } })],
    [/vectorMap must be a Babylon texture/, ({ masks, box }) => masks.addMesh(box, { vectorMap: "push.png" })],
    [/mesh "box" belongs to another scene/, ({ masks }) => masks.addMesh(createHazeScene().box)],
    [/mesh "gone" is disposed/, ({ masks, box }) => masks.addMesh([box.clone("gone")].map((mesh) => (mesh.dispose(), mesh))[0])],
    [/mesh "empty" has no geometry/, ({ masks, scene }) => masks.addMesh(new TransformNode("empty", scene))],
    [/system must be a ParticleSystem/, ({ masks, box }) => masks.addParticles(box)],
    [/position.x must be/, ({ masks }) => masks.addShockwave(new Vector3(NaN, 0, 0))],
    [/duration must be/, ({ masks }) => masks.addShockwave(Vector3.Zero(), { duration: 0 })],
])("throws %s and leaves the scene unchanged", (message, callInvalid) => {
    const context = createHazeScene();
    expect(() => callInvalid(context)).toThrow(message);
    context.scene.render();
    expect([context.masks.emitters.length, context.scene.postProcesses.length, context.box.isVisible]).toEqual([0, 1, true]);
});

test("a hidden mesh cannot be picked, and is restored when its last emitter is disposed", () => {
    const { scene, engine, masks, box } = createHazeScene();
    box.visibility = 0.7;
    const isPicked = () => scene.pick(engine.getRenderWidth() / 2, engine.getRenderHeight() / 2).hit;
    const [first, second] = [masks.addMesh(box), masks.addMesh(box, { reveal: 0.5 })];
    scene.render();
    expect([isPicked(), box.isVisible]).toEqual([false, false]);
    first.dispose();
    expect(box.visibility).toBeCloseTo(0.35);
    second.dispose();
    expect([isPicked(), box.isVisible, box.visibility]).toEqual([true, true, 0.7]);
});

test("an emitter is disposed with its mesh", () => {
    const { masks, box } = createHazeScene();
    const emitter = masks.addMesh(box);
    box.dispose();
    expect([emitter.isDisposed, masks.emitters]).toEqual([true, []]);
});

test("a Babylon Animation animates every number and vector parameter", () => {
    const { scene, haze, masks, box } = createHazeScene();
    let animatedCount = 0;
    for (const target of [haze, masks, masks.addMesh(box), masks.addGroundHeat(), masks.addShockwave(Vector3.Zero())]) {
        for (const { name, kind, sliderMax } of getParameters(target)) {
            if (kind !== "number" && kind !== "vector") continue;
            const [type, end] =
                kind === "number" ? [Animation.ANIMATIONTYPE_FLOAT, sliderMax] : [Animation.ANIMATIONTYPE_VECTOR3, new Vector3(1, 2, 3)];
            const animation = new Animation(name, name, 60, type);
            animation.setKeys([
                { frame: 0, value: target[name].clone?.() ?? target[name] },
                { frame: 60, value: end },
            ]);
            scene.beginDirectAnimation(target, [animation], 0, 60).goToFrame(60);
            expect([name, target[name].asArray?.() ?? target[name]]).toEqual([name, end.asArray?.() ?? end]);
            animatedCount++;
        }
    }
    expect(animatedCount).toBeGreaterThan(25);
});

test("an easing that overshoots is clamped to the range, and an out-of-range assignment still throws", () => {
    const { scene, masks, box } = createHazeScene();
    const cloak = masks.addMesh(box, HazePresets.cloak);
    const easing = new ElasticEase();
    easing.setEasingMode(ElasticEase.EASINGMODE_EASEINOUT);
    scene.useConstantAnimationDeltaTime = true;
    Animation.CreateAndStartAnimation("uncloak", cloak, "reveal", 60, 30, 0, 1, Animation.ANIMATIONLOOPMODE_CONSTANT, easing, null, scene);
    const values = Array.from({ length: 40 }, () => (scene.render(), cloak.reveal));
    expect([Math.min(...values), Math.max(...values), values.at(-1)]).toEqual([0, 1, 1]);
    expect(values.some((value) => value > 0.1 && value < 0.9)).toBe(true);
    expect(() => (cloak.reveal = 1.1)).toThrow(/reveal/);
});

test.each([
    ["CreateBox", { width: 3 }, { isVolume: true, isSheet: false, roundness: [0, 0, 0] }],
    ["CreateSphere", {}, { isVolume: true, roundness: [1, 1, 1], taper: [1, 1] }],
    ["CreateCylinder", { diameterTop: 0.25, subdivisions: 4 }, { isVolume: true, roundness: [0, 0, 1], taper: [1, 0.25] }],
    ["CreatePlane", {}, { isVolume: true, isFlat: true, isSheet: true }],
    ["CreatePlane", { sideOrientation: 2 }, { isFlat: true, isSheet: false }],
    ["CreateTorus", {}, { isVolume: false }],
])("analyzeMeshShape classifies %s %j", (builder, options, expected) => {
    const mesh = MeshBuilder[builder]("shape", options, createNullScene().scene);
    expect(analyzeMeshShape(mesh.getVerticesData("position"), mesh.getVerticesData("normal"))).toMatchObject(expected);
});

test("every noise channel has zero mean and the same standard deviation", () => {
    const noise = generateNoiseTexels();
    for (let channel = 0; channel < 4; channel++) {
        const values = noise.filter((_, index) => index % 4 === channel);
        const computeMean = (transform) => values.reduce((sum, byte) => sum + transform((byte - 127.5) / 85), 0) / values.length;
        expect(computeMean((value) => value)).toBeCloseTo(0, 2);
        expect(Math.sqrt(computeMean((value) => value * value))).toBeCloseTo(0.41, 1);
    }
});

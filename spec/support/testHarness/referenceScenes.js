// The scenes of referenceImages.spec.js. Settings are exaggerated and differ from each other and from their defaults, so that a wrong
// shader term or two swapped uniforms change many pixels. Node imports this module too, for the image names.
import { createDeformedMesh, createStaticParticles, setThinInstances } from "./emitters.js";
import { buildFrameGraph } from "./frameGraph.js";
import { createNoiseTexture } from "./motion.js";
import { createPlane, createRawTexture, createUnlitMaterial } from "./primitives.js";
import { createTestScene } from "./testScene.js";
import { createGround } from "./water.js";

/* global createInput, connectInputs, buildNodeMaterial, encodeAsColor */

const IMAGE_SIZE = { width: 160, height: 120 };
/** Clock time in seconds. It is not a multiple of any cycle, so both layers of a flowing pattern are visible. */
const CAPTURE_TIME = 3.37;
const FLOW_BOUNDS = { minX: -6, minZ: -5, maxX: 6, maxZ: 7 };

const createVector = (x, y, z) => new BABYLON.Vector3(x, y, z);
const createColor = (red, green, blue) => new BABYLON.Color3(red, green, blue);

/** Creates a primitive with `MeshBuilder.Create${shape}`. An array as `material` is an unlit color. */
function createMesh(scene, shape, options, position, material) {
    const mesh = BABYLON.MeshBuilder[`Create${shape}`](shape, options, scene);
    mesh.position.set(...position);
    if (material) mesh.material = Array.isArray(material) ? createUnlitMaterial(scene, material) : material;
    return mesh;
}

/** A bilinear checkerboard with a color gradient, on which a sub-pixel displacement along either axis changes the color. */
function createPatternTexture(scene, tileCount) {
    const getTexel = (x, y) => (((x >> 1) + (y >> 1)) % 2 ? [240, 220 - 8 * x, 90 + 10 * y] : [30 + 6 * y, 50 + 6 * x, 110]);
    return Object.assign(createRawTexture(scene, 16, getTexel, { bilinear: true }), { uScale: tileCount, vScale: tileCount });
}

/** A curved flow with a still strip at low `v`. */
function createCurvedFlow(scene, bounds = FLOW_BOUNDS) {
    const getVelocity = (u, v) => (v < 0.2 ? [0, 0] : [0.4 + 1.2 * v, 0.8 * Math.sin(5 * u)]);
    return BABYLONDISTORTION.CreateFlowField(scene, getVelocity, { size: 32, bounds });
}

/** Assigns `properties` to `target`, and returns a function that restores the previous values. */
function overrideProperties(target, properties) {
    const copyValue = (value) => (value instanceof BABYLON.Color3 || value instanceof BABYLON.Vector3 ? value.clone() : value);
    const previousValues = Object.fromEntries(Object.keys(properties).map((name) => [name, copyValue(target[name])]));
    Object.assign(target, properties);
    return () => Object.assign(target, previousValues);
}

async function createBaseScene(options) {
    const testScene = await createTestScene({ ...IMAGE_SIZE, ...options });
    testScene.clock.time = CAPTURE_TIME;
    testScene.scene.clearColor = new BABYLON.Color4(0.45, 0.6, 0.85, 1);
    return testScene;
}

function setCameraPose({ camera }, position, target) {
    camera.position.set(...position);
    camera.setTarget(createVector(...target));
}

/** A distant backdrop, a wall just behind the emitters and an occluder in front. `host` is a post-process mode or "frameGraph". */
async function createHazeReferenceScene({ host = "region", ...options }) {
    const testScene = await createBaseScene(options);
    const { scene, camera } = testScene;
    setCameraPose(testScene, [1, 0.8, -8], [0, 0, 0]);
    createPlane(scene, { width: 220, position: [0, 0, 90], emissive: createPatternTexture(scene, 4) });
    createPlane(scene, { width: 3, position: [-2.5, -2, 1.5], emissive: createPatternTexture(scene, 0.75) });
    createPlane(scene, { width: 0.2, height: 9, position: [1.2, 0, -4], emissive: [0.9, 0.2, 0.2] }).rotation.z = 0.2;
    const addTask = ({ graph, appendTask }) => appendTask(new BABYLONDISTORTION.FrameGraphHeatHazeTask("haze", graph));
    const haze =
        host === "frameGraph"
            ? await buildFrameGraph(testScene, addTask)
            : new BABYLONDISTORTION.HeatHazePostProcess("haze", camera, { mode: host });
    // At the default of 0.25 the mask of so small an image would be too coarse for the noise.
    haze.masks.scale = 0.5;
    const effects = host === "frameGraph" ? [] : [haze];
    return { ...testScene, haze, masks: haze.masks, effects, disableEffect: () => (haze.intensity = 0) };
}

const TURBULENCE = { strength: 0.04, noiseSize: 0.9, riseSpeed: 1.1, churn: 0.7 };

/** A preset is used unchanged; other `options` override `TURBULENCE`. */
function addMeshEmitter({ masks }, mesh, options) {
    const isPreset = Object.values(BABYLONDISTORTION.HazePresets).includes(options);
    const emitter = masks.addMesh(mesh, isPreset ? options : { ...TURBULENCE, ...options });
    return () => [emitter, mesh].forEach((resource) => resource.dispose());
}

function addPrimitiveEmitter(context, shape, shapeOptions, options) {
    const mesh = createMesh(context.scene, shape, shapeOptions, [-0.3, 0.2, 0]);
    mesh.rotation.set(0.2, 0.3, -0.5);
    return addMeshEmitter(context, mesh, options);
}

function addShockwave({ masks }, position, options) {
    const shockwave = masks.addShockwave(createVector(...position), { ...options, startTime: CAPTURE_TIME - 0.25 });
    return () => shockwave.dispose();
}

function addGroundHeat({ masks }, options) {
    const emitter = masks.addGroundHeat(options);
    return () => emitter.dispose();
}

/** Three sprites that differ in position, angle and alpha. */
function addParticleEmitter(context, options, { gpu = false, blendMode } = {}) {
    const system = createStaticParticles(context, gpu ? { gpu, size: 5, angle: 0.6, alpha: 0.8 } : { count: 3, size: 4 });
    if (blendMode !== undefined) system.blendMode = blendMode;
    if (!gpu) {
        system.updateFunction = (sprites) =>
            sprites.forEach((sprite, index) => {
                sprite.position.set(2.2 * index - 2.2, 1 - index, 0.3 * index);
                sprite.angle = 0.9 * index;
                sprite.color.a = 1 - 0.25 * index;
            });
    }
    const emitter = context.masks.addParticles(system, { ...TURBULENCE, ...options });
    return () => [emitter, system].forEach((resource) => resource.dispose());
}

const createVectorMap = (scene) => createRawTexture(scene, 8, (x, y) => [255 - 30 * y, 20 + 32 * x, 0, 255 - 12 * x], { bilinear: true });

/** Two emitters in separate screen rectangles, with blur, wind and chromatic fringe. */
function addMixedEmitters(context) {
    const { scene, haze, masks } = context;
    const volume = createMesh(scene, "Box", { width: 3.5, height: 5, depth: 2 }, [1.8, 0, 0]);
    const cleanups = [
        addMeshEmitter(context, volume, { blur: 0.008, wind: createVector(0.3, 0, -0.2) }),
        addShockwave(context, [-3.2, 1.5, 0], { strength: 0.05, radius: 1.8, width: 0.4 }),
        overrideProperties(haze, { chromaticFringe: 0.4, intensity: 1.2 }),
        overrideProperties(masks, { wind: createVector(-0.7, 0.1, 0.4) }),
    ];
    return combineCleanups(...cleanups);
}

function combineCleanups(...cleanups) {
    return () => cleanups.forEach((cleanup) => cleanup());
}

const getHazePreset = (name) => BABYLONDISTORTION.HazePresets[name];

/** `strength` is relative to a field of view of 0.8, so a narrower one magnifies a preset's small displacement. */
const zoomCamera = ({ camera }) => overrideProperties(camera, { fov: 0.35 });

const HAZE_VARIANTS = {
    "preset-campfire": (context) =>
        combineCleanups(
            zoomCamera(context),
            addPrimitiveEmitter(context, "Cylinder", { height: 3, diameter: 2.5 }, getHazePreset("campfire")),
        ),
    "preset-jet": (context) =>
        combineCleanups(
            zoomCamera(context),
            addPrimitiveEmitter(context, "Cylinder", { height: 5, diameterBottom: 4, diameterTop: 0 }, getHazePreset("jet")),
        ),
    "preset-cloak": (context) =>
        addPrimitiveEmitter(context, "TorusKnot", { radius: 1.8, tube: 0.7, radialSegments: 48 }, getHazePreset("cloak")),
    "preset-blast": (context) => addShockwave(context, [0, 0, 6], getHazePreset("blast")),
    "preset-desert": (context) => combineCleanups(zoomCamera(context), addGroundHeat(context, { ...getHazePreset("desert"), level: -1 })),
    "volume-box": (context) => addPrimitiveEmitter(context, "Box", { size: 4.5 }, { softness: 0.4, axialSpeed: 2.3 }),
    "volume-sphere": (context) => addPrimitiveEmitter(context, "Sphere", { diameter: 6 }, { softness: 0.8 }),
    "volume-capsule": (context) => addPrimitiveEmitter(context, "Capsule", { height: 7, radius: 2 }),
    "volume-plane": (context) => addPrimitiveEmitter(context, "Plane", { size: 6 }),
    "volume-around-camera": (context) => addPrimitiveEmitter(context, "Sphere", { diameter: 20 }, { noiseSize: 1.6 }),
    "surface-refraction": (context) =>
        addPrimitiveEmitter(context, "Torus", { diameter: 5, thickness: 2.5 }, { refraction: 0.5, softness: 0.4 }),
    "surface-skinned": (context) => addMeshEmitter(context, createDeformedMesh(context), { softness: 0.2 }),
    "surface-reveal": (context) => {
        const mesh = createMesh(context.scene, "Sphere", { diameter: 5 }, [0, 0, 0], [0.2, 0.9, 0.4]);
        return addMeshEmitter(context, mesh, { refraction: 1, softness: 0.1, reveal: 0.3 });
    },
    "thin-instances": (context) => {
        const positions = [-2.8, 0, 2.8].map((x) => [x, -0.4 * x, 0]);
        const mesh = setThinInstances(createMesh(context.scene, "Box", { size: 2.6 }, [0, 0, 0]), positions);
        mesh.thinInstanceSetBuffer("color", new Float32Array([1, 1, 1, 1, 0.9, 0.5, 0.2, 1, 1, 1, 1, 0.4]), 4);
        return addMeshEmitter(context, mesh, { softness: 0.3 });
    },
    "vector-map": (context) => addPrimitiveEmitter(context, "Plane", { size: 6 }, { vectorMap: createVectorMap(context.scene) }),
    "mask-texture": (context) => {
        const maskTexture = createRawTexture(context.scene, 4, (x, y) => [85 * x, 0, 0, 255 - 60 * y], { bilinear: true });
        return addPrimitiveEmitter(context, "Plane", { size: 6 }, { maskTexture, strength: 0.06 });
    },
    "noise-texture": (context) => {
        const texture = createNoiseTexture(context.scene, { size: 32, cells: 4, getTexel: (gray) => [2 * gray - 128, 280 - gray, 0] });
        return addPrimitiveEmitter(context, "Box", { size: 5 }, { noiseTexture: texture });
    },
    blur: (context) => addPrimitiveEmitter(context, "Box", { size: 5 }, { strength: 0.002, blur: 0.02, softness: 0.3 }),
    "cpu-particles": (context) => addParticleEmitter(context, { blur: 0.005 }),
    "cpu-particles-vector-map": (context) =>
        addParticleEmitter(
            context,
            { vectorMap: createVectorMap(context.scene) },
            { blendMode: BABYLON.ParticleSystem.BLENDMODE_STANDARD },
        ),
    "gpu-particles": (context) => addParticleEmitter(context, { strength: 0.06, noiseSize: 1.4 }, { gpu: true }),
    "shockwave-sphere": (context) => addShockwave(context, [0.4, 0.3, 1], { strength: 0.07, blur: 0.006, radius: 4.5, width: 0.35 }),
    "shockwave-ring": (context) => addShockwave(context, [0, -2.5, 2], { shape: "ring", strength: 0.08, radius: 7, width: 0.45 }),
    "ground-heat": (context) => addGroundHeat(context, { ...TURBULENCE, level: -1.5, height: 9, distance: 25, mirageAngle: 0.06 }),
    "chromatic-fringe": (context) =>
        combineCleanups(addPrimitiveEmitter(context, "Box", { size: 5 }), overrideProperties(context.haze, { chromaticFringe: 0.9 })),
    "debug-view": (context) => combineCleanups(addMixedEmitters(context), overrideProperties(context.haze, { debug: true })),
    "quarter-scale-mask": (context) => combineCleanups(addMixedEmitters(context), overrideProperties(context.masks, { scale: 0.25 })),
    "region-mode": addMixedEmitters,
};

/** Every water setting, at a value that is not its default. */
const getCustomWaterSettings = () => ({
    speed: 1.3,
    cycle: 1.9,
    rippleSize: 6,
    rippleStrength: 0.7,
    calm: 0.45,
    refraction: 1.6,
    shallowColor: createColor(0.6, 0.9, 0.7),
    deepColor: createColor(0.1, 0.25, 0.45),
    clarity: 2.6,
    shoreFade: 0.2,
    foam: 0.85,
    foamDepth: 0.55,
    foamCover: 0.3,
    foamColor: createColor(0.95, 0.85, 0.75),
    crust: 0.5,
    glow: 0.35,
    glowColor: createColor(0.9, 0.4, 0.6),
    caustics: 0.9,
    screenReflections: 0.8,
    skyColor: createColor(0.7, 0.6, 0.9),
});

function addLights(scene) {
    const ambientLight = new BABYLON.HemisphericLight("ambient", createVector(0, 1, 0), scene);
    Object.assign(ambientLight, { intensity: 0.6, diffuse: createColor(0.8, 0.9, 1), groundColor: createColor(0.3, 0.25, 0.2) });
    const sun = new BABYLON.DirectionalLight("sun", createVector(-0.25, -0.5, -0.8), scene);
    Object.assign(sun, { intensity: 1.4, diffuse: createColor(1, 0.9, 0.7), specular: createColor(1, 0.9, 0.7) });
}

/** A bed that rises to a shore on the right, a rock, and a wall to reflect. `host` is "material", a post-process mode or "frameGraph". */
async function createWaterReferenceScene({ host, level = 0, ...options }) {
    const testScene = await createBaseScene(options);
    const { scene, camera } = testScene;
    setCameraPose(testScene, [0.3, 2.4, -5.5], [0, 0, 0]);
    camera.minZ = 0.3;
    addLights(scene);
    createGround(scene, {
        width: 24,
        position: [0, -0.9, 0],
        material: createUnlitMaterial(scene, createPatternTexture(scene, 3)),
    }).rotation.z = 0.3;
    createMesh(scene, "Sphere", { diameter: 1.4, segments: 8 }, [-1.6, -0.1, -0.5], [0.5, 0.35, 0.3]);
    createMesh(scene, "Box", { width: 2.5, height: 4, depth: 0.5 }, [-1.5, 0, 3.5], [0.95, 0.3, 0.15]);
    const flow = createCurvedFlow(scene, level === null ? null : FLOW_BOUNDS);

    if (host === "material") {
        const water = new BABYLONDISTORTION.FlowWaterMaterial("water", scene, { flow });
        const mesh = createGround(scene, { width: 14, material: water });
        return { ...testScene, water, mesh, effects: [], disableEffect: () => mesh.setEnabled(false) };
    }
    const addTask = ({ graph, appendTask }) =>
        appendTask(new BABYLONDISTORTION.FrameGraphFlowmapWaterTask("water", graph, { flow, level }));
    const water =
        host === "frameGraph"
            ? await buildFrameGraph(testScene, addTask)
            : new BABYLONDISTORTION.FlowmapWaterPostProcess("water", camera, { flow, level, mode: host });
    return { ...testScene, water, effects: host === "frameGraph" ? [] : [water], disableEffect: () => (water.strength = 0) };
}

const applyCustomSettings = ({ water }, settings) => overrideProperties(water, { ...getCustomWaterSettings(), ...settings });

function moveCamera(context, position, target, roll = 0) {
    const { camera } = context;
    const restoreCamera = overrideProperties(camera, { position: camera.position.clone(), rotation: camera.rotation.clone() });
    setCameraPose(context, position, target);
    camera.rotation.z = roll;
    return restoreCamera;
}

function createEnvironmentTexture(scene) {
    const size = 4;
    const createFace = (_, face) =>
        Uint8Array.from({ length: 4 * size * size }, (_, index) => [250 - 35 * face, 60 + 3 * index, 90 + 30 * face, 255][index % 4]);
    const texture = new BABYLON.RawCubeTexture(scene, Array.from({ length: 6 }, createFace), size);
    texture.sphericalPolynomial = new BABYLON.SphericalPolynomial();
    return texture;
}

/** Variants that the material and the water plane have in common. */
const WATER_VARIANTS = {
    ...Object.fromEntries(
        ["river", "pool", "swamp", "waterfall", "lava"].map((name) => [
            `preset-${name}`,
            ({ water }) => overrideProperties(water, BABYLONDISTORTION.WaterPresets[name]),
        ]),
    ),
    "screen-reflections": (context) =>
        combineCleanups(
            overrideProperties(context.water, { screenReflections: 1, rippleStrength: 0.15, clarity: 0.5 }),
            moveCamera(context, [-0.5, 0.9, -5], [-0.5, 0, 0]),
        ),
    "transparent-mesh": ({ scene, water }) => {
        const mesh = createMesh(scene, "Plane", { width: 4, height: 1.5 }, [0.3, 0, -2], [1, 0.1, 0.8]);
        mesh.material.alpha = 0.7;
        mesh.rotation.set(0.7, 0, -0.3);
        return combineCleanups(() => mesh.dispose(), overrideProperties(water, { foam: 0 }));
    },
    fog: ({ scene }) =>
        overrideProperties(scene, { fogMode: BABYLON.Scene.FOGMODE_EXP2, fogDensity: 0.11, fogColor: createColor(0.8, 0.7, 0.6) }),
    "ripple-rings": ({ water, clock }) => {
        clock.time = CAPTURE_TIME - 0.9;
        water.addRipple(createVector(-0.6, 0, -2), { strength: 3, radius: 3, duration: 1.7 });
        clock.time = CAPTURE_TIME - 0.4;
        water.addRipple(createVector(-0.5, 0, 1), { strength: 2, radius: 4, duration: 1.2 });
        clock.time = CAPTURE_TIME;
        return overrideProperties(water, { rippleStrength: 0.05, refraction: 2.5, clarity: 5, foam: 0 });
    },
};

const UNDERWATER_VARIANTS = {
    "from-below": (context) =>
        combineCleanups(applyCustomSettings(context, { clarity: 7, glow: 0 }), moveCamera(context, [-3, -1.1, -4], [0, -0.2, 0])),
    waterline: (context) =>
        combineCleanups(overrideProperties(context.water, { clarity: 6 }), moveCamera(context, [-2, 0, -5], [0, 0, 0], 0.25)),
};

const SCREEN_RIPPLE_VARIANTS = {
    default: () => {},
    custom: (context) =>
        applyCustomSettings(context, { speed: 0.3, tiling: 0.7, tint: createColor(1, 0.8, 0.65), highlights: 0.8, strength: 0.9 }),
};

/** The baked field's foam channel shows in the wakes of the two rocks. */
async function createBakedRiverScene(options) {
    const testScene = await createBaseScene(options);
    const { scene } = testScene;
    setCameraPose(testScene, [0, 9, -5], [0, 0, -0.5]);
    addLights(scene);
    createGround(scene, { width: 30, position: [0, -1.5, 0], material: createUnlitMaterial(scene, createPatternTexture(scene, 2)) });
    const path = [createVector(-7, 0.6, -1.5), createVector(-2, 0.4, 1), createVector(2, 0, -1), createVector(7, 0, 1)];
    const river = BABYLONDISTORTION.CreateRiver("river", { path, width: 5 }, scene);
    const obstacles = [-3, 1.5].map((x) =>
        createMesh(scene, "Sphere", { diameter: 1.5, segments: 8 }, [x, 0.2, -0.2 * x], [0.5, 0.35, 0.3]),
    );
    const flow = await BABYLONDISTORTION.BakeFlowFieldAsync(river, { obstacles, size: 64 });
    river.material = new BABYLONDISTORTION.FlowWaterMaterial("river", scene, { flow, clarity: 1, foam: 1.5 });
    return { ...testScene, effects: [], disableEffect: () => river.setEnabled(false) };
}

/** A lit, tilted rectangle that fills most of the view. */
async function createGroundScene(options) {
    const testScene = await createBaseScene(options);
    const { scene } = testScene;
    setCameraPose(testScene, [0, 7, -4], [0, 0, 0]);
    addLights(scene);
    createPlane(scene, { width: 40, position: [0, -4, 0], emissive: createPatternTexture(scene, 3) }).rotation.x = Math.PI / 2;
    const mesh = createGround(scene, { width: 9, depth: 7 });
    mesh.rotation.set(-0.2, 0.15, 0.1);
    return { ...testScene, mesh, effects: [], disableEffect: () => mesh.setEnabled(false) };
}

function createNoiseMap(scene, getTexel, mipmaps = true) {
    return Object.assign(createNoiseTexture(scene, { size: 64, cells: 8, mipmaps, getTexel }), {
        uScale: 1.5,
        wAng: 0.3,
        anisotropicFilteringLevel: 1,
    });
}

const createColorMap = (scene, mipmaps) => createNoiseMap(scene, (gray) => [2 * gray - 128, gray, 260 - gray], mipmaps);

/** Gives `mesh` a material whose color, normal, emissive and opacity textures all flow. */
function applyFlowmapPlugin({ scene, mesh }, material, colorProperty, { bounds, mipmaps }) {
    material[colorProperty] = createColorMap(scene, mipmaps);
    material.bumpTexture = createNoiseMap(scene, (gray) => [gray, 255 - gray, 230]);
    material.emissiveTexture = createNoiseMap(scene, (gray) => [0, Math.max(2 * (gray - 140), 0), 0]);
    material.opacityTexture = createNoiseMap(scene, (gray) => [255, 255, 255, Math.min(2 * gray + 20, 255)]);
    mesh.material = material;
    const flow = createCurvedFlow(scene, bounds);
    new BABYLONDISTORTION.FlowmapPlugin(material, { flow, speed: 1.3, cycle: 1.1, stillSpeed: 0.3 });
}

const PLUGIN_VARIANTS = {
    standard: (context) => {
        const material = Object.assign(new BABYLON.StandardMaterial("standard", context.scene), {
            specularColor: createColor(0.3, 0.3, 0.3),
        });
        applyFlowmapPlugin(context, material, "diffuseTexture", { bounds: null, mipmaps: false });
    },
    pbr: (context) => {
        const settings = { metallic: 0, roughness: 0.5, emissiveColor: createColor(1, 1, 1) };
        const material = Object.assign(new BABYLON.PBRMaterial("pbr", context.scene), settings);
        applyFlowmapPlugin(context, material, "albedoTexture", { bounds: FLOW_BOUNDS, mipmaps: true });
    },
};

const createHazeBlock = (strength) =>
    Object.assign(new BABYLONDISTORTION.HeatHazeBlock(), { ...TURBULENCE, strength, wind: createVector(0.4, 0, -0.3) });

const BLOCK_VARIANTS = {
    "flow-texture": async ({ scene, mesh }) => {
        const settings = { texture: createColorMap(scene), flow: createCurvedFlow(scene), speed: 1.3, cycle: 1.1, stillSpeed: 0.3 };
        mesh.material = await buildNodeMaterial(scene, { color: Object.assign(new BABYLONDISTORTION.FlowTextureBlock(), settings).rgb });
    },
    "flow-texture-connected": async ({ scene, mesh }) => {
        const block = Object.assign(new BABYLONDISTORTION.FlowTextureBlock(), { texture: createColorMap(scene, false) });
        mesh.material = await buildNodeMaterial(scene, {
            color: connectInputs(block, { velocity: [0.2, -0.1], time: 2.2, phase: 0.15 }).rgb,
        });
    },
    "flow-uv": async ({ scene, mesh }) => {
        const block = Object.assign(new BABYLONDISTORTION.FlowUvBlock(), { flow: createCurvedFlow(scene, null), speed: 1.3, cycle: 1.1 });
        const createStripes = (uv, frequency) => {
            const sine = Object.assign(new BABYLON.TrigonometryBlock("sine"), { operation: BABYLON.TrigonometryBlockOperations.Sin });
            return connectInputs(sine, { input: connectInputs("Dot", { left: uv, right: frequency }).output }).output;
        };
        const stripes = connectInputs("VectorMerger", {
            x: createStripes(block.uvA, [14, 9]),
            y: createStripes(block.uvB, [-8, 15]),
        }).xyOut;
        const { xyOut } = connectInputs("VectorSplitter", {
            xyzIn: encodeAsColor(connectInputs("Scale", { input: stripes, factor: 0.7 }).output),
        });
        mesh.material = await buildNodeMaterial(scene, { color: connectInputs("VectorMerger", { xyIn: xyOut, z: block.weight }).xyzOut });
    },
    "heat-haze": async ({ scene, mesh }) => {
        mesh.material = await buildNodeMaterial(scene, {
            color: encodeAsColor(connectInputs(createHazeBlock(0.9), { amount: 0.8 }).offset),
        });
    },
    "heat-haze-post-process": async ({ scene, camera }) => {
        const material = await buildNodeMaterial(scene, { mode: "PostProcess", color: encodeAsColor(createHazeBlock(0.9).push) });
        const postProcess = material.createPostProcess(camera);
        return () => postProcess.dispose();
    },
    "scene-refraction": async ({ scene, mesh }) => {
        const block = connectInputs(new BABYLONDISTORTION.SceneRefractionBlock(), { offset: createHazeBlock(0.05).offset });
        const brightness = connectInputs("Scale", { input: block.thickness, factor: 0.15 }).output;
        mesh.material = await buildNodeMaterial(scene, { color: connectInputs("Scale", { input: block.rgb, factor: brightness }).output });
    },
};

async function addNodeMaterialEmitter(context, inputs) {
    const mesh = createPlane(context.scene, { width: 6 });
    mesh.material = await buildNodeMaterial(context.scene, {
        output: connectInputs(new BABYLONDISTORTION.DistortionOutputBlock(), inputs),
    });
    return addMeshEmitter(context, mesh, { blur: 0.015 });
}

/**
 * The reference scenes by name. `createScene({ backend, ...options })` builds one. Each of its `variants` configures it for the image
 * `<scene>-<variant>.png`, and may return a function that undoes the configuration. Variants share a scene to share its shaders.
 */
export const REFERENCE_SCENES = {
    haze: { createScene: createHazeReferenceScene, variants: HAZE_VARIANTS },
    "haze-fullscreen": { createScene: createHazeReferenceScene, options: { host: "fullscreen" }, variants: { mixed: addMixedEmitters } },
    "haze-msaa": { createScene: createHazeReferenceScene, options: { antialias: true }, variants: { mixed: addMixedEmitters } },
    "haze-frame-graph": { createScene: createHazeReferenceScene, options: { host: "frameGraph" }, variants: { mixed: addMixedEmitters } },
    "water-material": {
        createScene: createWaterReferenceScene,
        options: { host: "material" },
        variants: {
            custom: (context) => applyCustomSettings(context),
            environment: ({ scene }) => overrideProperties(scene, { environmentTexture: createEnvironmentTexture(scene) }),
            slope: ({ mesh }) => overrideProperties(mesh, { rotation: createVector(-1.1, 0, 0.25) }),
            ...WATER_VARIANTS,
        },
    },
    "water-level": {
        createScene: createWaterReferenceScene,
        options: { host: "region" },
        variants: { custom: (context) => applyCustomSettings(context, { strength: 0.9 }), ...UNDERWATER_VARIANTS, ...WATER_VARIANTS },
    },
    "water-level-fullscreen": {
        createScene: createWaterReferenceScene,
        options: { host: "fullscreen" },
        variants: { custom: applyCustomSettings },
    },
    "water-level-msaa": {
        createScene: createWaterReferenceScene,
        options: { host: "region", antialias: true },
        variants: { custom: applyCustomSettings },
    },
    "water-frame-graph": {
        createScene: createWaterReferenceScene,
        options: { host: "frameGraph" },
        variants: { custom: applyCustomSettings },
    },
    "screen-ripples": {
        createScene: createWaterReferenceScene,
        options: { host: "region", level: null },
        variants: SCREEN_RIPPLE_VARIANTS,
    },
    river: { createScene: createBakedRiverScene, variants: { baked: () => {} } },
    plugin: { createScene: createGroundScene, variants: PLUGIN_VARIANTS },
    block: { createScene: createGroundScene, variants: BLOCK_VARIANTS },
    "block-distortion-output": {
        createScene: createHazeReferenceScene,
        variants: {
            unconnected: (context) => addNodeMaterialEmitter(context, {}),
            connected: (context) =>
                addNodeMaterialEmitter(context, { push: createHazeBlock(0).push, blur: createInput(0.4), amount: createInput(0.8) }),
        },
    },
};

function encodePng(image) {
    const canvas = Object.assign(document.createElement("canvas"), IMAGE_SIZE);
    canvas.getContext("2d").putImageData(image, 0, 0);
    return canvas.toDataURL().split(",")[1];
}

/**
 * Renders every variant of a reference scene. Returns base64 PNG files: `images` by variant name, and two controls that must not match:
 * the last variant with `timeAdvanced` by 20 ms, and the scene with the `effectDisabled`.
 */
export async function renderReferenceScene(sceneName, backend) {
    const { createScene, options, variants } = REFERENCE_SCENES[sceneName];
    const context = await createScene({ backend, ...options });
    const capturePng = async () => encodePng(await context.captureWhenReady(...context.effects));
    const images = {};
    let undoVariant;
    for (const [variantName, applyVariant] of Object.entries(variants)) {
        undoVariant?.();
        undoVariant = await applyVariant(context);
        images[variantName] = await capturePng();
    }
    context.clock.time += 0.02;
    const timeAdvanced = await capturePng();
    context.clock.time = CAPTURE_TIME;
    context.disableEffect();
    return { images, timeAdvanced, effectDisabled: await capturePng() };
}

/** Renders the image `water-level-custom` once per setting, with that setting scaled by `factor`. Returns base64 PNG files by setting. */
export async function renderScaledWaterSettings(backend, factor) {
    const { createScene, options, variants } = REFERENCE_SCENES["water-level"];
    const context = await createScene({ backend, ...options });
    variants.custom(context);
    await context.captureWhenReady(context.water);
    const images = {};
    for (const [name, value] of Object.entries(getCustomWaterSettings())) {
        const restoreSetting = overrideProperties(context.water, { [name]: value.scale?.(factor) ?? value * factor });
        images[name] = encodePng(context.captureFrame());
        restoreSetting();
    }
    return images;
}

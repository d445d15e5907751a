import "@babylonjs/core/Culling/ray.js";
import { PointLight } from "@babylonjs/core/Lights/pointLight.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateTube } from "@babylonjs/core/Meshes/Builders/tubeBuilder.js";
import { DefaultRenderingPipeline } from "@babylonjs/core/PostProcesses/RenderPipeline/Pipelines/defaultRenderingPipeline.js";
import { Scene } from "@babylonjs/core/scene.js";
import { SkyMaterial } from "@babylonjs/materials/sky/skyMaterial.js";
import {
    BakeFlowFieldAsync,
    CreateRiver,
    FlowDrifters,
    FlowWaterMaterial,
    HazePresets,
    HeatHazePostProcess,
    WaterPresets,
} from "babylon-distortion";
import { addDaylight, type DaylightSettings } from "../art/daylight.js";
import { createCampfire } from "../art/fire.js";
import { CAMP_POSITION, CRATER_POSITION, createHighland, createLavaPath, createRiverPath, getLavaPoint } from "../art/highland.js";
import { addFloatingLeaves } from "../art/leaves.js";
import { addOrbitCamera } from "../art/orbitCamera.js";
import { addVapor } from "../art/vapor.js";
import type { DemoFactory } from "../demo.js";

const EVENING: DaylightSettings = {
    zenithColor: [0.33, 0.48, 0.72],
    horizonColor: [0.62, 0.72, 0.86],
    cloudColor: [0.95, 0.82, 0.7],
    sunColor: [1, 0.82, 0.6],
    sunIntensity: 4.2,
    directionToSun: new Vector3(0.8, 0.42, -0.28),
    fogDensity: 0.003,
};

function addAtmosphere(scene: Scene): ReturnType<typeof addDaylight> {
    const daylight = addDaylight(scene, EVENING);
    const skySettings = {
        useSunPosition: true,
        sunPosition: EVENING.directionToSun,
        turbidity: 8,
        rayleigh: 2.2,
        luminance: 0.45,
        dithering: true,
    };
    daylight.sky.material!.dispose();
    daylight.sky.material = Object.assign(new SkyMaterial("sky", scene), { ...skySettings, backFaceCulling: false });
    daylight.sky.isPickable = true;
    // Every shadow caster is static, so the shadow map is rendered once.
    daylight.shadows.getShadowMap()!.refreshRate = 0;

    addVapor(scene, new Vector3(-1.5, 0.2, 10.2), {
        color: [1, 1, 1],
        opacity: 0.3,
        width: 4.5,
        size: 3,
        lifetime: 2.5,
        velocity: [0, 0.5, -0.7],
    });
    addVapor(scene, getLavaPoint(0), { color: [1, 0.95, 0.9], opacity: 0.16, width: 1.6, size: 2, lifetime: 3, velocity: [0.3, 0.9, 0] });
    addVapor(scene, CRATER_POSITION, {
        color: [0.62, 0.62, 0.66],
        opacity: 0.7,
        width: 5,
        size: 30,
        lifetime: 30,
        velocity: [-2.4, 0.8, 0],
    });

    const pipeline = new DefaultRenderingPipeline("pipeline", true, scene, scene.cameras);
    Object.assign(pipeline, { samples: 4, bloomEnabled: true, bloomThreshold: 0.9, bloomWeight: 0.35 });
    Object.assign(scene.imageProcessingConfiguration, { vignetteEnabled: true, vignetteWeight: 1.1, contrast: 1.1 });
    return daylight;
}

/** Haze, shockwaves, water and lava in one scene. Both flow fields are baked. */
const createDemo: DemoFactory = async ({ engine, onProgress }) => {
    const scene = new Scene(engine);
    const camera = addOrbitCamera(scene, [-1.2, 3.3, -14.2], [0.2, 2.5, 1]);
    Object.assign(camera, { upperBetaLimit: 1.56, upperRadiusLimit: 24 });
    const { terrain, rocks, trees } = createHighland(scene);
    addAtmosphere(scene).shadows.addShadowCaster(rocks).addShadowCaster(trees);

    const river = CreateRiver("river", createRiverPath(), scene);
    const flow = await BakeFlowFieldAsync(river, { bed: terrain, obstacles: rocks, speed: 1.6, onProgress });
    const water = new FlowWaterMaterial("river", scene, {
        flow,
        screenReflections: 1,
        foam: 0.85,
        foamColor: new Color3(0.76, 0.83, 0.88),
    });
    Object.assign(river, { material: water, receiveShadows: true });
    addFloatingLeaves(new FlowDrifters(flow, { lift: 0.02 }), 90, 0.2);

    const lavaMesh = CreateRiver("lava", createLavaPath(), scene);
    const lavaFlow = await BakeFlowFieldAsync(lavaMesh, { speed: 0.25, size: 128, foam: 0 });
    const lava = new FlowWaterMaterial("lava", scene, { flow: lavaFlow, ...WaterPresets.lava, rippleSize: 5 });
    lavaMesh.material = Object.assign(lava, { environmentIntensity: 0.3, roughness: 0.7 });
    for (const z of [3, 10]) {
        const light = new PointLight("glow", getLavaPoint(z, 1.2), scene);
        Object.assign(light, { diffuse: new Color3(1, 0.2, 0.03), intensity: 30, excludedMeshes: [lavaMesh] });
    }

    const haze = new HeatHazePostProcess("haze", camera, { chromaticFringe: 0.08 });
    const plume = createCampfire(scene, CAMP_POSITION);
    const fire = haze.masks.addMesh(plume, HazePresets.campfire);
    const hotAir = CreateTube("hot air", { path: [0, 3, 6, 9, 12, 16, 22, 30].map((z) => getLavaPoint(z, 1)), radius: 2, cap: 3 }, scene);
    const heat = haze.masks.addMesh(hotAir, { ...HazePresets.campfire, strength: 0.005, noiseSize: 0.4 });
    hotAir.isPickable = plume.isPickable = false;

    scene.onPointerPick = (_, { pickedMesh, pickedPoint, distance }) => {
        if (!pickedPoint) return;
        // Limits the distance to 25 units, so that a click on the sky or on a mountain gives a visible shockwave.
        haze.masks.addShockwave(Vector3.Lerp(camera.position, pickedPoint, Math.min(25 / distance, 1)), HazePresets.blast);
        if (pickedMesh === river) water.addRipple(pickedPoint);
    };
    return { scene, inspectables: { haze, fire, heat, water, lava } };
};
export default createDemo;

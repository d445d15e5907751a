import { CreateGround, PBRMaterial, Vector2 } from "@babylonjs/core";
import { WaterMaterial } from "@babylonjs/materials/water/waterMaterial.js";
import { CreateFlowField, FlowmapPlugin, FlowmapWaterPostProcess, FlowWaterMaterial } from "../../lib/index.js";
import { createBaseVariant, createVariant, createWaveTexture, removeGround } from "./baseScene.js";
import { createCostRatioRow, createSpeedupRow } from "./report.js";
import { compareStates, compareVariants } from "./timing.js";

const PLANE_WIDTH = 400;
const FLOW_BOUNDS = { minX: -20, minZ: 0, maxX: 20, maxZ: 40 };

// `WaterMaterial` renders the scene twice more, so its cost depends on the triangle count. A software rasterizer uses only the first scene.
const LOW_POLYGON_SCENE = { segments: 4 };
const HIGH_POLYGON_SCENE = { segments: 16 };

export const createSwirlFlow = (scene) =>
    CreateFlowField(scene, (u, v) => [Math.sin(9 * v), 1 + Math.cos(7 * u)], { size: 256, bounds: FLOW_BOUNDS });

/** Creates a surface that extends to the horizon and covers the lower half of the view, split along Z into `planeCount` meshes. */
export function createWaterPlanes({ scene }, material, planeCount = 1) {
    const innerEdgesZ = Array.from({ length: planeCount - 1 }, (_, index) => (4.8 * planeCount) / (planeCount - index - 1));
    const edgesZ = [0, ...innerEdgesZ, PLANE_WIDTH / 2];
    return edgesZ.slice(1).map((farZ, index) => {
        const nearZ = edgesZ[index];
        const plane = CreateGround("plane", { width: PLANE_WIDTH, height: farZ - nearZ }, scene);
        plane.position.z = (farZ + nearZ) / 2;
        plane.material = material;
        return plane;
    });
}

function addFlowWater(baseScene, planeCount) {
    const material = new FlowWaterMaterial("water", baseScene.scene, { flow: createSwirlFlow(baseScene.scene) });
    return createWaterPlanes(baseScene, material, planeCount);
}

export const createFlowWaterVariant = (sceneOptions, planeCount) =>
    createVariant((baseScene) => addFlowWater(baseScene, planeCount), sceneOptions);

/** Makes the warm-up assert that every sphere was drawn into both the reflection and the refraction target of `water`. */
function addRenderTargetAssertion({ scene }, water) {
    const spheres = scene.meshes.filter(({ name }) => name === "sphere");
    const targets = [water.reflectionTexture, water.refractionTexture];
    const drawnSpheresByPass = new Map(targets.map(({ renderPassId }) => [renderPassId, new Set()]));
    const engine = scene.getEngine();
    for (const sphere of spheres) sphere.onBeforeDrawObservable.add(() => drawnSpheresByPass.get(engine.currentRenderPassId)?.add(sphere));
    scene.metadata = {
        assertWorkload() {
            for (const sphere of spheres) sphere.onBeforeDrawObservable.clear();
            for (const { size } of drawnSpheresByPass.values()) {
                if (size < spheres.length) throw new Error(`WaterMaterial drew ${size} of ${spheres.length} spheres into a render target.`);
            }
        },
    };
}

function addBabylonWater(baseScene) {
    const water = new WaterMaterial("water", baseScene.scene, new Vector2(512, 512));
    Object.assign(water, { bumpTexture: createWaveTexture(baseScene.scene), waveHeight: 0 });
    for (const mesh of baseScene.scene.meshes) water.addToRenderList(mesh);
    addRenderTargetAssertion(baseScene, water);
    return createWaterPlanes(baseScene, water);
}

/** Measures the CPU time of both materials. The canvas is small, so that the CPU never waits for the GPU. */
function compareCpuTime(context, sceneOptions) {
    let babylonPlane, flowPlane;
    const createScene = createVariant((baseScene) => {
        [babylonPlane] = addBabylonWater(baseScene);
        [flowPlane] = addFlowWater(baseScene);
    }, sceneOptions);
    const setVisiblePlane = (plane) => {
        babylonPlane.isVisible = plane === babylonPlane;
        flowPlane.isVisible = plane === flowPlane;
    };
    return compareStates(context, { width: 320, height: 180, roundMultiplier: 10 }, createScene, {
        base: () => setVisiblePlane(null),
        babylonWater: () => setVisiblePlane(babylonPlane),
        flowWater: () => setVisiblePlane(flowPlane),
    });
}

function createPostProcessVariant(sceneOptions, waterOptions) {
    const addPostProcess = ({ scene, camera }) =>
        new FlowmapWaterPostProcess("water", camera, { flow: createSwirlFlow(scene), ...waterOptions }).whenReadyAsync();
    return createVariant(addPostProcess, sceneOptions);
}

const createMaterialVariants = (sceneOptions) => ({
    base: createBaseVariant(sceneOptions),
    flowWater: createFlowWaterVariant(sceneOptions),
    babylonWater: createVariant(addBabylonWater, sceneOptions),
});

const formatBaselineLabel = ({ segments }) => `WaterMaterial, 300 meshes of ${4 * (segments + 2) ** 2} triangles`;

/** Compares `FlowWaterMaterial` and `FlowmapWaterPostProcess` with Babylon's `WaterMaterial`. */
export async function runWaterSuite(context) {
    const { canvasSize, isHardware } = context;
    const sceneOptions = isHardware ? HIGH_POLYGON_SCENE : LOW_POLYGON_SCENE;
    const { flowWater, babylonWater, eightPlanes, waterLevel, screenRipples } = await compareVariants(context, canvasSize, {
        ...createMaterialVariants(sceneOptions),
        eightPlanes: createFlowWaterVariant(sceneOptions, 8),
        waterLevel: createPostProcessVariant(sceneOptions, { level: 0 }),
        screenRipples: createPostProcessVariant(sceneOptions, {}),
    });
    const msaa = await compareVariants(context, { ...canvasSize, antialias: true }, createMaterialVariants(sceneOptions));
    const lowPolygon = isHardware ? await compareVariants(context, canvasSize, createMaterialVariants(LOW_POLYGON_SCENE)) : null;
    const cpu = await compareCpuTime(context, sceneOptions);

    const workload = "Water on half the screen";
    const baseline = formatBaselineLabel(sceneOptions);
    const rows = [
        createSpeedupRow(`${workload}: GPU`, baseline, flowWater.addedGpuMs, babylonWater.addedGpuMs, 2),
        createSpeedupRow(`${workload}: GPU with MSAA`, baseline, msaa.flowWater.addedGpuMs, msaa.babylonWater.addedGpuMs, 1),
    ];
    if (lowPolygon) {
        const lowPolygonLabel = formatBaselineLabel(LOW_POLYGON_SCENE);
        rows.push(
            createSpeedupRow(`${workload}: GPU`, lowPolygonLabel, lowPolygon.flowWater.addedGpuMs, lowPolygon.babylonWater.addedGpuMs),
        );
    }
    rows.push(
        createSpeedupRow(`${workload}: CPU`, baseline, cpu.flowWater.addedCpuMs, cpu.babylonWater.addedCpuMs, 20),
        createCostRatioRow("8 water bodies of the same area", "One", eightPlanes.addedGpuMs, flowWater.addedGpuMs, 1.3),
        createSpeedupRow("Post-process with a level, half the screen", baseline, waterLevel.addedGpuMs, babylonWater.addedGpuMs),
        createSpeedupRow("Post-process over the whole view", baseline, screenRipples.addedGpuMs, babylonWater.addedGpuMs),
    );
    return rows;
}

function createPbrPlaneVariant({ hasFlow }) {
    return createVariant((baseScene) => {
        const { scene } = baseScene;
        const material = Object.assign(new PBRMaterial("plane", scene), { metallic: 0, roughness: 0.4 });
        Object.assign(material, { albedoTexture: createWaveTexture(scene), bumpTexture: createWaveTexture(scene) });
        for (const texture of [material.albedoTexture, material.bumpTexture]) texture.uScale = texture.vScale = 100;
        if (hasFlow) new FlowmapPlugin(material, { flow: createSwirlFlow(scene) });
        // The plane would occlude the ground, and the shading saved there would be subtracted from the plane's cost.
        removeGround(baseScene);
        createWaterPlanes(baseScene, material);
    });
}

/** Compares a PBR material with `FlowmapPlugin` to the same material without it. */
export async function runPluginSuite(context) {
    const { withoutFlow, withFlow } = await compareVariants(context, context.canvasSize, {
        base: createVariant(removeGround),
        withoutFlow: createPbrPlaneVariant({ hasFlow: false }),
        withFlow: createPbrPlaneVariant({ hasFlow: true }),
    });
    const workload = "FlowmapPlugin on PBR with color and normal maps";
    return [createCostRatioRow(workload, "The same material, still", withFlow.addedGpuMs, withoutFlow.addedGpuMs, 1.3)];
}

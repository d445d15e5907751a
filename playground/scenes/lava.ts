import { PointLight } from "@babylonjs/core/Lights/pointLight.js";
import { ImageProcessingConfiguration } from "@babylonjs/core/Materials/imageProcessingConfiguration.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { DefaultRenderingPipeline } from "@babylonjs/core/PostProcesses/RenderPipeline/Pipelines/defaultRenderingPipeline.js";
import { Scene } from "@babylonjs/core/scene.js";
import { FlowWaterMaterial, WaterPresets } from "babylon-distortion";
import { addDaylight, DUSK } from "../art/daylight.js";
import { lerpColor, sampleNoise } from "../art/noise.js";
import { addOrbitCamera } from "../art/orbitCamera.js";
import { Valley } from "../art/valley.js";
import type { DemoFactory } from "../demo.js";

/** A slow lava flow at dusk, in an HDR pipeline that adds bloom to the emissive cracks. */
const createDemo: DemoFactory = ({ engine }) => {
    const scene = new Scene(engine);
    const camera = addOrbitCamera(scene, [-2.5, 3.6, -9], [0.8, 0, 2]);
    camera.upperBetaLimit = 1.5;
    addDaylight(scene, DUSK);
    scene.imageProcessingConfiguration.toneMappingType = ImageProcessingConfiguration.TONEMAPPING_STANDARD;
    const valley = new Valley(scene, 1.8, 0);
    valley.createTerrainMeshes(
        (x, _y, z) => lerpColor([0.26, 0.24, 0.24], [0.42, 0.37, 0.35], sampleNoise(0.4 * x, 0.4 * z)),
        [0.42, 0.39, 0.38],
    );

    const surface = valley.createSurface();
    const lava = new FlowWaterMaterial("lava", scene, { flow: valley.createFlow(0.22), ...WaterPresets.lava });
    surface.material = lava;

    for (const position of [new Vector3(0, 1, -4), new Vector3(0.8, 1.2, 2.5), new Vector3(2.5, 1.6, 10)]) {
        const light = new PointLight("glow", position, scene);
        light.diffuse = new Color3(1, 0.17, 0.02);
        light.intensity = 60;
        light.excludedMeshes.push(surface);
    }
    const pipeline = new DefaultRenderingPipeline("pipeline", true, scene, [camera]);
    Object.assign(pipeline, { samples: 4, bloomEnabled: true, bloomThreshold: 0.6, bloomWeight: 0.5 });
    return { scene, inspectables: { lava } };
};
export default createDemo;

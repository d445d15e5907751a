import { CreatePlane } from "@babylonjs/core/Meshes/Builders/planeBuilder.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { Scene } from "@babylonjs/core/scene.js";
import { HeatHazePostProcess } from "babylon-distortion";
import { addDaylight } from "../art/daylight.js";
import { createPulseGraph, createRiverGraph } from "../art/nodeGraphs.js";
import { addOrbitCamera } from "../art/orbitCamera.js";
import { Valley } from "../art/valley.js";
import type { DemoFactory } from "../demo.js";
import { openNodeEditor } from "../nodeEditor.js";

/** A river and a pulse of haze, each a node material. Two buttons open their graphs in the Node Material Editor. */
const createDemo: DemoFactory = ({ engine, gui }) => {
    const scene = new Scene(engine);
    const camera = addOrbitCamera(scene, [-2.5, 3.2, -9], [0.8, 0.6, 2]);
    camera.upperBetaLimit = 1.5;
    const { shadows } = addDaylight(scene);
    const valley = new Valley(scene);
    shadows.addShadowCaster(valley.createTerrainMeshes().boulders).addShadowCaster(valley.createForest());

    const riverMaterial = createRiverGraph(scene, valley.createFlow(1.3));
    valley.createSurface().material = riverMaterial;

    const disc = CreatePlane("pulse", { size: 3.4 }, scene);
    disc.position.set(1.5, 2.4, -2);
    disc.billboardMode = Mesh.BILLBOARDMODE_ALL;
    const pulseMaterial = createPulseGraph(scene);
    disc.material = pulseMaterial;
    const haze = new HeatHazePostProcess("haze", camera);
    const pulse = haze.masks.addMesh(disc, { strength: 0.03 });

    for (const material of [riverMaterial, pulseMaterial]) {
        gui.add({ onClick: () => void openNodeEditor(material) }, "onClick").name(`Edit the ${material.name} graph`);
    }
    return { scene, inspectables: { haze, pulse } };
};
export default createDemo;

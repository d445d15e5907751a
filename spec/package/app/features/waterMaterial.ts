import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { BakeFlowFieldAsync, CreateRiver, FlowWaterMaterial } from "babylon-distortion";

declare const scene: Scene;

const river = CreateRiver("river", { path: [new Vector3(0, 0, 8), new Vector3(0, 0, -4)], width: 6 }, scene);
river.material = new FlowWaterMaterial("water", scene, { flow: await BakeFlowFieldAsync(river, { size: 32 }), clarity: 100 });
export const removeEffect = (): void => river.dispose();

import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { InspectableType } from "@babylonjs/core/Misc/iInspectable.js";
import * as lib from "../../lib/index.js";
import { createNullScene } from "../support/unit.js";

const findControl = (host, label) => host.inspectableCustomProperties.find((property) => property.label === label);

/** Each function returns `[host, owner, label]`: the slider with that label, on the Inspector page of `host`, sets a parameter of `owner`. */
const HOSTS = {
    "a haze": ({ haze }) => [haze, haze, "intensity"],
    "ground heat, on its haze": ({ haze }) => [haze, haze.masks.addGroundHeat(), "GroundHeat: height"],
    "an emitter, on its mesh": ({ haze, mesh }) => [mesh, haze.masks.addMesh(mesh), "MeshEmitter: softness"],
    "a plugin, on its material": ({ material, flow }) => [material, new lib.FlowmapPlugin(material, { flow }), "FlowmapPlugin: cycle"],
    "a water material": ({ scene, flow }) => withSelfAsHost(new lib.FlowWaterMaterial("water", scene, { flow }), "clarity"),
    "a water effect": ({ camera, flow }) => withSelfAsHost(new lib.FlowmapWaterPostProcess("water", camera, { flow }), "clarity"),
};
const withSelfAsHost = (owner, label) => [owner, owner, label];

function createFixtures() {
    const { scene, camera } = createNullScene();
    return {
        scene,
        camera,
        haze: new lib.HeatHazePostProcess("haze", camera),
        mesh: CreateBox("box", {}, scene),
        material: new StandardMaterial("plain", scene),
        flow: lib.CreateFlowField(scene, () => [1, 0], { size: 2 }),
    };
}

test.each(Object.keys(HOSTS))("%s has live controls, which accept every value in their range", (name) => {
    const [host, owner, label] = HOSTS[name](createFixtures());
    host[findControl(host, label).propertyName] = 0.375;
    expect(owner[label.split(": ").at(-1)]).toBe(0.375);

    for (const { type, propertyName, min, max, step, options } of host.inspectableCustomProperties) {
        const valuesByType = {
            [InspectableType.Slider]: [min, max, min + step],
            [InspectableType.Checkbox]: [false, true],
            [InspectableType.Options]: options?.map(({ value }) => value),
            [InspectableType.Vector3]: [new Vector3(1, 2, 3)],
            [InspectableType.Color3]: [new Color3(0.1, 0.2, 0.3)],
        };
        for (const value of valuesByType[type]) {
            host[propertyName] = value;
            expect(String(host[propertyName])).toBe(String(value));
        }
    }
});

test("disposing an emitter removes its controls from the mesh, and keeps the user's controls", () => {
    const { haze, mesh } = createFixtures();
    const userControl = { label: "mine", propertyName: "visibility", type: InspectableType.Slider };
    mesh.inspectableCustomProperties = [userControl];
    const emitter = haze.masks.addMesh(mesh);
    mesh.inspectableCustomProperties.push(userControl);
    const { propertyName } = findControl(mesh, "MeshEmitter: strength");
    expect(mesh.clone("copy").inspectableCustomProperties ?? []).toEqual([]);
    emitter.dispose();
    expect(propertyName in mesh).toBe(false);
    expect(mesh.inspectableCustomProperties).toEqual([userControl, userControl]);
});

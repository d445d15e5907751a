// How a mesh's UVs map a field that has no bounds.
import { AppendSceneAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import "@babylonjs/core/Meshes/instancedMesh.js";
import "@babylonjs/loaders/glTF/2.0/glTFLoader.js";
import { CreateFlowField, DistortionClock, FlowWaterMaterial } from "../../lib/index.js";
import { createNullScene } from "../support/unit.js";

const roundComponents = (vector) => vector.asArray().map((component) => Math.round(100 * component) / 100 + 0);

/** Loads a glTF square from -1 to 1 in x and z. The top row of an image lies along its edge at z = 1. */
async function loadGltfSquare(scene) {
    const positions = [-1, 0, -1, 1, 0, -1, 1, 0, 1, -1, 0, 1];
    const uvs = [0, 1, 1, 1, 1, 0, 0, 0];
    const bytes = Buffer.concat(
        [Float32Array.from([...positions, ...uvs]), Uint16Array.of(0, 2, 1, 0, 3, 2)].map(({ buffer }) => Buffer.from(buffer)),
    );
    const gltf = {
        asset: { version: "2.0" },
        scene: 0,
        scenes: [{ nodes: [0] }],
        nodes: [{ name: "square", mesh: 0 }],
        meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, indices: 2 }] }],
        buffers: [{ byteLength: bytes.length, uri: `data:application/octet-stream;base64,${bytes.toString("base64")}` }],
        bufferViews: [{ buffer: 0, byteLength: bytes.length }],
        accessors: [
            { bufferView: 0, componentType: 5126, count: 4, type: "VEC3", min: [-1, 0, -1], max: [1, 0, 1] },
            { bufferView: 0, byteOffset: 48, componentType: 5126, count: 4, type: "VEC2" },
            { bufferView: 0, byteOffset: 80, componentType: 5123, count: 6, type: "SCALAR" },
        ],
    };
    await AppendSceneAsync(`data:${JSON.stringify(gltf)}`, scene, { pluginExtension: ".gltf" });
    return scene.getMeshByName("square");
}

describe("a field with flipsVOnGltfMeshes", () => {
    /** The top half of the image flows toward its top at 2 units per second, and the bottom half is still. */
    const createImageField = (scene) =>
        Object.assign(
            CreateFlowField(scene, (u, v) => [0, v > 0.5 ? 2 : 0], { size: 8 }),
            { flipsVOnGltfMeshes: true },
        );
    const sampleHalves = (flow) => [0.7, -0.7].map((z) => roundComponents(flow.velocityAt(new Vector3(0, 0, z))));
    const EXPECTED_HALVES = [
        [0, 0, 2],
        [0, 0, 0],
    ];

    test.each([
        ["a Babylon ground", (square) => CreateGround("ground", { width: 2, height: 2 }, square.getScene())],
        ["a glTF mesh", (square) => square],
        ["a clone of a glTF mesh", (square) => square.clone("clone")],
        ["an instance of a glTF mesh", (square) => square.createInstance("instance")],
    ])("lies on %s as a texture would", async (_, getSurface) => {
        const { scene } = createNullScene();
        const flow = createImageField(scene);
        flow.surface = getSurface(await loadGltfSquare(scene));
        expect(sampleHalves(flow)).toEqual(EXPECTED_HALVES);
    });

    test("differs from a field without it, which follows the glTF mesh's raw UVs", async () => {
        const { scene } = createNullScene();
        const flow = Object.assign(createImageField(scene), { flipsVOnGltfMeshes: false, surface: await loadGltfSquare(scene) });
        expect(sampleHalves(flow)).toEqual([
            [0, 0, 0],
            [0, 0, -2],
        ]);
    });
});

describe("ripple rings on a shared field", () => {
    function createPonds() {
        const { scene } = createNullScene();
        const flow = CreateFlowField(scene, () => [1, 0], { size: 2 });
        const addPond = (x, rotationY, material = new FlowWaterMaterial("water", scene, { flow })) => {
            const mesh = Object.assign(CreateGround("pond", { width: 8, height: 8 }, scene), { material });
            mesh.position.x = x;
            mesh.rotation.y = rotationY;
            return mesh;
        };
        /** Starts a ring at the center of `mesh`, and returns how far it drifts in one second, in x and z. */
        const measureDrift = ({ material, position }) => {
            DistortionClock.For(scene).time += 10;
            material.addRipple(position);
            DistortionClock.For(scene).time += 1;
            material.body.rings.updateUniformArray(position);
            return material.body.rings.uniformArray.slice(0, 2).map((offset) => Math.round(100 * offset) / 100 + 0);
        };
        return { flow, addPond, measureDrift };
    }

    test("follow the UVs of their own material's mesh, and leave the field's surface unchanged", () => {
        const { flow, addPond, measureDrift } = createPonds();
        const ponds = [addPond(0, 0), addPond(20, Math.PI)];
        expect(ponds.map(measureDrift)).toEqual([
            [1, 0],
            [-1, 0],
        ]);
        expect(flow.surface).toBeNull();
        flow.surface = ponds[0];
        expect(measureDrift(ponds[1])).toEqual([-1, 0]);
    });

    test("follow a mesh or an instance that was added after the first ring", () => {
        const { addPond, measureDrift } = createPonds();
        const firstPond = addPond(0, 0);
        expect(measureDrift(firstPond)).toEqual([1, 0]);
        expect(measureDrift(addPond(20, Math.PI, firstPond.material))).toEqual([-1, 0]);
        const instance = firstPond.createInstance("instance");
        instance.position.x = 40;
        instance.rotation.y = Math.PI / 2;
        expect(measureDrift(instance)).toEqual([0, -1]);
    });
});

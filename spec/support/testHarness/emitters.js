// One emitter of each kind, around the origin of a `createHazeScene`.
import { createConstantVectorMap } from "./haze.js";
import { createPlane, createRawTexture } from "./primitives.js";

/** Creates a system of `count` motionless circular sprites with one `size` and `alpha`, in a box of half width `emitBoxExtent`. */
export function createStaticParticles({ scene }, { gpu = false, count = 1, size = 6, alpha = 1, emitBoxExtent = 0, angle = 0 } = {}) {
    const system = gpu ? new BABYLON.GPUParticleSystem("gpu", { capacity: count }, scene) : new BABYLON.ParticleSystem("cpu", count, scene);
    system.particleTexture = createRawTexture(scene, 16, (x, y) => (Math.hypot(x - 7.5, y - 7.5) < 8 ? [255, 255, 255] : [0, 0, 0]));
    system.emitter = BABYLON.Vector3.Zero();
    system.minEmitBox.setAll(-emitBoxExtent);
    system.maxEmitBox.setAll(emitBoxExtent);
    system.color1 = system.color2 = system.colorDead = new BABYLON.Color4(1, 1, 1, alpha);
    Object.assign(system, { minSize: size, maxSize: size, minEmitPower: 0, maxEmitPower: 0, minLifeTime: 1e3, maxLifeTime: 1e3 });
    Object.assign(system, { minInitialRotation: angle, maxInitialRotation: angle, emitRate: 0, manualEmitCount: count });
    scene.useConstantAnimationDeltaTime = true;
    system.start();
    return system;
}

/** Gives `mesh` one thin instance at each of `positions`, and returns it. */
export function setThinInstances(mesh, positions) {
    const matrices = new Float32Array(16 * positions.length);
    positions.forEach((position, index) => BABYLON.Matrix.Translation(...position).copyToArray(matrices, 16 * index));
    mesh.thinInstanceSetBuffer("matrix", matrices, 16, false);
    return mesh;
}

/** Creates a cylinder whose top half a bone translates and whose bottom a morph target widens, both far outside its rest-pose bounds. */
export function createDeformedMesh({ scene }) {
    const mesh = BABYLON.MeshBuilder.CreateCylinder("deformed", { height: 4, diameter: 1, subdivisions: 8 }, scene);
    const positions = mesh.getVerticesData("position");
    const heights = positions.filter((_, index) => index % 3 === 1);
    mesh.skeleton = new BABYLON.Skeleton("skeleton", "skeleton", scene);
    const bone = new BABYLON.Bone(
        "arm",
        mesh.skeleton,
        new BABYLON.Bone("root", mesh.skeleton, null, BABYLON.Matrix.Identity()),
        BABYLON.Matrix.Identity(),
    );
    mesh.setVerticesData(
        "matricesIndices",
        [...heights].flatMap((y) => [y > 0 ? 1 : 0, 0, 0, 0]),
    );
    mesh.setVerticesData(
        "matricesWeights",
        [...heights].flatMap(() => [1, 0, 0, 0]),
    );
    bone.setPosition(new BABYLON.Vector3(2.5, 0.5, 0));
    const morphTarget = new BABYLON.MorphTarget("wide", 0.8, scene);
    morphTarget.setPositions(positions.map((value, index) => (index % 3 === 0 && positions[index + 1] < -1 ? 7 * value : value)));
    morphTarget.setNormals(mesh.getVerticesData("normal"));
    mesh.morphTargetManager = new BABYLON.MorphTargetManager(scene);
    mesh.morphTargetManager.addTarget(morphTarget);
    return mesh;
}

/** Factories of meshes that need special handling in the mask pass. Each returns the node to add, and leaves only that node visible. */
export const MESH_FACTORIES = {
    billboard(testScene) {
        const mesh = createPlane(testScene.scene, { width: 5 });
        mesh.parent = new BABYLON.TransformNode("rotated", testScene.scene);
        mesh.parent.rotation.y = 1.4;
        mesh.billboardMode = BABYLON.Mesh.BILLBOARDMODE_ALL;
        return mesh;
    },
    "one instance of many"(testScene) {
        const source = BABYLON.MeshBuilder.CreateSphere("source", { diameter: 4 }, testScene.scene);
        source.position.x = -3;
        const [emittingInstance, hiddenInstance] = [source.createInstance("emitting"), source.createInstance("hidden")];
        emittingInstance.position.set(0.5, 1, 0);
        emittingInstance.scaling.x = -1;
        hiddenInstance.position.set(3, -2, 0);
        source.isVisible = hiddenInstance.isVisible = false;
        return emittingInstance;
    },
    "thin instances": (testScene) =>
        setThinInstances(BABYLON.MeshBuilder.CreateBox("thin", { size: 2 }, testScene.scene), [
            [-3, 2, 0],
            [0, 0, 0],
            [3, -2, 1],
        ]),
    "level of detail"(testScene) {
        const mesh = BABYLON.MeshBuilder.CreateBox("near", { size: 1 }, testScene.scene);
        return mesh.addLODLevel(
            5,
            BABYLON.MeshBuilder.CreateTorus("far", { diameter: 5, thickness: 2 }, testScene.scene)
                .rotate(BABYLON.Axis.X, 1.5)
                .bakeCurrentTransformIntoVertices(),
        );
    },
    "skinned and morphing": createDeformedMesh,
    "skinned on the CPU": (testScene) =>
        Object.assign(createDeformedMesh(testScene), { computeBonesUsingShaders: false, morphTargetManager: null }),
    trail(testScene) {
        const generator = new BABYLON.TransformNode("generator", testScene.scene);
        const trail = new BABYLON.TrailMesh("trail", generator, testScene.scene, {
            diameter: 1.2,
            length: 20,
            doNotTaper: true,
            autoStart: false,
        });
        generator.rotation.y = Math.PI / 2;
        for (let step = -12; step <= 12; step++) {
            generator.position.set(step / 3, Math.sin(step / 4), 0);
            generator.computeWorldMatrix(true);
            trail.update();
        }
        return trail;
    },
    hierarchy(testScene) {
        // The glTF loader's structure: a mirrored root without geometry, whose children have reversed winding.
        const root = new BABYLON.Mesh("__root__", testScene.scene);
        root.scaling.z = -1;
        for (const x of [-2.5, 1]) {
            const child = BABYLON.MeshBuilder.CreateTorusKnot(
                "child",
                { radius: 1.3, tube: 0.6, radialSegments: 32, tubularSegments: 8 },
                testScene.scene,
            );
            child.flipFaces().sideOrientation = BABYLON.Material.ClockWiseSideOrientation;
            child.position.x = x;
            child.parent = root;
        }
        return root;
    },
};

const STRONG_DISTORTION = { strength: 0.03, blur: 0.004 };
const addShockwave = (testScene, shape, y) =>
    Object.assign(testScene.masks.addShockwave(new BABYLON.Vector3(0, y, 2), { ...STRONG_DISTORTION, shape, width: 0.5, radius: 4 }), {
        startTime: 0.7,
    });

/** Factories of every kind of emitter. All lie beyond z = -4. */
export const EMITTER_FACTORIES = {
    ...Object.fromEntries(
        Object.entries(MESH_FACTORIES).map(([name, createMesh]) => [
            name,
            (testScene) => testScene.masks.addMesh(createMesh(testScene), { ...STRONG_DISTORTION, softness: 0.2 }),
        ]),
    ),
    "CPU particles": (testScene) => testScene.masks.addParticles(createStaticParticles(testScene), STRONG_DISTORTION),
    "GPU particles": (testScene) => testScene.masks.addParticles(createStaticParticles(testScene, { gpu: true }), STRONG_DISTORTION),
    "spherical shockwave": (testScene) => addShockwave(testScene, "sphere", 0),
    "ground ring": (testScene) => addShockwave(testScene, "ring", -3),
    "vector map": (testScene) =>
        testScene.masks.addMesh(createPlane(testScene.scene, { width: 6 }), {
            ...STRONG_DISTORTION,
            vectorMap: createConstantVectorMap(testScene.scene, 1, 0.3),
        }),
    refraction: (testScene) =>
        testScene.masks.addMesh(BABYLON.MeshBuilder.CreateSphere("lens", { diameter: 6 }, testScene.scene), {
            ...STRONG_DISTORTION,
            refraction: 1,
            softness: 0,
        }),
    "ground heat": (testScene) =>
        testScene.masks.addGroundHeat({ ...STRONG_DISTORTION, level: -1.5, height: 8, distance: 60, mirageAngle: 0.04 }),
};

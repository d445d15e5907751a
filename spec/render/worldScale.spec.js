/* global connectInputs, buildNodeMaterial, encodeAsColor */
import { useNodeMaterialPage } from "../support/nodeMaterialPage.js";
import { BACKENDS } from "../support/page.js";

const runInPage = useNodeMaterialPage();

/** Renders each variant of `feature` in meters, centimeters and kilometers. Returns the counts of differing pixels, by variant. */
async function compareUnits([backend, feature]) {
    const { Vector3, MeshBuilder } = BABYLON;
    const library = BABYLONDISTORTION;
    const testScene = await testHarness.createTestScene({ backend, width: 160, height: 120 });

    async function renderVariants(unit) {
        // Every scene stays on one engine, so that shaders compile once.
        const scene = (testScene.scene = new BABYLON.Scene(testScene.engine));
        const clock = Object.assign(library.DistortionClock.For(scene), { speed: 0, time: 3.37 });
        const createVector = (x, y, z) => new Vector3(x, y, z).scale(unit);
        const scaleLengths = (lengths) => Object.fromEntries(Object.entries(lengths).map(([name, length]) => [name, length * unit]));
        const createMesh = (shape, lengths, position, material = null) =>
            Object.assign(MeshBuilder[`Create${shape}`](shape, scaleLengths(lengths), scene), {
                position: createVector(...position),
                material,
            });
        const camera = Object.assign(
            new BABYLON.FreeCamera("camera", createVector(0.3, 2.4, -6), scene),
            scaleLengths({ minZ: 0.1, maxZ: 1000 }),
        );
        camera.setTarget(Vector3.Zero());
        new BABYLON.HemisphericLight("light", Vector3.Up(), scene);
        const texture = testHarness.createNoiseTexture(scene, {
            size: 64,
            cells: 32,
            getTexel: (gray) => [2 * gray - 128, gray, 260 - gray],
        });
        const backdropMaterial = testHarness.createUnlitMaterial(scene, texture);
        createMesh("Ground", { width: 40, height: 40 }, [0, -1.5, 0], backdropMaterial).rotation.z = 0.25;
        createMesh("Plane", { size: 60 }, [0, 0, 19], backdropMaterial);
        createMesh(
            "Box",
            { width: 0.8, height: 3, depth: 0.8 },
            [-1.6, -0.5, -0.5],
            testHarness.createUnlitMaterial(scene, [0.8, 0.3, 0.2]),
        );
        const flow = library.CreateFlowField(scene, (u, v) => [(0.3 + 0.8 * v) * unit, 0.5 * Math.sin(5 * u) * unit], {
            size: 16,
            bounds: scaleLengths({ minX: -6, minZ: -5, maxX: 6, maxZ: 7 }),
        });
        const waterOptions = { flow, ...scaleLengths({ rippleSize: 4, clarity: 2, shoreFade: 0.04, foamDepth: 0.25 }) };
        const noiseOptions = scaleLengths({ noiseSize: 0.6, riseSpeed: 1.5 });

        const variants = {};
        let background = await testScene.captureWhenReady();
        const captureVariant = async (name, ...effects) =>
            (variants[name] = { image: await testScene.captureWhenReady(...effects), background });
        const addRipple = (water) => {
            water.addRipple(createVector(0, 0, -2), { strength: 4, radius: 1.5 * unit });
            clock.time += 0.6;
        };
        const useOrthographicCamera = () =>
            Object.assign(camera, { mode: 1 }, scaleLengths({ minZ: -5, orthoLeft: -4, orthoRight: 4, orthoBottom: -3, orthoTop: 3 }));
        const features = {
            async haze() {
                const haze = new library.HeatHazePostProcess("haze", camera);
                const { masks } = haze;
                masks.scale = 0.5;
                const addVolume = () =>
                    masks.addMesh(createMesh("Box", { size: 4 }, [0, 0.5, 1]), { ...noiseOptions, strength: 0.05, axialSpeed: 18 * unit });
                const addShockwave = (shape) =>
                    masks.addShockwave(createVector(0, -0.5, 1), { shape, strength: 0.08, radius: 4 * unit, startTime: clock.time - 0.3 });
                const emitterFactories = {
                    volume: addVolume,
                    sphere: () => addShockwave("sphere"),
                    ring: () => addShockwave("ring"),
                    ground: () =>
                        masks.addGroundHeat({ ...noiseOptions, ...scaleLengths({ level: -1.5, height: 8, distance: 20 }), strength: 0.04 }),
                };
                for (const [name, addEmitter] of Object.entries(emitterFactories)) {
                    const emitter = addEmitter();
                    await captureVariant(name, haze);
                    emitter.enabled = false;
                }
                useOrthographicCamera();
                background = testScene.captureFrame();
                addVolume();
                await captureVariant("orthographic", haze);
            },
            async material() {
                const water = new library.FlowWaterMaterial("water", scene, waterOptions);
                const mesh = createMesh("Ground", { width: 14, height: 14 }, [0, 0, 0], water);
                addRipple(water);
                const system = testHarness.createStaticParticles({ scene }, { size: 0.8 * unit });
                system.emitter = createVector(0.5, -0.5, -1);
                const glass = createMesh("Box", { size: 0.7 }, [-0.5, -0.4, -2], testHarness.createUnlitMaterial(scene, [1, 0, 1]));
                glass.material.alpha = 0.7;
                await captureVariant("level");
                mesh.rotation.x = -1.1;
                await captureVariant("fall");
                mesh.rotation.x = Math.PI;
                await captureVariant("backFace");
            },
            async level() {
                const water = new library.FlowmapWaterPostProcess("water", camera, { ...waterOptions, level: 0 });
                addRipple(water);
                await captureVariant("above", water);
                water.level = 2.365 * unit;
                await captureVariant("waterline", water);
                water.level = 3 * unit;
                await captureVariant("below", water);
            },
            async flow() {
                const mesh = createMesh("Ground", { width: 9, height: 9 }, [0, 0, 0], testHarness.createUnlitMaterial(scene, texture));
                const stillSpeed = 0.02 * unit;
                new library.FlowmapPlugin(mesh.material, { flow, stillSpeed });
                await captureVariant("plugin");
                const textureBlock = Object.assign(new library.FlowTextureBlock(), { texture, flow, stillSpeed });
                mesh.material = await buildNodeMaterial(scene, { color: textureBlock.rgb });
                await captureVariant("textureBlock");
                const uvBlock = Object.assign(new library.FlowUvBlock(), { flow });
                mesh.material = await buildNodeMaterial(scene, {
                    color: connectInputs("VectorMerger", { xyIn: uvBlock.uvA, z: uvBlock.weight }).xyzOut,
                });
                await captureVariant("uvBlock");
                const hazeBlock = Object.assign(new library.HeatHazeBlock(), noiseOptions);
                (await buildNodeMaterial(scene, { mode: "PostProcess", color: encodeAsColor(hazeBlock.push) })).createPostProcess(camera);
                await captureVariant("hazeBlock");
            },
        };
        await features[feature]();
        return variants;
    }

    const [meters, centimeters, kilometers] = [await renderVariants(1), await renderVariants(100), await renderVariants(0.001)];
    const countDifferences = (first, second) => testHarness.diffImages(first, second, { tolerance: 4 }).count;
    return Object.entries(meters).map(([name, { image, background }]) => ({
        name,
        effectCount: countDifferences(image, background),
        centimeterCount: countDifferences(image, centimeters[name].image),
        kilometerCount: countDifferences(image, kilometers[name].image),
    }));
}

describe.each(BACKENDS)("on %s, with every length scaled", (backend) => {
    test.each(["haze", "material", "level", "flow"])("%s is the same image in centimeters and in kilometers", async (feature) => {
        const variants = await runInPage(compareUnits, [backend, feature]);
        expect(variants.filter(({ effectCount }) => effectCount < 500)).toEqual([]);
        expect(variants.filter(({ centimeterCount, kilometerCount }) => Math.max(centimeterCount, kilometerCount) > 20)).toEqual([]);
    });
});

// A small scene with one instance of each saved class. Babylon and the library are arguments, so that both a page and Node can build it.

/** Fills `scene`, whose camera is `camera`, and returns the created objects. */
export async function buildSavedScene(BABYLON, library, scene, camera) {
    camera.position.set(0, 4, -7);
    camera.setTarget(BABYLON.Vector3.Zero());
    new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up(), scene);
    const positionMesh = (mesh, x, y, z, material = null) => Object.assign(mesh, { position: new BABYLON.Vector3(x, y, z), material });

    const checker = BABYLON.Texture.CreateFromBase64String(CHECKER, "checker", scene, true, true, BABYLON.Texture.NEAREST_SAMPLINGMODE);
    checker.uScale = checker.vScale = 24;
    const tiles = Object.assign(new BABYLON.StandardMaterial("tiles", scene), { diffuseTexture: checker });
    positionMesh(BABYLON.CreateGround("bed", { width: 30, height: 30 }, scene), 0, -1, 0, tiles);

    const river = positionMesh(BABYLON.CreateGround("river", { width: 8, height: 2 }, scene), 0, 0, -1.5);
    const rock = positionMesh(BABYLON.CreateBox("rock", { size: 0.7 }, scene), 0, 0, -1.5);
    const flow = await library.BakeFlowFieldAsync(river, { obstacles: [rock], size: 32 });
    const water = (river.material = new library.FlowWaterMaterial("water", scene, {
        flow,
        clarity: 3,
        deepColor: new BABYLON.Color3(0.3, 0.1, 0),
    }));
    water.roughness = 0.2;
    const plugin = new library.FlowmapPlugin(tiles, { flow, speed: 0.5 });
    const swirl = library.CreateFlowField(scene, (u, v) => [v - 0.5, 0.5 - u], { size: 4 });
    const pool = new library.FlowmapWaterPostProcess("pool", camera, { flow: swirl, level: -0.8, rippleSize: 2, foam: 0.2 });

    const clock = Object.assign(library.DistortionClock.For(scene), { speed: 0, time: 12 });
    water.addRipple(new BABYLON.Vector3(-2, 0, -1.5), { strength: 3 });
    pool.addRipple(new BABYLON.Vector3(2, 0, 2), { strength: 3 });
    const haze = new library.HeatHazePostProcess("haze", camera, { intensity: 1.5 });
    const { masks } = haze;
    Object.assign(masks, { scale: 0.5, wind: new BABYLON.Vector3(1, 0, 0) });
    const maskTexture = BABYLON.RawTexture.CreateRGBATexture(Uint8Array.of(255, 255, 255, 255, 60, 60, 60, 255), 2, 1, scene, false);
    const plumes = [-3, 3].map((x) => positionMesh(BABYLON.CreatePlane("plume", { size: 2 }, scene), x, 1.5, 1));
    masks.addMesh(plumes[0], { strength: 0.03, maskTexture, wind: new BABYLON.Vector3(0, 0, 2) });
    masks.addMesh(plumes[1], { strength: 0.02, blur: 0.004, maskTexture });
    masks.addShockwave(new BABYLON.Vector3(0, 1, 1), { radius: 2, duration: 2, strength: 0.03 });
    masks.addGroundHeat({ level: -1, distance: 20, strength: 0.01 });
    clock.time = 12.5;
    return { flow, water, plugin, pool, haze, plumes };
}

/** Two by two pixels, white and green. */
const CHECKER =
    "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAIAAAD91JpzAAAAE0lEQVR4XmP4//8/Q5QGAxADWQAwsAb/l7HriAAAAABJRU5ErkJggg==";

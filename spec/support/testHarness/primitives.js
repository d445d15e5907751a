// Unlit textures, materials and meshes with predictable pixel values.

/** Creates a repeating texture from `getTexel(x, y) => [r, g, b, a?]`, in bytes, with y = 0 at the bottom. */
export function createRawTexture(scene, size, getTexel, { bilinear = false } = {}) {
    const data = new Uint8Array(4 * size * size).fill(255);
    for (let y = 0; y < size; y++) for (let x = 0; x < size; x++) data.set(getTexel(x, y), 4 * (y * size + x));
    const sampling = bilinear ? BABYLON.Texture.BILINEAR_SAMPLINGMODE : BABYLON.Texture.NEAREST_SAMPLINGMODE;
    const texture = BABYLON.RawTexture.CreateRGBATexture(data, size, size, scene, false, false, sampling);
    texture.wrapU = texture.wrapV = BABYLON.Texture.WRAP_ADDRESSMODE;
    return texture;
}

/** Creates a material that outputs `emissive` unchanged: a color `[r, g, b]` (0 to 1) or a texture. */
export function createUnlitMaterial(scene, emissive) {
    const material = new BABYLON.StandardMaterial("unlit", scene);
    material.disableLighting = true;
    material.backFaceCulling = false;
    if (Array.isArray(emissive)) material.emissiveColor = new BABYLON.Color3(...emissive);
    else material.emissiveTexture = emissive;
    return material;
}

/** Creates a plane parallel to XY, with an unlit material if `emissive` is given. */
export function createPlane(scene, { width = 4, height = width, position = [0, 0, 0], emissive } = {}) {
    const mesh = BABYLON.MeshBuilder.CreatePlane("plane", { width, height }, scene);
    mesh.position.set(...position);
    if (emissive) mesh.material = createUnlitMaterial(scene, emissive);
    return mesh;
}

/** Creates a green and blue checkerboard at `z` that fills the view. Its red channel is 0. */
export function createCheckerboard(scene, { z = 90, squareCount = 160 } = {}) {
    const emissive = createRawTexture(scene, 2, (x, y) => ((x + y) % 2 ? [0, 255, 0] : [0, 0, 255]));
    emissive.uScale = emissive.vScale = squareCount / 2;
    return createPlane(scene, { width: 3 * (Math.abs(z) + 10), position: [0, 0, z], emissive });
}

// River scenes for the bake's tests and benchmark.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { CreateSphere } from "@babylonjs/core/Meshes/Builders/sphereBuilder.js";
import { createSeededRandom } from "../../lib/math/random.js";
import { CreateRiver } from "../../lib/river/mesh/createRiver.js";

/** Creates a square ground mesh whose height is `getHeight(x, z)`. */
export function createTerrain(scene, size, subdivisions, getHeight) {
    const mesh = CreateGround("bed", { width: size, height: size, subdivisions }, scene);
    const positions = mesh.getVerticesData("position");
    for (let i = 0; i < positions.length; i += 3) positions[i + 1] = getHeight(positions[i], positions[i + 2]);
    mesh.setVerticesData("position", positions);
    return mesh;
}

/** Creates a sphere centered at y = 0 for each `[x, z, radius]`. */
export function createBoulders(scene, rockCircles) {
    return rockCircles.map(([x, z, radius]) => {
        const rock = CreateSphere("rock", { diameter: 2 * radius, segments: 12 }, scene);
        rock.position.set(x, 0, z);
        return rock;
    });
}

/** Creates an S-bend from z = -20 to 20, with 20 rocks. `getCenterX(z)` is its center line. */
export function createSBend(scene, seed = 1, width = 8) {
    const getCenterX = (z) => 7 * Math.sin((Math.PI * z) / 20);
    const path = Array.from({ length: 11 }, (_, i) => new Vector3(getCenterX(4 * i - 20), 0, 4 * i - 20));
    const random = createSeededRandom(seed);
    const rockCircles = Array.from({ length: 20 }, (_, i) => [
        getCenterX(1.4 * i - 14) + 0.75 * width * (random() - 0.5),
        1.4 * i - 14,
        0.35 + 0.45 * random(),
    ]);
    return { river: CreateRiver("river", { path, width }, scene), rockCircles, obstacles: createBoulders(scene, rockCircles), getCenterX };
}

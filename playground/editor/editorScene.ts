import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { CreateTorus } from "@babylonjs/core/Meshes/Builders/torusBuilder.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { CreateRiver } from "babylon-distortion";
import { createBoulders, createRoughMaterial, samplePebbleHeight } from "../art/landscape.js";
import { lerpColor, sampleNoise, smoothStep } from "../art/noise.js";
import type { Circle, RiverLayout } from "./editorState.js";

/** The largest absolute X or Z coordinate to which a rock or a path point can be dragged. */
export const MAX_DRAG_COORDINATE = 20;
export const POND_HALF_SIZE = 11;

const TERRAIN_SIZE = 56;
const TERRAIN_SUBDIVISIONS = 140;
/** The distance by which the water mesh extends under each bank. */
const BANK_OVERLAP = 0.8;

/** Returns the signed distance to the waterline, which is positive on land. */
type ShoreDistanceFunction = (x: number, z: number) => number;

const getPondShoreDistance: ShoreDistanceFunction = (x, z) => Math.max(Math.abs(x), Math.abs(z)) - POND_HALF_SIZE + BANK_OVERLAP / 2;

/** Approximates the river by one circle for each cross-section of `surface`, and returns the distance function of their union. */
function createRiverShoreDistance(surface: Mesh): ShoreDistanceFunction {
    const positions = surface.getVerticesData("position")!;
    const uvs = surface.getVerticesData("uv")!;
    const circles: Circle[] = [];
    let leftEdge = Vector3.Zero();
    for (let vertexIndex = 0; vertexIndex < uvs.length / 2; vertexIndex++) {
        // In each cross-section, u runs from 0 at the left edge to 1 at the right edge.
        const u = uvs[2 * vertexIndex];
        const point = Vector3.FromArray(positions, 3 * vertexIndex);
        if (u === 0) leftEdge = point;
        if (u !== 1) continue;
        const radius = Vector3.Distance(leftEdge, point) / 2 - BANK_OVERLAP;
        circles.push({ x: (leftEdge.x + point.x) / 2, z: (leftEdge.z + point.z) / 2, radius });
    }
    return (x, z) => {
        let minDistance = Infinity;
        for (const circle of circles) {
            minDistance = Math.min(minDistance, Math.sqrt((x - circle.x) ** 2 + (z - circle.z) ** 2) - circle.radius);
        }
        return minDistance;
    };
}

/** Extends the segment from `previous` through `end` to the terrain's edge, where the river then enters or leaves. */
function extendToTerrainEdge(previous: Circle, end: Circle): Circle {
    // The fallback avoids a division by zero for an axis-aligned segment.
    const deltaX = end.x - previous.x || 1e-6;
    const deltaZ = end.z - previous.z || 1e-6;
    const edgeX = (Math.sign(deltaX) * TERRAIN_SIZE) / 2;
    const edgeZ = (Math.sign(deltaZ) * TERRAIN_SIZE) / 2;
    const scale = Math.min((edgeX - end.x) / deltaX, (edgeZ - end.z) / deltaZ);
    return { x: end.x + scale * deltaX, z: end.z + scale * deltaZ, radius: end.radius };
}

/** The meshes that display a `RiverLayout`: the water surface, the terrain carved around it, the rocks and the path's handles. */
export class EditorScene {
    readonly terrain: Mesh;
    surface!: Mesh;
    readonly rocks: Mesh[] = [];

    readonly #handles: Mesh[] = [];
    readonly #rockTemplate: Mesh;
    readonly #handleTemplate: Mesh;
    /** The layout for which `surface` was created. */
    #surfaceLayout: RiverLayout | undefined;

    constructor(readonly scene: Scene) {
        const terrainOptions = { width: TERRAIN_SIZE, height: TERRAIN_SIZE, subdivisions: TERRAIN_SUBDIVISIONS, updatable: true };
        this.terrain = CreateGround("terrain", terrainOptions, scene);
        const tiledUvs = Array.from(this.terrain.getVerticesData("uv")!, (value) => (value * TERRAIN_SIZE) / 4);
        this.terrain.setVerticesData("uv", tiledUvs);
        this.terrain.material = createRoughMaterial(scene, "ground", samplePebbleHeight, 4);
        this.terrain.receiveShadows = true;
        this.#rockTemplate = createBoulders(scene, [{ x: 0, y: 0, z: 0, radius: 1 }], (_x, y) =>
            lerpColor([0.34, 0.33, 0.3], [0.6, 0.58, 0.55], smoothStep(0, 0.3, y)),
        );
        this.#handleTemplate = CreateTorus("handle", { diameter: 0.9, thickness: 0.22, tessellation: 24 }, scene);
        const emissiveColor = new Color3(1, 0.55, 0.1);
        this.#handleTemplate.material = Object.assign(new StandardMaterial("handle", scene), { emissiveColor, disableLighting: true });
        this.#handleTemplate.renderingGroupId = 1;
        for (const mesh of [this.#rockTemplate, this.#handleTemplate]) mesh.setEnabled(false);
    }

    /** Updates the meshes to match `layout`. If that replaces `surface`, returns the previous mesh, which the caller must dispose of. */
    applyLayout(layout: RiverLayout): Mesh | undefined {
        const isPond = layout.importedMap?.isPond ?? false;
        const wasPond = this.#surfaceLayout?.importedMap?.isPond ?? false;
        this.#synchronizeClones(this.rocks, this.#rockTemplate, layout.rocks, "rock");
        this.#synchronizeClones(this.#handles, this.#handleTemplate, isPond ? [] : layout.points, "point");
        if (layout.points === this.#surfaceLayout?.points && isPond === wasPond) return undefined;

        const previousSurface = this.surface;
        this.surface = isPond
            ? CreateGround("pond", { width: 2 * POND_HALF_SIZE, height: 2 * POND_HALF_SIZE }, this.scene)
            : this.#createRiverSurface(layout.points);
        this.#surfaceLayout = layout;
        this.#carveTerrain(isPond ? getPondShoreDistance : createRiverShoreDistance(this.surface));
        return previousSurface;
    }

    #createRiverSurface(points: readonly Circle[]): Mesh {
        const extendedPoints = [extendToTerrainEdge(points[1], points[0]), ...points, extendToTerrainEdge(points.at(-2)!, points.at(-1)!)];
        const path = extendedPoints.map(({ x, z }) => new Vector3(x, 0, z));
        const width = extendedPoints.map(({ radius }) => 2 * (radius + BANK_OVERLAP));
        return CreateRiver("river", { path, width }, this.scene);
    }

    /** Updates `clones` to hold one clone of `template` at each of `circles`. Only rocks are scaled by the circle's radius. */
    #synchronizeClones(clones: Mesh[], template: Mesh, circles: readonly Circle[], kind: "rock" | "point"): void {
        for (const unusedClone of clones.splice(circles.length)) unusedClone.dispose();
        circles.forEach(({ x, z, radius }, index) => {
            clones[index] ??= template.clone(`${kind} ${index}`);
            const mesh = clones[index];
            mesh.setEnabled(true);
            mesh.position.set(x, 0, z);
            mesh.rotation.y = 2.4 * index;
            mesh.scaling.setAll(kind === "rock" ? radius : 1);
        });
    }

    /** Sets the height and the color of each terrain vertex from its distance to the waterline. */
    #carveTerrain(getShoreDistance: ShoreDistanceFunction): void {
        const positions = this.terrain.getVerticesData("position")!;
        const colors = new Float32Array((4 * positions.length) / 3).fill(1);
        for (let offset = 0; offset < positions.length; offset += 3) {
            const x = positions[offset];
            const z = positions[offset + 2];
            const patchNoise = sampleNoise(0.45 * x, 0.45 * z, 3);
            const shoreDistance = getShoreDistance(x, z) + 0.8 * (patchNoise - 0.5);
            const channelDepth = 1.1 * smoothStep(0.55, -2, shoreDistance);
            const bankHeight = smoothStep(0.3, 5, shoreDistance) * (0.3 + 0.5 * patchNoise);
            positions[offset + 1] = 0.15 - channelDepth + bankHeight;
            const grassColor = lerpColor([0.3, 0.43, 0.21], [0.5, 0.54, 0.27], patchNoise);
            const color = lerpColor([0.66, 0.6, 0.5], grassColor, smoothStep(0.4, 1.4, shoreDistance));
            new Color3(...color).toLinearSpace().toArray(colors, (4 * offset) / 3);
        }
        const normals: number[] = [];
        VertexData.ComputeNormals(positions, this.terrain.getIndices(), normals);
        this.terrain.updateVerticesData("position", positions, true);
        this.terrain.updateVerticesData("normal", normals);
        this.terrain.setVerticesData("color", colors);
    }
}

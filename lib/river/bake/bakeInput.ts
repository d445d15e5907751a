// Converts Babylon meshes and the user's options to the plain data that a bake reads.
import { Matrix, type Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Node } from "@babylonjs/core/node.js";
import type { Coroutine } from "../../babylon/coroutines.js";
import { getThinInstanceMatrices } from "../../babylon/meshes.js";
import { checkComponents, checkNode, checkNumber, throwInvalidArgument } from "../../core/validation.js";
import { getCurrentWorldMatrix, readGeometry } from "../../flow/meshGeometry.js";
import { MAX_HALF_FLOAT } from "../../math/halfFloat.js";
import type { BakeFlowFieldOptions, FlowOpening } from "./bakeOptions.js";
import type { Capsule, Openings } from "./boundaries.js";
import type { Grid } from "./grid.js";
import { createGuideWriter } from "./guide.js";
import type { Shape } from "./scanConversion.js";

/** The validated form of `BakeFlowFieldOptions`, which documents each value. */
export interface BakeInput {
    readonly surfaces: readonly Shape[];
    readonly bed: readonly Shape[];
    readonly obstacles: readonly Shape[];
    /** Null if neither `inlets` nor `outlets` was specified. */
    readonly openings: Openings | null;
    /** Writes the guide's velocity at each fluid cell's center to `fluxX` and `fluxZ`. Null if there is no guide. */
    readonly writeGuide: ((grid: Grid) => Coroutine<void>) | null;
    readonly defaultDepth: number;
    /** The mean speed, in world units per second. Null keeps the guide's speeds. */
    readonly targetSpeed: number | null;
    readonly wakeStrength: number;
    readonly foamAmount: number;
}

/** Returns one shape for the mesh, or one for each of its thin instances. `optionName` is for error messages. */
function readMeshShapes(optionName: string, mesh: AbstractMesh): Shape[] {
    const geometry = readGeometry(mesh);
    const worldMatrix = getCurrentWorldMatrix(mesh);
    const instanceMatrices = mesh.hasThinInstances ? getThinInstanceMatrices(mesh as Mesh) : null;
    const shapeCount = instanceMatrices ? (mesh as Mesh).thinInstanceCount : 1;
    return Array.from({ length: shapeCount }, (_, index) => {
        const transform = instanceMatrices ? Matrix.FromArray(instanceMatrices, 16 * index).multiply(worldMatrix) : worldMatrix;
        const matrix = Array.from(transform.m);
        const invalidElement = matrix.find((element) => !Number.isFinite(element));
        if (invalidElement !== undefined)
            throwInvalidArgument(`the transform of "${mesh.name}" in ${optionName}`, "finite", invalidElement);
        return { ...geometry, matrix };
    });
}

/** Returns the shapes of `roots` and their enabled descendants, except for `excludedNodes`. */
function readHierarchyShapes(optionName: string, roots: readonly Node[], excludedNodes: readonly Node[]): Shape[] {
    const nodes = new Set<Node>();
    const addSubtree = (node: Node): void => {
        nodes.add(node);
        for (const child of node.getChildren()) {
            if (child.isEnabled(false)) addSubtree(child);
        }
    };
    for (const root of roots) {
        if (!root?.getChildren) throwInvalidArgument(optionName, "a mesh, a node or an array of them", root);
        addSubtree(checkNode(optionName, root));
    }
    for (const node of excludedNodes) nodes.delete(node);
    const meshes = ([...nodes] as AbstractMesh[]).filter((node) => node.getTotalVertices?.() > 0);
    return meshes.flatMap((mesh) => readMeshShapes(optionName, mesh));
}

function readOpening(name: string, opening: FlowOpening): Capsule {
    // `Object` lets a value of any type reach the checks below.
    const properties = Object(opening) as { from: Vector3; to: Vector3; position: Vector3; radius: number };
    const isSegment = Reflect.has(properties, "from");
    if (isSegment) {
        const start = checkComponents(`${name}.from`, properties.from, "xz");
        const end = checkComponents(`${name}.to`, properties.to, "xz");
        return { startX: start.x, startZ: start.z, endX: end.x, endZ: end.z, radius: 0 };
    }
    const { x, z } = checkComponents(`${name}.position`, properties.position, "xz");
    return { startX: x, startZ: z, endX: x, endZ: z, radius: checkNumber(`${name}.radius`, properties.radius, 0) };
}

function readOpenings(optionName: string, openings: readonly FlowOpening[] = []): Capsule[] {
    if (!openings?.map) throwInvalidArgument(optionName, "an array", openings);
    return openings.map((opening, index) => readOpening(`${optionName}[${index}]`, opening));
}

/** Validates `options`, and captures the geometry and the current world matrix of every mesh. */
export function readBakeInput(surfaces: readonly AbstractMesh[], options: BakeFlowFieldOptions): BakeInput {
    const { guide, inlets, outlets, speed } = options;
    const hasOpenings = inlets !== undefined || outlets !== undefined;
    const bedRoots = [options.bed ?? []].flat();
    const obstacleRoots = [options.obstacles ?? []].flat();
    return {
        defaultDepth: checkNumber("depth", options.depth ?? 1, 1e-9, 1e9),
        targetSpeed: guide && speed === undefined ? null : checkNumber("speed", speed ?? 1, 0, MAX_HALF_FLOAT),
        wakeStrength: checkNumber("wakes", options.wakes ?? 1, 0, 2),
        foamAmount: checkNumber("foam", options.foam ?? 1, 0, 4),
        openings: hasOpenings ? { inlets: readOpenings("inlets", inlets), outlets: readOpenings("outlets", outlets) } : null,
        writeGuide: guide ? createGuideWriter(guide, surfaces) : null,
        surfaces: surfaces.flatMap((mesh) => readMeshShapes("surface", mesh)),
        // A node that is listed in both options is part of the bed.
        bed: readHierarchyShapes("bed", bedRoots, [...surfaces, ...obstacleRoots.filter((node) => !bedRoots.includes(node))]),
        obstacles: readHierarchyShapes("obstacles", obstacleRoots, [...surfaces, ...bedRoots]),
    };
}

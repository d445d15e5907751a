// Generates the code that recreates a demo's inspectable objects with their current parameter values.
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import * as library from "babylon-distortion";
import type GUI from "lil-gui";
import { getParameters } from "../../lib/core/parameters.js";

type Constructor = abstract new (...args: never) => object;

interface CreationTemplate {
    /** The class. Its constructor may be private, so only `prototype` is required. */
    readonly type: { prototype: object };
    /** The code that creates an instance, up to the options argument. */
    readonly callPrefix: string;
    readonly hasFlowOption?: boolean;
}

const CREATION_TEMPLATES: CreationTemplate[] = [
    { type: library.HeatHazePostProcess, callPrefix: 'new HeatHazePostProcess("haze", camera, ' },
    { type: library.MeshEmitter, callPrefix: "haze.masks.addMesh(mesh, " },
    { type: library.ParticleEmitter, callPrefix: "haze.masks.addParticles(particles, " },
    { type: library.GroundHeat, callPrefix: "haze.masks.addGroundHeat(" },
    { type: library.FlowmapWaterPostProcess, callPrefix: 'new FlowmapWaterPostProcess("water", camera, ', hasFlowOption: true },
    { type: library.FlowWaterMaterial, callPrefix: 'new FlowWaterMaterial("water", scene, ', hasFlowOption: true },
    { type: library.FlowmapPlugin, callPrefix: "new FlowmapPlugin(material, ", hasFlowOption: true },
    { type: library.FlowDrifters, callPrefix: "new FlowDrifters(flow, " },
];

const BABYLON_MODULES_BY_CLASS: Record<string, string> = {
    Color3: "@babylonjs/core/Maths/math.color.js",
    Vector3: "@babylonjs/core/Maths/math.vector.js",
};

function formatLiteral(value: unknown): string {
    if (value instanceof Color3) return `new Color3(${value.asArray().map(formatLiteral).join(", ")})`;
    if (value instanceof Vector3) return `new Vector3(${value.asArray().map(formatLiteral).join(", ")})`;
    return typeof value === "number" ? String(Number(value.toPrecision(4))) : JSON.stringify(value);
}

function formatStatement(variableName: string, inspectable: object): string {
    const template = CREATION_TEMPLATES.find(({ type }) => inspectable instanceof (type as Constructor));
    const properties = getParameters(inspectable)
        .filter((parameter) => parameter.kind !== "texture" && parameter.name !== "debug")
        .map((parameter) => `${parameter.name}: ${formatLiteral(Reflect.get(inspectable, parameter.name))}`);
    if (template?.hasFlowOption) properties.unshift("flow");
    const options = `{\n${properties.map((property) => `    ${property},\n`).join("")}}`;
    return template ? `const ${variableName} = ${template.callPrefix}${options});` : `Object.assign(${variableName}, ${options});`;
}

/** Returns the imports, a statement for each of `inspectables`, and a comment with the value of each control in `sceneFolder`. */
export function generateCode(inspectables: Record<string, object>, sceneFolder: GUI): string {
    const statements = Object.entries(inspectables).map(([name, inspectable]) => formatStatement(name, inspectable));
    const classNames = new Set(statements.join().match(/(?<=new )\w+/g));
    const imports = [...classNames].map((name) => `import { ${name} } from "${BABYLON_MODULES_BY_CLASS[name] ?? "babylon-distortion"}";`);
    const valueControllers = sceneFolder.controllersRecursive().filter((controller) => typeof controller.getValue() !== "function");
    const comments = valueControllers.map((controller) => `// ${controller._name}: ${formatLiteral(controller.getValue())}`);
    const sections = [imports.join("\n"), ...statements, comments.join("\n")].filter((section) => section !== "");
    return `${sections.join("\n\n")}\n`;
}

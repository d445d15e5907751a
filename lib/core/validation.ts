import type { Node } from "@babylonjs/core/node.js";
import type { Scene } from "@babylonjs/core/scene.js";

/** Returns the class of `value` by a name that a minifier leaves unchanged, unlike `constructor.name`. */
export function getClassName(value: { getClassName?: () => string }): string {
    return typeof value.getClassName === "function" ? value.getClassName() : Object.prototype.toString.call(value).slice(8, -1);
}

/** Formats `value` for an error message. */
function formatValue(value: unknown): string {
    if (typeof value === "string") return JSON.stringify(value);
    // `String` would return the source text, which may be minified.
    if (typeof value === "function") return "a function";
    if (typeof value !== "object" || value === null) return String(value);
    const className = getClassName(value);
    return `${/^[AEIO]/.test(className) ? "an" : "a"} ${className}`;
}

function formatRange(min: number, max: number): string {
    if (max < Infinity) return ` from ${min} to ${max}`;
    return min > -Infinity ? ` of at least ${min}` : "";
}

/** Throws a `RangeError` that states the argument's `name`, what was `expected`, and its `value`. */
export function throwInvalidArgument(name: string, expected: string, value: unknown): never {
    throw new RangeError(`babylon-distortion: ${name} must be ${expected}, but is ${formatValue(value)}.`);
}

export function checkNumber(name: string, value: number, min = -Infinity, max = Infinity): number {
    if (Number.isFinite(value) && value >= min && value <= max) return value;
    return throwInvalidArgument(name, `a finite number${formatRange(min, max)}`, value);
}

export function checkInteger(name: string, value: number, min: number, max: number): number {
    if (Number.isInteger(value) && value >= min && value <= max) return value;
    return throwInvalidArgument(name, `a whole number from ${min} to ${max}`, value);
}

export function checkChoice<T>(name: string, value: T, choices: readonly T[]): T {
    return choices.includes(value) ? value : throwInvalidArgument(name, `one of ${choices.map(formatValue).join(", ")}`, value);
}

export function checkBoolean(name: string, value: boolean): boolean {
    return checkChoice(name, value, [true, false]);
}

/** Checks that each of the one-letter `keys` of `value` is a finite number: `"xyz"` for a vector, `"rgb"` for a color. */
export function checkComponents<T extends object>(name: string, value: T, keys: string): T {
    if (typeof value !== "object" || value === null) throwInvalidArgument(name, `an object with ${[...keys].join(", ")}`, value);
    for (const key of keys) {
        const component = (value as Record<string, number>)[key];
        if (!Number.isFinite(component)) throwInvalidArgument(`${name}.${key}`, "a finite number", component);
    }
    return value;
}

/** Checks that `value` is a Babylon texture or null. */
export function checkTexture<T extends { getTextureMatrix(): unknown } | null>(name: string, value: T): T {
    if (value === null || typeof value?.getTextureMatrix === "function") return value;
    return throwInvalidArgument(name, "a Babylon texture or null", value);
}

export function checkObject<T>(name: string, value: T): NonNullable<T> {
    return typeof value === "object" && value && !Array.isArray(value) ? value : throwInvalidArgument(name, "an object", value);
}

/** Checks that `value` is an array. Undefined counts as an empty one. */
export function checkArray<T>(name: string, value: T[] | undefined): T[] {
    if (value === undefined) return [];
    return Array.isArray(value) ? value : throwInvalidArgument(name, "an array", value);
}

export function checkScene(scene: Scene): Scene {
    if (typeof scene?.getEngine !== "function" || !scene.onBeforeRenderObservable) throwInvalidArgument("scene", "a Babylon Scene", scene);
    if (scene.isDisposed) throw new Error("babylon-distortion: scene is disposed.");
    return scene;
}

/** Checks that a mesh, a camera or another node is not disposed of and, if `scene` is given, belongs to it. */
export function checkNode<T extends Node>(name: string, node: T, scene?: Scene): T {
    if (typeof node?.getWorldMatrix !== "function") throwInvalidArgument(name, `a Babylon ${name}`, node);
    if (node.isDisposed()) throw new Error(`babylon-distortion: ${name} "${node.name}" is disposed.`);
    if (scene && node.getScene() !== scene) throw new Error(`babylon-distortion: ${name} "${node.name}" belongs to another scene.`);
    return node;
}

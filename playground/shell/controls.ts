import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type GUI from "lil-gui";
import { getParameters } from "../../lib/core/parameters.js";

type PropertyValues = Record<string, unknown>;

/** The slider of a vector's component ranges from minus this value to plus this value. */
const VECTOR_SLIDER_LIMIT = 10;

/** Creates an object with one accessor. Without it, lil-gui would mutate a color or a vector in place, and bypass the parameter's setter. */
function createAccessorObject<Value>(key: string, get: () => Value, set: (value: Value) => void): Record<string, Value> {
    return Object.defineProperty({}, key, { get, set });
}

function addColorControl(folder: GUI, values: PropertyValues, name: string): void {
    const getHexString = (): string => (values[name] as Color3).toHexString().toLowerCase();
    const setHexString = (hexString: string): void => {
        values[name] = Color3.FromHexString(hexString);
    };
    folder.addColor(createAccessorObject(name, getHexString, setHexString), name);
}

function addVectorControls(folder: GUI, values: PropertyValues, name: string): void {
    for (const axis of ["x", "y", "z"] as const) {
        const key = `${name}.${axis}`;
        const getComponent = (): number => (values[name] as Vector3)[axis];
        const setComponent = (component: number): void => {
            const vector = (values[name] as Vector3).clone();
            vector[axis] = component;
            values[name] = vector;
        };
        folder.add(createAccessorObject(key, getComponent, setComponent), key, -VECTOR_SLIDER_LIMIT, VECTOR_SLIDER_LIMIT);
    }
}

/** Adds a control to `folder` for each parameter of an effect, an emitter or a material. */
export function addParameterControls(folder: GUI, inspectable: object): void {
    const values = inspectable as PropertyValues;
    for (const parameter of getParameters(inspectable)) {
        const { name } = parameter;
        // The toolbar's Mask button controls `debug`.
        if (name === "debug") continue;
        switch (parameter.kind) {
            case "number": {
                // The slider covers the typical range, extended to include the current value.
                const currentValue = values[name] as number;
                const sliderMin = Math.min(Math.max(parameter.min, -parameter.sliderMax), currentValue);
                const sliderMax = Math.min(Math.max(parameter.sliderMax, 2 * currentValue), parameter.max);
                folder.add(values, name, sliderMin, sliderMax);
                break;
            }
            case "choice":
                folder.add(values, name, [...parameter.choices]);
                break;
            case "boolean":
                folder.add(values, name);
                break;
            case "color":
                addColorControl(folder, values, name);
                break;
            case "vector":
                addVectorControls(folder, values, name);
                break;
        }
    }
    // Presets and animations also change the values, so the controls poll them.
    for (const controller of folder.controllers) controller.listen();
}

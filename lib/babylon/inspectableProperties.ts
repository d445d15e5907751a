// Babylon's Inspector draws a control for each entry of an object's `inspectableCustomProperties`, and binds it to a property of that object.
import type { IInspectable } from "@babylonjs/core/Misc/iInspectable.js";
import type { Node } from "@babylonjs/core/node.js";

const CONTROLS_PROPERTY = "inspectableCustomProperties";

interface ControlList {
    controls: IInspectable[];
    readonly updateControls: (controls: IInspectable[]) => void;
}

const controlLists = new WeakMap<object, ControlList>();

/** One descriptor serves all hosts, so that the meshes of many emitters keep one hidden class in the JavaScript engine. */
const CONTROLS_DESCRIPTOR = {
    configurable: true,
    get(this: object): IInspectable[] {
        return refreshControls(this);
    },
    set(this: object, controls?: IInspectable[]): void {
        controlLists.get(this)!.controls = controls ?? [];
    },
};

/** Makes every read of the host's `inspectableCustomProperties` call `updateControls` first, which edits the array in place. */
export function interceptControls(host: object, updateControls: (controls: IInspectable[]) => void): void {
    const node = host as Partial<Node>;
    controlLists.set(host, { controls: node[CONTROLS_PROPERTY] ?? [], updateControls });
    Object.defineProperty(host, CONTROLS_PROPERTY, CONTROLS_DESCRIPTOR);
    // Cloning a mesh turns its controls into nulls, which the Inspector cannot draw.
    node.onClonedObservable?.add((clone) => {
        clone[CONTROLS_PROPERTY] &&= clone[CONTROLS_PROPERTY].filter(Boolean);
    });
}

/** Updates and returns the controls of a host that was passed to {@link interceptControls}. */
export function refreshControls(host: object): IInspectable[] {
    const { controls, updateControls } = controlLists.get(host)!;
    updateControls(controls);
    return controls;
}

let aliasCount = 0;

/** Defines a property on `host` that reads and writes `source[property]`, and returns its name. */
export function addPropertyAlias(host: object, source: object, property: string): string {
    // Babylon's `clone` skips names that start with an underscore.
    const alias = `_distortion${++aliasCount}`;
    Object.defineProperty(host, alias, {
        configurable: true,
        get: (): unknown => Reflect.get(source, property),
        set: (value: unknown) => Reflect.set(source, property, value),
    });
    return alias;
}

export function removePropertyAlias(host: object, alias: string): void {
    Reflect.deleteProperty(host, alias);
}

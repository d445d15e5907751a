// Shows parameters as controls in Babylon's Inspector.
import { InspectableType, type IInspectable } from "@babylonjs/core/Misc/iInspectable.js";
import type { IObserver } from "@babylonjs/core/Misc/observable.js";
import { addPropertyAlias, interceptControls, refreshControls, removePropertyAlias } from "../babylon/inspectableProperties.js";
import { memoizeByOwner } from "./memoizeByOwner.js";
import { getParameters, type Parameter } from "./parameters.js";

interface ParameterOwner {
    getClassName(): string;
}

type OwnerProvider = () => readonly ParameterOwner[];

/** Returns the type and the range of a parameter's control, or null if the Inspector has no control for it. */
function describeControl(parameter: Parameter): Omit<IInspectable, "label" | "propertyName"> | null {
    switch (parameter.kind) {
        case "number": {
            const max = parameter.sliderMax;
            // From 100 to 1,000 steps between 0 and `max`.
            const step = 10 ** Math.floor(Math.log10(max) - 2);
            return { type: InspectableType.Slider, min: Math.max(parameter.min, -max), max, step };
        }
        case "choice":
            return { type: InspectableType.Options, options: parameter.choices.map((value) => ({ label: `${value}`, value })) };
        case "boolean":
            return { type: InspectableType.Checkbox };
        case "vector":
            return { type: InspectableType.Vector3 };
        case "color":
            return { type: InspectableType.Color3 };
        case "texture":
            return null;
    }
}

/** The library's controls on the Inspector's page for one object. */
class InspectorPage {
    readonly providers = new Set<OwnerProvider>();
    readonly controlsByOwner = new Map<ParameterOwner, IInspectable[]>();

    constructor(private readonly host: object) {
        interceptControls(host, (controls) => this.#updateControls(controls));
    }

    #createControls(owner: ParameterOwner): IInspectable[] {
        return getParameters(owner).flatMap((parameter) => {
            const { name } = parameter;
            const description = describeControl(parameter);
            if (!description) return [];
            if (owner === this.host) return { label: name, propertyName: name, ...description };
            return { label: `${owner.getClassName()}: ${name}`, propertyName: addPropertyAlias(this.host, owner, name), ...description };
        });
    }

    /** Replaces the library's entries in `controls`, and keeps the application's. */
    #updateControls(controls: IInspectable[]): void {
        const { controlsByOwner } = this;
        const owners = new Set([...this.providers].flatMap((getOwners) => getOwners()));
        const previousControls = new Set([...controlsByOwner.values()].flat());
        for (const [owner, ownerControls] of controlsByOwner) {
            if (owners.has(owner)) continue;
            for (const { propertyName } of ownerControls) removePropertyAlias(this.host, propertyName);
            controlsByOwner.delete(owner);
        }
        for (const owner of owners) {
            if (!controlsByOwner.has(owner)) controlsByOwner.set(owner, this.#createControls(owner));
        }
        const applicationControls = controls.filter((control) => !previousControls.has(control));
        controls.splice(0, controls.length, ...applicationControls, ...[...controlsByOwner.values()].flat());
    }
}

const getInspectorPage = memoizeByOwner((host: object) => new InspectorPage(host));

/** Shows the parameters of the objects from `getOwners` on the Inspector's page for `host`. The controls are created on first use. */
export function addInspectorControls(host: object, getOwners: OwnerProvider): IObserver {
    const page = getInspectorPage(host);
    page.providers.add(getOwners);
    return {
        remove() {
            if (page.providers.delete(getOwners) && page.controlsByOwner.size > 0) refreshControls(host);
        },
    };
}

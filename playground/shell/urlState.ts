// The URL's query holds the scene, the back end, and each changed control as `folder.property=value`, in the order of the changes.
import type GUI from "lil-gui";
import { BooleanController, ColorController, NumberController, OptionController, type Controller } from "lil-gui";
import { showMessage } from "./page.js";

export const urlParameters = new URLSearchParams(location.search);

/** Sets a parameter and moves it to the end of the query, because order matters: a preset overwrites the values set before it. */
export function setUrlParameter(key: string, value: string): void {
    urlParameters.delete(key);
    urlParameters.append(key, value);
    history.replaceState(null, "", `?${urlParameters}`);
}

const getUrlKey = ({ parent, property }: Controller): string => `${parent._title}.${property}`;

/** Parses `text` as a value of `controller`. Returns undefined unless the control itself could produce that value. */
function parseControlValue(controller: Controller, text: string): unknown {
    if (controller instanceof OptionController) return (controller._values as unknown[]).find((value) => String(value) === text);
    if (controller instanceof BooleanController) return [true, false].find((value) => String(value) === text);
    if (controller instanceof ColorController) return /^#[\da-f]{6}$/i.exec(text)?.[0];
    if (!(controller instanceof NumberController)) return undefined;
    const value = Number.parseFloat(text);
    return value >= controller._min && value <= controller._max ? value : undefined;
}

/** Applies the URL's parameters to the controls of `gui`, and writes each later change of a control to the URL. */
export function bindControlsToUrl(gui: GUI): void {
    const controllersByKey = new Map(gui.controllersRecursive().map((controller) => [getUrlKey(controller), controller]));
    const ignoredParameters: string[] = [];
    for (const [key, text] of [...urlParameters]) {
        if (key === "scene" || key === "backend") continue;
        const controller = controllersByKey.get(key);
        const value = controller && parseControlValue(controller, text);
        if (controller && value !== undefined) controller.setValue(value);
        else ignoredParameters.push(`${key}=${text}`);
    }
    if (ignoredParameters.length > 0) showMessage(`Left out of the link: ${ignoredParameters.join(", ")}`);

    gui.onFinishChange(({ controller, value }) => {
        const text = String(value);
        if (parseControlValue(controller, text) !== undefined) setUrlParameter(getUrlKey(controller), text);
    });
}

import { Animation } from "@babylonjs/core/Animations/animation.js";
import { checkArray } from "./validation.js";

/** What `SerializationHelper.AppendSerializedAnimations` adds to a saved object. */
export interface SavedAnimations {
    animations?: object[];
}

export function parseAnimations({ animations }: SavedAnimations): Animation[] {
    return checkArray("animations", animations).map((savedAnimation) => Animation.Parse(savedAnimation));
}

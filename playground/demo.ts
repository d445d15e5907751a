import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type GUI from "lil-gui";

/** The services that the playground passes to a scene's factory. */
export interface DemoContext {
    readonly engine: AbstractEngine;
    /** The lil-gui folder for controls that are specific to this scene. */
    readonly gui: GUI;
    /** Reports the progress of loading or baking, from 0 to 1. */
    readonly onProgress: (fraction: number) => void;
}

export interface Demo {
    readonly scene: Scene;
    /**
     * Effects, emitters and materials, keyed by their variable name in the exported code. The parameters of each get controls, URL
     * parameters and a statement in that code.
     */
    readonly inspectables: Record<string, object>;
}

/** The default export of each file in `scenes/`. The file's name is the value of the `scene` URL parameter. */
export type DemoFactory = (context: DemoContext) => Demo | Promise<Demo>;

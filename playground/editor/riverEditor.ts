import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import {
    BakeFlowFieldAsync,
    CreateFlowArrows,
    CreateFlowField,
    FlowDrifters,
    FlowStroke,
    FlowWaterMaterial,
    LoadFlowFieldAsync,
    type FlowField,
} from "babylon-distortion";
import { EditorScene, POND_HALF_SIZE } from "./editorScene.js";
import { UndoHistory, type BrushDab, type EditorState, type RiverLayout } from "./editorState.js";

const POND_BOUNDS = { minX: -POND_HALF_SIZE, minZ: -POND_HALF_SIZE, maxX: POND_HALF_SIZE, maxZ: POND_HALF_SIZE };
const BAKE_SIZE = 448;

/** Converts a dab from world units to the flow field's UV space, and applies it as part of `stroke`. */
function applyDab(stroke: FlowStroke, { brush, x, z, radius, strength, velocity }: BrushDab): void {
    const { minX, minZ, maxX, maxZ } = stroke.flow.bounds!;
    const uvDab = { u: (x - minX) / (maxX - minX), v: (z - minZ) / (maxZ - minZ), radius: radius / (maxX - minX), strength };
    if (brush === "comb") stroke.comb(uvDab, velocity);
    else stroke[brush](uvDab);
}

/** Owns the editor's state, and keeps the meshes and the flow field synchronized with it. */
export class RiverEditor {
    readonly editorScene: EditorScene;
    readonly water: FlowWaterMaterial;
    readonly drifters: FlowDrifters;
    status = "";
    /** Resolves when the flow field matches the current layout. */
    pendingBake: Promise<void> = Promise.resolve();

    readonly #history = new UndoHistory();
    /** The layout of the last completed bake. */
    #bakedLayout: RiverLayout | undefined;
    /** The strokes that have been applied to the current flow field. */
    #appliedStrokes: { dabs: readonly BrushDab[]; stroke: FlowStroke }[] = [];
    #isBaking = false;
    #areArrowsVisible = false;
    #arrowMesh: Mesh | undefined;

    constructor(readonly scene: Scene) {
        this.editorScene = new EditorScene(scene);
        const zeroFlow = CreateFlowField(scene, () => [0, 0], { size: 1, bounds: POND_BOUNDS });
        this.water = new FlowWaterMaterial("river", scene, { flow: zeroFlow });
        this.drifters = new FlowDrifters(zeroFlow, { lift: 0.02 });
        this.#applyState();
    }

    get state(): EditorState {
        return this.#history.state;
    }

    /** Whether the flow arrows are visible. The property's name is also its URL parameter's. */
    get arrows(): boolean {
        return this.#areArrowsVisible;
    }

    set arrows(areVisible: boolean) {
        this.#areArrowsVisible = areVisible;
        this.#rebuildArrows();
    }

    /** Starts an undo step. One undo reverts every change from here to the next call. */
    beginUndoStep(): void {
        this.#history.saveCheckpoint();
    }

    updateLayout(changes: Partial<RiverLayout>): void {
        const { layout, strokes } = this.state;
        const importedMap = layout.importedMap && { ...layout.importedMap, isBakeGuide: true };
        this.#history.state = { layout: { ...layout, importedMap, ...changes }, strokes };
        this.#applyState();
    }

    /** Appends `dab` to the last stroke, or to a new one if `startsStroke` is true. */
    addDab(dab: BrushDab, startsStroke: boolean): void {
        const strokes = [...this.state.strokes];
        const previousDabs = startsStroke ? [] : (strokes.pop() ?? []);
        strokes.push([...previousDabs, dab]);
        this.#history.state = { ...this.state, strokes };
        this.#synchronizeStrokes();
    }

    stepHistory(direction: "undo" | "redo"): void {
        this.#history[direction]();
        this.#applyState();
    }

    async importFlowMap(file: File): Promise<void> {
        try {
            const { bounds } = await LoadFlowFieldAsync(file, this.scene);
            this.beginUndoStep();
            const importedMap = { file, isPond: !bounds, isBakeGuide: false };
            this.#history.state = { layout: { ...this.state.layout, importedMap }, strokes: [] };
            this.#applyState();
        } catch (error) {
            this.#showError(error);
        }
    }

    #showError(error: unknown): void {
        this.status = (error as Error).message.replace("babylon-distortion: ", "");
    }

    #applyState(): void {
        try {
            const previousSurface = this.editorScene.applyLayout(this.state.layout);
            this.water.flow.surface = this.editorScene.surface;
            this.editorScene.surface.material = this.water;
            previousSurface?.dispose();
        } catch (error) {
            // `CreateRiver` rejects a path that reverses direction. The previous mesh stays until the path is valid again.
            this.#showError(error);
            return;
        }
        if (this.#bakedLayout === this.state.layout) this.#synchronizeStrokes();
        else if (!this.#isBaking) this.pendingBake = this.#bakeUntilCurrent();
    }

    /** Bakes until the result matches the current layout. A running bake is never canceled, so the water updates during a drag. */
    async #bakeUntilCurrent(): Promise<void> {
        this.#isBaking = true;
        while (this.#bakedLayout !== this.state.layout) {
            const { layout } = this.state;
            this.status = "Baking";
            try {
                const flow = await this.#createFlowField(layout);
                flow.surface = this.editorScene.surface;
                const previousFlow = this.water.flow;
                this.water.flow = this.drifters.flow = flow;
                previousFlow.dispose();
                this.#appliedStrokes = [];
                this.status = "Ready";
            } catch (error) {
                if (this.scene.isDisposed) return;
                this.#showError(error);
            }
            this.#bakedLayout = layout;
            this.#synchronizeStrokes();
        }
        this.#isBaking = false;
    }

    async #createFlowField({ importedMap, speed }: RiverLayout): Promise<FlowField> {
        const bounds = importedMap?.isPond ? POND_BOUNDS : undefined;
        const guide = importedMap ? await LoadFlowFieldAsync(importedMap.file, this.scene, { bounds }) : undefined;
        if (guide && !importedMap?.isBakeGuide) return guide;
        const { surface, terrain, rocks } = this.editorScene;
        // A pond is baked without a bed. Its banks would form a closed boundary, which cancels any guide flow across the pond.
        const bed = importedMap?.isPond ? undefined : terrain;
        return BakeFlowFieldAsync(surface, { bed, obstacles: rocks, guide, speed, size: BAKE_SIZE });
    }

    /** Undoes the applied strokes that are no longer in the state, then applies the dabs that the flow field is missing. */
    #synchronizeStrokes(): void {
        const { strokes } = this.state;
        const appliedStrokes = this.#appliedStrokes;
        const firstStaleIndex = appliedStrokes.findIndex(({ dabs }, index) => dabs.at(-1) !== strokes[index]?.[dabs.length - 1]);
        if (firstStaleIndex >= 0) {
            for (const { stroke } of appliedStrokes.splice(firstStaleIndex).reverse()) stroke.undo();
        }
        strokes.forEach((dabs, index) => {
            appliedStrokes[index] ??= { dabs: [], stroke: new FlowStroke(this.water.flow) };
            const applied = appliedStrokes[index];
            for (const dab of dabs.slice(applied.dabs.length)) applyDab(applied.stroke, dab);
            applied.dabs = dabs;
        });
        this.#rebuildArrows();
    }

    #rebuildArrows(): void {
        const previousMesh = this.#arrowMesh;
        this.#arrowMesh = this.#areArrowsVisible ? CreateFlowArrows(this.water.flow, { count: 900 }) : undefined;
        previousMesh?.dispose();
    }
}

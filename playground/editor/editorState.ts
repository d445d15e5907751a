// The river editor's state. It is immutable, so undo restores an earlier state object, and changes are detected by identity.

export interface PointXZ {
    readonly x: number;
    readonly z: number;
}

/** A path point or a rock, in the XZ plane. A path point's `radius` is half the river's width. */
export interface Circle extends PointXZ {
    readonly radius: number;
}

export const BRUSHES = ["comb", "smooth", "still", "foam"] as const;

/** One application of a brush. It is in world units, so that it can be replayed on a newly baked flow field. */
export interface BrushDab extends Circle {
    readonly brush: (typeof BRUSHES)[number];
    readonly strength: number;
    readonly velocity: { readonly x: number; readonly y: number };
}

/** A flow map that the user opened. */
export interface ImportedMap {
    readonly file: File;
    /** True if the file has no saved bounds. The map then fills a square pond, which replaces the river. */
    readonly isPond: boolean;
    /** False while the map is displayed unmodified. After the first change to the layout, it is the bake's `guide`. */
    readonly isBakeGuide: boolean;
}

/** The inputs of the bake. */
export interface RiverLayout {
    readonly points: readonly Circle[];
    readonly rocks: readonly Circle[];
    readonly speed: number;
    readonly importedMap: ImportedMap | null;
}

export interface EditorState {
    readonly layout: RiverLayout;
    /** The brush strokes that are applied to the baked field, in order. */
    readonly strokes: readonly (readonly BrushDab[])[];
}

const createCircles = (...tuples: [x: number, z: number, radius: number][]): Circle[] => tuples.map(([x, z, radius]) => ({ x, z, radius }));

const INITIAL_STATE: EditorState = {
    layout: {
        points: createCircles([-17, 3, 3], [-9, 4.5, 3], [-1, -1, 4], [8, -3.5, 3], [17, 1, 3]),
        rocks: createCircles([-7, 2.8, 0.8], [-2.5, 1.5, 0.7], [0, -2.5, 1.1], [5, -3.2, 0.7]),
        speed: 1.5,
        importedMap: null,
    },
    strokes: [],
};

export class UndoHistory {
    readonly #undoStack: EditorState[] = [];
    #redoStack: EditorState[] = [];
    state = INITIAL_STATE;

    /** Pushes the current state onto the undo stack, and clears the redo stack. */
    saveCheckpoint(): void {
        this.#undoStack.push(this.state);
        this.#redoStack = [];
    }

    undo(): void {
        this.#restoreState(this.#undoStack, this.#redoStack);
    }

    redo(): void {
        this.#restoreState(this.#redoStack, this.#undoStack);
    }

    #restoreState(sourceStack: EditorState[], oppositeStack: EditorState[]): void {
        const restoredState = sourceStack.pop();
        if (!restoredState) return;
        oppositeStack.push(this.state);
        this.state = restoredState;
    }
}

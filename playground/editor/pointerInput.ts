import "@babylonjs/core/Culling/ray.js";
import { PointerEventTypes } from "@babylonjs/core/Events/pointerEvents.js";
import { Clamp } from "@babylonjs/core/Maths/math.scalar.functions.js";
import { MAX_DRAG_COORDINATE } from "./editorScene.js";
import { BRUSHES, type BrushDab, type Circle, type PointXZ, type RiverLayout } from "./editorState.js";
import type { RiverEditor } from "./riverEditor.js";

export const TOOLS = ["move", "add rock", "add point", "remove", ...BRUSHES] as const;

export interface ToolSettings {
    tool: (typeof TOOLS)[number];
    /** The radius of the brush, and of a new rock, in world units. */
    size: number;
    strength: number;
}

/** Handles each pointer move of a drag. */
type DragHandler = (position: PointXZ) => void;
/** The lists of a `RiverLayout` whose entries can be dragged. */
type CircleListName = "rocks" | "points";

/** The minimum pick radius, as a fraction of the distance from the camera. On screen it is about the size of a fingertip. */
const PICK_RADIUS_FRACTION = 0.03;
/** The pick radius of a path point's handle, in world units. */
const HANDLE_PICK_RADIUS = 0.6;

const getDistance = (a: PointXZ, b: PointXZ): number => Math.hypot(a.x - b.x, a.z - b.z);
const clampCoordinate = (coordinate: number): number => Clamp(coordinate, -MAX_DRAG_COORDINATE, MAX_DRAG_COORDINATE);

function startBrushStroke(editor: RiverEditor, settings: ToolSettings, startPosition: PointXZ): DragHandler {
    let lastPosition = startPosition;
    let isFirstDab = true;
    const addDab = (position: PointXZ, velocity: BrushDab["velocity"]): void => {
        if (isFirstDab) editor.beginUndoStep();
        const brush = settings.tool as BrushDab["brush"];
        editor.addDab({ ...position, brush, radius: settings.size, strength: settings.strength, velocity }, isFirstDab);
        isFirstDab = false;
        lastPosition = position;
    };
    // The comb brush needs a direction, so its first dab waits for the pointer to move.
    if (settings.tool !== "comb") addDab(startPosition, { x: 0, y: 0 });

    return (position) => {
        const spacing = settings.size / 3;
        const { speed } = editor.state.layout;
        let remainingDistance = getDistance(lastPosition, position);
        while (remainingDistance >= spacing) {
            const directionX = (position.x - lastPosition.x) / remainingDistance;
            const directionZ = (position.z - lastPosition.z) / remainingDistance;
            const dabPosition = { x: lastPosition.x + directionX * spacing, z: lastPosition.z + directionZ * spacing };
            addDab(dabPosition, { x: directionX * speed, y: directionZ * speed });
            remainingDistance = getDistance(lastPosition, position);
        }
    };
}

function spliceCircles(editor: RiverEditor, listName: CircleListName, index: number, deleteCount: number, ...newCircles: Circle[]): void {
    const circles = [...editor.state.layout[listName]];
    circles.splice(index, deleteCount, ...newCircles);
    editor.updateLayout({ [listName]: circles });
}

/** Returns the index at which inserting `position` lengthens the path least. */
function findInsertionIndex(points: readonly PointXZ[], position: PointXZ): number {
    const addedLengths = [...points, null].map((next, index) => {
        const previous = points[index - 1];
        if (!previous || !next) return getDistance(next ?? previous, position);
        return getDistance(previous, position) + getDistance(position, next) - getDistance(previous, next);
    });
    return addedLengths.indexOf(Math.min(...addedLengths));
}

/** Returns the nearest rock or path point that `position` is within the pick radius of. */
function pickCircle(
    layout: RiverLayout,
    position: PointXZ,
    minPickRadius: number,
): { listName: CircleListName; index: number } | undefined {
    const listNames: CircleListName[] = layout.importedMap?.isPond ? ["rocks"] : ["rocks", "points"];
    const candidates = listNames.flatMap((listName) =>
        layout[listName].map((circle, index) => ({
            listName,
            index,
            distance: getDistance(circle, position),
            pickRadius: Math.max(listName === "rocks" ? circle.radius : HANDLE_PICK_RADIUS, minPickRadius),
        })),
    );
    const hits = candidates.filter(({ distance, pickRadius }) => distance < pickRadius);
    return hits.sort((a, b) => a.distance - b.distance).at(0);
}

/** Applies the current tool at `startPosition`. Returns the handler for the rest of the drag, or null if the camera should handle it. */
function startDrag(editor: RiverEditor, settings: ToolSettings, startPosition: PointXZ, minPickRadius: number): DragHandler | null {
    const { layout } = editor.state;
    const startMove = (listName: CircleListName, index: number, isUndoStepOpen: boolean): DragHandler => {
        const { x, z, radius } = editor.state.layout[listName][index];
        return (position) => {
            if (!isUndoStepOpen) editor.beginUndoStep();
            isUndoStepOpen = true;
            const movedX = clampCoordinate(x + position.x - startPosition.x);
            const movedZ = clampCoordinate(z + position.z - startPosition.z);
            spliceCircles(editor, listName, index, 1, { x: movedX, z: movedZ, radius });
        };
    };
    const insertCircle = (listName: CircleListName, index: number, radius: number): DragHandler => {
        editor.beginUndoStep();
        spliceCircles(editor, listName, index, 0, { ...startPosition, radius });
        return startMove(listName, index, true);
    };

    if (settings.tool === "add rock") return insertCircle("rocks", layout.rocks.length, settings.size);
    if (settings.tool === "add point") {
        const index = findInsertionIndex(layout.points, startPosition);
        const neighbor = layout.points[index] ?? layout.points[index - 1];
        return insertCircle("points", index, neighbor.radius);
    }
    if (settings.tool !== "move" && settings.tool !== "remove") return startBrushStroke(editor, settings, startPosition);

    const picked = pickCircle(layout, startPosition, minPickRadius);
    if (!picked) return null;
    if (settings.tool === "move") return startMove(picked.listName, picked.index, false);
    // A path needs at least two points.
    if (picked.listName === "rocks" || layout.points.length > 2) {
        editor.beginUndoStep();
        spliceCircles(editor, picked.listName, picked.index, 1);
    }
    return () => {};
}

/** Handles mouse, pen and touch input. The events of a drag that the editor handles do not reach the camera. */
export function attachPointerInput(editor: RiverEditor, settings: ToolSettings): void {
    const { scene } = editor;
    let activeDrag: { pointerId: number; onMove: DragHandler } | null = null;
    scene.onPrePointerObservable.add((info) => {
        const { pointerId, button } = info.event as PointerEvent;
        // Intersects the pointer's ray with the water plane, y = 0.
        const { origin, direction } = scene.createPickingRay(info.localPosition.x, info.localPosition.y, null, scene.activeCamera);
        const distance = -origin.y / direction.y;
        const position = { x: origin.x + direction.x * distance, z: origin.z + direction.z * distance };
        const isOverTerrain = distance > 0 && Math.max(Math.abs(position.x), Math.abs(position.z)) < 1.4 * MAX_DRAG_COORDINATE;

        if (!activeDrag && info.type === PointerEventTypes.POINTERDOWN && button === 0 && isOverTerrain) {
            const onMove = startDrag(editor, settings, position, PICK_RADIUS_FRACTION * distance);
            if (onMove) activeDrag = { pointerId, onMove };
        }
        if (!activeDrag || activeDrag.pointerId !== pointerId) return;
        info.skipOnPointerObservable = true;
        if (info.type === PointerEventTypes.POINTERMOVE && isOverTerrain) activeDrag.onMove(position);
        if (info.type === PointerEventTypes.POINTERUP) activeDrag = null;
    });
}

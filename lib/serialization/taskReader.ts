// Loads the settings of saved frame-graph tasks, into the scene's tasks or for those that the application constructs later.
import type { FrameGraphTask } from "@babylonjs/core/FrameGraph/frameGraphTask.js";
import type { IDisposable, Scene } from "@babylonjs/core/scene.js";
import { loadEntrySettings } from "../core/loadSettings.js";
import { applyOptions, checkOptions } from "../core/parameters.js";
import type { SavedSettings } from "../core/savedFormat.js";
import { checkBoolean, checkChoice, checkInteger } from "../core/validation.js";
import { parseFlowField, serializeFlowField } from "../flow/savedField.js";
import { FrameGraphHeatHazeTask, HEAT_HAZE_TASK_TYPE } from "../haze/heatHazeTask.js";
import { getLoadedMaskManager, type LoadedMaskManagers } from "../haze/maskManagerReader.js";
import { addPendingTask, findMatchingTasks, restoreTaskState } from "../rendering/frameGraph/savedTasks.js";
import type { PendingTask, SavedTask } from "../rendering/frameGraph/savedTasks.js";
import { FLOWMAP_WATER_TASK_TYPE, FrameGraphFlowmapWaterTask } from "../water/flowmapWaterTask.js";
import { checkScreenWaterOptions } from "../water/screenWaterHost.js";
import { readEntries, type EntryFactory } from "./entryReader.js";

interface TaskLoadContext {
    readonly managers: LoadedMaskManagers;
    /** Whether the file's settings replace those of the tasks that are already in the scene. */
    readonly overwritesSharedSettings: boolean;
}

/** Returns the loaded task. If the scene already has that task, it also assigns it the options that are not parameters. */
type TaskResolver<Task extends FrameGraphTask> = (existingTask: Task | undefined, context: TaskLoadContext) => PendingTask<Task>;

function readHazeTask(savedTask: SavedTask, settings: SavedSettings, scene: Scene): TaskResolver<FrameGraphHeatHazeTask> {
    checkOptions(FrameGraphHeatHazeTask, settings);
    const managerId = checkInteger("masks", savedTask.masks as number, 0, Infinity);
    return (existingTask, { managers }) => {
        // A task cannot change its manager, so the saved manager's emitters load into the one that it has.
        if (existingTask && !managers.has(managerId)) managers.set(managerId, existingTask.masks);
        const masks = getLoadedMaskManager(scene, managerId, managers);
        return { savedTask, options: { ...settings, masks }, serializeReferences: () => ({ masks: masks.savedId }) };
    };
}

function readWaterTask(savedTask: SavedTask, settings: SavedSettings, scene: Scene): TaskResolver<FrameGraphFlowmapWaterTask> {
    checkOptions(FrameGraphFlowmapWaterTask, settings);
    const state = { flow: parseFlowField(savedTask.flow, scene), level: (savedTask.level ?? null) as number | null };
    checkScreenWaterOptions(scene, state);
    return (existingTask) => {
        if (existingTask) Object.assign(existingTask, state);
        return {
            savedTask,
            options: { ...settings, ...state },
            serializeReferences: () => ({ flow: serializeFlowField(state.flow) }),
            restoreState: (task) => task.body.rings.parseRings(savedTask.rings),
        };
    };
}

const TASK_READERS = { [HEAT_HAZE_TASK_TYPE]: readHazeTask, [FLOWMAP_WATER_TASK_TYPE]: readWaterTask };

/** Reads the `tasks` of a saved section. Call the result before loading the mask managers. */
export function readTasks(entries: object[] | undefined, scene: Scene, rootUrl: string): (context: TaskLoadContext) => IDisposable[] {
    // Tasks of one class and name are matched in order.
    const updatedTasks = new Set<FrameGraphTask>();
    return readEntries("tasks", entries, (savedTask: SavedTask): EntryFactory<TaskLoadContext> => {
        const settings = loadEntrySettings(savedTask, scene, rootUrl);
        const type = checkChoice("type", savedTask.type, Object.keys(TASK_READERS)) as keyof typeof TASK_READERS;
        checkBoolean("disabled", savedTask.disabled);
        const resolveTask = TASK_READERS[type](savedTask, settings, scene) as TaskResolver<FrameGraphTask>;
        return (context) => {
            const candidates = context.overwritesSharedSettings ? findMatchingTasks(scene, savedTask) : [];
            const existingTask = candidates.find((task) => !updatedTasks.has(task));
            const pendingTask = resolveTask(existingTask, context);
            if (!existingTask) return addPendingTask(scene, pendingTask);
            updatedTasks.add(existingTask);
            applyOptions(existingTask, settings);
            restoreTaskState(existingTask, pendingTask);
            return null;
        };
    });
}

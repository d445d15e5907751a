// Babylon does not save a frame graph, so the application builds it again. A saved task is matched to its new one by class and name.
import type { FrameGraphTask } from "@babylonjs/core/FrameGraph/frameGraphTask.js";
import type { IDisposable, Scene } from "@babylonjs/core/scene.js";
import { memoizeByOwner } from "../../core/memoizeByOwner.js";
import type { SavedEntry } from "../../core/savedFormat.js";
import { getSaveObservable, saveEntry } from "../../core/saveSettings.js";

/** A task in a saved scene. Each class adds the data that it holds besides its parameters. */
export interface SavedTask extends SavedEntry, Record<string, unknown> {
    /** Its class name. */
    type: string;
    name: string;
    disabled: boolean;
}

/** A saved task that has been loaded, and that the application has not constructed yet. */
export interface PendingTask<Task extends FrameGraphTask = FrameGraphTask> {
    readonly savedTask: SavedTask;
    /** The validated options for the task's constructor. */
    readonly options: object;
    /** Returns the entries of `savedTask` that refer to the scene's objects, for the next save. */
    serializeReferences(): object;
    /** Restores the state that is not an option. */
    restoreState?(task: Task): void;
}

interface TaskRegistration {
    readonly type: string;
    /** Returns what the task saves besides its parameters. */
    readonly serializeState: () => object;
}

const registrations = new WeakMap<FrameGraphTask, TaskRegistration>();

function listRegisteredTasks(scene: Scene): FrameGraphTask[] {
    return scene.frameGraphs.flatMap(({ tasks }) => tasks).filter((task) => registrations.has(task));
}

function serializeTask(task: FrameGraphTask): SavedTask {
    const { type, serializeState } = registrations.get(task)!;
    return { type, name: task.name, disabled: task.disabled, ...saveEntry(task), ...serializeState() };
}

/** Returns the scene's pending tasks. The first call makes the scene save them, and the tasks of its frame graphs. */
const getPendingTasks = memoizeByOwner((scene: Scene) => {
    const pendingTasks = new Set<PendingTask>();
    getSaveObservable(scene).add((section) => {
        section.tasks = listRegisteredTasks(scene).map(serializeTask);
        for (const pendingTask of pendingTasks) section.tasks.push({ ...pendingTask.savedTask, ...pendingTask.serializeReferences() });
    });
    return pendingTasks;
});

/** Keeps `pendingTask` until a task of its class and name is constructed, or the result is disposed of. */
export function addPendingTask(scene: Scene, pendingTask: PendingTask): IDisposable {
    getPendingTasks(scene).add(pendingTask);
    return { dispose: () => void getPendingTasks(scene).delete(pendingTask) };
}

function findPendingTask(scene: Scene, type: string, name: string): PendingTask | undefined {
    return [...getPendingTasks(scene)].find(({ savedTask }) => savedTask.type === type && savedTask.name === name);
}

/** Returns the tasks in the scene's frame graphs that have the class and the name of `savedTask`. */
export function findMatchingTasks(scene: Scene, { type, name }: SavedTask): FrameGraphTask[] {
    return listRegisteredTasks(scene).filter((task) => registrations.get(task)!.type === type && task.name === name);
}

/** Returns `options`, with the loaded value of the pending task of that `type` and `name` for each option that is undefined. */
export function addLoadedOptions<Options extends object>(scene: Scene, type: string, name: string, options: Options): Options {
    const pendingTask = findPendingTask(scene, type, name);
    if (!pendingTask) return options;
    const mergedOptions = { ...options } as Record<string, unknown>;
    for (const [key, loadedValue] of Object.entries(pendingTask.options)) {
        const value: unknown = Reflect.get(options, key);
        mergedOptions[key] = value === undefined ? loadedValue : value;
    }
    return mergedOptions as Options;
}

/** Restores the state of `pendingTask` that is not an option. */
export function restoreTaskState(task: FrameGraphTask, pendingTask: PendingTask): void {
    task.disabled = pendingTask.savedTask.disabled;
    pendingTask.restoreState?.(task);
}

/** Makes the scene save `task`, which replaces the pending task of its `type` and name. The task's constructor calls it last. */
export function registerTask(scene: Scene, task: FrameGraphTask, type: string, serializeState: () => object): void {
    registrations.set(task, { type, serializeState });
    const pendingTask = findPendingTask(scene, type, task.name);
    if (!pendingTask) return;
    getPendingTasks(scene).delete(pendingTask);
    restoreTaskState(task, pendingTask);
}

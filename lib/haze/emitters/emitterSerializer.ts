import { SerializationHelper } from "@babylonjs/core/Misc/decorators.serialization.js";
import type { IParticleSystem } from "@babylonjs/core/Particles/IParticleSystem.js";
import type { NodeResolver } from "../../babylon/savedNodes.js";
import type { SettingsReader } from "../../core/loadSettings.js";
import { parseAnimations, type SavedAnimations } from "../../core/savedAnimations.js";
import type { SavedEnvelope, SavedSettings } from "../../core/savedFormat.js";
import { saveSettings } from "../../core/saveSettings.js";
import { SerializerRegistry } from "../../core/serializerRegistry.js";
import { checkObject } from "../../core/validation.js";
import type { HazeEmitter, HazeEmitterOwner } from "./hazeEmitter.js";

export interface SavedEmitter extends SavedAnimations {
    /** Its class name. */
    type: string;
    settings: SavedSettings;
}

/** The objects that were loaded from the file that holds the emitter. */
export interface EmitterLoadContext {
    readonly findNode: NodeResolver;
    readonly particleSystems: readonly IParticleSystem[];
    readonly readSettings: SettingsReader;
    /** The time on the scene's clock minus the time in the file, in seconds. */
    readonly timeOffset: number;
}

/** Saves and loads one class of emitter. `Data` is what it saves besides the parameters and the animations. */
export interface EmitterSerializer<Emitter extends HazeEmitter = HazeEmitter, Data extends object = object> {
    /** Returns null to leave the emitter out of the file. */
    serializeData?(emitter: Emitter): (Data & { settings?: SavedSettings }) | null;
    /** `options` holds the saved parameters. */
    createEmitter(masks: HazeEmitterOwner, options: SavedSettings, data: Data, context: EmitterLoadContext): Emitter;
}

const emitterSerializers = new SerializerRegistry<EmitterSerializer>();

export function registerEmitterSerializer<Emitter extends HazeEmitter, Data extends object>(
    className: string,
    serializer: EmitterSerializer<Emitter, Data>,
): void {
    emitterSerializers.registerSerializer(className, serializer);
}

/** Returns null for an emitter that is left out of the file. */
export function serializeEmitter(emitter: HazeEmitter, envelope: SavedEnvelope): SavedEmitter | null {
    const type = emitter.getClassName();
    const data = emitterSerializers.getSerializer(type).serializeData?.(emitter);
    if (data === null) return null;
    const savedEmitter = { type, ...data, settings: { ...data?.settings, ...saveSettings(emitter, envelope) } };
    SerializationHelper.AppendSerializedAnimations(emitter, savedEmitter);
    return savedEmitter;
}

export function parseEmitter(savedEmitter: SavedEmitter, masks: HazeEmitterOwner, context: EmitterLoadContext): HazeEmitter {
    const serializer = emitterSerializers.getSerializer(checkObject("the emitter", savedEmitter).type);
    const animations = parseAnimations(savedEmitter);
    const emitter = serializer.createEmitter(masks, context.readSettings(savedEmitter.settings), savedEmitter, context);
    emitter.animations = animations;
    return emitter;
}

// Loads the drifters and the particle currents of a saved scene.
import type { IParticleSystem } from "@babylonjs/core/Particles/IParticleSystem.js";
import type { ParticleSystem } from "@babylonjs/core/Particles/particleSystem.js";
import type { IDisposable, Scene } from "@babylonjs/core/scene.js";
import { findSavedParticleSystem, type NodeResolver } from "../babylon/savedNodes.js";
import type { SettingsReader } from "../core/loadSettings.js";
import { loadOrLogError, throwMissingReference, type SavedSection } from "../core/savedFormat.js";
import { checkArray, checkInteger, checkObject } from "../core/validation.js";
import { parseFlowField } from "../flow/savedField.js";
import { FlowDrifters } from "../river/advection/flowDrifters.js";
import { ParticleCurrent, type SavedParticleCurrent } from "../river/advection/particleCurrent.js";
import { parseDrifterGroup, type SavedDrifters } from "../river/advection/savedDrifters.js";
import { readEntries, type EntryFactory } from "./entryReader.js";

/** The objects that were loaded from the same file. */
interface AdvectionLoadContext {
    readonly findNode: NodeResolver;
    readonly particleSystems: readonly IParticleSystem[];
    readonly readSettings: SettingsReader;
}

function readDriftersEntry(saved: SavedDrifters, scene: Scene): EntryFactory<AdvectionLoadContext> {
    const flow = parseFlowField(saved.flow, scene);
    const savedGroups = checkArray("groups", saved.groups);
    const inletIndex = checkInteger("inletIndex", saved.inletIndex, 0, Number.MAX_SAFE_INTEGER);
    return ({ findNode, readSettings }) => {
        const drifters = new FlowDrifters(flow, readSettings(saved.settings));
        const groups = savedGroups.flatMap(
            (savedGroup, index) => loadOrLogError(`drifting mesh ${index}`, () => parseDrifterGroup(savedGroup, findNode)) ?? [],
        );
        drifters.restoreState(groups, inletIndex);
        return drifters;
    };
}

function readCurrentEntry(saved: SavedParticleCurrent, scene: Scene): EntryFactory<AdvectionLoadContext> {
    const flow = parseFlowField(saved.flow, scene);
    const savedSystem = checkObject("system", saved.system);
    return ({ particleSystems, readSettings }) => {
        const system = findSavedParticleSystem(savedSystem, particleSystems) ?? throwMissingReference("particle system", savedSystem.id);
        return new ParticleCurrent(system as ParticleSystem, flow, readSettings(saved.settings));
    };
}

/** Reads the `drifters` and the `particleCurrents` of `section`, and returns the function that creates them. */
export function readAdvection(section: SavedSection, scene: Scene): (context: AdvectionLoadContext) => IDisposable[] {
    const createDrifters = readEntries("drifters", section.drifters, (saved: SavedDrifters) => readDriftersEntry(saved, scene));
    const createCurrents = readEntries("particleCurrents", section.particleCurrents, (saved: SavedParticleCurrent) =>
        readCurrentEntry(saved, scene),
    );
    return (context) => {
        const currents = createCurrents(context) as ParticleCurrent[];
        for (const current of currents) current.isLoaded = true;
        return [...createDrifters(context), ...currents];
    };
}

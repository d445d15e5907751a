// The values of a sample's `declare const` statements: `create<Type>(context, name)` for each type, with `Array` in place of `[]`.
// The bundler keeps only the factories that a sample needs. No import adds a side effect to those of sampleApp.js.
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.pure.js";
import { PBRMaterial, RegisterPbrMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.pure.js";
import { Texture } from "@babylonjs/core/Materials/Textures/texture.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { ParticleSystem } from "@babylonjs/core/Particles/particleSystem.pure.js";
import { RegisterParticleSystemComponent } from "@babylonjs/core/Particles/particleSystemComponent.pure.js";
import { RegisterJoinedPhysicsEngineComponent } from "@babylonjs/core/Physics/joinedPhysicsEngineComponent.pure.js";
import { PhysicsShapeType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import { PhysicsAggregate } from "@babylonjs/core/Physics/v2/physicsAggregate.js";
import { HavokPlugin } from "@babylonjs/core/Physics/v2/Plugins/havokPlugin.js";
import * as library from "babylon-distortion";

const BOUNDS = { minX: -10, minZ: -10, maxX: 10, maxZ: 10 };

/** Returns a horizontal rectangle for a `name` that denotes water or terrain, and otherwise a box. */
export function createMesh({ scene }, name) {
    if (/river|lake|pond|water|surface/i.test(name)) return CreateGround(name, { width: 8, height: 8 }, scene);
    if (!/terrain|ground|bed/i.test(name)) return CreateBox(name, { size: /leaf|rock/i.test(name) ? 0.3 : 3 }, scene);
    const terrain = CreateGround(name, { width: 60, height: 60 }, scene);
    terrain.position.y = -2;
    return terrain;
}

export const createMeshArray = (context, name) => [createMesh(context, name)];

export const createFlowField = ({ scene }) => library.CreateFlowField(scene, () => [1, 0.5], { size: 16, bounds: BOUNDS });

export const createHeatHazePostProcess = ({ camera }, name) => new library.HeatHazePostProcess(name, camera);

export function createFlowWaterMaterial(context, name) {
    return new library.FlowWaterMaterial(name, context.scene, { flow: createFlowField(context) });
}

export function createPBRMaterial({ scene }, name) {
    RegisterPbrMaterial();
    return Object.assign(new PBRMaterial(name, scene), { albedoTexture: new Texture("/albedo.png", scene), metallic: 0 });
}

/** The material's `edit()` loads the test server's script in place of the editor on Babylon's CDN. */
export function createNodeMaterial({ engine, scene }, name) {
    NodeMaterial.EditorURL = `${location.origin}/nodeEditor.js`;
    const material = new NodeMaterial(name, scene, { shaderLanguage: engine.isWebGPU ? ShaderLanguage.WGSL : ShaderLanguage.GLSL });
    material.setToDefault();
    material.build();
    return material;
}

export function createParticleSystem({ scene }, name) {
    RegisterParticleSystemComponent();
    const system = new ParticleSystem(name, 20, scene);
    Object.assign(system, { particleTexture: new Texture("/sprite.png", scene), emitter: Vector3.Zero(), emitRate: 500 });
    system.start();
    return system;
}

export async function createPhysicsBody(context, name) {
    const { default: loadHavok } = await import("@babylonjs/havok");
    RegisterJoinedPhysicsEngineComponent();
    const havok = await loadHavok({ locateFile: (fileName) => `/${fileName}` });
    context.scene.enablePhysics(Vector3.Zero(), new HavokPlugin(true, havok));
    return new PhysicsAggregate(createMesh(context, name), PhysicsShapeType.BOX, { mass: 20 }).body;
}

/** For the type `() => boolean`. */
export const createPredicate = () => () => true;

import { SceneSerializer } from "@babylonjs/core/Misc/sceneSerializer.js";
import type { Node } from "@babylonjs/core/node.js";
import type { Scene } from "@babylonjs/core/scene.js";

/** The JSON object that `SceneSerializer` returns. */
export type SavedDocument = Record<string, unknown>;

/** A wrapper must call `serialize`, which runs Babylon's method, before it returns or awaits anything. */
interface SerializerWrappers {
    /** Called first, with the scene that is saved, or whose meshes are. */
    readonly prepareScene: (scene: Scene) => void;
    /** Wraps `Serialize` and `SerializeMesh`. */
    readonly saveDocument: (serialize: () => SavedDocument) => SavedDocument;
    /** Wraps `SerializeAsync`, which serializes every object synchronously and then waits for texture data. */
    readonly saveDocumentAsync: (serialize: () => Promise<SavedDocument>) => Promise<SavedDocument>;
}

/**
 * Patches the public methods of `SceneSerializer`. Babylon passes no context to `Material.serialize`, has no hook in `SerializeMesh`, and
 * does not tell its hooks whether a save is asynchronous.
 */
export function wrapSceneSerializer({ prepareScene, saveDocument, saveDocumentAsync }: SerializerWrappers): void {
    const serializeScene = SceneSerializer.Serialize.bind(SceneSerializer);
    const serializeMesh = SceneSerializer.SerializeMesh.bind(SceneSerializer);
    const serializeSceneAsync = SceneSerializer.SerializeAsync.bind(SceneSerializer);
    SceneSerializer.Serialize = (scene, ...args) => {
        prepareScene(scene);
        return saveDocument(() => serializeScene(scene, ...args) as SavedDocument);
    };
    SceneSerializer.SerializeMesh = (nodes: Node | Node[], ...args) => {
        const [firstNode] = [nodes].flat();
        if (firstNode) prepareScene(firstNode.getScene());
        return saveDocument(() => serializeMesh(nodes, ...args) as SavedDocument);
    };
    SceneSerializer.SerializeAsync = async (scene, ...args) => {
        prepareScene(scene);
        return saveDocumentAsync(() => serializeSceneAsync(scene, ...args));
    };
}

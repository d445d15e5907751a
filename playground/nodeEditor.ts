import { SceneLoader } from "@babylonjs/core/Loading/sceneLoader.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { MeshBuilder } from "@babylonjs/core/Meshes/meshBuilder.js";
import { AddDistortionBlocksToEditor } from "babylon-distortion";

/** The editor's `EnvType` setting for no environment texture, which it would otherwise download. */
const NO_ENVIRONMENT = "-1";
const LOGO_URL_PREFIX = "https://www.babylonjs.com/Assets/";
const BLANK_IMAGE_URL = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>";

/** The editor loads its logo from Babylon's website. A blank image replaces it, so that the page makes no external request. */
function replaceLogoWithBlankImage(): void {
    const { prototype } = HTMLImageElement;
    const setAttribute = function (this: Element, name: string, value: string): void {
        Element.prototype.setAttribute.call(this, name, String(value).startsWith(LOGO_URL_PREFIX) ? BLANK_IMAGE_URL : value);
    };
    // React sets an image's source twice: as an attribute, and then as a property.
    prototype.setAttribute = setAttribute;
    Object.defineProperty(prototype, "src", {
        set(this: Element, value: string) {
            this.setAttribute("src", value);
        },
    });
}

const BUILDERS_BY_MODEL_FILE: Record<string, "CreateBox" | "CreateCylinder" | "CreateGround" | undefined> = {
    "roundedCube.glb": "CreateBox",
    "roundedCylinder.glb": "CreateCylinder",
    "highPolyPlane.glb": "CreateGround",
};
const originalAppendAsync = SceneLoader.AppendAsync.bind(SceneLoader);

/** The editor downloads its preview models from Babylon's website. Primitives replace them, under the root node that it expects. */
function replacePreviewModels(): void {
    SceneLoader.AppendAsync = (rootUrl, file, scene, ...rest) => {
        if (rootUrl !== "https://assets.babylonjs.com/meshes/") return originalAppendAsync(rootUrl, file, scene, ...rest);
        const builderName = BUILDERS_BY_MODEL_FILE[file as string] ?? "CreateSphere";
        const previewMesh = MeshBuilder[builderName]("preview", {}, scene!);
        previewMesh.parent = new Mesh("__root__", scene);
        return Promise.resolve(scene!);
    };
}

/** The editor has no dispose method, so each material's panel is hidden and reused. */
const panelsByMaterial = new WeakMap<NodeMaterial, HTMLElement>();

/** Loads the Node Material Editor and opens `nodeMaterial` in a full-page panel. Edits apply to the running scene. */
export async function openNodeEditor(nodeMaterial: NodeMaterial): Promise<void> {
    const { NodeEditor } = await import("@babylonjs/node-editor");
    if (panelsByMaterial.has(nodeMaterial)) return panelsByMaterial.get(nodeMaterial)!.removeAttribute("hidden");
    AddDistortionBlocksToEditor();
    localStorage.setItem("EnvType", NO_ENVIRONMENT);
    replaceLogoWithBlankImage();
    replacePreviewModels();

    const panel = document.body.appendChild(document.createElement("div"));
    panel.style.cssText = "position: fixed; inset: 0; z-index: 2000";
    // Overrides the editor's font, which would be downloaded from a font service.
    panel.appendChild(document.createElement("style")).textContent = "@scope { * { font-family: system-ui, sans-serif !important } }";
    const hostElement = panel.appendChild(document.createElement("div"));
    hostElement.style.height = "100%";
    const backButton = panel.appendChild(document.createElement("button"));
    backButton.textContent = "Back to the scene";
    backButton.style.cssText = "position: absolute; top: 8px; left: 45%; z-index: 100; padding: 6px 12px";
    backButton.onclick = () => (panel.hidden = true);
    panelsByMaterial.set(nodeMaterial, panel);
    nodeMaterial.getScene().onDisposeObservable.addOnce(() => panel.remove());
    NodeEditor.Show({ nodeMaterial, hostElement });

    // The editor has no API for zooming, and lays out the graph over its first frames, so poll for its button.
    const zoomToFit = (): void => {
        const button = [...hostElement.querySelectorAll("button")].find(({ textContent }) => textContent === "Zoom to fit");
        if (button) button.click();
        else if (panel.isConnected) setTimeout(zoomToFit, 100);
    };
    setTimeout(zoomToFit, 100);
}

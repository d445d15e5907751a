// The HTML interface around the canvas. Strings are inserted as text, never as markup, because some come from the URL.
import { GALLERY } from "../gallery.js";

const MAX_MESSAGE_LENGTH = 300;

export const getElement = <ElementType extends HTMLElement>(selector: string): ElementType =>
    document.querySelector<ElementType>(selector)!;

/** Appends a line to the message area. */
export function showMessage(text: string): void {
    getElement("#message").append(`${text.slice(0, MAX_MESSAGE_LENGTH)}\n`);
}

/** Updates the loading screen. If `fraction` (0 to 1) is omitted, the progress bar is indeterminate. */
export function showProgress(status: string, fraction?: number): void {
    getElement("#loading-status").textContent = status;
    const progressBar = getElement<HTMLProgressElement>("progress");
    if (fraction === undefined) progressBar.removeAttribute("value");
    else progressBar.value = fraction;
}

/** Adds a link to each scene, and shows the title and description of `currentScene`. */
export function populateGallery(currentScene: string, backend: string): void {
    for (const [scene, { title, description }] of GALLERY) {
        const link = getElement("#gallery").appendChild(document.createElement("a"));
        link.href = `?${new URLSearchParams({ scene, backend })}`;
        link.ariaCurrent = String(scene === currentScene);
        link.append(Object.assign(document.createElement("strong"), { textContent: title }), description);
        if (scene !== currentScene) continue;
        document.title = `${title} · babylon-distortion`;
        getElement("#scene-title").textContent = title;
        getElement("#scene-description").textContent = description;
    }
}

/** Enables a toggle button, which calls `onToggle` with its new state. */
export function bindToggleButton(selector: string, onToggle: (isPressed: boolean) => void): void {
    const button = getElement<HTMLButtonElement>(selector);
    button.disabled = false;
    button.onclick = () => {
        const isPressed = button.ariaPressed !== "true";
        button.ariaPressed = String(isPressed);
        onToggle(isPressed);
    };
}

/** Enables a button that writes the result of `getText` to the clipboard. */
export function bindCopyButton(selector: string, getText: () => string): void {
    const button = getElement<HTMLButtonElement>(selector);
    button.disabled = false;
    button.onclick = async () => {
        getElement("#message").replaceChildren();
        try {
            await navigator.clipboard.writeText(getText());
            showMessage("Copied.");
        } catch {
            showMessage("The browser did not let this page use the clipboard. It needs HTTPS or localhost, and your permission.");
        }
    };
}

// Downloads through Babylon, so that the app's URL hooks and request headers apply.
import { FileToolsOptions, LoadFile } from "@babylonjs/core/Misc/fileTools.js";
import { WebRequest } from "@babylonjs/core/Misc/webRequest.js";
import { checkFileSize } from "./image.js";

/** Applies `Tools.CleanUrl`, `Tools.PreprocessUrl` and `baseUrl`, in Babylon's order. The base applies to relative URLs only. */
function applyUrlHooks(url: string, baseUrl: string): string {
    if (url.startsWith("data:")) return url;
    const processedUrl = FileToolsOptions.PreprocessUrl(FileToolsOptions.CleanUrl(url));
    return URL.canParse(processedUrl) ? processedUrl : baseUrl + processedUrl;
}

/** Reads a `file:` URL, which is how Babylon names the files that were dropped on a `FilesInput`. */
function readLocalFile(url: string): Promise<Blob> {
    return new Promise((resolve, reject) => {
        const onError = (_request: unknown, cause?: Error): void =>
            reject(new Error(`the file cannot be read (${cause?.message})`, { cause }));
        LoadFile(url, (data) => resolve(new Blob([data])), undefined, undefined, true, onError);
    });
}

function throwDownloadError(cause: Error): never {
    throw new Error(`the download failed or was interrupted: check the URL, the network and CORS (${cause.message})`, { cause });
}

/**
 * Downloads a file, and calls `onProgress` whenever data arrives. It uses `WebRequest.FetchAsync`, because `LoadFile` requires
 * `XMLHttpRequest`, which Node lacks.
 */
export async function downloadFile(
    url: string,
    signal: AbortSignal,
    onProgress: () => void,
    baseUrl = FileToolsOptions.BaseUrl,
): Promise<Blob> {
    if (url.startsWith("file:")) return readLocalFile(url);
    const response = await WebRequest.FetchAsync(applyUrlHooks(url, baseUrl)).catch(throwDownloadError);
    const reader = response.body?.getReader();
    // `FetchAsync` takes no signal. Canceling fails only if the download has failed, which `read` reports.
    const cancelDownload = (): void => void reader?.cancel().catch(() => {});
    if (signal.aborted) cancelDownload();
    signal.addEventListener("abort", cancelDownload);
    if (!response.ok) {
        const status = `${response.status} ${response.statusText}`.trim();
        throw new Error(`the server responded with status ${status} for ${response.url}`);
    }
    checkFileSize(Number(response.headers.get("content-length")));
    if (!reader) return new Blob();
    const chunks = [];
    let receivedBytes = 0;
    while (true) {
        const { done, value: chunk } = await reader.read().catch(throwDownloadError);
        signal.throwIfAborted();
        if (done) return new Blob(chunks);
        receivedBytes += chunk.length;
        checkFileSize(receivedBytes);
        chunks.push(chunk);
        onProgress();
    }
}

/** Downloads a texture's file. Babylon ignores `Tools.BaseUrl` for a texture that an image element loads, so the file may be outside it. */
export async function downloadTextureFile(url: string, signal: AbortSignal, onProgress: () => void): Promise<Blob> {
    try {
        return await downloadFile(url, signal, onProgress);
    } catch (error) {
        if (!FileToolsOptions.BaseUrl || URL.canParse(url) || signal.aborted) throw error;
        return downloadFile(url, signal, onProgress, "");
    }
}

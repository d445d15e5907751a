import { once } from "node:events";
import { createReadStream, statSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join, normalize } from "node:path";

const CONTENT_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".json": "application/json",
    ".wasm": "application/wasm",
};
const BLANK_PAGE = '<!doctype html><link rel="icon" href="data:,">';

/**
 * Serves the files in `rootDirectory` on a free loopback port, and an empty page at `/blank`. Stop the server with `close()`, or declare
 * it with `using`.
 */
export async function startStaticServer(rootDirectory) {
    const server = createServer((request, response) => {
        // Cross-origin isolation gives `performance.now()` its highest resolution.
        response.setHeader("cross-origin-opener-policy", "same-origin").setHeader("cross-origin-embedder-policy", "require-corp");
        const urlPath = decodeURIComponent(new URL(request.url, "http://localhost").pathname);
        if (urlPath === "/blank") return response.setHeader("content-type", "text/html").end(BLANK_PAGE);
        const filePath = join(rootDirectory, normalize(urlPath), urlPath.endsWith("/") ? "index.html" : "");
        if (!statSync(filePath, { throwIfNoEntry: false })?.isFile()) return response.writeHead(404).end();
        response.setHeader("content-type", CONTENT_TYPES[extname(filePath)] ?? "application/octet-stream");
        createReadStream(filePath).pipe(response);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const close = () => {
        server.close();
        server.closeAllConnections();
    };
    return { origin: `http://127.0.0.1:${server.address().port}`, close, [Symbol.dispose]: close };
}

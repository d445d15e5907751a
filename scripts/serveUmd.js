// Serves the UMD build on a loopback port, so that snippets in Babylon's hosted Playground can load it.
import { startStaticServer } from "./staticServer.js";

const { origin } = await startStaticServer("dist/umd");
console.log(`const LIBRARY_URL = "${origin}/babylon-distortion.js";`);

// Installs the locked dependencies when they are missing or older than the lockfile, so that `npm test` works on a fresh clone.
import { execSync } from "node:child_process";
import { statSync } from "node:fs";

const installedLockfile = statSync("node_modules/.package-lock.json", { throwIfNoEntry: false });
if (!installedLockfile || installedLockfile.mtimeMs < statSync("package-lock.json").mtimeMs) {
    execSync("npm ci --ignore-scripts --include=dev", { stdio: "inherit" });
}

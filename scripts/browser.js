// Finds the browsers that the tests run in, installs any that is missing, and launches them with software rendering.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { getInstalledBrowsers } from "@puppeteer/browsers";
import { chromium } from "playwright-core";

const CHROMIUM_COMMANDS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge", "msedge"];

const NO_BACKGROUND_NETWORK_FLAGS = [
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
];
const SWIFTSHADER_FLAGS = [
    "--use-webgpu-adapter=swiftshader",
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    // Without these two, WebGPU on Linux loses its device at the first canvas frame.
    ...(process.platform === "linux" ? ["--enable-features=Vulkan", "--use-vulkan=swiftshader"] : []),
];

/** Returns the path that each of `commands` would have in each directory of `PATH`. */
function listPathCandidates(commands) {
    const directories = (process.env.PATH ?? "").split(delimiter);
    return directories.flatMap((directory) => commands.map((command) => join(directory, command)));
}

/** Installs `debianPackages` when running as root on Debian, and otherwise runs `downloadCommand`. */
function installBrowser({ reason, debianPackages, downloadCommand }) {
    const canUseApt = process.getuid?.() === 0 && existsSync("/etc/debian_version");
    const command = canUseApt ? `apt-get update && apt-get install -y ${debianPackages}` : downloadCommand;
    console.log(`${reason} Installing one: ${command}`);
    execSync(command, { stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });
}

function findChromium() {
    const windowsRoots = [process.env.PROGRAMFILES, process.env["PROGRAMFILES(X86)"], process.env.LOCALAPPDATA].filter(Boolean);
    return [
        ...listPathCandidates(CHROMIUM_COMMANDS),
        ...["Google Chrome", "Chromium", "Microsoft Edge"].map((app) => `/Applications/${app}.app/Contents/MacOS/${app}`),
        ...windowsRoots.flatMap((root) => [
            join(root, "Google/Chrome/Application/chrome.exe"),
            join(root, "Microsoft/Edge/Application/msedge.exe"),
        ]),
        "/opt/google/chrome/chrome",
        chromium.executablePath(),
    ].find(existsSync);
}

/** Returns the executable path of Chrome, Chromium or Edge. `CHROME_PATH` overrides the search. */
export function findOrInstallBrowser() {
    const configuredPath = process.env.CHROME_PATH;
    if (configuredPath && !existsSync(configuredPath)) throw new Error(`CHROME_PATH is ${configuredPath}, but there is no such file.`);
    const existingPath = configuredPath || findChromium();
    if (existingPath) return existingPath;

    installBrowser({
        reason: "No Chrome, Chromium or Edge was found (set CHROME_PATH to specify one).",
        debianPackages: "chromium",
        downloadCommand: "npx playwright-core install --no-shell chromium",
    });
    const installedPath = findChromium();
    if (!installedPath) throw new Error("The browser was installed but cannot be found. Set CHROME_PATH to its executable.");
    return installedPath;
}

/** Launches Chromium through Playwright. `software` selects SwiftShader, which renders the same pixels on every machine. */
export function launchBrowser({ software = true, args = [] } = {}) {
    return chromium.launch({
        executablePath: findOrInstallBrowser(),
        args: ["--enable-unsafe-webgpu", ...NO_BACKGROUND_NETWORK_FLAGS, ...(software ? SWIFTSHADER_FLAGS : []), ...args],
    });
}

async function findFirefox(cacheDirectory) {
    const downloadedBrowsers = await getInstalledBrowsers({ cacheDir: cacheDirectory });
    return [
        process.env.FIREFOX_PATH ?? "",
        ...listPathCandidates(["firefox-esr", "firefox"]),
        "/Applications/Firefox.app/Contents/MacOS/firefox",
        join(process.env.PROGRAMFILES ?? "/", "Mozilla Firefox/firefox.exe"),
        ...downloadedBrowsers.map(({ executablePath }) => executablePath),
    ].find(existsSync);
}

/** Returns the executable path of Firefox. `FIREFOX_PATH` is searched first. */
export async function findOrInstallFirefox() {
    const cacheDirectory = resolve(".cache/browsers");
    const existingPath = await findFirefox(cacheDirectory);
    if (existingPath) return existingPath;

    installBrowser({
        reason: "No Firefox was found (set FIREFOX_PATH to specify one).",
        debianPackages: "firefox-esr libegl1 libgles2 libgl1-mesa-dri",
        downloadCommand: `npx @puppeteer/browsers install firefox@stable --path "${cacheDirectory}"`,
    });
    return findFirefox(cacheDirectory);
}

/** Launches Firefox through Puppeteer, because Playwright supports only its own patched build. The two page APIs are nearly the same. */
export async function launchFirefox() {
    const { default: puppeteer } = await import("puppeteer-core");
    return puppeteer.launch({
        browser: "firefox",
        executablePath: await findOrInstallFirefox(),
        env: { ...process.env, MOZ_WEBGL_FORCE_EGL: "1", EGL_PLATFORM: "surfaceless", LIBGL_ALWAYS_SOFTWARE: "1" },
        extraPrefsFirefox: { "webgl.force-enabled": true },
    });
}

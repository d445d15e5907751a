import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const NOTICES_FILE_NAME = "THIRD-PARTY-NOTICES.txt";
const PACKAGE_DIRECTORY_PATTERN = /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;

function readLicenseNotice(packageDirectory) {
    const { name, version, license } = JSON.parse(readFileSync(join(packageDirectory, "package.json"), "utf8"));
    const licenseFiles = readdirSync(packageDirectory).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    if (licenseFiles.length === 0) throw new Error(`Package ${name} is bundled, but ${packageDirectory} has no LICENSE or NOTICE file.`);
    const licenseTexts = licenseFiles.map((file) => readFileSync(join(packageDirectory, file), "utf8").trim());
    return [`${name} ${version} (${license})`, ...licenseTexts].join("\n\n");
}

/** A webpack plugin that writes the license of each bundled package to `NOTICES_FILE_NAME`. */
export class LicenseNoticesPlugin {
    apply({ hooks, webpack }) {
        hooks.thisCompilation.tap(LicenseNoticesPlugin.name, (compilation) => {
            compilation.hooks.finishModules.tap(LicenseNoticesPlugin.name, (modules) => {
                const packageDirectories = [...modules].flatMap(({ resource }) => resource?.match(PACKAGE_DIRECTORY_PATTERN) ?? []);
                const notices = [...new Set(packageDirectories)].sort().map(readLicenseNotice);
                compilation.emitAsset(NOTICES_FILE_NAME, new webpack.sources.RawSource(`${notices.join(`\n\n${"-".repeat(80)}\n\n`)}\n`));
            });
        });
    }
}

// Regenerates the screenshots in docs/images/ from the playground's scenes.
//
//   npm run pictures [SCENE…]
import { captureScreenshots } from "./captureScreenshots.js";

/** The scenes that the docs show. */
const DEFAULT_SCENES = [
    "showpiece",
    "campfire",
    "jet",
    "desert",
    "blast",
    "cloak",
    "river",
    "lava",
    "versus-water-material",
    "baked-river",
];

/** The clock time of a screenshot, in seconds. */
const DEFAULT_TIME = 2;
const TIMES_BY_SCENE = { desert: 3, blast: 2.15 };

const requestedScenes = process.argv.slice(2);
for (const sceneName of requestedScenes.length > 0 ? requestedScenes : DEFAULT_SCENES) {
    const size = sceneName === "showpiece" ? "1200x675" : "880x495";
    await captureScreenshots(sceneName, { [`docs/images/${sceneName}.jpg`]: TIMES_BY_SCENE[sceneName] ?? DEFAULT_TIME }, { size });
}

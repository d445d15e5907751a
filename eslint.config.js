// Import cycles and the order of the layers in lib/ are checked by .dependency-cruiser.js.
import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import ts from "typescript-eslint";

/** Identifiers that always have a better replacement, grouped by that replacement. */
const DENIED_IDENTIFIERS = {
    expected: ["wanted"],
    index: ["at", "place", "places"],
    fraction: ["share", "shares"],
    timeout: ["patience"],
    waitUntil: ["until", "eventually"],
    referenceCount: ["holders"],
    framebufferCopy: ["grab"],
    renderStages: ["moments", "Moments"],
    transmittance: ["kept"],
    inScattering: ["murk"],
    particles: ["crowd"],
    testHarness: ["kit"],
    "a noun that names the value": ["own", "answer", "quirk", "shy", "lean", "hand", "Borrowed", "StandIn"],
    "a technical verb and a noun": ["refuse", "giveBack", "warmUp", "judge", "census", "photograph", "shoot", "tell", "remember"],
    "Babylon's spelling": ["colour", "colours", "centre", "centres", "licence", "grey", "neighbour", "neighbours"],
};
const deniedIdentifiers = Object.values(DENIED_IDENTIFIERS).flat();

const CLASS_MEMBER = ":matches(MethodDefinition, PropertyDefinition, AccessorProperty)";
const REFLECTION_CALL = "CallExpression[callee.object.name=/^(Object|Reflect)$/]";
/** Matches a node whose child at `path` is a string that starts with an underscore. */
const matchPrivateString = (path) => `:matches([${path}.value=/^_/], [${path}.quasis.0.value.raw=/^_/])`;
/** Matches a node whose property key at `path` starts with an underscore, as in `_name` or `["_name"]`. */
const matchPrivateKey = (path) => `:matches([computed=false][${path}.name=/^_/], ${matchPrivateString(path)})`;

const PRIVATE_MEMBER_SELECTORS = [
    `MemberExpression${matchPrivateKey("property")}`,
    // Destructuring and object literals.
    `Property${matchPrivateKey("key")}`,
    // Overrides.
    `${CLASS_MEMBER}${matchPrivateKey("key")}`,
    `BinaryExpression[operator="in"]${matchPrivateString("left")}`,
    `${REFLECTION_CALL}${matchPrivateString("arguments.1")}`,
];

export default defineConfig(
    { ignores: ["dist", ".cache", ".gl"] },
    js.configs.recommended,
    { rules: { "id-denylist": ["error", ...deniedIdentifiers, "folder", "folders"] } },
    // In the playground, `folder` is lil-gui's term for a group of controls. Elsewhere the term is `directory`.
    { files: ["playground/**/*.ts"], rules: { "id-denylist": ["error", ...deniedIdentifiers] } },
    {
        files: ["**/*.js"],
        languageOptions: {
            globals: { ...globals.node, ...globals.browser, BABYLON: "readonly", BABYLONDISTORTION: "readonly" },
        },
    },
    { files: ["spec/**/*.js"], languageOptions: { globals: { ...globals.jest, testHarness: "readonly" } } },
    {
        files: ["**/*.ts"],
        extends: [ts.configs.recommendedTypeChecked],
        languageOptions: { parserOptions: { projectService: true } },
        rules: {
            "@typescript-eslint/no-explicit-any": "error",
            eqeqeq: "error",
            "@typescript-eslint/no-empty-object-type": ["error", { allowInterfaces: "with-single-extends" }],
        },
    },
    {
        files: ["lib/**/*.ts"],
        rules: {
            "no-restricted-imports": [
                "error",
                {
                    patterns: [
                        {
                            regex: "^@babylonjs/core(/index.*)?$",
                            message: "Import from a module's path: the barrel has the side effects of all of Babylon.",
                        },
                    ],
                },
            ],
        },
    },
    {
        files: ["lib/**/*.ts"],
        ignores: ["lib/babylon/**"],
        rules: {
            "no-restricted-syntax": [
                "error",
                ...PRIVATE_MEMBER_SELECTORS.map((selector) => ({
                    selector,
                    message: "A member whose name starts with an underscore is private to Babylon. Use it only in lib/babylon/.",
                })),
            ],
        },
    },
);

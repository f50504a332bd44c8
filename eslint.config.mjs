import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default typescript.config(
    js.configs.recommended,
    { languageOptions: { globals: { ...globals.browser, ...globals.node } }, rules: { eqeqeq: "error" } },
    {
        files: ["src/web/**/*.ts"],
        extends: [typescript.configs.recommendedTypeChecked],
        languageOptions: { parserOptions: { projectService: true } },
        rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
    },
);

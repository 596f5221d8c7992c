import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  { ignores: ["studio/dist", "studio/generated"] },
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 2022 },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
  { files: ["retrovm/web/page/**"], languageOptions: { globals: globals.browser } },
  { files: ["editors/vscode/**", "studio/build/**", "studio/*.js"], languageOptions: { globals: globals.node } },
  ...typescript.configs.recommendedTypeChecked.map((config) => ({ ...config, files: ["studio/src/**/*.ts"] })),
  { files: ["studio/src/**/*.ts"], languageOptions: { parserOptions: { projectService: true } } },
];

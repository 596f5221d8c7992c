import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 2022 },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
  { files: ["retrovm/web/page/**"], languageOptions: { globals: globals.browser } },
  { files: ["editors/vscode/**"], languageOptions: { globals: globals.node } },
];

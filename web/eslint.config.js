import stylistic from "@stylistic/eslint-plugin";
import typescript from "typescript-eslint";

export default typescript.config({
  files: ["**/*.ts"],
  extends: [
    typescript.configs.strictTypeChecked,
    typescript.configs.stylisticTypeChecked,
    stylistic.configs.customize({quotes: "double", semi: true, braceStyle: "1tbs"}),
  ],
  languageOptions: {parserOptions: {projectService: true}},
  rules: {
    "@stylistic/arrow-parens": ["error", "as-needed"],
    "@stylistic/object-curly-spacing": ["error", "never"],
    "@stylistic/max-len": ["error", 130],
    "@stylistic/max-statements-per-line": ["error", {max: 2}],
    "@typescript-eslint/restrict-template-expressions": ["error", {allowNumber: true}],
    // What the evidence says must stay text.
    "no-restricted-properties": ["error", ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map(property => ({property}))],
  },
});

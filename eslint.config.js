import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

const TESTS = ['**/*.test.ts', 'e2e/**', '*.config.*'];

export default defineConfig(
  { ignores: ['dist', 'release', 'test-results', '**/node_modules'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    files: ['{shared,main,preload,renderer,scripts}/**'],
    ignores: [...TESTS, '**/*.{css,html,json}'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      // The type checker knows the globals.
      'no-undef': 'off',
      '@typescript-eslint/switch-exhaustiveness-check': 'error',
    },
  },
  {
    files: ['**/*.{ts,tsx}'],
    ignores: TESTS,
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  { files: ['e2e/**/*.{mjs,cjs}'], languageOptions: { globals: { process: 'readonly', console: 'readonly' } } },
  {
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: 'ImportDeclaration[source.value="zod"] > ImportSpecifier[imported.name="z"]',
          message: 'Use `import * as z`: the named export brings all of zod’s translations into every program.',
        },
      ],
    },
  },
  {
    files: ['{main,preload}/**/*.ts'],
    ignores: [...TESTS, 'main/platform/**'],
    rules: {
      'no-restricted-properties': [
        'error',
        ...['process.platform', 'os.platform', 'os.type'].map((name) => {
          const [object, property] = name.split('.');
          return { object, property, message: 'Ask main/platform for what you need, not for the system’s name.' };
        }),
      ],
    },
  },
  // Terminals speak in control characters.
  { rules: { 'no-control-regex': 'off' } },
  { files: ['renderer/**/*.{ts,tsx}'], extends: [reactHooks.configs.flat.recommended] },
);

import js from '@eslint/js';
import globals from 'globals';

export default [
  {ignores: ['dist/', 'target/', '**/node_modules/']},
  js.configs.recommended,
  {
    files: ['www/js/*.js'],
    languageOptions: {
      globals: {
        ...globals.browser,
        // The build supplies these; see glue.d.ts.
        ...Object.fromEntries(['assets', 'bindPage', 'bindWorker', 'bindUnpacker', 'bindExpander', 'STYLES', 'WORKER_SOURCE'].map(name => [name, 'readonly'])),
      },
    },
  },
  // These run in Node, and hand functions to the browser.
  {files: ['tests/**/*.js', 'bench/*.js', 'scripts/*.js'], languageOptions: {globals: {...globals.node, ...globals.browser}}},
];

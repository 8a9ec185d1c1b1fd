import { installForTests } from './dependencies.mjs';
import { testRealPrograms } from './real-programs.mjs';
import { run, runTogether } from './shell.mjs';

await installForTests();
await runTogether([
  ...['lint', 'types', 'build'].map((script) => ['npm', 'run', '--silent', script]),
  ['npx', 'prettier', '--check', '--log-level=warn', '.'],
]);
run(['npm', 'run', '--silent', 'test:quick']);
await testRealPrograms('smoke');

import { installForTests } from './dependencies.mjs';
import { run, withoutNetwork } from './shell.mjs';

await installForTests();
run(['npm', 'run', '--silent', 'build']);
run([...withoutNetwork(), 'npx', 'vitest', 'run', '--no-file-parallelism'], {
  env: { ...process.env, TEST_BENCH: '1' },
});

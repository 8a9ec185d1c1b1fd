import { delimiter } from 'node:path';
import { installForTests } from './dependencies.mjs';
import { testRealPrograms } from './real-programs.mjs';
import { run, withoutNetwork } from './shell.mjs';
import { tmuxVersions } from './tmux-versions.mjs';

await installForTests();
run([...withoutNetwork(), 'npx', 'vitest', 'run', '--project=git']);
run(['npm', 'run', '--silent', 'build']);
await testRealPrograms('long', { TEST_TMUXES: tmuxVersions().join(delimiter) });

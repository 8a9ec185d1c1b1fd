import { installPackages, prepareNativeModules } from './dependencies.mjs';
import { ROOT, run, withoutNetwork } from './shell.mjs';
import { ensurePrograms } from './system-packages.mjs';

await ensurePrograms(['git', 'tmux']);
await installPackages(ROOT);
await prepareNativeModules();
run([...withoutNetwork(), 'npx', 'vitest', 'run', '--project=unit', '--project=in-process', ...process.argv.slice(2)]);

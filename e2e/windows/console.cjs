// Wine gives the first program of a pseudoconsole no standard handles, which Windows does. Our own programs open the
// console themselves. Node loads this before Claude Code's shim, which then starts itself again with the console.
const { spawnSync } = process.getBuiltinModule('node:child_process');
const { openSync } = process.getBuiltinModule('node:fs');

const isFirst = /run-claude\.cjs$/.test(process.argv[1] ?? '');
if (isFirst && !process.env.TEST_HAS_CONSOLE) {
  const [input, output] = [openSync('\\\\.\\CONIN$', 'r+'), openSync('\\\\.\\CONOUT$', 'r+')];
  const { status } = spawnSync(process.execPath, process.argv.slice(1), {
    stdio: [input, output, output],
    env: { ...process.env, TEST_HAS_CONSOLE: '1' },
  });
  process.exit(status ?? 1);
}

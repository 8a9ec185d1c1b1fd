// Wine gives the first program of a pseudoconsole no standard handles, which Windows does. Node loads this before each of
// our programs. One that has no handles opens the console, and starts itself again with that.
const { spawnSync } = process.getBuiltinModule('node:child_process');
const { openSync } = process.getBuiltinModule('node:fs');

const isFirst = /(practice-agent|acp-holder|run-claude)\.[cm]js$/.test(process.argv[1] ?? '');
if (isFirst && !process.env.TEST_HAS_CONSOLE) {
  const [input, output] = [openSync('\\\\.\\CONIN$', 'r+'), openSync('\\\\.\\CONOUT$', 'r+')];
  const { status } = spawnSync(process.execPath, process.argv.slice(1), {
    stdio: [input, output, output],
    env: { ...process.env, TEST_HAS_CONSOLE: '1' },
  });
  process.exit(status ?? 1);
}

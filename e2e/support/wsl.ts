import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shellQuote } from '../../main/platform/run';
import { CLI, createSandbox, type Sandbox } from './sandbox';

/**
 * Puts a `wsl.exe` on the desktop's PATH. Like the real one, it prints its own words in UTF-16 on standard output, and
 * gives what follows `--` to a shell. `Ubuntu-24.04` is a sandbox with the real Wheelhouse at `~/my tools/wheelhouse`.
 */
export async function installWsl(desktop: Sandbox) {
  const ubuntu = await createSandbox();
  mkdirSync(join(ubuntu.home, 'my tools'));
  const program = `#!/bin/sh\nexec ${shellQuote(process.execPath)} ${shellQuote(CLI)} "$@"\n`;
  writeFileSync(join(ubuntu.home, 'my tools/wheelhouse'), program, { mode: 0o755 });
  const variables = Object.entries(ubuntu.env).map(([name, value]) => shellQuote(`${name}=${value}`));
  const script = `#!/bin/sh
say() { printf '%s\\r\\n' "$@" | iconv -t UTF-16LE; }
case "$1 $2 $3" in
  '--list --quiet ') say Ubuntu-24.04 docker-desktop Debian ;;
  '-d Ubuntu-24.04 --') shift 3; say 'wsl: A warning'; exec env -i ${variables.join(' ')} /bin/sh -c "$*" ;;
  '-d Debian --') shift 3; exec env -i /bin/sh -c "PATH=/nowhere; $*" ;;
  *) say 'There is no distribution with the supplied name.' 'Error code: Wsl/Service/WSL_E_DISTRO_NOT_FOUND'; exit 255 ;;
esac
`;
  writeFileSync(join(desktop.home, 'tools/wsl.exe'), script, { mode: 0o755 });
  return ubuntu;
}

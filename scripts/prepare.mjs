// npm runs this before it packs the project: for `npm pack`, and for an install from a git URL.
import { existsSync, lstatSync, readdirSync, realpathSync, renameSync, unlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT, run } from './shell.mjs';

/**
 * To prepare a git URL, npm runs `npm install` in a temporary clone, and lets it inherit `--global`. That sets
 * aside the folder being installed and links the clone in its place, after which both would be deleted.
 * @returns {void}
 */
function undoLinkToClone() {
  const prefix = process.env.npm_config_global_prefix;
  if (!process.env._PACOTE_NO_PREPARE_ || !prefix) return;
  const place = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'wheelhouse');
  if (!existsSync(place) || !lstatSync(place).isSymbolicLink() || realpathSync(place) !== realpathSync(ROOT)) return;
  const setAside = readdirSync(dirname(place)).find((name) => /^\.wheelhouse-\w{8}$/.test(name));
  if (!setAside) return;
  unlinkSync(place);
  renameSync(join(dirname(place), setAside), place);
}

// `npm start` and `npm test` install with `npm ci`, and build afterwards. In a clone, npm comes here again to pack it.
if (process.env._PACOTE_NO_PREPARE_) undoLinkToClone();
else if (process.env.npm_command !== 'ci') {
  if (!existsSync(join(ROOT, 'node_modules', 'vite')))
    run(['npm', 'ci', '--global=false', '--include=dev', '--ignore-scripts', '--loglevel=error'], {
      // `npm pack` prints the tarball's name there.
      stdio: ['ignore', 'ignore', 'inherit'],
    });
  run([process.execPath, 'scripts/build.mjs', '--no-native-modules']);
}

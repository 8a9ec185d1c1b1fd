import { mkdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { app } from 'electron';
import { sha256 } from '../../foundation/crypto/secrets';
import { replaceFile } from '../../foundation/files/files';
import { platform } from '../../platform/platform';

/** One word of a desktop entry's command, which is unescaped twice. */
const quote = (word: string): string =>
  `"${word.replace(/["`$\\]/g, '\\$&')}"`.replaceAll('\\', '\\\\').replaceAll('%', '%%').replaceAll('\n', '\\n');

export async function setStartAtLogin(on: boolean, home: string): Promise<void> {
  const args = app.isPackaged ? [] : [app.getAppPath()];
  if (platform.desktop.startsAtLoginBy === 'login-item')
    // Windows joins the arguments as they are.
    return app.setLoginItemSettings({ openAtLogin: on, args: args.map((path) => `"${path}"`) });
  // Each data folder is a cockpit of its own.
  const entry = join(app.getPath('appData'), 'autostart', `wheelhouse-${sha256(home).slice(0, 8)}.desktop`);
  if (!on) return rm(entry, { force: true });
  const command = ['env', `WHEELHOUSE_HOME=${home}`, process.env.APPIMAGE ?? process.execPath, ...args]
    .map(quote)
    .join(' ');
  await mkdir(dirname(entry), { recursive: true });
  await replaceFile(entry, `[Desktop Entry]\nType=Application\nName=Wheelhouse\nExec=${command}\n`, 0o644);
}

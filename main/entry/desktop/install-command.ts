import { delimiter, dirname, resolve } from 'node:path';
import { dialog } from 'electron';
import which from 'which';
import { toFailure } from '../../../shared/protocol/errors';
import { dataFolder } from '../../foundation/files/data-folder';
import { addLink, linkState, removeLink } from '../../foundation/install/command-link';
import { askUserShell } from '../../foundation/shell/user-shell';
import { platform } from '../../platform/platform';

async function agrees(message: string, detail: string, action: string): Promise<boolean> {
  const buttons = [action, 'Cancel'];
  return (await dialog.showMessageBox({ type: 'question', message, detail, buttons, cancelId: 1 })).response === 0;
}

/** What else a shell needs before it finds the command at `path`. */
async function pathAdvice(path: string): Promise<string> {
  const { PATH = '' } = (await askUserShell(process.env, [])).environment;
  const other = await which('wheelhouse', { path: PATH, nothrow: true });
  if (other) return `\n\nYour PATH already has ${other}, which stays. A shell uses whichever comes first.`;
  if (PATH.split(delimiter).some((folder) => resolve(folder) === dirname(path))) return '';
  return `\n\n${dirname(path)} is not on your PATH. Add it in your shell’s profile, which Wheelhouse does not change.`;
}

async function offer(): Promise<void> {
  const [path, { launcher }] = [platform.install.commandPath(), dataFolder()];
  switch (await linkState(path, launcher)) {
    case 'absent': {
      const detail = `This adds ${path}, a link to ${launcher}. Choose this item again to remove it.`;
      if (await agrees('Install the wheelhouse command?', detail + (await pathAdvice(path)), 'Install'))
        await addLink(path, launcher);
      return;
    }
    case 'ours':
      if (await agrees('The wheelhouse command is installed.', `Removing it deletes only ${path}.`, 'Remove'))
        await removeLink(path, launcher);
      return;
    case 'taken':
      await dialog.showMessageBox({
        message: `${path} already exists, and was left as it is.`,
        detail: `Move it away and choose this item again, or run ${launcher} directly.`,
      });
  }
}

/** Shows what would change, and then installs the command or removes it. */
export function offerCommand(): void {
  offer().catch((error: unknown) => dialog.showErrorBox('The command was not changed', toFailure(error).message));
}

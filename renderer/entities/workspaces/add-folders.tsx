import type { ReactElement } from 'react';
import * as z from 'zod';
import { revealInvisible } from '../../../shared/lib/text';
import { toFailure } from '../../../shared/protocol/errors';
import { cockpit, desktop, openForm, useField, useReplica } from '../../data';
import { confirmChoice, FormDialog, showToast, TextField } from '../../ui';
import { withHost } from '../hosts/state';
import { showWorkspace } from './page';

const OfferedFolder = z.object({ folder: z.string() });

async function addFolder(dir: string, host?: string): Promise<void> {
  const before = useReplica.getState().workspaces;
  const { id, name } = await cockpit.at(host).call('workspace.add', { dir });
  if (before[id]) showToast('note', `${name} is already a workspace.`);
  showWorkspace(id);
}

const offerFolder = (folder: string): Promise<void> =>
  confirmChoice(
    'Add the file’s folder?',
    'A workspace is a folder, and you dropped a file from this one:',
    { label: 'Add folder', run: () => addFolder(folder) },
    <code>{revealInvisible(folder)}</code>,
  );

/** Adds every folder, then offers the folder of any file among them. One bad path does not stop the rest. */
export async function addPaths(paths: string[]): Promise<void> {
  const offers = new Set<string>();
  for (const path of paths) {
    await addFolder(path).catch((error: unknown) => {
      const { message, details } = toFailure(error);
      const offered = OfferedFolder.safeParse(details).data;
      if (offered) offers.add(offered.folder);
      else showToast('error', message);
    });
  }
  for (const folder of offers) {
    const known = Object.values(useReplica.getState().workspaces).some(({ path, host }) => path === folder && !host);
    await (known ? addFolder(folder) : offerFolder(folder));
  }
}

/** A browser tells a page no paths, and a host has no picker, so there the folder is typed. */
function FolderPathDialog({ host }: { host?: string }): ReactElement {
  const [path, setPath] = useField('path', '');
  return (
    <FormDialog
      title={withHost('Add a folder', { host })}
      submit={{ label: 'Add folder', run: () => addFolder(path.trim(), host), disabled: !path.trim() }}
    >
      <TextField
        label={`Its path, on ${host ?? 'the machine where Wheelhouse runs'}`}
        placeholder="~/code/my-project"
        spellCheck={false}
        value={path}
        onChange={setPath}
      />
    </FormDialog>
  );
}

export async function pickFolders(): Promise<void> {
  await (desktop ? addPaths(await desktop.pickFolders()) : addFolderOn());
}

export const addFolderOn = (host?: string): Promise<void> =>
  openForm(<FolderPathDialog host={host} />, { owner: '', name: withHost('new folder', { host }) });

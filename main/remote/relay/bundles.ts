import { randomUUID } from 'node:crypto';
import { constants, mkdir, open, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { bundleCommands } from '../../../shared/features/relay/feature';
import { BUNDLE_PART_BYTES, MAX_BUNDLE_BYTES } from '../../../shared/features/relay/model';
import type { Client } from '../../../shared/protocol/client';
import { CockpitError } from '../../../shared/protocol/errors';
import type { Worktrees } from '../../core/worktrees/worktrees';
import type { HandlersFor } from '../../foundation/api/handlers';
import { fetchBundle, hasWhole, landmarks, writeBundle } from '../../foundation/git/bundle';
import type { Git } from '../../foundation/git/git';

/** A cockpit that is called with its own ids: this one, or a host. */
export type End = Pick<Client, 'call'>;
export interface Repository {
  end: End;
  cwd: string;
}

export function bundleHandlers(worktrees: Worktrees, folder: string): HandlersFor<typeof bundleCommands> {
  const gitIn = (cwd: string): Git => worktrees.git(cwd).withoutHooks();
  async function fileOf(bundle: string): Promise<string> {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    return join(folder, bundle);
  }

  return {
    'bundle.want': async ({ cwd, commit }) => {
      const git = gitIn(cwd);
      if (!(await git.head())) return null;
      if (!(await hasWhole(git, commit))) return { state: 'missing', has: await landmarks(git) };
      return { state: (await git.contains('HEAD', commit)) ? 'merged' : 'present', has: [] };
    },
    'bundle.make': async ({ cwd, bundle, commit, has }) => {
      const file = await fileOf(bundle);
      await writeBundle(gitIn(cwd), file, commit, has);
      const { size: bytes } = await stat(file);
      if (bytes <= MAX_BUNDLE_BYTES) return { bytes };
      throw new CockpitError('TOO_LARGE', 'The commits take more than 512 MB. Push and fetch them with git first.');
    },
    'bundle.read': async ({ bundle, offset }) => {
      const file = await open(await fileOf(bundle));
      const read = file.read(Buffer.alloc(BUNDLE_PART_BYTES), { position: offset }).finally(() => file.close());
      const { buffer, bytesRead } = await read;
      return { part: buffer.toString('base64', 0, bytesRead) };
    },
    'bundle.write': async ({ bundle, offset, part }) => {
      const file = await open(await fileOf(bundle), constants.O_WRONLY | constants.O_CREAT, 0o600);
      await file.write(Buffer.from(part, 'base64'), 0, null, offset).finally(() => file.close());
      return {};
    },
    'bundle.fetch': async ({ cwd, bundle, commit }) => {
      await fetchBundle(gitIn(cwd), await fileOf(bundle), commit);
      return {};
    },
    'bundle.delete': async ({ bundle }) => {
      await rm(await fileOf(bundle), { force: true });
      return {};
    },
  };
}

/** Sees that `to` has a commit. Says whether its checkout lacks it; false where there is no repository. */
export async function transferCommit(commit: string, from: Repository, to: Repository): Promise<boolean> {
  const wanted = await to.end.call('bundle.want', { cwd: to.cwd, commit });
  if (wanted?.state !== 'missing') return wanted?.state === 'present';
  const bundle = randomUUID();
  try {
    const { bytes } = await from.end.call('bundle.make', { cwd: from.cwd, bundle, commit, has: wanted.has });
    for (let offset = 0; offset < bytes; offset += BUNDLE_PART_BYTES) {
      const { part } = await from.end.call('bundle.read', { bundle, offset });
      await to.end.call('bundle.write', { bundle, offset, part });
    }
    await to.end.call('bundle.fetch', { cwd: to.cwd, bundle, commit });
    return true;
  } finally {
    await Promise.allSettled([from, to].map(({ end }) => end.call('bundle.delete', { bundle })));
  }
}

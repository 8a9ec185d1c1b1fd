import * as z from 'zod';
import { CockpitError } from '../../../shared/protocol/errors';
import { parseJson } from '../../foundation/files/files';
import type { Git } from '../../foundation/git/git';
import type { Gh } from './gh';

export interface Repository {
  host: string;
  owner: string;
  name: string;
}

export interface Remote {
  name: string;
  url: string;
  /** As `owner/name`, in lower case. */
  repository: string;
}

const OWNER_AND_NAME = /([^/:]+\/[^/:]+?)(?:\.git)?\/?$/;

/** Reads the address of a repository, or of a pull request or an issue in it. */
export function parseAddress(url: string): Repository & { number: number } {
  const [, host, owner, name, number] =
    /^https?:\/\/([^/]+)\/([\w.-]+)\/([\w.-]+)(?:\/(?:pull|issues)\/(\d+))?/.exec(url) ?? [];
  if (host && owner && name) return { host, owner, name, number: Number(number) };
  throw new CockpitError('INVALID_INPUT', `"${url}" is not an address on GitHub.`);
}

export async function requireRemotes(git: Git): Promise<Remote[]> {
  const { output } = await git.runExpecting(['config', '--get-regexp', '^remote\\..*\\.url$'], [1]);
  const remotes = [...output.matchAll(/^remote\.(\S+)\.url (.*)/gm)].map(([, name = '', url = '']) => ({
    name,
    url,
    repository: OWNER_AND_NAME.exec(url)?.[1]?.toLowerCase() ?? '',
  }));
  if (remotes.length > 0) return remotes;
  throw new CockpitError('NO_REMOTE', 'The repository has no remote. Add one with: git remote add origin URL');
}

/** The remote of a repository given as `owner/name`, or else its address in the style of the user's own remotes. */
export function remoteOf(remotes: Remote[], repository: string, { owner, name }: Repository): string | undefined {
  const find = (wanted: string): Remote | undefined => remotes.find((each) => each.repository === wanted.toLowerCase());
  const model = find(`${owner}/${name}`) ?? remotes[0];
  return find(repository)?.name ?? model?.url.replace(OWNER_AND_NAME, `${repository}.git`);
}

/** Where pull requests go. gh chooses among the remotes, and follows `gh repo set-default`. */
export async function baseRepository(gh: Gh, git: Git): Promise<Repository> {
  const view = parseJson(await gh.run(['repo', 'view', '--json=url'], git.cwd), z.object({ url: z.string() }));
  const { host, owner, name } = parseAddress(view?.url ?? '');
  return { host, owner, name };
}

import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, relative, sep } from 'node:path';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { RuleMatch } from '../../../../shared/features/approvals/rule';
import { RuleInput } from '../../../../shared/features/approvals/rule-input';
import { runsAnything } from '../../../../shared/features/approvals/runs-anything';
import { oneLine } from '../../../../shared/lib/text';
import { CockpitError, toFailure } from '../../../../shared/protocol/errors';
import type { Allowance, AllowList, Restriction } from '../../../agents/allow-list';
import { adapterOf, configHomeIn, type AgentRegistry } from '../../../agents/registry';
import { isWithin } from '../../../foundation/files/files';
import { Git } from '../../../foundation/git/git';
import type { Environment } from '../../../platform/run';
import { realLocation } from '../reach';
import { checkMatch, matchFrom } from '../rules/match-input';
import { effectOn } from './restrictions';
import type { Found } from './starter';

const FROM_REPOSITORY = 'This file comes with the repository, so it is not your own. Tick only what you trust.';
const MAY_BE_FOREIGN = 'This file may have come with the folder, so it may not be your own. Tick only what you trust.';

interface Source extends AllowList {
  agent: string;
  name: string;
  /** Why it is not taken for the user's own, or null. */
  doubt: string | null;
}

interface Limit {
  entry: string;
  source: string;
  restriction: Restriction;
}

async function doubtAbout({ path, scope }: AllowList, environment: Environment): Promise<string | null> {
  if (scope !== 'local') return scope === 'user' ? null : FROM_REPOSITORY;
  try {
    if ((await realpath(path)) !== path) return MAY_BE_FOREIGN;
    const git = new Git(dirname(path), environment).with('core.fsmonitor=false');
    return (await git.run(['ls-files', '--', `:(icase)${basename(path)}`])) ? FROM_REPOSITORY : null;
  } catch {
    // Outside a repository nothing tells who wrote it.
    return MAY_BE_FOREIGN;
  }
}

async function sourcesFor(root: string, agents: AgentRegistry): Promise<Source[]> {
  const sources = new Map<string, Source>();
  for (const choice of await agents.choices()) {
    const adapter = adapterOf(choice);
    const environment = agents.environmentFor(choice);
    const home = environment.HOME ?? homedir();
    for (const list of (await adapter.allowLists?.(root, configHomeIn(adapter, environment), home)) ?? []) {
      const { path, scope } = list;
      if (sources.has(path)) continue;
      const fromHome = isWithin(home, path) ? `~${sep}${relative(home, path)}` : path;
      const name = `${adapter.label}: ${scope === 'user' ? fromHome : relative(root, path)}`;
      sources.set(path, { ...list, agent: adapter.name, name, doubt: await doubtAbout(list, environment) });
    }
  }
  // Of two entries that say the same, the first is offered, and that should be the user's own.
  return [...sources.values()].sort((a, b) => Number(a.doubt !== null) - Number(b.doubt !== null));
}

async function limitsIn({ restricted, name }: Source): Promise<Limit[]> {
  const real = async (each: Restriction): Promise<Restriction> =>
    each.kind === 'files' ? { ...each, folder: await realLocation(each.folder) } : each;
  return Promise.all(
    restricted.map(async ({ entry, restriction }) => ({ entry, source: name, restriction: await real(restriction) })),
  );
}

const leftOut = (why: string): CockpitError => new CockpitError('INVALID_INPUT', why);

function matchOf(allowance: Allowance, root: string): Promise<RuleMatch> {
  if (allowance.kind === 'none') throw leftOut(allowance.why);
  if (allowance.kind !== 'line') return checkMatch(allowance, [root]);
  const input = RuleInput.safeParse({ cwd: root, argv: [allowance.line], prefix: allowance.prefix }).data;
  if (!input) throw leftOut('It is too long.');
  return matchFrom(input, [root]);
}

async function exceptionsTo(match: RuleMatch, limits: Limit[], root: string): Promise<RuleMatch[]> {
  const exceptions = new Map<string, RuleMatch>();
  for (const { entry, source, restriction } of limits) {
    const effect = effectOn(match, restriction, root);
    if (effect === 'none') continue;
    const exception = effect === 'all' ? null : await checkMatch(effect, [root], true).catch(() => null);
    if (!exception) throw leftOut(`A rule would also allow what “${oneLine(entry, 80)}” holds back (${source}).`);
    exceptions.set(JSON.stringify(exception), exception);
  }
  return [...exceptions.values()];
}

/** What the agents' own allow lists come to as rules. Those are for every agent, so every agent's restrictions hold. */
export async function importedSet(root: string, agents: AgentRegistry): Promise<Found> {
  const sources = await sourcesFor(root, agents);
  const limits = (await Promise.all(sources.map(limitsIn))).flat();
  const found: Found = { offers: [], notes: {}, leftOut: [] };
  for (const { agent, name: source, doubt, failure, allowed } of sources) {
    if (doubt) found.notes[source] = doubt;
    if (failure) found.leftOut.push({ entry: 'The whole file', source, why: failure });
    const unread = sources.find((each) => each.agent === agent && each.failure);
    for (const { entry, allowance } of allowed) {
      try {
        if (unread) throw leftOut(`A file that could not be read may restrict it (${unread.name}).`);
        const match = await matchOf(allowance, root);
        const exceptions = await exceptionsTo(match, limits, root);
        found.offers.push({ match, source, exceptions, ticked: !doubt && runsAnything(match) === null });
      } catch (error) {
        found.leftOut.push({ entry, source, why: toFailure(error).message });
      }
      await letOthersRun();
    }
  }
  return found;
}

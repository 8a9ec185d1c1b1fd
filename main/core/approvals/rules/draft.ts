import { stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { escape } from 'minimatch';
import type { RuleMatch } from '../../../../shared/features/approvals/rule';
import { MAX_PATTERN_LENGTH, MAX_WORD_LENGTH, MAX_WORDS } from '../../../../shared/features/approvals/rule-input';
import { isWithin } from '../../../foundation/files/files';
import type { Act } from './acts';
import { destinationsIn, filesFrom, unnamedRisk } from './matching';
import { hasProtectedName } from './scope';

/** A message of several lines never comes again, and a glob's matches change, so their draft ends before them. */
function draftCommand(act: Extract<Act, { kind: 'run' }>): RuleMatch | null {
  const { argv, globs, isReadOnly } = act;
  const end = argv.findIndex((word, at) => word.includes('\n') || (isReadOnly && at === globs[0]?.at));
  const prefix: RuleMatch = { kind: 'prefix', argv: argv.slice(0, end) };
  const isText = isReadOnly || ['git', 'gh'].includes(argv[0] ?? '');
  const match: RuleMatch = end > 0 && isText && !unnamedRisk(prefix, act) ? prefix : { kind: 'exact', argv };
  return match.argv.length <= MAX_WORDS && match.argv.every(({ length }) => length <= MAX_WORD_LENGTH) ? match : null;
}

/** The folder that is read, or the one that holds the file. Never the whole home, and never agents' settings. */
async function draftRead(act: Act, settingsFolders: string[]): Promise<RuleMatch | null> {
  const [path = '', ...others] = await destinationsIn(act);
  const entry = await stat(path).catch(() => null);
  const folder = entry?.isDirectory() ? path : dirname(path);
  const isSettings =
    hasProtectedName(path) || settingsFolders.some((each) => isWithin(each, path) || isWithin(path, each));
  return entry && others.length === 0 && !isSettings && !isWithin(folder, homedir()) ? { kind: 'read', folder } : null;
}

/** The narrowest match that would cover an act in that root, or null if none should be offered. */
export async function matchFor(act: Act, root: string, settingsFolders: string[]): Promise<RuleMatch | null> {
  switch (act.kind) {
    case 'run':
      return draftCommand(act);
    case 'enter':
      return { kind: 'exact', argv: act.argv };
    case 'edit': {
      const [file = '', ...others] = new Set(await filesFrom(root, act));
      const pattern = escape(file, { magicalBraces: true });
      return others.length === 0 && file !== '' && pattern.length <= MAX_PATTERN_LENGTH
        ? { kind: 'edit', pattern }
        : null;
    }
    case 'read':
    case 'input':
      return draftRead(act, settingsFolders);
    case 'fetch':
      return act.host.includes('*') ? null : { kind: 'fetch', domain: act.host };
    case 'mcp':
      return act.tool === '*' ? null : { kind: 'mcp', server: act.server, tool: act.tool };
  }
}

/** Drops repeats, and joins the edits in one pattern where that fits. */
export function tidyDrafts(drafts: RuleMatch[]): RuleMatch[] {
  const distinct = [...new Map(drafts.map((match) => [JSON.stringify(match), match])).values()];
  const patterns = distinct.flatMap((match) => (match.kind === 'edit' ? match.pattern : []));
  const pattern = `{${patterns.map((each) => each.replaceAll(',', '\\,')).join()}}`;
  if (patterns.length < 2 || pattern.length > MAX_PATTERN_LENGTH) return distinct;
  return [...distinct.filter(({ kind }) => kind !== 'edit'), { kind: 'edit', pattern }];
}

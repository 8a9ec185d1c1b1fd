import { stat } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import { escape } from 'minimatch';
import { asCommandLine, type RuleMatch } from '../../../../shared/features/approvals/rule';
import type { ParsedInputOf } from '../../../../shared/protocol/commands';
import { CockpitError } from '../../../../shared/protocol/errors';
import { readCommandLine } from '../command-line';
import { realLocation } from '../reach';
import { actOf, filesFrom, objectionTo, type Asked } from './judge';
import { hasProtectedName, Scope } from './scope';

const SHELL_OPERATOR = /^(&&|\|\|?|;|&|\d?>>?|<)$/;

const invalid = (message: string): CockpitError => new CockpitError('INVALID_INPUT', message);
const neverAllowed = (why: string): CockpitError =>
  new CockpitError('ALWAYS_ASKS', `${why}. Such a request always comes to you, so no rule can allow it.`);

async function editMatch(given: string, roots: string[]): Promise<RuleMatch> {
  const pattern = given
    .trim()
    .replace(/^(\.\/)+/, '')
    .replace(/\/$/, '/**');
  if (isAbsolute(pattern) || /^~|^$|(^|\/)\.\.(\/|$)/.test(pattern))
    throw invalid('A pattern starts at the rule’s folder and stays in it, as in "src/**/*.ts".');
  const named = await Promise.all(roots.map((root) => stat(join(root, pattern)).catch(() => null)));
  return { kind: 'edit', pattern: named.some((each) => each?.isDirectory()) ? `${pattern}/**` : pattern };
}

/** What the operator typed as a rule's match, or why it could never match. */
export async function matchFrom(
  { argv: given, prefix, edit, ask }: ParsedInputOf<'rule.add'>,
  roots: string[],
): Promise<RuleMatch> {
  function refuseProtected(paths: string[]): void {
    const path = paths.find((each) => !isAbsolute(each) && hasProtectedName(each));
    if (path && !ask) throw neverAllowed(`${path} belongs to git or to an agent’s settings`);
  }
  if (edit !== undefined) {
    if (given.length > 0 || prefix) throw invalid('A rule is for a command or for edits, not both.');
    refuseProtected([edit.trim()]);
    return editMatch(edit, roots);
  }
  if (given.length === 0) throw invalid('Give the command after "--", or a pattern with --edit.');
  const operator = given.find((word) => SHELL_OPERATOR.test(word));
  if (operator) throw neverAllowed(`The command has "${operator}"`);
  // No program has a whole command line for a name, so a single word is read as one.
  const isLine = given.length === 1;
  const { argv, obstacle } = readCommandLine(isLine ? given.join('') : asCommandLine(given));
  if (!argv) throw neverAllowed(`The command ${obstacle}`);
  refuseProtected(argv.slice(1));
  return { kind: prefix ? 'prefix' : 'exact', argv };
}

/** The narrowest match that would allow a request in that root. */
export async function draftMatch(asked: Asked, root: string): Promise<RuleMatch> {
  const act = actOf(asked.detail);
  if (typeof act === 'string') throw neverAllowed(act);
  const cwd = await realLocation(asked.cwd);
  const objection = await objectionTo(act, cwd, await Scope.of(root, asked.settingsFolders));
  if (objection) throw neverAllowed(objection);
  if ('argv' in act) return { kind: 'exact', argv: act.argv };
  const files = (await filesFrom(root, act.paths, cwd)).map((file) => escape(file, { magicalBraces: true }));
  const pattern = files.length > 1 ? `{${files.map((file) => file.replaceAll(',', '\\,')).join()}}` : files.join('');
  return { kind: 'edit', pattern };
}

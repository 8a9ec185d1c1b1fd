import { stat } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import { asCommandLine, type RuleMatch } from '../../../../shared/features/approvals/rule';
import { oneLine, revealInvisible } from '../../../../shared/lib/text';
import type { ParsedInputOf } from '../../../../shared/protocol/commands';
import { CockpitError } from '../../../../shared/protocol/errors';
import { canonicalFolder } from '../../../foundation/files/canonical-folder';
import { examine } from '../programs/examine';
import { readPlainCommand, unwrapShell } from '../shell/command-line';
import { hostOf, SUBSTITUTION } from './acts';
import { hasProtectedName, protectedReason } from './scope';

const SHELL_OPERATOR = /^(&&|\|\|?|&|\d?>>?|<|2>&1)$/;
const EACH_PART =
  'A rule names one program and its arguments. Add one for each part, and they cover the whole together.';

const invalid = (message: string): CockpitError => new CockpitError('INVALID_INPUT', message);
export const neverAllowed = (why: string): CockpitError =>
  new CockpitError('ALWAYS_ASKS', `${why}. Such a request always comes to you, so no rule can allow it.`);

async function editPattern(given: string, roots: string[]): Promise<string> {
  const pattern = given
    .trim()
    .replace(/^(\.\/)+/, '')
    .replace(/\/$/, '/**');
  if (isAbsolute(pattern) || /^~|^$|(^|\/)\.\.(\/|$)/.test(pattern))
    throw invalid('A pattern starts at the rule’s folder and stays in it, as in "src/**/*.ts".');
  const named = await Promise.all(roots.map((root) => stat(join(root, pattern)).catch(() => null)));
  return named.some((each) => each?.isDirectory()) ? `${pattern}/**` : pattern;
}

/** Takes a pasted address too, so long as it names no path, which the rule would not keep to. */
function domainOf(given: string): string {
  const [, wildcard = '', host = ''] = /^(?:https?:\/\/)?(\*\.)?([^\s/\\?#@*]+)\/?$/i.exec(given.trim()) ?? [];
  const domain = hostOf(`https://${host}`);
  if (!domain || (wildcard && !domain.includes('.')))
    throw invalid('Give a domain with no path, as in "docs.python.org" or "*.example.com".');
  return wildcard + domain;
}

async function checkWords(argv: string[], cwd: string, isException: boolean): Promise<void> {
  if (!argv[0]) throw invalid('Give the command after "--", or use --edit, --fetch, --mcp or --read.');
  if (argv.some((word) => revealInvisible(word) !== word)) throw neverAllowed('The command has an invisible character');
  if (isException) return;
  const { texts } = await examine(argv, cwd);
  const others = argv.filter((_word, at) => !texts.includes(at));
  if (others.some((word) => SUBSTITUTION.test(word))) throw neverAllowed('The command has a substitution');
  const path = others.slice(1).find((each) => !isAbsolute(each) && hasProtectedName(each));
  if (path) throw neverAllowed(protectedReason(path));
}

/** A match from outside in its usual form, or an error that says why it could never allow anything. */
export async function checkMatch(match: RuleMatch, roots: string[], isException = false): Promise<RuleMatch> {
  switch (match.kind) {
    case 'exact':
    case 'prefix':
      await checkWords(match.argv, roots[0] ?? '', isException);
      return match;
    case 'edit':
      if (!isException && hasProtectedName(match.pattern.trim()))
        throw neverAllowed(protectedReason(match.pattern.trim()));
      return { kind: 'edit', pattern: await editPattern(match.pattern, roots) };
    case 'fetch':
      return { kind: 'fetch', domain: domainOf(match.domain) };
    case 'mcp':
      if (!/^[^*]+$/.test(match.server) || !/^(\*|[^*]+)$/.test(match.tool))
        throw invalid('Give the server and its tool, as in "github/get_issue", or "github/*" for all of its tools.');
      return match;
    case 'read': {
      const folder = await canonicalFolder(match.folder);
      if (!isException && hasProtectedName(folder.split(/[\\/]/).at(-1) ?? ''))
        throw neverAllowed(protectedReason(folder));
      return { kind: 'read', folder };
    }
  }
}

function wordsOf(given: string[]): string[] {
  const operator = given.find((word) => SHELL_OPERATOR.test(word) || (word === ';' && !given.includes('-exec')));
  if (operator) throw new CockpitError('ALWAYS_ASKS', `The command has "${operator}". ${EACH_PART}`);
  // No program has a whole command line for a name, so a single word is read as one.
  const line = given.length === 1 ? given.join('') : asCommandLine(given);
  if (given.length === 0 || (given.length > 1 && unwrapShell(line) === line)) return given;
  const { argv, obstacle } = readPlainCommand(unwrapShell(line));
  if (!argv) throw new CockpitError('ALWAYS_ASKS', `“${oneLine(line, 60)}” ${obstacle}. ${EACH_PART}`);
  return argv;
}

/** What the operator typed as a rule's match, or why it could never match. */
export function matchFrom(input: ParsedInputOf<'rule.add'>, roots: string[]): Promise<RuleMatch> {
  const { argv, prefix, edit, fetch, mcp, read, ask } = input;
  const [, server = '', tool = ''] = /^(.*)\/(.*)$/.exec(mcp?.trim() ?? '') ?? [];
  const others: (RuleMatch | false)[] = [
    edit !== undefined && { kind: 'edit', pattern: edit },
    fetch !== undefined && { kind: 'fetch', domain: fetch },
    mcp !== undefined && { kind: 'mcp', server, tool },
    read !== undefined && { kind: 'read', folder: read },
  ];
  const [other, ...more] = others.filter((each) => each !== false);
  if (other && (more.length > 0 || argv.length > 0 || prefix))
    throw invalid('A rule is for one thing: a command, edits, fetches, an MCP tool or reads.');
  return checkMatch(other ?? { kind: prefix ? 'prefix' : 'exact', argv: wordsOf(argv) }, roots, ask);
}

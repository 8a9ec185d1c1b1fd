import { basename, relative, sep } from 'node:path';
import { escape } from 'minimatch';
import type { RuleMatch } from '../../../../shared/features/approvals/rule';
import type { Restriction } from '../../../agents/allow-list';
import { isWithin } from '../../../foundation/files/files';
import { WRITES_FILES } from '../read-only';
import { holdsInOrder } from '../rules/matching';

/** An agent looks through these at the command that they run. */
const WRAPPERS = /^(timeout|time|nice|nohup|stdbuf|xargs|env|command|sudo)$/;
/** An agent applies its restrictions on files to the arguments of these too. */
const READS_FILES = /^(cat|head|tail|sed|tee|less|more|nl|grep|rg|awk|cut|sort|uniq|diff|jq|strings|base64|cp|mv)$/;
const PLAIN_WORD = /^[\p{L}\p{N}_@%+=:,./-]+$/u;

/** A restriction leaves a match alone, takes an exception out of it, or leaves nothing that a rule could safely allow. */
export type Effect = 'none' | RuleMatch | 'all';

/** In `glob`, a `*` stands for any text. */
function fits(text: string, glob: string): boolean {
  const [first = '', ...rest] = glob.split('*');
  const last = rest.pop();
  if (last === undefined) return text === glob;
  let at = text.startsWith(first) ? first.length : -1;
  for (const part of rest) if (at >= 0) at = text.includes(part, at) ? text.indexOf(part, at) + part.length : -1;
  return at >= 0 && text.length - last.length >= at && text.endsWith(last);
}

function onCommand({ kind, argv }: Extract<RuleMatch, { argv: unknown }>, glob: string): Effect {
  const [program = ''] = argv;
  const isWrapper = WRAPPERS.test(basename(program));
  const bare = glob.replace(/['"\\]/g, '').replace(/\s+/g, ' ');
  const text = argv.join(' ');
  const tails = isWrapper ? argv.map((_word, at) => argv.slice(at).join(' ')) : [text];
  if (tails.some((tail) => fits(tail, bare) || fits(tail, bare.replace(/ \*$/, '')))) return 'all';
  if (kind === 'exact') return 'none';
  const [head = ''] = bare.split('*');
  const mayMeet = head.startsWith(`${text} `) || (head !== bare && `${text} `.startsWith(head));
  if (!mayMeet && !isWrapper) return 'none';
  // An exception holds wherever its words stand in order, so the glob's whole words catch all that the glob does.
  const [command = ''] = glob.split(/[|;&'"]/);
  const whole = command.split(/\s+/).filter((word) => PLAIN_WORD.test(word));
  const words = whole[0] === program ? whole.slice(1) : whole;
  return holdsInOrder(argv.slice(1), words) ? 'all' : { kind: 'prefix', argv: [program, ...words] };
}

type Files = Extract<Restriction, { kind: 'files' }>;

function onEdits(pattern: string, { folder, glob }: Files, root: string): Effect {
  const fixed = pattern.replace(/(^|\/)[^/]*[*?[{\\].*$/, '');
  const allowed = `${root}${sep}${fixed}`;
  if (!isWithin(allowed, folder) && !isWithin(folder, allowed)) return 'none';
  if (glob === '' && isWithin(folder, allowed)) return 'all';
  // From above the root, only a name at any depth means the same within it.
  if (!isWithin(root, folder) && !/^\*\*\/[^/]+(\/\*\*)?$/.test(glob)) return 'all';
  const start = isWithin(root, folder) ? relative(root, folder).replaceAll(sep, '/') : '';
  const named = [escape(start, { magicalBraces: true }), glob].filter(Boolean).join('/');
  return { kind: 'edit', pattern: named.endsWith('/**') ? named : `${named}{,/**}` };
}

function onFiles(match: RuleMatch, files: Files, root: string): Effect {
  const { access, folder, glob } = files;
  const overlaps = (place: string): boolean => isWithin(place, folder) || isWithin(folder, place);
  // What may not be read may not be edited either.
  if (match.kind === 'edit') return onEdits(match.pattern, files, root);
  if ('argv' in match) {
    const opensFiles = (access === 'read' ? READS_FILES : WRITES_FILES).test(basename(match.argv[0] ?? ''));
    return opensFiles && overlaps(root) ? 'all' : 'none';
  }
  if (match.kind !== 'read' || access !== 'read' || !overlaps(match.folder)) return 'none';
  return glob === '' && !isWithin(folder, match.folder) ? { kind: 'read', folder } : 'all';
}

function onFetches(allowed: string, domain: string): Effect {
  if (fits(allowed, domain)) return 'all';
  if (!allowed.startsWith('*.')) return 'none';
  const ending = domain.slice(domain.lastIndexOf('*') + 1);
  if (!ending.endsWith(allowed.slice(1))) return domain.includes('*') && allowed.endsWith(ending) ? 'all' : 'none';
  return /^(\*\.)?[^*]+$/.test(domain) ? { kind: 'fetch', domain } : 'all';
}

/** What one of an agent's deny or ask entries does to a match that is imported for `root`. */
export function effectOn(match: RuleMatch, restriction: Restriction, root: string): Effect {
  switch (restriction.kind) {
    case 'command':
      return 'argv' in match ? onCommand(match, restriction.glob) : 'none';
    case 'files':
      return onFiles(match, restriction, root);
    case 'fetch':
      return match.kind === 'fetch' ? onFetches(match.domain, restriction.domain) : 'none';
    case 'mcp':
      if (match.kind !== 'mcp' || !fits(match.server, restriction.server)) return 'none';
      if (match.tool !== '*') return fits(match.tool, restriction.tool) ? 'all' : 'none';
      return restriction.tool.includes('*') ? 'all' : { ...match, tool: restriction.tool };
  }
}

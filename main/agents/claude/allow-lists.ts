import { join, parse, relative, resolve, sep } from 'node:path';
import * as z from 'zod';
import { isWithin } from '../../foundation/files/files';
import { parseUserJson } from '../../foundation/files/user-text';
import { readAllowList, type Allowance, type AllowList, type Entries, type Restriction } from '../allow-list';
import { managedFiles } from './restrictions';

const EDITING_TOOLS = ['Edit', 'Write', 'MultiEdit', 'NotebookEdit'];

const List = z.array(z.string()).nullish();
const Settings = z.object({ permissions: z.object({ allow: List, ask: List, deny: List }).nullish() });

interface Anchors {
  root: string;
  home: string;
  /** Where a pattern with one leading slash starts. */
  source: string;
}

const none = (why: string): Allowance => ({ kind: 'none', why });

/** `Tool` or `Tool(specifier)`. A specifier of `*` is the same as none. */
function split(entry: string): { tool: string; specifier: string } {
  const [, tool = entry.trim(), inner = ''] = /^([^(]+)\(([^]*)\)$/.exec(entry.trim()) ?? [];
  const specifier = inner.replace(/\\([()\\])/g, '$1').trim();
  return { tool, specifier: specifier === '*' ? '' : specifier };
}

/** A pattern in the syntax of gitignore, as the folder that it names outright and the glob that goes on from there. */
function locate(pattern: string, { root, home, source }: Anchors, isRestriction: boolean): [string, string] {
  const [, anchor = '', rest = ''] = /^(\/\/|~\/|\/|\.\/)?([^]*)$/.exec(pattern) ?? [];
  const start = { '//': parse(root).root, '~/': home, '/': source }[anchor] ?? root;
  const names = rest.split('/').filter(Boolean);
  // A lone name matches at any depth, and in a restriction so does a lone folder.
  const isLone = names.length === 1 || (isRestriction && names.length === 2 && names[1] === '**');
  if (isLone && names[0] !== '**' && (anchor === '' || (anchor === './' && isRestriction))) names.unshift('**');
  const magic = names.findIndex((name) => /[*?[\\]/.test(name));
  const fixed = magic < 0 ? names.length : magic;
  // Braces and parentheses mean only themselves there.
  const glob = names
    .slice(fixed)
    .join('/')
    .replace(/[{}()]/g, '\\$&');
  return [resolve(start, ...names.slice(0, fixed)), glob === '**' ? '' : glob];
}

function commandAllowance(specifier: string): Allowance {
  if (specifier === '') return none('It allows every command, which no rule does.');
  const line = specifier.replace(/(:| +)\*$/, '');
  if (line.includes('*')) return none('A rule takes a wildcard only at its end, after a whole word.');
  return { kind: 'line', line, prefix: line !== specifier };
}

function editAllowance(specifier: string, anchors: Anchors): Allowance {
  const [folder, glob] = locate(specifier, anchors, false);
  if (!isWithin(anchors.root, folder)) return none('A rule allows edits only within its own folder.');
  const fixed = relative(anchors.root, folder).replaceAll(sep, '/');
  const rest = glob || (fixed === '' || /\/(\*\*)?$/.test(specifier) ? '**' : '');
  return { kind: 'edit', pattern: [fixed.replace(/[{}()]/g, '\\$&'), rest].filter(Boolean).join('/') };
}

function allowanceOf(entry: string, anchors: Anchors): Allowance {
  const { tool, specifier } = split(entry);
  if (tool === 'Bash') return commandAllowance(specifier);
  if (specifier.startsWith('!')) return none('It is a negated pattern.');
  if (tool === 'Edit') return editAllowance(specifier, anchors);
  if (EDITING_TOOLS.includes(tool)) return none('Only an Edit entry stands for every edit of a file.');
  if (tool === 'Read') {
    const [folder, glob] = locate(specifier, anchors, false);
    return specifier && !glob ? { kind: 'read', folder } : none('A rule for reads names one folder.');
  }
  if (tool === 'WebFetch') {
    const domain = /^domain:((?:\*\.)?[^*]+)$/.exec(specifier)?.[1];
    return domain ? { kind: 'fetch', domain: domain.trim() } : none('A rule for fetches names a domain.');
  }
  const [, server, name = '*'] = /^mcp__([^*]+?)(?:__(.+))?$/.exec(tool) ?? [];
  if (!server) return none('Rules do not cover this tool.');
  const isPlain = specifier === '' && (name === '*' || !name.includes('*'));
  return isPlain ? { kind: 'mcp', server, tool: name } : none('A rule names one tool of a server, or all of them.');
}

function restrictionsOf(entry: string, anchors: Anchors): Restriction[] {
  const { tool, specifier: given } = split(entry);
  // Here a tool's name may have wildcards.
  const names = new RegExp(`^${tool.replace(/[^\w*]/g, '\\$&').replace(/\*+/g, '.*')}$`);
  // `Tool(parameter:value)` goes by a part of the input that rules do not see, so it counts for the whole tool.
  const isByParameter = /^(run_in_background|dangerouslyDisableSandbox|timeout|description|command|file_path|url):[^*]/;
  const specifier = isByParameter.test(given) ? '' : given;
  const found: Restriction[] = [];
  if (names.test('Bash')) found.push({ kind: 'command', glob: specifier.replace(/:\*$/, ' *') || '*' });
  if (names.test('WebFetch'))
    found.push({ kind: 'fetch', domain: /^domain:(.+)$/.exec(specifier)?.[1]?.trim().toLowerCase() ?? '*' });
  const access = names.test('Read') ? 'read' : EDITING_TOOLS.some((each) => names.test(each)) && 'edit';
  if (access && !specifier.startsWith('!')) {
    const [folder, glob] = locate(specifier || '//', anchors, true);
    found.push({ kind: 'files', access, folder, glob });
  }
  const [, server, name = '*'] = /^mcp__(.+?)(?:__(.+))?$/.exec(tool) ?? [];
  if (server) found.push({ kind: 'mcp', server, tool: name });
  else if (tool.includes('*') && (tool.startsWith('*') || 'mcp__'.startsWith(tool.split('*')[0] ?? '')))
    found.push({ kind: 'mcp', server: '*', tool: '*' });
  return found;
}

function entriesIn(text: string, anchors: Anchors): Entries {
  const settings = Settings.safeParse(text.trim() === '' ? {} : parseUserJson(text, 'It')).data;
  if (!settings) throw new Error('Its "permissions" must hold "allow", "ask" and "deny" as lists of texts.');
  const { allow, ask, deny } = settings.permissions ?? {};
  return {
    allowed: (allow ?? []).map((entry) => ({ entry, allowance: allowanceOf(entry, anchors) })),
    restricted: [...(deny ?? []), ...(ask ?? [])].flatMap((entry) =>
      restrictionsOf(entry, anchors).map((restriction) => ({ entry, restriction })),
    ),
  };
}

export async function allowLists(root: string, configHome: string, home: string): Promise<AllowList[]> {
  const read = (path: string, scope: AllowList['scope'], source: string): Promise<AllowList[]> =>
    readAllowList(path, scope, (text) => entriesIn(text, { root, home, source }));
  const managed = await managedFiles();
  const lists = await Promise.all([
    read(join(configHome, 'settings.json'), 'user', configHome),
    read(join(root, '.claude', 'settings.local.json'), 'local', root),
    read(join(root, '.claude', 'settings.json'), 'project', root),
    // An administrator's list is not the user's to take, but its restrictions hold.
    ...managed.map(async (path) => (await read(path, 'user', root)).map((list) => ({ ...list, allowed: [] }))),
  ]);
  return lists.flat();
}

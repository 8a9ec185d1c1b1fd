import { join } from 'node:path';
import * as z from 'zod';
import { asCommandLine } from '../../../shared/features/approvals/rule';
import { filesIn, readAllowList, type AllowList, type Entries } from '../allow-list';
import { callsIn } from './starlark';

const MAX_VARIANTS = 200;

const PrefixRule = z.object({
  /** A list in it holds the alternatives for one word. */
  pattern: z.array(z.union([z.string().transform((word) => [word]), z.array(z.string()).min(1)])).min(1),
  decision: z.enum(['allow', 'prompt', 'forbidden']).default('allow'),
});

function variantsOf(pattern: string[][]): string[][] {
  if (pattern.reduce((count, words) => count * words.length, 1) > MAX_VARIANTS)
    throw new Error(`A prefix_rule in it stands for more than ${MAX_VARIANTS} commands.`);
  return pattern.reduce<string[][]>(
    (heads, words) => heads.flatMap((head) => words.map((word) => [...head, word])),
    [[]],
  );
}

function entriesIn(text: string): Entries {
  const { allowed, restricted }: Entries = { allowed: [], restricted: [] };
  for (const { name, args } of callsIn(text)) {
    if (name === 'prefix_rule') {
      const given = { pattern: args.get('pattern') ?? args.get(0), decision: args.get('decision') ?? args.get(1) };
      const rule = PrefixRule.safeParse(given).data;
      if (!rule) throw new Error('A prefix_rule in it has no pattern, or a decision that is not known.');
      for (const argv of variantsOf(rule.pattern)) {
        const entry = asCommandLine(argv);
        if (rule.decision === 'allow') allowed.push({ entry, allowance: { kind: 'prefix', argv } });
        else restricted.push({ entry, restriction: { kind: 'command', glob: `${entry} *` } });
      }
    } else if (name === 'network_rule') {
      const host = String(args.get('host') ?? args.get(0) ?? '*').toLowerCase();
      const entry = `network_rule for ${host}`;
      if ((args.get('decision') ?? args.get(2)) === 'allow')
        allowed.push({ entry, allowance: { kind: 'none', why: 'It opens Codex’s sandbox, which rules do not.' } });
      else restricted.push({ entry, restriction: { kind: 'fetch', domain: host } });
    } else if (name !== 'host_executable') throw new Error(`It calls ${name}, which is not known.`);
  }
  return { allowed, restricted };
}

export async function allowLists(root: string, configHome: string): Promise<AllowList[]> {
  const read = async (folder: string, scope: AllowList['scope']): Promise<AllowList[]> => {
    const paths = await filesIn(join(folder, 'rules'), '.rules');
    return (await Promise.all(paths.map((path) => readAllowList(path, scope, entriesIn)))).flat();
  };
  return [...(await read(configHome, 'user')), ...(await read(join(root, '.codex'), 'project'))];
}

import * as z from 'zod';
import { AGENT_ICONS, AgentName } from '../../shared/features/agents/model';
import { Argv, Word } from '../foundation/files/definitions';
import { HookMap } from './hooks/hook-map';
import { mapsTo } from './hooks/translate';

/** Stands for the conversation's id in `launch` and `resume`. */
export const ID = '{id}';
/** Stands for the `wheelhouse` command. */
export const WHEELHOUSE = '{wheelhouse}';

/** A JSON file that adds an agent. */
export const Manifest = z
  .strictObject({
    name: AgentName,
    aliases: z.array(AgentName).max(20).default([]),
    label: z.string().min(1).max(60).optional(),
    description: z.string().max(500).default(''),
    icon: z.enum(AGENT_ICONS).default('bot'),
    launch: Argv,
    resume: Argv.refine(
      (argv) => argv.some((word) => word.includes(ID)),
      `must name the conversation with ${ID}`,
    ).optional(),
    modes: z.record(z.string(), z.strictObject({ label: z.string().max(60), args: z.array(Word).max(20) })).default({}),
    identity: z.discriminatedUnion('source', [
      z.strictObject({
        source: z.literal('linux-flock-owner'),
        folder: z.string().regex(/^~\/./, 'must start with ~/'),
      }),
      z.strictObject({ source: z.literal('hooks') }),
      z.strictObject({ source: z.literal('arguments') }),
    ]),
    /** Whether it reports through `wheelhouse hook`. */
    hooks: z.boolean().default(false),
    /** For hooks that have other names than ours. */
    hookMap: HookMap.optional(),
    /** What it acts on in a hook's reply: `updatedInput` with an allow, and `interrupt` with a denial. */
    answers: z.array(z.enum(['edit', 'stop'])).default([]),
    /** What the last line of its screen ends with when it waits for a message, and nothing is typed yet. */
    ready: z.string().trim().min(1).max(200).optional(),
    interrupt: z.enum(['ctrl-c', 'escape']).optional(),
  })
  .refine(({ identity, hooks }) => hooks || identity.source !== 'hooks', {
    path: ['hooks'],
    message: 'must be true when hooks are the identity source',
  })
  .superRefine(({ identity, hooks, hookMap, answers }, context) => {
    if (!hookMap) return;
    const refuse = (path: string[], message: string): void => context.addIssue({ code: 'custom', path, message });
    if (!hooks) refuse(['hooks'], 'must be true when there is a hookMap');
    if (identity.source === 'hooks' && !mapsTo(hookMap, 'SessionStart'))
      refuse(['hookMap', 'events'], 'must map an event to SessionStart when hooks are the identity source');
    for (const answer of answers.filter((each) => !hookMap.replies?.[each]))
      refuse(['hookMap', 'replies', answer], `is required, since "answers" has ${answer}`);
  });
export type Manifest = z.infer<typeof Manifest>;

/** The id in a command line, by the place that `{id}` has in the manifest's own. */
export function idInArguments({ launch, resume = [] }: Manifest, args: string[]): string | null {
  for (const template of [resume, launch]) {
    const index = template.findIndex((word) => word.includes(ID));
    const [prefix = '', suffix = ''] = template[index]?.split(ID) ?? [];
    if (index < 1) continue;
    // Wrappers and interpreters shift the arguments, so a bare id is found by the word before it.
    const follows = (word = ''): boolean =>
      index === 1 ? word.endsWith(template[0] ?? '') : word === template[index - 1];
    const word = args.find(
      (each, at) => each.startsWith(prefix) && each.endsWith(suffix) && (prefix !== '' || follows(args[at - 1])),
    );
    const id = word?.slice(prefix.length, word.length - suffix.length);
    if (id && !id.startsWith('-')) return id;
  }
  return null;
}

import * as z from 'zod';
import { defineCommand } from '../../contract/command';
import { defineContract } from '../../contract/feature';
import { NoInput } from '../../contract/fields';
import { paragraphs } from '../../lib/text';
import { Draft } from './model';

const textsIn = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : Object.values(value && typeof value === 'object' ? value : {}).flatMap(textsIn);

const showDraft = ({ owner, name, value }: Draft): string =>
  [`── ${name}${owner && ` (${owner})`}`, ...textsIn(value).filter(Boolean)].join('\n');

// A draft for a host's record is kept here too, so that it does not depend on the link.
const draftCommands = {
  'draft.list': defineCommand({
    summary: 'List what was typed in the window and not sent.',
    hosts: 'here',
    input: NoInput,
    output: z.array(Draft),
    cli: {
      print: (drafts) => paragraphs(...drafts.map(showDraft)) || 'There are no drafts.',
    },
  }),
  'draft.follow': defineCommand({
    summary: 'List the drafts, then send each change that another window makes, until the connection closes.',
    limitedDevices: { sees: (own) => own },
    hosts: 'here',
    input: NoInput,
    output: z.array(Draft),
    whileStarting: true,
    cli: null,
  }),
  'draft.set': defineCommand({
    summary: 'Save a draft, or with a null value discard it. One whose owner is gone is not kept.',
    limitedDevices: { sees: (own) => own },
    hosts: 'here',
    writes: 'idempotent',
    input: Draft.strict(),
    output: z.object({ kept: z.boolean() }),
    whileStarting: true,
    cli: null,
  }),
};

export const draftContract = defineContract({
  commands: draftCommands,
  groups: { draft: 'What was typed in the window and not sent.' },
});

import * as z from 'zod';
import { defineCommand } from '../../contract/command';
import { defineContract } from '../../contract/feature';
import { NoInput } from '../../contract/fields';
import { list } from '../../contract/print';
import { oneLine } from '../../lib/text';
import { Draft } from './model';

// A draft for a host's record is kept here too, so that it does not depend on the link.
export const draftCommands = {
  'draft.list': defineCommand({
    summary: 'List what was typed in the window and not sent.',
    hosts: 'here',
    input: NoInput,
    output: z.array(Draft),
    cli: {
      print: list(
        ['OWNER', 'NAME', 'DRAFT'],
        ({ owner, name, value }) => [
          owner,
          name,
          oneLine(typeof value === 'string' ? value : JSON.stringify(value), 80),
        ],
        'There are no drafts.',
      ),
    },
  }),
  'draft.follow': defineCommand({
    summary: 'List the drafts, then send each change that another window makes, until the connection closes.',
    limitedDevices: { sees: (own) => own },
    hosts: 'here',
    input: NoInput,
    output: z.array(Draft),
    cli: null,
  }),
  'draft.set': defineCommand({
    summary: 'Save a draft, or with a null value discard it. One whose owner is gone is not kept.',
    limitedDevices: { sees: (own) => own },
    hosts: 'here',
    writes: 'idempotent',
    input: Draft.strict(),
    output: z.object({ kept: z.boolean() }),
    cli: null,
  }),
};

export const draftContract = defineContract({
  commands: draftCommands,
  groups: { draft: 'What was typed in the window and not sent.' },
});

import * as z from 'zod';
import { defineCommand, NoInput } from '../../contract/command';
import { Draft } from './model';

// A draft for a host's record is kept here too, so that it does not depend on the link.
export const draftCommands = {
  'draft.list': defineCommand({
    summary: 'List what was typed in the window and not sent.',
    hosts: 'none',
    cli: [],
    input: NoInput,
    output: z.array(Draft),
  }),
  'draft.follow': defineCommand({
    summary: 'List the drafts, then send each change that another window makes, until the connection closes.',
    hosts: 'none',
    input: NoInput,
    output: z.array(Draft),
  }),
  'draft.set': defineCommand({
    summary: 'Save a draft, or with a null value discard it. One whose owner is gone is not kept.',
    hosts: 'none',
    // Repeating it changes nothing, so it needs no receipt.
    writes: 'ownKeys',
    input: Draft.strict(),
    output: z.object({ kept: z.boolean() }),
  }),
};

import * as z from 'zod';
import { defineCommand, type Declared } from '../../contract/command';
import { defineCollection, defineContract, withItem, without } from '../../contract/feature';
import { Done, naming, NoInput } from '../../contract/fields';
import { list, when } from '../../contract/print';
import { oneLine } from '../../lib/text';
import { SessionRemoved } from '../sessions/feature';
import { mostPressingFirst } from './items';
import { InboxItem, InboxKind, Outcome } from './model';

const OneKind = z.strictObject({ kind: InboxKind.describe('A kind of item') });
const Muted = z.object({ muted: z.array(InboxKind) });

const muting = (summary: string): Declared<typeof OneKind, typeof Muted> =>
  defineCommand({
    summary,
    writes: 'idempotent',
    input: OneKind,
    output: Muted,
    cli: { args: ['kind'], print: ({ muted }) => `Muted: ${muted.join(', ') || 'nothing'}` },
  });

const OutcomeRaised = z.object({ type: z.literal('outcome.raised'), outcome: Outcome });
const OutcomeCleared = z.object({ type: z.literal('outcome.cleared'), id: Outcome.shape.id });

export const inboxContract = defineContract({
  groups: { inbox: 'Everything that needs you.' },
  commands: {
    'inbox.list': defineCommand({
      summary: 'List what needs you. What blocks an agent comes first. Listing clears nothing.',
      permission: 'inbox.read',
      scope: 'workspace',
      input: NoInput,
      output: z.array(InboxItem),
      hosts: {
        ask: (input) => input,
        withinMs: 3_000,
        missing: 'is left out',
        merge: (lists) => lists.flat().sort(mostPressingFirst),
      },
      cli: {
        print: list<InboxItem>(
          ['ID', 'KIND', 'SINCE', 'FROM', 'SUMMARY'],
          ({ id, kind, at, title, summary }) => [id, kind, when(at), oneLine(title, 30), oneLine(summary, 80)],
          'Nothing needs you.',
        ),
      },
    }),
    'inbox.dismiss': defineCommand({
      summary: 'Take an item out of the inbox. A request is set aside, and stays pending.',
      writes: true,
      input: z.strictObject({ id: naming('inbox item', 'An id from "inbox list"') }),
      output: Done,
      cli: { args: ['id'], print: () => '' },
    }),
    'inbox.mute': muting(
      'Leave a kind of item out of notifications, the count and the webhook. It stays in the inbox.',
    ),
    'inbox.unmute': muting('Turn notifications for a kind of item back on.'),
  },
  events: [OutcomeRaised, OutcomeCleared],
  errors: {
    ITEM_NOT_FOUND: 'That item is not in the inbox.',
    NOT_DISMISSIBLE: 'That item has to be answered.',
  },
  collections: {
    outcomes: defineCollection(Outcome, (on) => [
      on(OutcomeRaised, (all, { outcome }) => withItem(all, outcome)),
      on(OutcomeCleared, (all, { id }) => without(all, (each) => each.id === id)),
      on(SessionRemoved, (all, { id }) => without(all, ({ sessionId }) => sessionId === id)),
    ]),
  },
});

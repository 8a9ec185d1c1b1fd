import * as z from 'zod';
import { defineCommand } from '../../contract/command';
import { defineContract } from '../../contract/feature';
import { SessionSelector, textField } from '../../contract/fields';
import { FROM_HOST, RecordId, SessionId } from '../../contract/ids';
import { list } from '../../contract/print';
import { oneLine } from '../../lib/text';

export const MAX_QUERY_LENGTH = 1_000;

export const TextKind = z.enum(['title', 'prompt', 'reply', 'approval', 'conversation', 'terminal']);
export type TextKind = z.infer<typeof TextKind>;

export const SearchHit = z.object({
  kind: TextKind,
  sessionId: SessionId,
  /** The turn of a prompt or reply, the request of an approval, and otherwise the session. */
  id: RecordId,
  sessionRef: RecordId,
  sessionTitle: z.string(),
  archived: z.boolean(),
  /** The line that matches best. An ellipsis marks where it was cut. */
  snippet: z.string(),
  /** In a conversation: its offset in the transcript, and the subagent whose transcript that is. */
  place: z.object({ offset: z.number(), thread: z.string().optional() }).optional(),
  at: z.number(),
  ...FROM_HOST,
});
export type SearchHit = z.infer<typeof SearchHit>;

const searchCommands = {
  search: defineCommand({
    summary: 'Search the titles, conversations, requests and terminal text of all sessions.',
    input: z.strictObject({
      text: textField('Words that must all occur, in any order', MAX_QUERY_LENGTH).meta({ words: true }),
      session: SessionSelector.optional().describe('Only in this session'),
      kind: TextKind.optional().describe('Only in this kind of text'),
      limit: z.int().min(1).max(200).default(30).describe('How many at most'),
      quick: z.boolean().optional().describe('Faster: skip the latest output of running terminals'),
    }),
    output: z.array(SearchHit),
    hosts: {
      ask: (input) => (input.session === undefined ? input : null),
      withinMs: 3_000,
      missing: 'was not searched',
      // Each list is ranked already, so they take turns.
      merge: (lists, { limit }) =>
        Array.from({ length: limit }, (_none, rank) => lists.flatMap((hits) => hits[rank] ?? []))
          .flat()
          .slice(0, limit),
    },
    cli: {
      args: ['text'],
      print: list(
        ['REF', 'SESSION', 'IN', 'TEXT'],
        ({ sessionRef, sessionTitle, kind, snippet }) => [
          sessionRef,
          oneLine(sessionTitle, 30),
          kind,
          oneLine(snippet, 200),
        ],
        'Nothing matches.',
      ),
    },
  }),
};

export const searchContract = defineContract({
  commands: searchCommands,
  errors: {
    SEARCH_FAILED: 'The search index could not be built.',
  },
});

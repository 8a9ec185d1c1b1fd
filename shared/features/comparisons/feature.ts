import * as z from 'zod';
import { defineCommand } from '../../contract/command';
import { defineCollection, defineContract, withItem, without } from '../../contract/feature';
import { NoInput, textField } from '../../contract/fields';
import { SessionId } from '../../contract/ids';
import { bulleted } from '../../contract/print';
import { paragraphs } from '../../lib/text';
import { OneSession, sessionCommands, SessionRemoved } from '../sessions/feature';
import { Candidate, Comparison, Keeping, MAX_CANDIDATES } from './model';
import { showComparison, showKeeping, showResults } from './print';

const CandidateAdded = z.object({ type: z.literal('candidate.added'), candidate: Candidate });
const CandidateRemoved = z.object({ type: z.literal('candidate.removed'), id: SessionId });

export const comparisonContract = defineContract({
  groups: { compare: 'One prompt to several agents or models, each in a worktree.' },
  commands: {
    'compare.new': defineCommand({
      summary: 'Send one prompt to several agents or models, each in a new worktree.',
      writes: true,
      input: sessionCommands['session.new'].input.pick({ cwd: true, mode: true, base: true }).extend({
        prompt: textField('What each is asked', 100_000),
        with: z.array(z.string().min(1).max(300)).min(2).max(MAX_CANDIDATES).describe('AGENT or AGENT:MODEL'),
      }),
      output: Comparison.extend({ problems: z.array(z.string()) }),
      cli: {
        args: ['prompt'],
        print: (made) => paragraphs(showResults(made), bulleted('Not started', made.problems)),
      },
    }),
    'compare.list': defineCommand({
      summary: 'List the comparisons in which none has been kept yet.',
      input: NoInput,
      output: z.array(Comparison),
      hosts: { ask: (input) => input, withinMs: 3_000, missing: 'is left out', merge: (lists) => lists.flat() },
      cli: { print: (all) => paragraphs(...all.map(showResults)) || 'No comparisons.' },
    }),
    'compare.show': defineCommand({
      summary: 'Show the replies and costs in a session’s comparison. "changes show" has each diff.',
      input: OneSession,
      output: Comparison,
      cli: { args: ['session'], print: showComparison },
    }),
    'compare.keep': defineCommand({
      summary: 'Keep one session of a comparison. The others are stopped and archived, and their worktrees removed.',
      writes: true,
      input: OneSession.extend({
        discard: z
          .string()
          .max(100)
          .optional()
          .describe('Agree to lose the work that was listed, by giving its fingerprint'),
        dryRun: z.boolean().optional().describe('Only list what would be removed'),
      }),
      output: Keeping,
      cli: { args: ['session'], print: showKeeping },
    }),
  },
  events: [CandidateAdded, CandidateRemoved],
  errors: {
    NOT_COMPARED: 'The session is not part of a comparison.',
  },
  collections: {
    candidates: defineCollection(Candidate, (on) => [
      on(CandidateAdded, (all, { candidate }) => withItem(all, candidate)),
      on(CandidateRemoved, (all, { id }) => without(all, (each) => each.id === id)),
      on(SessionRemoved, (all, { id }) => without(all, (each) => each.id === id)),
    ]),
  },
});

import * as z from 'zod';
import { defineCommand, type Declared } from '../../contract/command';
import { defineContract } from '../../contract/feature';
import { Done } from '../../contract/fields';
import { SessionId, TurnId } from '../../contract/ids';
import { bulleted, list, when } from '../../contract/print';
import { listed, paragraphs } from '../../lib/text';
import { OneApproval } from '../approvals/commands';
import { OneRule } from '../approvals/rules';
import { OneSession } from '../sessions/feature';
import { OneTurn } from '../turns/feature';
import { AS_SHOWN, ONLY_PATHS } from '../worktrees/feature';
import { showFiles } from '../worktrees/print';
import {
  BlamedRange,
  describeDecider,
  describeLeftAlone,
  describeReversal,
  describeUnattributed,
  describeUncovered,
  Effect,
  Reversal,
  Undone,
  type LeftAlone,
} from './model';

const showLeftAlone = (all: LeftAlone[]): string | false => bulleted('Left alone', all.map(describeLeftAlone));

const showEffect = ({ files, leftAlone, isUndone, uncovered, fingerprint }: Effect): string =>
  paragraphs(
    showFiles(files),
    showLeftAlone(leftAlone),
    describeUncovered(uncovered),
    isUndone ? 'It has been undone.' : files.length > 0 && `Fingerprint: ${fingerprint}`,
  );

export const showReversal = (reversal: Reversal): string =>
  `${describeReversal(reversal)}. To put it back: wheelhouse changes restore ${reversal.sessionId} --reversal ${reversal.id}`;

const showUndone = ({ reversals, leftAlone, uncovered }: Undone): string =>
  paragraphs(
    ...reversals.map((each) => `${showReversal(each)}\nFiles: ${listed(each.paths)}`),
    showLeftAlone(leftAlone),
    describeUncovered(uncovered),
  );

const changesOf = <Input extends z.ZodObject>(
  what: string,
  input: Input,
  arg: string,
): Declared<Input, typeof Effect> =>
  defineCommand<z.ZodObject, typeof Effect>({
    summary: `Show what ${what} changed in the checkout.`,
    input,
    output: Effect,
    cli: { args: [arg], print: showEffect },
  }) as Declared<Input, typeof Effect>;

const undoOf = <Input extends z.ZodObject>(what: string, input: Input, arg: string): Declared<Input, typeof Undone> =>
  defineCommand<z.ZodObject, typeof Undone>({
    summary: `Undo what ${what} changed, and keep later work. A conflict changes nothing.`,
    writes: true,
    input,
    output: Undone,
    cli: { args: [arg], print: showUndone },
  }) as Declared<Input, typeof Undone>;

export const checkpointCommands = {
  'turn.changes': changesOf('a turn', OneTurn.extend(ONLY_PATHS), 'turn'),
  'turn.undo': undoOf('a turn', OneTurn.extend(AS_SHOWN), 'turn'),
  'approval.changes': changesOf('an allowed request', OneApproval.extend(ONLY_PATHS), 'id'),
  'approval.undo': undoOf('an allowed request', OneApproval.extend(AS_SHOWN), 'id'),
  'rule.changes': changesOf('the requests allowed by a rule', OneRule.extend(ONLY_PATHS), 'id'),
  'rule.undo': undoOf('the requests allowed by a rule', OneRule.extend(AS_SHOWN), 'id'),
  'changes.turns': defineCommand({
    summary: 'List a session’s turns that changed files or are at work, newest first.',
    input: OneSession,
    output: z.array(z.object({ id: TurnId, prompt: z.string(), isOpen: z.boolean(), at: z.number() })),
    cli: {
      args: ['session'],
      print: list(
        ['TURN', 'WHEN', 'MESSAGE'],
        ({ id, at, prompt }) => [id, when(at), prompt],
        'No turn changed a file.',
      ),
    },
  }),
  'changes.checkpoint': defineCommand({
    summary: 'Take a checkpoint now, so that your edits while a card waits do not count as the agent’s.',
    writes: 'idempotent',
    input: OneSession,
    output: Done,
    cli: { args: ['session'], print: () => '' },
  }),
  'changes.blame': defineCommand({
    summary: 'For each changed range of a file: the turn, the request, and who allowed it.',
    input: OneSession.extend({
      path: z.string().min(1).max(4096).describe('From the top of the checkout'),
      scope: z.enum(['branch', 'uncommitted']).optional().describe('As in "changes show"'),
    }),
    output: z.array(BlamedRange),
    cli: {
      args: ['session', 'path'],
      print: list<BlamedRange>(
        ['LINES', 'TURN', 'REQUEST', 'DECIDED'],
        (range) => [
          `${range.removed ? '−' : '+'}${range.start}${range.end > range.start ? `-${range.end}` : ''}`,
          range.prompt ?? (range.request ? '' : describeUnattributed(range)),
          range.request ?? '',
          describeDecider(range) ?? '',
        ],
        'No line of it has changed.',
      ),
    },
  }),
  'changes.history': defineCommand({
    summary: 'List a session’s discards and undos, newest first.',
    input: OneSession,
    output: z.array(Reversal),
    cli: {
      args: ['session'],
      print: list<Reversal>(
        ['ID', 'WHEN', 'WHAT', ''],
        (each) => [each.id, when(each.at), describeReversal(each), each.isRestored ? 'Put back' : ''],
        'Nothing was discarded or undone.',
      ),
    },
  }),
  'changes.restore': defineCommand({
    summary: 'Put back what a discard or an undo took, and keep later work. A conflict changes nothing.',
    writes: true,
    input: OneSession.extend({
      reversal: z.string().max(100).optional().describe('Its id in "changes history"; default: the latest'),
      ...AS_SHOWN,
    }),
    output: Reversal,
    cli: { args: ['session'], print: (reversal) => `${describeReversal(reversal)}: ${listed(reversal.paths)}` },
  }),
};

export const checkpointContract = defineContract({
  commands: checkpointCommands,
  events: [z.object({ type: z.literal('changes.reversed'), sessionId: SessionId })],
  errors: {
    NO_CHECKPOINT: 'No checkpoint was taken for it, so it cannot be undone by itself.',
    NOTHING_TO_UNDO: 'There is nothing to undo, or it was undone already.',
    UNDO_CONFLICT: 'Later work touches the same lines, or a file could not be written. No file was changed.',
  },
});

import type { checkpointCommands } from '../../../shared/features/checkpoints/feature';
import type { BlamedRange } from '../../../shared/features/checkpoints/model';
import { CockpitError } from '../../../shared/protocol/errors';
import { isInProgress } from '../../core/turns/transition';
import { requireShown, stateOf } from '../../core/worktrees/shown';
import type { HandlersFor } from '../../foundation/api/handlers';
import { changedFiles } from '../../foundation/git/changes';
import { withSnapshot } from '../../foundation/git/snapshot';
import { requireNothingUnfinished } from '../../foundation/git/unfinished';
import { blame, type Range } from './blame';
import { pathIn } from './checkouts';
import { UNDO_NOTICE } from './reversals';
import { inShort, requestTarget, ruleTarget, turnTarget, type TargetContext } from './targets';
import { effectOf, undo, type UndoContext } from './undo';

const LISTED_TURNS = 100;

export function checkpointHandlers(context: TargetContext & UndoContext): HandlersFor<typeof checkpointCommands> {
  const { tables, recorder, reversals, checkouts, sessionStore, turnStore, approvalStore } = context;

  function describe({ origin, ...range }: Range): BlamedRange {
    const known = origin?.kind === 'session' ? origin : null;
    const asked = known?.requests.length === 1 ? approvalStore.find(known.requests[0] ?? '') : undefined;
    const record = asked && approvalStore.toRecord(asked);
    const text = turnStore.find(known?.turnId ?? '')?.text;
    return {
      ...range,
      ...{ turnId: known?.turnId ?? null, prompt: text === undefined ? null : inShort(text) },
      ...{ sessionId: known?.sessionId ?? null, approvalId: record?.id ?? null, request: record?.summary ?? null },
      ...{ decidedBy: record?.decidedBy ?? null, rule: record?.rule ?? null, device: record?.device ?? null },
      otherRules: record?.otherRules,
      overlapped: known ? known.requests.length > 1 : origin?.kind === 'unknown' && origin.why === 'overlap',
    };
  }

  return {
    'turn.changes': async ({ turn: id, paths }) => effectOf(context, await turnTarget(context, id), paths),
    'turn.undo': async ({ turn: id, fingerprint }) => {
      if (isInProgress(turnStore.get(id).state))
        throw new CockpitError('TURN_STATE', 'That turn is still at work. Cancel it or let it end, then undo it.');
      return undo(context, await turnTarget(context, id), fingerprint);
    },
    'approval.changes': async ({ id, paths }) => effectOf(context, await requestTarget(context, id), paths),
    'approval.undo': async ({ id, fingerprint }) => undo(context, await requestTarget(context, id), fingerprint),
    'rule.changes': async ({ id, paths }) => effectOf(context, await ruleTarget(context, id), paths),
    'rule.undo': async ({ id, fingerprint }) => undo(context, await ruleTarget(context, id), fingerprint),
    'changes.turns': async ({ session }) => {
      const { id } = sessionStore.select(session);
      await recorder.settled(id);
      const latest = 'WHERE sessionId = ? AND turnId IS NOT NULL GROUP BY turnId ORDER BY max(rowid) DESC LIMIT ?';
      const changing = tables.steps.select(latest, id, LISTED_TURNS).map(({ turnId }) => turnId ?? '');
      const open = turnStore
        .open(id)
        .filter((row) => row.kind !== UNDO_NOTICE && tables.spans.get(row.id)?.state === 'open');
      return [...new Set([...open.map((row) => row.id), ...changing])]
        .flatMap((turnId) => turnStore.find(turnId) ?? [])
        .map((row) => ({
          id: row.id,
          prompt: inShort(row.text),
          isOpen: isInProgress(row.state),
          at: row.sentAt ?? row.createdAt,
        }));
    },
    'changes.checkpoint': async ({ session }) => {
      await recorder.flush(sessionStore.select(session).id, { whileWaiting: true });
      return {};
    },
    'changes.blame': async ({ session, path: given, scope }) => {
      const row = sessionStore.select(session);
      const { git, base } = await checkouts.of(row);
      const path = pathIn(git, given);
      await recorder.flush(row.id);
      const steps = tables.steps.select('WHERE root = ? ORDER BY rowid', git.cwd);
      return withSnapshot(git, 'discard', async (snapshot, reader) => {
        const state = await stateOf(git, snapshot, base);
        const start = scope === 'uncommitted' ? state.head : state.base;
        const file = (await changedFiles(reader, start, snapshot.tree)).find((each) => each.path === path);
        const ranges = await blame(reader, steps, path, { tree: start, path: file?.movedFrom ?? path }, snapshot.tree);
        return ranges.map(describe);
      });
    },
    'changes.history': ({ session }) => reversals.of(sessionStore.select(session).id),
    'changes.restore': async ({ session, reversal, fingerprint }) => {
      const row = reversals.find(sessionStore.select(session).id, reversal);
      const { git, base } = await checkouts.at(row.root);
      await requireNothingUnfinished(git, 'Nothing was put back.');
      if (fingerprint !== undefined) await requireShown(git, base, fingerprint);
      return reversals.restore(row);
    },
  };
}

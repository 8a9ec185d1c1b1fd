import type { SessionId } from '../../../shared/contract/ids';
import type { checkpointCommands } from '../../../shared/features/checkpoints/feature';
import {
  describeLeftAlone,
  type BlamedRange,
  type Effect,
  type LeftAlone,
  type Undone,
} from '../../../shared/features/checkpoints/model';
import { listed, oneLine } from '../../../shared/lib/text';
import { CockpitError } from '../../../shared/protocol/errors';
import { summarise } from '../../core/approvals/approval-row';
import type { ApprovalStore } from '../../core/approvals/approval-store';
import type { SessionStore } from '../../core/sessions/session-store';
import { isInProgress } from '../../core/turns/transition';
import type { TurnStore } from '../../core/turns/turn-store';
import { requireFingerprint, requireShown, stateOf } from '../../core/worktrees/shown';
import type { HandlersFor } from '../../foundation/api/handlers';
import { fingerprintOf } from '../../foundation/crypto/secrets';
import { mayExist } from '../../foundation/files/files';
import { changedFiles } from '../../foundation/git/changes';
import { requireNothingUnfinished } from '../../foundation/git/unfinished';
import { withSnapshot } from '../../foundation/git/snapshot';
import { blame, type Range } from './blame';
import type { Checkouts, OpenCheckout } from './checkouts';
import { diffOf, joined, piecesOf, type OwnPiece, type Subject } from './effects';
import { KEPT_DAYS } from './pruning';
import type { Recorder } from './recorder';
import type { Reversals } from './reversals';
import { planReverse } from './reverse';
import type { Location, Step, Tables } from './tables';
import type { Timeline } from './timeline';
import { RULE_WAIT_MS } from './triggers';

const PROMPT_LENGTH = 80;
const LISTED_TURNS = 100;

export interface HandlerContext {
  tables: Tables;
  recorder: Recorder;
  reversals: Reversals;
  checkouts: Checkouts;
  timelineAt: (location: Location) => Timeline;
  sessionStore: SessionStore;
  turnStore: TurnStore;
  approvalStore: ApprovalStore;
}

/** What is to be shown or undone. */
interface Target {
  subject: Subject;
  /** As in "Undid the turn …". */
  name: string;
  steps: Step[];
  /** Whose checkout stands for it when it changed nothing. */
  sessionId?: SessionId;
}

/** A target's changes in one checkout. */
interface Part {
  location: Location;
  checkout: OpenCheckout;
  pieces: OwnPiece[];
  /** Those that are not undone yet. */
  standing: OwnPiece[];
  leftAlone: LeftAlone[];
}

const WHY_MISSING = {
  slow: `A checkpoint took too long in this repository: a rule’s answer waits ${RULE_WAIT_MS} ms for one at most.`,
  failed: 'A checkpoint could not be taken, or Wheelhouse was closed meanwhile.',
  none: `Checkpoints are taken in a git repository while Wheelhouse runs, and are kept for ${KEPT_DAYS} days.`,
};

export function checkpointHandlers(context: HandlerContext): HandlersFor<typeof checkpointCommands> {
  const { tables, recorder, reversals, checkouts, sessionStore, turnStore, approvalStore } = context;

  function requireSpan(id: string, advice: string): void {
    const state = tables.spans.get(id)?.state ?? 'none';
    if (state !== 'open' && state !== 'closed')
      throw new CockpitError('NO_CHECKPOINT', `It has no checkpoints of its own. ${WHY_MISSING[state]} ${advice}`);
  }

  async function turn(id: string): Promise<Target> {
    const { sessionId, text } = turnStore.get(id);
    await recorder.flush(sessionId);
    const steps = tables.steps.select('WHERE sessionId = ? AND turnId = ? ORDER BY rowid', sessionId, id);
    requireSpan(id, 'Discard its changes by file or by hunk instead.');
    return { subject: { turnId: id }, name: `the turn “${oneLine(text, PROMPT_LENGTH)}”`, steps, sessionId };
  }

  async function request(id: string): Promise<Target> {
    const row = approvalStore.get(id);
    const { sessionId } = row;
    await recorder.flush(sessionId);
    const isRefused = row.state === 'pending' || row.state === 'withdrawn' || tables.spans.get(id)?.kind === 'card';
    if (isRefused && tables.spans.get(id)?.state !== 'slow' && row.decision !== 'allow')
      throw new CockpitError('NOTHING_TO_UNDO', 'That request was not allowed, so it changed nothing.');
    requireSpan(id, 'Undo its turn instead.');
    const steps = tables.steps.select(
      'WHERE sessionId = ? AND instr(requests, ?) ORDER BY rowid',
      sessionId,
      JSON.stringify(id),
    );
    const name = `the request “${oneLine(summarise(row), PROMPT_LENGTH)}”`;
    return { subject: { requestIds: new Set([id]) }, name, steps, sessionId };
  }

  async function rule(id: string): Promise<Target> {
    const requestIds = new Set(approvalStore.idsAllowedBy(id));
    const spans = [...requestIds].flatMap((each) => tables.spans.get(each) ?? []);
    for (const sessionId of new Set(spans.map((span) => span.sessionId))) await recorder.flush(sessionId);
    if (spans.length === 0)
      throw new CockpitError(
        'NO_CHECKPOINT',
        `That rule has allowed nothing that has a checkpoint. ${WHY_MISSING.none}`,
      );
    // Undoing a part would be taken for undoing all.
    for (const span of spans) requireSpan(span.id, 'Undo the turns that used this rule instead.');
    const all = tables.steps.select("WHERE requests != '[]' ORDER BY rowid");
    const steps = [];
    for (const step of all)
      if (step.requests.some((each) => requestIds.has(each.id)) && (await mayExist(step.root))) steps.push(step);
    const text = approvalStore.get(spans[0]?.id ?? '').rule?.text ?? '';
    return { subject: { requestIds }, name: `all that the rule “${oneLine(text, PROMPT_LENGTH)}” allowed`, steps };
  }

  async function partsOf({ steps, subject }: Target): Promise<Part[]> {
    const parts = [];
    for (const [root, location] of new Map(steps.map((step) => [step.root, step]))) {
      const checkout = await checkouts.at(root);
      const own = steps.filter((step) => step.root === root);
      const found = await piecesOf(checkout.git, own, subject);
      const undone = reversals.undonePieces(root);
      parts.push({ location, checkout, ...found, standing: found.pieces.filter(({ key }) => !undone.has(key)) });
    }
    return parts;
  }

  /** For one checkout, the fingerprint that `changes show` gives. */
  async function fingerprintNow({ sessionId }: Target, parts: Part[]): Promise<string> {
    const own = sessionId && (await checkouts.of(sessionStore.select(sessionId)).catch(() => null));
    const all = parts.map(({ checkout }) => (own && own.git.cwd === checkout.git.cwd ? own : checkout));
    const each = await Promise.all(
      (all.length === 0 && own ? [own] : all).map(({ git, base }) =>
        withSnapshot(git, 'discard', async (snapshot) => (await stateOf(git, snapshot, base)).fingerprint),
      ),
    );
    return each.length === 1 && each[0] ? each[0] : fingerprintOf(each);
  }

  async function show(target: Target, only?: string[]): Promise<Effect> {
    const parts = await partsOf(target);
    const isUndone =
      parts.some(({ pieces }) => pieces.length > 0) && parts.every(({ standing }) => standing.length === 0);
    const files = [];
    for (const { checkout, pieces, standing, location } of parts) {
      const found = await diffOf(checkout.git, isUndone ? pieces : standing, only);
      // Paths alone would not tell two checkouts apart.
      files.push(
        ...found.map((file) => (parts.length > 1 ? { ...file, path: `${location.root}/${file.path}` } : file)),
      );
    }
    const leftAlone = parts.flatMap((part) => part.leftAlone);
    return { files, leftAlone, isUndone, fingerprint: await fingerprintNow(target, parts) };
  }

  async function undo(target: Target, seen?: string): Promise<Undone> {
    const parts = await partsOf(target);
    const leftAlone = parts.flatMap((part) => part.leftAlone);
    for (const { checkout } of parts) await requireNothingUnfinished(checkout.git, 'Nothing was undone.');
    if (seen !== undefined) requireFingerprint(await fingerprintNow(target, parts), seen);
    const plans = [];
    for (const part of parts)
      plans.push({ ...part, writes: await planReverse(part.checkout.git, joined(part.standing)) });
    const done = [];
    for (const { location, standing, writes } of plans.filter((plan) => plan.writes.length > 0)) {
      const told = [...new Set(standing.map(({ sessionId }) => sessionId))];
      const fields = {
        sessionId: told.at(-1) ?? '',
        subject: target.name,
        pieces: standing.map(({ key }) => key),
        told,
      };
      done.push(await reversals.apply(context.timelineAt(location), writes, { action: 'undo', ...fields }));
    }
    if (done.length > 0) return { reversals: done, leftAlone };
    const why = parts.some(({ pieces }) => pieces.length > 0)
      ? 'Its changes are gone already.'
      : 'No change is known to be its own.';
    const others = leftAlone.length > 0 ? ` Left alone: ${listed(leftAlone.map(describeLeftAlone))}.` : '';
    throw new CockpitError('NOTHING_TO_UNDO', `${why}${others}`, { leftAlone });
  }

  function describe({ origin, ...range }: Range): BlamedRange {
    const known = origin?.kind === 'session' ? origin : null;
    const asked = known?.requests.length === 1 ? approvalStore.find(known.requests[0] ?? '') : undefined;
    const record = asked && approvalStore.toRecord(asked);
    const text = turnStore.find(known?.turnId ?? '')?.text;
    return {
      ...range,
      ...{ turnId: known?.turnId ?? null, prompt: text === undefined ? null : oneLine(text, PROMPT_LENGTH) },
      ...{ sessionId: known?.sessionId ?? null, approvalId: record?.id ?? null, request: record?.summary ?? null },
      ...{ decidedBy: record?.decidedBy ?? null, rule: record?.rule ?? null, device: record?.device ?? null },
      overlapped: known ? known.requests.length > 1 : origin?.kind === 'unknown' && origin.why === 'overlap',
    };
  }

  return {
    'turn.changes': async ({ turn: id, paths }) => show(await turn(id), paths),
    'turn.undo': async ({ turn: id, fingerprint }) => {
      if (isInProgress(turnStore.get(id).state))
        throw new CockpitError('TURN_STATE', 'That turn is still at work. Cancel it or let it end, then undo it.');
      return undo(await turn(id), fingerprint);
    },
    'approval.changes': async ({ id, paths }) => show(await request(id), paths),
    'approval.undo': async ({ id, fingerprint }) => undo(await request(id), fingerprint),
    'rule.changes': async ({ id, paths }) => show(await rule(id), paths),
    'rule.undo': async ({ id, fingerprint }) => undo(await rule(id), fingerprint),
    'changes.turns': async ({ session }) => {
      const { id } = sessionStore.select(session);
      await recorder.flush(id);
      const latest = 'WHERE sessionId = ? AND turnId IS NOT NULL GROUP BY turnId ORDER BY max(rowid) DESC LIMIT ?';
      return tables.steps
        .select(latest, id, LISTED_TURNS)
        .flatMap(({ turnId }) => turnStore.find(turnId ?? '') ?? [])
        .map((row) => ({
          id: row.id,
          prompt: oneLine(row.text, PROMPT_LENGTH),
          isOpen: isInProgress(row.state),
          at: row.sentAt ?? row.createdAt,
        }));
    },
    'changes.blame': async ({ session, path: given, scope }) => {
      const row = sessionStore.select(session);
      const [{ git, base }, path] = [await checkouts.of(row), given.replace(/^\.\//, '')];
      await recorder.flush(row.id);
      const steps = tables.steps.select('WHERE root = ? ORDER BY rowid', git.cwd);
      return withSnapshot(git, 'discard', async (snapshot, reader) => {
        const state = await stateOf(git, snapshot, base);
        const start = scope === 'uncommitted' ? state.head : state.base;
        const movedFrom = (await changedFiles(reader, start, snapshot.tree)).find(
          (file) => file.path === path,
        )?.movedFrom;
        return (await blame(reader, steps, path, { tree: start, path: movedFrom ?? path }, snapshot.tree)).map(
          describe,
        );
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

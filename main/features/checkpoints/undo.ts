import {
  describeLeftAlone,
  type Effect,
  type LeftAlone,
  type Undone,
} from '../../../shared/features/checkpoints/model';
import { listed } from '../../../shared/lib/text';
import { CockpitError } from '../../../shared/protocol/errors';
import type { SessionStore } from '../../core/sessions/session-store';
import { currentState, requireFingerprint } from '../../core/worktrees/shown';
import { fingerprintOf } from '../../foundation/crypto/secrets';
import { requireNothingUnfinished } from '../../foundation/git/unfinished';
import type { Checkouts, OpenCheckout } from './checkouts';
import { diffOf, joined, piecesOf, type OwnPiece } from './effects';
import type { Reversals } from './reversals';
import { planReverse } from './reverse';
import type { Location } from './tables';
import type { Target } from './targets';
import type { Timeline } from './timeline';

export interface UndoContext {
  reversals: Reversals;
  checkouts: Checkouts;
  timelineAt: (location: Location) => Timeline;
  sessionStore: SessionStore;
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

async function partsOf({ checkouts, reversals }: UndoContext, { steps, subject }: Target): Promise<Part[]> {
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
async function fingerprintNow(
  { checkouts, sessionStore }: UndoContext,
  { sessionId }: Target,
  parts: Part[],
): Promise<string> {
  const own = sessionId && (await checkouts.of(sessionStore.select(sessionId)).catch(() => null));
  const all = parts.map(({ checkout }) => (own && own.git.cwd === checkout.git.cwd ? own : checkout));
  const each = await Promise.all(
    (all.length === 0 && own ? [own] : all).map(async ({ git, base }) => (await currentState(git, base)).fingerprint),
  );
  return each.length === 1 && each[0] ? each[0] : fingerprintOf(each);
}

export async function effectOf(context: UndoContext, target: Target, only?: string[]): Promise<Effect> {
  const parts = await partsOf(context, target);
  const isUndone =
    parts.some(({ pieces }) => pieces.length > 0) && parts.every(({ standing }) => standing.length === 0);
  const files = [];
  for (const { checkout, pieces, standing, location } of parts) {
    const found = await diffOf(checkout.git, isUndone ? pieces : standing, only);
    // Paths alone would not tell two checkouts apart.
    files.push(...found.map((file) => (parts.length > 1 ? { ...file, path: `${location.root}/${file.path}` } : file)));
  }
  const leftAlone = parts.flatMap((part) => part.leftAlone);
  return {
    files,
    leftAlone,
    isUndone,
    uncovered: target.uncovered,
    fingerprint: await fingerprintNow(context, target, parts),
  };
}

export async function undo(context: UndoContext, target: Target, seen?: string): Promise<Undone> {
  const parts = await partsOf(context, target);
  const leftAlone = parts.flatMap((part) => part.leftAlone);
  for (const { checkout } of parts) await requireNothingUnfinished(checkout.git, 'Nothing was undone.');
  if (seen !== undefined) requireFingerprint(await fingerprintNow(context, target, parts), seen);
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
    done.push(await context.reversals.apply(context.timelineAt(location), writes, { action: 'undo', ...fields }));
  }
  if (done.length > 0) return { reversals: done, leftAlone, uncovered: target.uncovered };
  const why = parts.some(({ pieces }) => pieces.length > 0)
    ? 'Its changes are gone already.'
    : 'No change can be traced to it.';
  const others = leftAlone.length > 0 ? ` Left alone: ${listed(leftAlone.map(describeLeftAlone))}.` : '';
  throw new CockpitError('NOTHING_TO_UNDO', `${why}${others}`, { leftAlone });
}

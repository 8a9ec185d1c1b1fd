import { changeContract } from '../../../shared/features/changes/feature';
import { listed, plural } from '../../../shared/lib/text';
import { CockpitError } from '../../../shared/protocol/errors';
import { defineFeature } from '../../core/feature';
import { sessionFeature } from '../../core/sessions/feature';
import { turnFeature } from '../../core/turns/feature';
import { worktreeFeature } from '../../core/worktrees/feature';
import { currentState, requireFingerprint, requireShown, showChanges, stateOf } from '../../core/worktrees/shown';
import { commitSnapshot, requireNoConflicts } from '../../foundation/git/commit';
import type { Git } from '../../foundation/git/git';
import { readBlobs } from '../../foundation/git/objects';
import { MAX_FILE_BYTES, takeSnapshot, withSnapshot, type Snapshot } from '../../foundation/git/snapshot';
import { requireNothingUnfinished } from '../../foundation/git/unfinished';
import { locationOf, type OpenCheckout } from '../checkpoints/checkouts';
import { checkpointFeature } from '../checkpoints/feature';
import { asMessage, COMMENTS_TABLE, SentComments } from './comments';
import { finishDiscard, planDiscard } from './discard';
import { choose, pathsOf, type Chosen } from './selection';
import { suggestMessage } from './suggest';

/** The snapshot to act on, with its fingerprint, if that is the one that was seen. */
async function asShown({ git, base }: OpenCheckout, seen: string | undefined): Promise<[Snapshot, string]> {
  const snapshot = await takeSnapshot(git);
  const { fingerprint } = await stateOf(git, snapshot, base);
  requireFingerprint(fingerprint, seen);
  return [snapshot, fingerprint];
}

function describeChosen(chosen: Chosen[]): string {
  const [only, another] = chosen;
  if (!only || another) return `changes in ${plural(chosen.length, 'file')}`;
  return `${only.split ? 'a part of the changes' : 'changes'} in ${listed([only.file.path])}`;
}

export const changeFeature = defineFeature({
  name: 'changes',
  contract: changeContract,
  migrations: [COMMENTS_TABLE],
  create({ db, events, clock, use }) {
    const { worktrees } = use(worktreeFeature);
    const { sessionStore: sessions } = use(sessionFeature);
    const { turns, turnStore } = use(turnFeature);
    const { checkouts, reversals, timelineAt, turnsBehind } = use(checkpointFeature);
    const comments = new SentComments(db, events, clock);
    const open = (selector: string): Promise<OpenCheckout> => checkouts.of(sessions.select(selector));

    return {
      handlers: {
        'changes.show': async ({ session, ...view }) => {
          const { git, base } = await open(session);
          return showChanges(git, base, view);
        },
        'changes.fingerprint': async ({ session }) => {
          const { git, base } = await open(session);
          const { fingerprint } = await currentState(git, base);
          return { fingerprint };
        },
        'changes.content': async ({ session, blob }) => {
          const read = async (git: Git): Promise<string | undefined> =>
            (await readBlobs(git, [blob], MAX_FILE_BYTES)).get(blob);
          const { git } = await open(session);
          const bytes = (await read(git)) ?? (await withSnapshot(git, 'discard', (_snapshot, reader) => read(reader)));
          return { base64: bytes === undefined ? null : Buffer.from(bytes, 'latin1').toString('base64') };
        },

        'changes.comment': async ({ session, comments: given }) => {
          const row = sessions.select(session);
          // Outside a repository they are still sent, and have no diff to stay in.
          const checkout = await checkouts.of(row).catch(() => null);
          const anchored = checkout ? await comments.anchor(checkout.git, row.id, given) : [];
          const turn = await turns.send(row, asMessage(given));
          comments.add(row.id, anchored);
          return turnStore.toTurn(turn);
        },
        'changes.comments': ({ session }) =>
          comments.list(sessions.select(session).id, async () => (await open(session)).git),
        'changes.resolve': ({ session, ids }) => {
          comments.resolve(sessions.select(session).id, ids);
          return {};
        },

        'changes.suggest': async ({ session, paths = ['.'] }) => {
          const { git } = await open(session);
          const snapshot = await takeSnapshot(git);
          const files =
            snapshot.dirty.length > 0 ? (await choose(git, snapshot, { paths })).map(({ file }) => file) : [];
          const behind = (await turnsBehind(git, files.flatMap(pathsOf))).flatMap((id) => turnStore.find(id) ?? []);
          return {
            message: suggestMessage(
              behind.map(({ text }) => text),
              files,
            ),
          };
        },
        'changes.commit': async ({ session, message, fingerprint, ...parts }) => {
          const checkout = await open(session);
          const { git } = checkout;
          const commit = await worktrees.oneAtATime(git, async () => {
            await requireNothingUnfinished(git, 'Nothing was committed.', 'merge');
            const [snapshot] = await asShown(checkout, fingerprint);
            const chosen = (parts.paths ?? parts.hunks) && (await choose(git, snapshot, parts));
            const entries = chosen?.flatMap(({ file, split }) =>
              pathsOf(file).map((path) => [path, path === file.path ? split?.chosen : undefined] as const),
            );
            return commitSnapshot(git, snapshot, message, entries && new Map(entries));
          });
          if (!commit) throw new CockpitError('NOTHING_TO_COMMIT', 'Nothing has changed since the last commit.');
          return { commit };
        },
        'changes.discard': async ({ session, fingerprint, lose = [], paths = [], hunks = [] }) => {
          if (paths.length + hunks.length + lose.length === 0)
            throw new CockpitError(
              'INVALID_INPUT',
              'Name what to discard with --path or --hunk. For everything: --path .',
            );
          const [{ id: sessionId }, checkout] = [sessions.select(session), await open(session)];
          const { git, base } = checkout;
          return worktrees.oneAtATime(git, async () => {
            await requireNothingUnfinished(git, 'Nothing was discarded.');
            const [snapshot, seen] = await asShown(checkout, fingerprint);
            requireNoConflicts(snapshot);
            const chosen = await choose(git, snapshot, { paths: [...paths, ...lose], hunks });
            const plan = await planDiscard(git, snapshot, chosen, lose);
            // The plan holds the files as it read them, which must be as they were shown.
            await requireShown(git, base, seen);
            const timeline = timelineAt(await locationOf(git));
            const fields = { sessionId, action: 'discard' as const, subject: describeChosen(chosen) };
            const reversal = plan.writes.length > 0 ? await reversals.apply(timeline, plan.writes, fields) : null;
            await timeline.asOurs(() => finishDiscard(git, plan));
            return { reversal, lost: Object.values(plan.lost).flat() };
          });
        },
      },
    };
  },
});

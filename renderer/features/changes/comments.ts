import * as z from 'zod';
import type { SessionId } from '../../../shared/contract/ids';
import type { LineComment } from '../../../shared/features/changes/model';
import type { DraftPlace } from '../../../shared/features/drafts/model';
import { getDraft, setDraft, useDraft } from '../../data';
import type { DiffLine } from '../../entities/files/diff-rows';

type Place = Pick<LineComment, 'path' | 'line' | 'removed'>;

/** A draft comment may be blank, unlike one that is sent. */
const Comments = z.array(
  z.object({ path: z.string(), line: z.number(), removed: z.boolean(), quote: z.string(), text: z.string() }),
);
const NONE: LineComment[] = [];

export const commentsDraft = (sessionId: SessionId): DraftPlace => ({ owner: sessionId, name: 'line comments' });

export const isAt =
  (place: Place) =>
  (other: Place): boolean =>
    place.path === other.path && place.line === other.line && place.removed === other.removed;

export const useComments = (sessionId: SessionId | undefined): LineComment[] =>
  useDraft(commentsDraft(sessionId ?? ''), Comments) ?? NONE;

export function changeComments(sessionId: SessionId, change: (comments: LineComment[]) => LineComment[]): void {
  const changed = change(getDraft(commentsDraft(sessionId), Comments) ?? NONE);
  setDraft(commentsDraft(sessionId), changed.length > 0 ? changed : null);
}

/** Moves comments that version 0.1 left in the browser into drafts, which are deleted with their sessions. */
export function importBrowserComments(): void {
  const stored = localStorage.getItem('line-comments');
  if (stored === null) return;
  const { state = {} } = z.object({ state: z.record(z.string(), Comments) }).safeParse(JSON.parse(stored)).data ?? {};
  for (const [sessionId, old] of Object.entries(state))
    changeComments(sessionId, (all) => [...all, ...old.filter((each) => !all.some(isAt(each)))]);
  localStorage.removeItem('line-comments');
}

/** A comment stays with its line only while that line reads the same. */
export const isOn =
  (comment: LineComment) =>
  ({ kind, line, text }: DiffLine): boolean =>
    comment.line === line && comment.removed === (kind === 'removed') && comment.quote === text.slice(0, 2_000);

export function addComment(sessionId: SessionId, path: string, { kind, line, text }: DiffLine): void {
  const comment = { path, line, removed: kind === 'removed', quote: text.slice(0, 2_000), text: '' };
  changeComments(sessionId, (all) => (all.some(isAt(comment)) ? all : [...all, comment]));
}

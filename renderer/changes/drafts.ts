import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { LineComment } from '../../shared/commands/worktrees';

type Place = Pick<LineComment, 'path' | 'line' | 'removed'>;

/** Comments that are not sent yet, by session. They outlast the page and the app. */
const useDrafts = create(persist<Record<string, LineComment[]>>(() => ({}), { name: 'line-comments' }));
const NONE: LineComment[] = [];

export const isAt =
  (place: Place) =>
  (other: Place): boolean =>
    place.path === other.path && place.line === other.line && place.removed === other.removed;

export const useComments = (sessionId: string | undefined): LineComment[] =>
  useDrafts((drafts) => drafts[sessionId ?? ''] ?? NONE);

export function changeComments(sessionId: string, change: (comments: LineComment[]) => LineComment[]): void {
  const { [sessionId]: own = NONE, ...others } = useDrafts.getState();
  const changed = change(own);
  useDrafts.setState(changed.length > 0 ? { ...others, [sessionId]: changed } : others, true);
}

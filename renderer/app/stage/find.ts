import { create } from 'zustand';
import type { SessionId } from '../../../shared/contract/ids';

interface FindState {
  /** The one terminal whose find bar is open. */
  sessionId: SessionId | null;
  text: string;
  /** The find bar is to take the keyboard once. */
  wantsFocus: boolean;
}

export const useFind = create<FindState>(() => ({ sessionId: null, text: '', wantsFocus: false }));

export function findIn(sessionId: SessionId | null, text?: string): void {
  useFind.setState((before) => ({ sessionId, text: text ?? before.text, wantsFocus: sessionId !== null }));
}
